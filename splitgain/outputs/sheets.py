"""Handouts and solutions, as PDF and as HTML."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from generator.assignment import Assignment, Version
from splitgain.outputs.questions import Sheet
from splitgain.outputs.rendering import rendered
from splitgain.parallel import batched, spread
from splitgain.staging import file_stem
from templates import preload

if TYPE_CHECKING:
    from splitgain.outputs.pdf import Pdf

PRINT_FILE = "all-versions.pdf"
# Typst's memory grows with a document, so solutions are set a few versions at a time.
_BATCH = 3
_TEMPLATES = {
    "pdf": [f"pdf/{name}.typ.j2" for name in ("style", "parts", "handout", "solutions")],
    "html": [f"html/{name}.html.j2" for name in ("page", "parts", "handout", "solution")],
}


def handout_stem(version: Version) -> str:
    owner = version.owner
    return file_stem(version.id, owner.name or owner.key if owner else "")


def warm_up(assignment: Assignment) -> None:
    """Load once, here, what each worker would otherwise load for itself."""
    for form in assignment.sheets.formats:
        preload(*_TEMPLATES[form])
    if "pdf" in assignment.sheets.formats:
        import_module("pypdfium2")


def write_sheets(
    assignment: Assignment,
    folder: Path,
    only: Collection[str] | None = None,
    also: Callable[[], None] = lambda: None,
) -> list[str]:
    """Write solutions, and the handouts of all versions or `only` some. Returns warnings.

    `also` is other writing, to share the cores with.
    """
    (folder / "handouts").mkdir(exist_ok=True)
    versions, formats = assignment.versions, assignment.sheets.formats
    issued = [version for version in versions if only is None or version.id in only]
    jobs: list[tuple[str, Callable[[], Any]]] = []
    for form in formats:
        solve = _WRITERS[form][0]
        jobs += [(form, partial(solve, assignment, some)) for some in batched(versions, _BATCH)]
    jobs.append(("also", also))
    for form in formats:
        hand_out = _WRITERS[form][1]
        jobs += [
            (f"{form} handouts", partial(hand_out, assignment, some, folder / "handouts"))
            for some in batched(issued, _BATCH)
        ]
    done = defaultdict(list)
    for name, result in spread(lambda job: (job[0], job[1]()), jobs, "Writing sheets"):
        done[name].append(result)

    if "html" in formats:
        page = _source("html/solutions.html", assignment, articles=map(Markup, done["html"]))
        (folder / "solutions.html").write_bytes(page.encode())
    if "pdf" not in formats:
        return []
    from splitgain.outputs.pdf import font_warnings, join

    join([pdf.data for pdf in done["pdf"]], folder / "solutions.pdf")
    handouts = [pdf for some in done["pdf handouts"] for pdf in some]
    if only is None:
        join([pdf.data for pdf in handouts], folder / "handouts" / PRINT_FILE, fresh_leaves=True)
    return font_warnings(frozenset().union(*(pdf.unprintable for pdf in handouts)))


def write_solution(assignment: Assignment, path: Path) -> list[str]:
    """One version's working alone, in the format that the path's ending names."""
    if path.suffix.lower() == ".html":
        articles = [Markup(_html_solutions(assignment, assignment.versions))]
        path.write_bytes(_source("html/solutions.html", assignment, articles=articles).encode())
        return []
    from splitgain.outputs.pdf import font_warnings

    pdf = _pdf_solutions(assignment, assignment.versions)
    path.write_bytes(pdf.data)
    return font_warnings(pdf.unprintable)


def write_self_study(assignment: Assignment, path: Path) -> None:
    """One PDF for someone who marks their own work: a handout, and then its solutions."""
    from splitgain.outputs.pdf import join

    handout = _pdf_handout(assignment, Sheet(assignment, assignment.versions[0]))
    solutions = _pdf_solutions(assignment, assignment.versions)
    join([handout.data, solutions.data], path, fresh_leaves=True)


def _source(template: str, assignment: Assignment, **context: object) -> str:
    sheets = assignment.sheets
    return rendered(
        f"{template}.j2", sheets.templates, title=assignment.title, paper=sheets.paper, **context
    )


def _html_solutions(assignment: Assignment, versions: Sequence[Version]) -> str:
    sheets = [Sheet(assignment, version) for version in versions]
    return "".join(_source("html/solution.html", assignment, sheet=sheet) for sheet in sheets)


def _html_handouts(assignment: Assignment, versions: Sequence[Version], folder: Path) -> None:
    for version in versions:
        page = _source("html/handout.html", assignment, sheet=Sheet(assignment, version))
        (folder / f"{handout_stem(version)}.html").write_bytes(page.encode())


def _pdf_solutions(assignment: Assignment, versions: Sequence[Version]) -> "Pdf":
    from splitgain.outputs.pdf import typeset

    sheets = [Sheet(assignment, version) for version in versions]
    return typeset(_source("pdf/solutions.typ", assignment, sheets=sheets))


def _pdf_handout(assignment: Assignment, sheet: Sheet, *, fillable: bool = False) -> "Pdf":
    from splitgain.outputs.pdf import typeset

    return typeset(_source("pdf/handout.typ", assignment, sheet=sheet, fillable=fillable))


def _pdf_handouts(assignment: Assignment, versions: Sequence[Version], folder: Path) -> list["Pdf"]:
    """Returns them as they are to be printed, with no form fields."""
    plain = []
    for version in versions:
        sheet = Sheet(assignment, version)
        plain.append(_pdf_handout(assignment, sheet))
        data = plain[-1].data
        if assignment.sheets.fillable:
            data = _typeable(_pdf_handout(assignment, sheet, fillable=True).data, sheet)
        (folder / f"{handout_stem(version)}.pdf").write_bytes(data)
    return plain


_WRITERS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "pdf": (_pdf_solutions, _pdf_handouts),
    "html": (_html_solutions, _html_handouts),
}


def _typeable(pdf: bytes, sheet: Sheet) -> bytes:
    from splitgain.outputs.fillable import with_fields

    labels = {
        box.name: f"Question {question.number}: {box.label}"
        for question in sheet.questions
        for box in question.boxes
    }
    hidden = {"version": sheet.version} | ({"student": sheet.student} if sheet.student else {})
    return with_fields(pdf, labels, hidden)
