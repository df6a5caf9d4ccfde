"""`grade`: from files of answers to `graded/`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

import msgspec
from msgspec import structs

from generator.assignment import Person
from generator.errors import InputError, at_place
from generator.text.wording import listed
from grader.classwork.decisions import read_decisions
from grader.classwork.identity import spelling_free
from grader.classwork.overrides import interpreted
from grader.classwork.scripts import Script
from grader.classwork.summary.results import Results
from grader.intake.submissions import Item
from splitgain.commands.folder import load_assignment, load_results, paths_of
from splitgain.commands.marks.kept import (
    Kept,
    changed_since,
    contents,
    keep,
    load_kept,
    load_records,
    read_kept,
)
from splitgain.commands.marks.marking import Classwork
from splitgain.outputs.gradebooks import write_gradebooks, write_results
from splitgain.outputs.reports import class_report
from splitgain.outputs.returns import write_returns
from splitgain.outputs.sheets.collecting import write_mail_merge
from splitgain.runtime.checksums import KEPT_INDEX, OVERRIDES, publish_marks
from splitgain.runtime.collector import rare_sweeps
from splitgain.runtime.staging import staged
from splitgain.runtime.written import file_stem


@rare_sweeps()
def grade(
    directory: str | PathLike[str],
    files: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
    *,
    encoding: str | None = None,
    force: bool = False,
) -> Results:
    """Mark the answers in these files, folders or zips, and rewrite the assignment's `graded/`.

    With no files, mark again the copies that were kept of those last named.
    """
    folder, paths = Path(directory), paths_of(files)
    with staged(folder) as new:
        assignment, records, warnings = load_assignment(folder), load_records(folder), []
        if paths:
            kept = keep(paths, assignment, encoding, folder, new)
        else:
            kept = load_kept(folder)
            kept = structs.replace(kept, encoding=encoding or kept.encoding)
            require_copies(folder, kept)
            if not (kept.files or records.entered):
                raise InputError(f"{folder} has no answers yet. Name the files that hold them.")
            warnings = changed_since(kept, folder)
        intake = read_kept(kept, folder, assignment, new if paths else None)
        work = Classwork(assignment, intake, records)
        if not force:
            refuse_to_lose_work(folder, work)
        results = write_graded(work, kept, folder, new)
        return structs.replace(results, warnings=warnings + publish_marks(new, folder, kept.copies))


def require_copies(folder: Path, kept: Kept) -> None:
    if not kept.graded_with and (folder / "graded/results.json").exists():
        raise InputError(
            f"{folder} was graded with no copies kept. Grade it once more, naming the files."
        )


def write_graded(work: Classwork, kept: Kept, folder: Path, new: Path) -> Results:
    """Mark everyone, and build in `new` all that is to be published in `folder`."""
    assignment, scripts, graded = work.assignment, work.ruled.scripts, new / "graded"
    pages = _page_names(scripts)
    paths = {student: graded / "feedback" / name for student, name in pages.items()}
    (graded / "feedback").mkdir(parents=True)
    results = work.mark_all(paths)
    reason = "The upload may be another student's, so the zip leaves this feedback out."
    for student in write_returns(scripts, set(results.pending), paths, graded):
        results.notes.append(Item(student, "feedback", reason))
    write_results(results, graded / "results.json")
    write_gradebooks(assignment, results, graded, folder.resolve().name)
    (graded / "report.html").write_bytes(class_report(assignment, results, pages).encode())
    people = [(script.person, script.version) for script in scripts]
    people += [(version.owner, version) for version in results.absent if version.owner]
    write_mail_merge(assignment, people, graded / "mail-merge.csv", pages)
    (new / KEPT_INDEX).parent.mkdir(exist_ok=True)
    index = structs.replace(kept, graded_with=work.records.fingerprint)
    (new / KEPT_INDEX).write_bytes(msgspec.json.encode(index) + b"\n")
    return results


def _page_names(scripts: Sequence[Script]) -> dict[str, str]:
    names, taken = {}, Counter[str]()
    for script in scripts:
        person = script.person
        stem = file_stem(script.version.id, *dict.fromkeys((person.key, person.name)))
        taken[stem.casefold()] += 1
        again = taken[stem.casefold()]
        names[person.key] = f"{stem}.{again}.html" if again > 1 else f"{stem}.html"
    return names


def refuse_to_lose_work(folder: Path, work: Classwork) -> None:
    _refuse_to_drop(folder, work)
    _refuse_to_lose_decisions(folder, work)


def _refuse_to_lose_decisions(folder: Path, work: Classwork) -> None:
    """Only `overrides.csv` is read."""
    right = folder / OVERRIDES
    for name in ("graded/review.csv", "graded/overrides.csv"):
        data = contents(folder / name)
        with at_place(Path(name).name):
            stray = interpreted(read_decisions(data), work.assignment).decided
        if stray - work.overrides.decided:
            raise InputError(
                f"{folder / name} holds decisions, but is not read. Move them to {right}, or "
                "use `force` to grade without them."
            )
    if not right.exists() and (other := next(folder.glob("overrides.*"), None)):
        raise InputError(f"{other} would not be read. Save it as {right}.")


def _refuse_to_drop(folder: Path, work: Classwork) -> None:
    scripts = work.ruled.scripts
    people = [script.person for script in scripts]
    # Work that a person gave to another student is not dropped.
    people += [
        person
        for each in scripts
        if each.reassigned
        for person in (each.submission.person, Person(name=each.submission.version))
    ]
    now = {spelling_free(name) for each in people for name in (each.key, each.name) if name}
    dropped = [
        each.student
        for each in load_results(folder).students
        if spelling_free(each.student) not in now
        and not work.overrides.setting("student", each.student)
    ]
    if dropped:
        names = listed([*dropped[:5], f"{len(dropped) - 5} more"] if dropped[5:] else dropped)
        raise InputError(
            f"This run would drop {names}, already graded. Name every file of answers, the "
            "earlier ones too, or use `force`."
        )
