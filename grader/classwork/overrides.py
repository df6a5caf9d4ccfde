"""What the instructor's own decisions mean: `overrides.csv`."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import cast, get_args

from msgspec import Struct

from generator.assignment import Assignment
from generator.engine.steps import StepId
from generator.errors import InputError, at_place, unknown
from generator.settings import Verdict
from grader.classwork.adjustments import ABSENT, BONUS, LATE, Adjustment, to_the_total
from grader.classwork.decisions import CLEAR, EVERYONE, Decision, in_force
from grader.classwork.identity import spelling_free
from grader.classwork.shifts import SHIFT, Shift, read_shift
from grader.intake.columns import plain, squeezed
from grader.intake.submissions import PAGE, Item, Submission
from grader.intake.times import is_after, read_deadline, read_times
from grader.marking.verdicts import Ruling

VERDICTS = [each for each in get_args(Verdict) if each not in ("unmarked", "marked")]
EXTENSION = "extension"
_SETTINGS = ("student", "version", "attempt", EXTENSION)
_NOT_STEPS = (*_SETTINGS, SHIFT, ABSENT, "copying", "column", "file", "row", PAGE)


class Override(Struct, frozen=True, gc=False):
    """A decision on one student's marked work, or on everyone's."""

    source: Decision
    step: str  # as the assignment spells it
    effect: Ruling | Adjustment | Shift
    is_written: bool = False


class Overrides(Struct):
    rows: list[Decision] = []  # all that are in force
    on_marks: list[Override] = []
    # What to use instead, by one of `_SETTINGS` and whose it is, in any spelling.
    settings: dict[tuple[str, str], Decision] = {}
    voided: set[int] = set()
    seen: dict[tuple[str, str], set[str]] = {}  # with the `answer` of each row
    notes: list[Item] = []
    used: set[int] = set()  # the rows of the settings that were looked up

    def setting(self, what: str, *names: str, work: Submission | None = None) -> str | None:
        for name in filter(None, names if self.settings else ()):
            row = self.settings.get((what, spelling_free(name)))
            if row and not (work and row.answer and row.answer != work.fingerprint):
                self.used.add(row.row)
                return row.read_as
        return None

    def extension(self, due: datetime | None, *names: str) -> datetime | None:
        """None if the class's due time has since been put later still."""
        text = self.setting(EXTENSION, *names)
        return extended_to(text) if text and extends(text, due) else None

    def settles(self, item: Item) -> bool:
        if not self.seen:
            return False
        answers = self.seen.get((spelling_free(item.student), squeezed(item.step)), set())
        return bool(answers & {"", item.answer} if item.step == "student" else answers)

    @property
    def decided(self) -> set[object]:
        """All that a file decides, to compare with another's."""
        marks = {(spelling_free(o.source.student), o.step, o.effect) for o in self.on_marks}
        settings = {(about, row.read_as) for about, row in self.settings.items()}
        return {*marks, *settings, *self.voided, *self.seen}


def interpreted(rows: Sequence[Decision], assignment: Assignment) -> Overrides:
    reader = _Reader(assignment)
    reader.overrides.rows = in_force(rows)
    for row in reader.overrides.rows:
        with at_place(f"row {row.row}"):
            reader.add(row)
    return reader.overrides


def extended_to(text: str) -> datetime:
    """A spreadsheet may have respelt the time, which will do if it can be read only one way."""
    try:
        return read_deadline(text)
    except InputError:
        if ":" in text and len(times := set(read_times([text])[0])) == 1:
            return times.pop()
        raise InputError(f"An extension must be like 2027-01-15 17:00, not {text!r}.") from None


def extends(text: str, due: datetime | None) -> bool:
    return due is None or is_after(extended_to(text), due)


class _Reader:
    def __init__(self, assignment: Assignment) -> None:
        self.overrides, self.asked = Overrides(), assignment.asked
        self.written = set(map(squeezed, assignment.written))
        # Each step and each whole question, by its squeezed name.
        self.parts: dict[str, StepId] = {}
        self.worth: dict[str, float] = defaultdict(float)
        for step in assignment.steps:
            whole = f"q{step.question}", StepId(step.question, "")
            for name, part in ((squeezed(str(step)), step), whole):
                self.parts[name] = part
                self.worth[name] += assignment.marking.points_for(step)

    def add(self, row: Decision) -> None:
        overrides, verdict, name = self.overrides, row.verdict.casefold(), squeezed(row.step)
        part, marks = self.parts.get(name), bool(verdict or row.credit or row.points)
        if verdict == "void":
            if not part or part.step or row.student not in ("", *EVERYONE):
                raise InputError(
                    "To void, leave the student empty and name a question, such as Q3."
                )
            overrides.voided.add(part.question)
        elif verdict == "seen":
            if name in self.written:
                raise InputError(f"{row.step} is a written answer, so it needs points, if only 0.")
            overrides.seen.setdefault(row.subject, set()).add(row.answer)
        elif name in _SETTINGS and row.read_as:
            if name == EXTENSION:
                extended_to(row.read_as)
            overrides.settings[name, spelling_free(row.student)] = row
        elif part and (marks or row.read_as or (row.note and part.step)):
            step = str(part).rstrip(".")
            effect = self._on_a_part(row, part, name)
            overrides.on_marks.append(Override(row, step, effect, name in self.written))
        elif marks or row.read_as:
            overrides.on_marks.append(Override(row, name, self._on_a_paper(row, name)))

    def _on_a_part(self, row: Decision, part: StepId, name: str) -> Ruling | Adjustment:
        verdict, share = row.verdict.casefold(), row.share_of(self.worth[name])
        if row.student in EVERYONE:
            if share is None or verdict or row.read_as:
                raise InputError("For the whole class, give only credit or points.")
            return Adjustment("floor", part.question, part.step, share, note=row.note)
        if name in self.written and row.credit == "1" and self.worth[name] > 1:
            note = f"Row {row.row} gives credit 1, which is full marks. For 1 point, use points."
            self.overrides.notes.append(Item(row.student, row.step, note))
        if part.step:
            if verdict and verdict not in VERDICTS:
                raise unknown("verdict for a step", verdict, (*VERDICTS, "seen", CLEAR))
            return Ruling(row.read_as or None, cast(Verdict, verdict) or None, share, row.note)
        if verdict == "excused" and share is None and not row.read_as:
            return Adjustment("excused", part.question, note=row.note)
        if share is None or verdict or row.read_as:
            raise InputError("A whole question takes points, credit, or the verdict excused.")
        return Adjustment("mark", part.question, share=share, note=row.note)

    def _on_a_paper(self, row: Decision, name: str) -> Adjustment | Shift:
        if name == LATE and row.student in EVERYONE:
            raise InputError("A late penalty is for one student.")
        if name in (LATE, BONUS):
            return to_the_total("late" if name == LATE else "bonus", row)
        if name == SHIFT and row.read_as:
            return read_shift(row.read_as, self.asked)
        if name == ABSENT and "0" in (row.points, row.credit):
            return Adjustment("zero")
        if plain(row.step).partition(" ")[0] not in _NOT_STEPS:
            raise unknown("step", row.step, self.asked)
        more = ", or put what to use in read_as" if name in (*_SETTINGS, SHIFT) else ""
        more += ", or 0 points" if name == ABSENT else ""
        raise InputError(f"“{row.step}” is no answer to mark. Give it the verdict seen{more}.")
