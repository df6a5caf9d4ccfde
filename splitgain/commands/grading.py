"""`grade`: from files of answers to `graded/`."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path

from msgspec import structs

from generator.assignment import Assignment, Version
from generator.engine.answers import Quantity
from generator.errors import InputError
from generator.text.wording import listed
from grader.classwork.copying import resemblances
from grader.classwork.identity import spelling_free
from grader.classwork.overrides import Overrides, decisions, read_overrides
from grader.classwork.papers import Paper, mark_script
from grader.classwork.results import Results, astray, pending
from grader.classwork.scripts import Script, Sorted, sort_scripts
from grader.intake.files import collect
from grader.intake.submissions import Item
from splitgain.commands.folder import load_assignment, load_graded
from splitgain.outputs.gradebooks import left_out_of_moodle, write_gradebooks, write_results
from splitgain.outputs.questions import Sheet
from splitgain.outputs.reports import class_report, feedback_page
from splitgain.outputs.sheets.collecting import write_mail_merge
from splitgain.runtime.checksums import OVERRIDES, publish_marks
from splitgain.runtime.staging import staged
from splitgain.runtime.workers import batched, in_parallel
from splitgain.runtime.written import file_stem
from templates import preload

_BATCH = 20
_LONG_JOB = 200  # students

_Lot = tuple[Version, Sequence[Script]]
_Keys = dict[str, Sequence[float]]


def grade(
    directory: str | PathLike[str],
    files: str | PathLike[str] | Iterable[str | PathLike[str]],
    *,
    encoding: str | None = None,
    force: bool = False,
) -> Results:
    """Mark the answers in these files, folders or zips, and rewrite the assignment's `graded/`."""
    folder = Path(directory)
    paths = [Path(files)] if isinstance(files, str | PathLike) else [Path(f) for f in files]
    with staged(folder) as new:
        assignment = load_assignment(folder)
        overrides = read_overrides(folder / OVERRIDES, assignment)
        found = sort_scripts(assignment, collect(paths, assignment, encoding), overrides)
        if not force:
            _refuse_to_drop(folder, found.scripts, overrides)
            _refuse_to_lose_decisions(folder, assignment, overrides)

        graded, pages = new / "graded", _page_names(found.scripts)
        (graded / "feedback").mkdir(parents=True)
        results = _marked(assignment, found, overrides, graded / "feedback", pages)
        write_results(results, graded / "results.json")
        write_gradebooks(assignment, results, graded, folder.resolve().name)
        (graded / "report.html").write_bytes(class_report(assignment, results, pages).encode())
        people = [(script.person, script.version) for script in found.scripts]
        people += [(version.owner, version) for version in found.absent if version.owner]
        write_mail_merge(assignment, people, graded / "mail-merge.csv", pages)
        return structs.replace(results, warnings=publish_marks(new, folder))


def _marked(
    assignment: Assignment,
    found: Sorted,
    overrides: Overrides,
    feedback: Path,
    pages: Mapping[str, str],
) -> Results:
    """Marks each script, and writes its page of feedback while its marks are at hand."""

    def mark(lots: Sequence[_Lot]) -> tuple[list[Paper], _Keys]:
        papers, keys = [], {}
        for version, scripts in lots:
            sheet = Sheet(assignment, version)
            solutions = [question.solution for question in sheet.questions]
            for script in scripts:
                paper, marks = mark_script(script, solutions, assignment.marking, overrides.voided)
                open_items = [item for item in paper.review if not overrides.settles(item)]
                paper = structs.replace(paper, review=open_items)
                page = feedback_page(assignment, sheet, paper, marks)
                (feedback / pages[paper.student]).write_bytes(page.encode())
                papers.append(paper)
            keys[version.id] = _quantities(sheet)
        return papers, keys

    import_module("generator.engine.exact")  # once here, and not in each worker
    preload("html/parts.html.j2", "html/page.html.j2", "html/feedback.html.j2")
    marked: dict[str, Paper] = {}
    keys: _Keys = {}
    batches = _batches(assignment, found.scripts)
    for papers, more in in_parallel(mark, batches, "Marking", long=len(found.scripts) > _LONG_JOB):
        marked |= {paper.student: paper for paper in papers}
        keys |= more
    papers = [marked[script.person.key] for script in found.scripts]
    copying = resemblances(papers, assignment.steps, keys, assignment.marking.margin)
    items = [
        *found.review,
        *astray(papers),
        *(item for paper in papers for item in paper.review),
        *(Item(case.student, "copying", case.evidence) for case in copying),
    ]
    review = [item for item in items if not overrides.settles(item)]
    notes = [
        *found.notes,
        *left_out_of_moodle(papers, found.absent),
        *(item for paper in papers for item in paper.notes),
    ]
    voided = sorted(overrides.voided)
    return Results(papers, found.absent, review, notes, copying, voided, pending(papers, review))


def _batches(assignment: Assignment, scripts: Sequence[Script]) -> list[Sequence[_Lot]]:
    """Scripts by version, so that each is solved once. Unused versions have keys to copy too."""
    by_version: dict[str, list[Script]] = defaultdict(list)
    for script in scripts:
        by_version[script.version.id].append(script)
    lots: list[_Lot] = [
        (version, lot)
        for version in assignment.versions
        for lot in batched(by_version[version.id], _BATCH) or [[]]
    ]
    return batched(lots, max(1, _BATCH * len(lots) // max(len(scripts), len(lots))))


def _quantities(sheet: Sheet) -> Sequence[float]:
    solutions = [question.solution for question in sheet.questions]
    return array(
        "d",
        (
            each.values[step] if isinstance(each.steps[step].answer, Quantity) else math.nan
            for each in solutions
            for step in each.problem.asked
        ),
    )


def _page_names(scripts: Sequence[Script]) -> dict[str, str]:
    names, taken = {}, Counter[str]()
    for script in scripts:
        person = script.person
        stem = file_stem(script.version.id, *dict.fromkeys((person.key, person.name)))
        taken[stem.casefold()] += 1
        again = taken[stem.casefold()]
        names[person.key] = f"{stem}.{again}.html" if again > 1 else f"{stem}.html"
    return names


def _refuse_to_lose_decisions(folder: Path, assignment: Assignment, overrides: Overrides) -> None:
    """Only `overrides.csv` is read."""
    right = folder / OVERRIDES
    for name in ("graded/review.csv", "graded/overrides.csv"):
        if decisions(read_overrides(folder / name, assignment)) - decisions(overrides):
            raise InputError(
                f"{folder / name} holds decisions, but is not read. Move them to {right}, or "
                "use `force` to grade without them."
            )
    if not right.exists() and (other := next(folder.glob("overrides.*"), None)):
        raise InputError(f"{other} would not be read. Save it as {right}.")


def _refuse_to_drop(folder: Path, scripts: Sequence[Script], overrides: Overrides) -> None:
    now = {spelling_free(name) for s in scripts for name in (s.person.key, s.person.name) if name}
    dropped = [
        each.student
        for each in load_graded(folder)
        if spelling_free(each.student) not in now and not overrides.setting("student", each.student)
    ]
    if dropped:
        names = listed([*dropped[:5], f"{len(dropped) - 5} more"] if dropped[5:] else dropped)
        raise InputError(
            f"This run would drop {names}, already graded. Name every file of answers, the "
            "earlier ones too, or use `force`."
        )
