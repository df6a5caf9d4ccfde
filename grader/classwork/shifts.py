"""A row whose answers slid by one cell, as when one was skipped or typed twice."""

import re
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, structs

from generator.engine.answers import Prose
from generator.engine.solution import Solution
from generator.engine.steps import StepId
from generator.errors import InputError
from generator.settings import Marking
from grader.intake.columns import squeezed
from grader.intake.submissions import Submission
from grader.marking.claims import Claim
from grader.marking.findings import is_accounted_for
from grader.marking.marker import Mark, mark_problem
from grader.typed.options import chosen_option
from grader.typed.reader import read
from grader.typed.readings import Figure, Unreadable

SHIFT = "shift"
_FEWEST_GAINED = 4  # answers that make sense only once they are moved
_FEWEST_LETTERS = 6
_FEWEST_KEYS = 2
_MOST_STARTS = 6
_CELLS_QUOTED = 4


class Shift(Struct, frozen=True):
    """A repair: the answers from `start` on move by one cell."""

    way: str  # to the left, which drops the cell at `start`; or to the right, which empties it
    start: str

    def __str__(self) -> str:
        return f"{self.way} from {self.start}"

    def quoted(self, submission: Submission) -> str:
        """Enough of the row to tell whether it is still the one that was decided on."""
        steps = list(submission.answers)
        after = steps[steps.index(self.start) :] if self.start in steps else []
        return " | ".join(submission.answers[step] for step in after[:_CELLS_QUOTED]).strip()

    def made(self, submission: Submission) -> Submission:
        steps, cells = list(submission.answers), [*submission.answers.values(), submission.overflow]
        at = steps.index(self.start)
        cells[at : at + 1] = [] if self.way == "left" else ["", cells[at]]
        return structs.replace(submission, answers=dict(zip(steps, cells, strict=False)))


def read_shift(text: str, asked: Sequence[str]) -> Shift:
    steps = {squeezed(step): step for step in asked}
    said = re.fullmatch(r"(left|right) from (.+)", text.casefold())
    if not said or squeezed(said[2]) not in steps:
        raise InputError(f"A shift is like “left from {asked[0]}”, or right, not {text!r}.")
    return Shift(said[1], steps[squeezed(said[2])])


def find_shift(
    submission: Submission,
    solutions: Sequence[Solution],
    marks: Mapping[StepId, Mark],
    marking: Marking,
) -> Shift | None:
    """The repair after which most of the moved answers make sense, and many more than did."""
    puzzling = sum(m.verdict != "blank" and not is_accounted_for(m) for m in marks.values())
    if not submission.from_cells or puzzling < _FEWEST_GAINED - 1:
        return None
    ids = {str(step): step for step in marks}
    steps = list(submission.answers)

    def is_key(name: str, text: str) -> bool:
        step = ids.get(name)
        return step is not None and _is_key(solutions[step.question - 1], step.step, text, marking)

    def sound(answers: Mapping[str, str]) -> set[str]:
        found = set()
        for number in {step.question for step in marks}:
            solution = solutions[number - 1]
            names = {step: str(StepId(number, step)) for step in solution.problem.asked}
            given = {step: answers.get(name, "") for step, name in names.items()}
            marked = mark_problem(solution, given, marking)
            found |= {names[step] for step, mark in marked.items() if is_accounted_for(mark)}
        return found

    right = {name for name, step in ids.items() if marks[step].verdict == "correct"}
    before = sum(map(is_accounted_for, marks.values()))
    # Letters alone line up by chance far more often than numbers do.
    numeric = any(isinstance(mark.said, Figure) and mark.answer[1:] for mark in marks.values())
    best, most = None, before + (_FEWEST_GAINED if numeric else _FEWEST_LETTERS) - 1
    for way in ("left", "right"):
        for shift in _candidates(submission, way, right, is_key):
            after = sound(answers := shift.made(submission).answers)
            if len(after) <= before:  # the rest are less likely still
                break
            moved = [s for s in steps[steps.index(shift.start) :] if s in ids and answers[s]]
            if len(after) > most and 3 * len(after.intersection(moved)) >= 2 * len(moved):
                best, most = shift, len(after)
    return best


def _candidates(
    submission: Submission, way: str, right: set[str], is_key: Callable[[str, str], bool]
) -> list[Shift]:
    """A quick screen by the keys alone, since marking a whole paper again is slow."""
    steps = list(submission.answers)
    moved = Shift(way, steps[0]).made(submission).answers
    gained, gain, open_to_gain = {}, 0, len(set(steps) - right)
    for step in reversed(steps):
        if gain + open_to_gain < _FEWEST_KEYS:  # no earlier start can make up for what is lost
            break
        gain = gained[step] = gain + is_key(step, moved[step]) - (step in right)
        open_to_gain -= step not in right
    starts = sorted(gained, key=lambda step: -gained[step])[:_MOST_STARTS]
    return [Shift(way, step) for step in starts if gained[step] >= _FEWEST_KEYS]


def _is_key(solution: Solution, step: str, text: str, marking: Marking) -> bool:
    options, answer = solution.problem.options, solution.steps[step].answer
    if isinstance(answer, Prose):
        return False
    try:
        said = read(chosen_option(text, options, answer) if options else text, answer)
    except Unreadable:
        return False
    return said is not None and Claim(solution, step, said, marking).is_key()
