"""Refuses a run that would lose work which was already graded, or decisions on it."""

from pathlib import Path

from generator.assignment import Person
from generator.errors import InputError, at_place
from generator.text.wording import abridged
from grader.classwork.decisions import read_decisions
from grader.classwork.identity import spelling_free
from grader.classwork.overrides import interpreted
from splitgain.commands.folder import load_results
from splitgain.commands.marks.kept import (
    Kept,
    contents,
    earlier_kept,
    read_kept,
)
from splitgain.commands.marks.marking import Classwork
from splitgain.runtime.checksums import OVERRIDES


def require_copies(folder: Path, kept: Kept) -> None:
    if not kept.graded_with and (folder / "graded/results.json").exists():
        raise InputError(
            f"{folder} was graded with no copies kept. Grade it once more, naming the files."
        )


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
        unread = (item for item in work.intake.review if item.step == f"file {item.source}")
        advice = next(
            (f"{item.source}: {item.reason}" for item in unread),
            "Name every file of answers, the earlier ones too, or use `force`.",
        )
        raise InputError(f"This run would drop {abridged(dropped)}, already graded. {advice}")


def refuse_to_go_back(folder: Path, kept: Kept, work: Classwork) -> None:
    """A file that is left out may hold a student's later attempt, or some pages of their work."""
    before = earlier_kept(folder)
    left_out = {file.name for file in before.files} - {file.name for file in kept.files}
    if not left_out:
        return
    try:
        earlier = Classwork(
            work.assignment, read_kept(before, folder, work.assignment), work.records
        )
    except InputError:  # the copies, or the decisions on them, are no longer whole
        return
    was = {script.person.key: script for script in earlier.found.scripts}
    set_back = [
        script.person.key
        for script in work.found.scripts
        if (old := was.get(script.person.key))
        and set(script.attempts) < set(old.attempts)
        and script.submission.answers != old.submission.answers
    ]
    if set_back:
        raise InputError(
            f"Without {abridged(sorted(left_out))}, this run would mark {abridged(set_back)} on "
            "less than they handed in. Name every file of answers, or use `force`."
        )
