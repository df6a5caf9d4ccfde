"""`grade`: from files of answers to `graded/`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

import msgspec
from msgspec import structs

from generator.errors import InputError
from grader.classwork.scripts import Script
from grader.classwork.summary.results import Results
from grader.intake.submissions import Item
from splitgain.commands.folder import load_assignment, paths_of
from splitgain.commands.marks.kept import (
    Kept,
    changed_since,
    keep,
    last_copies,
    load_kept,
    load_records,
    read_kept,
)
from splitgain.commands.marks.marking import Classwork
from splitgain.commands.marks.safeguards import (
    refuse_to_go_back,
    refuse_to_lose_work,
    require_copies,
)
from splitgain.outputs.gradebooks import write_gradebooks, write_results
from splitgain.outputs.reports import class_report
from splitgain.outputs.returns import write_returns
from splitgain.outputs.sheets.collecting import write_mail_merge
from splitgain.runtime.checksums import KEPT_INDEX, publish_marks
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
            spared = last_copies(folder, kept, new)
        else:
            kept, spared = load_kept(folder), []
            kept = structs.replace(kept, encoding=encoding or kept.encoding)
            require_copies(folder, kept)
            if not (kept.files or records.entered):
                raise InputError(f"{folder} has no answers yet. Name the files that hold them.")
            warnings = changed_since(kept, folder)
        intake = read_kept(kept, folder, assignment, new if paths else None)
        work = Classwork(assignment, intake, records)
        if not force:
            refuse_to_lose_work(folder, work)
            refuse_to_go_back(folder, kept, work)
        results = write_graded(work, kept, folder, new)
        warnings += publish_marks(new, folder, kept.copies, spared)
        return structs.replace(results, warnings=warnings)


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
