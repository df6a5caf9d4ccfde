"""Handouts and solutions, as PDF and as HTML."""

from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import Struct

from generator.assignment import Assignment, Version
from splitgain.outputs.questions import Sheet
from splitgain.outputs.rendering import rendered
from splitgain.parallel import batched, spread
from splitgain.staging import file_stem

PRINT_FILE = "all-versions.pdf"
# Typst's memory grows with a document, so solutions are set a few versions at a time.
_BATCH = 3


class _Typeset(Struct):
    handouts: list[bytes] = []
    solutions: bytes = b""
    unprintable: set[str] = set()


def handout_stem(version: Version) -> str:
    owner = version.owner
    return file_stem(version.id, owner.name or owner.key if owner else "")


def write_sheets(
    assignment: Assignment, folder: Path, only: Collection[str] | None = None
) -> list[str]:
    """Write solutions, and the handouts of all versions or `only` some. Returns warnings."""
    handouts = folder / "handouts"
    handouts.mkdir(exist_ok=True)
    warnings: list[str] = []
    if "pdf" in assignment.sheets.formats:
        warnings = _write_pdfs(assignment, folder, only)
    if "html" in assignment.sheets.formats:
        for version in assignment.versions:
            if only is None or version.id in only:
                page = _source("html/handout.html", assignment, sheet=Sheet(assignment, version))
                (handouts / f"{handout_stem(version)}.html").write_bytes(page.encode())
        sheets = (Sheet(assignment, version) for version in assignment.versions)
        page = _source("html/solutions.html", assignment, sheets=sheets)
        (folder / "solutions.html").write_bytes(page.encode())
    return warnings


def write_solution(assignment: Assignment, path: Path) -> list[str]:
    """One version's working alone, in the format that the path's ending names."""
    sheets = [Sheet(assignment, assignment.versions[0])]
    if path.suffix.lower() == ".html":
        path.write_bytes(_source("html/solutions.html", assignment, sheets=sheets).encode())
        return []
    from splitgain.outputs.pdf import font_warnings, typeset

    pdf = typeset(_source("pdf/solutions.typ", assignment, sheets=sheets))
    path.write_bytes(pdf.data)
    return font_warnings(pdf.unprintable)


def write_self_study(assignment: Assignment, path: Path) -> None:
    """One PDF for someone who marks their own work: a handout, and then its solutions."""
    from splitgain.outputs.pdf import join, typeset

    sheet = Sheet(assignment, assignment.versions[0])
    handout = _source("pdf/handout.typ", assignment, sheet=sheet, fillable=False)
    solutions = _source("pdf/solutions.typ", assignment, sheets=[sheet])
    join([typeset(handout).data, typeset(solutions).data], path, fresh_leaves=True)


def _source(template: str, assignment: Assignment, **context: object) -> str:
    sheets = assignment.sheets
    return rendered(
        f"{template}.j2", sheets.templates, title=assignment.title, paper=sheets.paper, **context
    )


def _write_pdfs(assignment: Assignment, folder: Path, only: Collection[str] | None) -> list[str]:
    from splitgain.outputs.pdf import Pdf, font_warnings, join, typeset

    def handout(sheet: Sheet, *, fillable: bool = False) -> Pdf:
        return typeset(_source("pdf/handout.typ", assignment, sheet=sheet, fillable=fillable))

    def set_batch(versions: Sequence[Version]) -> _Typeset:
        done = _Typeset()
        sheets = [Sheet(assignment, version) for version in versions]
        for version, sheet in zip(versions, sheets, strict=True):
            if only is None or version.id in only:
                pdf = handout(sheet)
                done.handouts.append(data := pdf.data)
                done.unprintable |= pdf.unprintable
                if assignment.sheets.fillable:
                    data = _typeable(handout(sheet, fillable=True).data, sheet)
                (folder / "handouts" / f"{handout_stem(version)}.pdf").write_bytes(data)
        done.solutions = typeset(_source("pdf/solutions.typ", assignment, sheets=sheets)).data
        return done

    batches = list(spread(set_batch, batched(assignment.versions, _BATCH), "Typesetting"))
    join([batch.solutions for batch in batches], folder / "solutions.pdf")
    if only is None:
        every = [handout for batch in batches for handout in batch.handouts]
        join(every, folder / "handouts" / PRINT_FILE, fresh_leaves=True)
    return font_warnings(set().union(*(batch.unprintable for batch in batches)))


def _typeable(pdf: bytes, sheet: Sheet) -> bytes:
    from splitgain.outputs.fillable import with_fields

    labels = {
        box.name: f"Question {question.number}: {box.label}"
        for question in sheet.questions
        for box in question.boxes
    }
    hidden = {"version": sheet.version} | ({"student": sheet.student} if sheet.student else {})
    return with_fields(pdf, labels, hidden)
