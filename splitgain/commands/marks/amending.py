"""`amend`: changes how an issued assignment is marked, and says whose marks move."""

import math
from collections.abc import Mapping
from datetime import datetime
from os import PathLike
from pathlib import Path

from msgspec import Struct, structs

from generator.assignment import Assignment, encode
from generator.errors import InputError, unknown
from generator.settings import Marking
from grader.classwork.summary.results import Results
from grader.intake.times import read_deadline
from splitgain.commands.folder import load_assignment
from splitgain.commands.marks.grading import write_graded
from splitgain.commands.marks.kept import changed_since, load_kept, load_records, read_kept
from splitgain.commands.marks.marking import Classwork
from splitgain.commands.marks.safeguards import refuse_to_lose_work, require_copies
from splitgain.commands.settings import converted
from splitgain.runtime.checksums import RECORD, publish_files, publish_marks
from splitgain.runtime.collector import rare_sweeps
from splitgain.runtime.staging import staged


class Move(Struct, frozen=True):
    """One student's score and what it is out of, before and after."""

    student: str
    name: str
    before: tuple[float, float]
    after: tuple[float, float]


class Amended(Struct, frozen=True):
    moved: list[Move]
    results: Results | None  # None if no work has come in
    warnings: list[str]


@rare_sweeps()
def amend(
    directory: str | PathLike[str],
    *,
    points: Mapping[str, float] | None = None,
    tolerance: float | None = None,
    due: datetime | str | None = None,
    late_penalty: float | None = None,
) -> Amended:
    """Change these settings of an issued assignment, and mark again whatever has come in."""
    if not points and tolerance is None and due is None and late_penalty is None:
        raise InputError("Say what to change: `points`, `tolerance`, `due` or `late_penalty`.")
    folder = Path(directory)
    with staged(folder) as new:
        before = load_assignment(folder)
        marking = structs.asdict(before.marking) | {"points": _points(before, points or {})}
        marking |= {} if tolerance is None else {"tolerance": tolerance}
        rate = before.late_penalty if late_penalty is None else late_penalty
        after = structs.replace(
            before,
            marking=converted(marking, Marking),
            due=before.due if due is None else read_deadline(due),
            late_penalty=converted({"late_penalty": rate, "versions": ()}, Assignment).late_penalty,
        )
        if after.late_penalty and not after.due:
            raise InputError("`late_penalty` needs `due`.")
        (new / RECORD).write_bytes(encode(after))
        kept, records = load_kept(folder), load_records(folder)
        require_copies(folder, kept)
        if not (kept.files or records.entered):
            return Amended([], None, publish_files(new, folder))
        intake = read_kept(kept, folder, before)
        work = Classwork(after, intake, records)
        refuse_to_lose_work(folder, work)
        earlier = Classwork(before, intake, records).mark_all()
        results = write_graded(work, kept, folder, new)
        warnings = changed_since(kept, folder) + publish_marks(new, folder, kept.copies)
    was = {paper.student: (paper.score, paper.out_of) for paper in earlier.papers}
    moves = (
        Move(p.student, p.person.name, was.get(p.student, (0, 0)), (p.score, p.out_of))
        for p in results.papers
    )
    return Amended([move for move in moves if move.before != move.after], results, warnings)


def _points(assignment: Assignment, changes: Mapping[str, float]) -> dict[str, float]:
    """Each step is named in full, so that no stored setting can outrank the change."""
    marking, steps = assignment.marking, assignment.steps
    points = dict(marking.points)
    totals = {f"Q{step.question}": step.question for step in steps}
    known = dict.fromkeys([*totals, *(ending for step in steps for ending in step.endings)])
    for name, worth in changes.items():
        if name not in known:
            raise unknown("step in points", name, known)
        if not (isinstance(worth, int | float) and 0 <= worth < math.inf):
            raise InputError(f"The points for {name} must be 0 or more, not {worth}.")
    for step in steps:
        if named := [ending for ending in step.endings if ending in changes]:
            points[str(step)] = changes[named[0]]
    for name in totals.keys() & changes.keys():
        own = [step for step in steps if step.question == totals[name]]
        shares = {str(step): points.get(str(step), marking.points_for(step)) for step in own}
        shares = shares if any(shares.values()) else dict.fromkeys(shares, 1)
        points |= {s: changes[name] * share / sum(shares.values()) for s, share in shares.items()}
    return dict(sorted(points.items()))
