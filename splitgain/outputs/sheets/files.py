"""Handouts and solutions, as PDF and as HTML."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import batched, chain, islice, tee
from pathlib import Path

from markupsafe import Markup
from msgspec import structs

from generator.assignment import SHEET_FORMATS, Assignment, Version
from generator.engine.key import EXACT_MODULE
from splitgain.outputs.pdf import Pdf, Press, font_warnings, join, joined, printing_press, typeset
from splitgain.outputs.questions import Sheet
from splitgain.outputs.rendering import rendered
from splitgain.outputs.sheets.answer_sheet import answer_sheet_source
from splitgain.runtime.progress import metered
from splitgain.runtime.workers import Workers
from splitgain.runtime.written import file_stem, format_of

PRINT_FILE = "all-versions.pdf"
KEY_FILE = "key.pdf"
# In versions.
_PDF_BATCH, _HTML_BATCH = 40, 3
_WORTH_WORKERS, _LONG_JOB = 30, 100
_ARTICLES = "<!-- articles -->"


def handout_stem(version: Version) -> str:
    owner = version.owner
    return file_stem(version.id, owner.name or owner.key if owner else "")


def write_sheets(
    assignment: Assignment,
    versions: Iterable[Version],
    count: int,
    folder: Path,
    only: Collection[str] | None = None,
) -> tuple[Assignment, list[str]]:
    """Write the key, solutions, and the handouts of all `count` versions or `only` some.

    Each is typeset while the next is dealt. Returns the assignment with them, and warnings.
    """
    (folder / "handouts").mkdir(exist_ok=True)
    warnings: list[str] = []
    if "pdf" in assignment.sheets.formats:
        versions, taken = tee(versions)
        shown = metered(taken, count, "Writing PDFs", long=count > _LONG_JOB)
        warnings = _write_pdfs(assignment, shown, folder, only)
    assignment = structs.replace(assignment, versions=tuple(versions))
    if "html" in assignment.sheets.formats:
        _write_html(assignment, folder, only)
    return assignment, warnings


def write_solution(assignment: Assignment, path: Path) -> list[str]:
    """One version's working alone, in the format that the path's ending names."""
    sheet = Sheet(assignment, assignment.versions[0])
    if format_of(path, SHEET_FORMATS) == "html":
        _join_html(assignment, [_source("html/solution.html", assignment, sheet=sheet)], path)
        return []
    working = typeset(_source("pdf/solutions.typ", assignment, sheet=sheet))
    path.write_bytes(working.data)
    return font_warnings(working.unprintable)


def write_self_study(assignment: Assignment, path: Path) -> None:
    """One PDF for someone who marks their own work: a handout, and then its solutions."""
    sheet = Sheet(assignment, assignment.versions[0])
    with printing_press() as press:
        handout = press(_source("pdf/handout.typ", assignment, sheet=sheet, fillable=False))
        solutions = press(_source("pdf/solutions.typ", assignment, sheet=sheet))
        join([handout.result().data, solutions.result().data], path, fresh_leaves=True)


def _source(template: str, assignment: Assignment, **context: object) -> str:
    sheets = assignment.sheets
    return rendered(
        f"{template}.j2", sheets.templates, title=assignment.title, paper=sheets.paper, **context
    )


def _write_html(assignment: Assignment, folder: Path, only: Collection[str] | None) -> None:
    versions, batches = assignment.versions, list(batched(assignment.versions, _HTML_BATCH))
    write = partial(_html_pages, structs.replace(assignment, versions=()), folder, only)
    wanted, long = len(versions) >= _WORTH_WORKERS, len(versions) > _LONG_JOB
    with Workers(__name__, EXACT_MODULE, wanted=wanted) as workers:
        articles = metered(workers.map(write, batches), len(batches), "Writing pages", long=long)
        _join_html(assignment, articles, folder / "solutions.html")


def _html_pages(
    assignment: Assignment, folder: Path, only: Collection[str] | None, versions: Sequence[Version]
) -> str:
    """Writes these versions' handouts, and returns their solutions."""
    articles = []
    for version in versions:
        sheet = Sheet(assignment, version)
        if only is None or version.id in only:
            page = _source("html/handout.html", assignment, sheet=sheet)
            (folder / "handouts" / f"{handout_stem(version)}.html").write_bytes(page.encode())
        articles.append(_source("html/solution.html", assignment, sheet=sheet))
    return "".join(articles)


def _join_html(assignment: Assignment, articles: Iterable[str], path: Path) -> None:
    """Written as they come, since a large class's would fill the memory."""
    sheets = [Sheet(assignment, version) for version in assignment.versions]
    page = _source("html/solutions.html", assignment, articles=Markup(_ARTICLES), sheets=sheets)
    head, _, tail = page.partition(_ARTICLES)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(chain([head], articles, [tail]))


def _write_pdfs(
    assignment: Assignment, versions: Iterator[Version], folder: Path, only: Collection[str] | None
) -> list[str]:
    """Each version is a document of its own, since Typst's memory grows with a document."""
    printed: list[Pdf] = []
    solutions: list[Future[Pdf]] = []
    keys: list[Future[Pdf]] = []
    with printing_press(assignment.sheets.templates) as press:
        for first in versions:
            sheets, handouts = [], []
            # A batch's handouts go first, since they are typeset while sympy loads.
            for version in chain([first], islice(versions, _PDF_BATCH - 1)):
                sheets.append(sheet := Sheet(assignment, version))
                if only is None or version.id in only:
                    handouts.append(_Handout(press, assignment, version, sheet))
            solutions += [press(_source("pdf/solutions.typ", assignment, sheet=s)) for s in sheets]
            keys.append(press(_source("pdf/key.typ", assignment, sheets=sheets)))
            printed += [handout.write(folder / "handouts") for handout in handouts]
        if only is None:
            join([pdf.data for pdf in printed], folder / PRINT_FILE, fresh_leaves=True)
        join([pdf.result().data for pdf in solutions], folder / "solutions.pdf")
        join([pdf.result().data for pdf in keys], folder / KEY_FILE)
    return font_warnings(frozenset().union(*(pdf.unprintable for pdf in printed)))


class _Handout:
    """One version's PDF, while its parts are being typeset."""

    def __init__(
        self, press: Press, assignment: Assignment, version: Version, sheet: Sheet
    ) -> None:
        self._version, self._sheet = version, sheet
        source = partial(_source, "pdf/handout.typ", assignment, sheet=sheet)
        layout = assignment.scanned_sheet
        front = [answer_sheet_source(assignment, version, sheet, layout)] if layout else []
        self._parts = [press(each) for each in (*front, source(fillable=False))]
        self._fillable = press(source(fillable=True)) if assignment.sheets.fillable else None

    def write(self, folder: Path) -> Pdf:
        """Returns it as it is to be printed, with no form fields."""
        parts = [part.result() for part in self._parts]
        plain = joined([part.data for part in parts], fresh_leaves=True)
        data = _typeable(self._fillable.result().data, self._sheet) if self._fillable else plain
        (folder / f"{handout_stem(self._version)}.pdf").write_bytes(data)
        return Pdf(plain, frozenset().union(*(part.unprintable for part in parts)))


def _typeable(pdf: bytes, sheet: Sheet) -> bytes:
    from splitgain.outputs.sheets.fillable import with_fields

    labels = {
        box.name: f"Question {question.number}: {box.label}"
        for question in sheet.questions
        for box in question.boxes
    }
    hidden = {"version": sheet.version} | ({"student": sheet.student} if sheet.student else {})
    written = [box.name for each in sheet.questions for box in each.boxes if box.lines]
    return with_fields(pdf, labels, hidden, written)
