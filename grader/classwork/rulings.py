"""Gives each script the decisions that are about it."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct, structs

from generator.assignment import Person
from generator.errors import InputError
from grader.classwork.adjustments import ABSENT, LATE, Adjustment
from grader.classwork.decisions import EVERYONE
from grader.classwork.identity import Directory, spelling_free
from grader.classwork.overrides import Override, Overrides
from grader.classwork.scripts import Script, Sorted
from grader.classwork.shifts import Shift
from grader.intake.columns import described, squeezed
from grader.intake.submissions import Item
from grader.marking.verdicts import Ruling
from grader.typed.readings import LONGEST_ANSWER


class Register:
    """Finds the student whom a row means. The desk writes their key, which needs no search."""

    def __init__(self, marked: Sequence[Person], absent: Sequence[Person]) -> None:
        self.people = {person.key: person for person in (*marked, *absent)}
        self._groups = marked, absent

    @cached_property
    def _directories(self) -> list[Directory]:
        return list(map(Directory, self._groups))

    def key_of(self, text: str) -> str | None:
        if text in self.people:
            return text
        for directory in self._directories:
            if fits := directory.find(described(text))[0]:
                return directory.people[min(fits)].key if len(fits) == 1 else None
        return None


class Ruled(Struct, frozen=True):
    scripts: list[Script]
    zeroed: list[str]  # the absentees who are given 0
    review: list[Item]
    notes: list[Item]


def with_rulings(found: Sorted, register: Register, overrides: Overrides) -> Ruled:
    scripts = {script.person.key: script for script in found.scripts}
    own: dict[str, list[Override]] = {}
    zeroed = []
    for override in overrides.on_marks:
        row, effect = override.source, override.effect
        for_all = row.student in EVERYONE and isinstance(effect, Adjustment)
        key = EVERYONE[0] if for_all else register.key_of(row.student)
        if override.step == ABSENT and key and not for_all:
            zeroed += [key] * (key not in scripts)  # it lapses when their work comes in
        elif key and (key in scripts or (for_all and override.step != ABSENT)):
            own.setdefault(key, []).append(override)
        else:
            raise _bad(override, f"{row.student!r} is not one student with marked work.")
    seen: dict[str, list[str]] = {}
    for student, step in overrides.seen:
        seen.setdefault(student, []).append(step)
    review: list[Item] = []
    shared = own.pop(EVERYONE[0], [])
    everyones = tuple(_once_each(shared, Adjustment).values())
    for key, script in scripts.items():
        if key in own or everyones or spelling_free(key) in seen:
            script = structs.replace(script, seen=frozenset(seen.get(spelling_free(key), ())))
            scripts[key] = _ruled(script, own.get(key, []), everyones, review)
    settled = {(key, ABSENT) for key in zeroed}
    settled |= {(key, LATE) for key in own for each in own[key] if each.step == LATE}
    waiting = [i for i in found.review if (i.student, i.topic or i.step) not in settled]
    notes = [item for item in found.notes if (item.student, item.topic) not in settled]
    return Ruled(list(scripts.values()), zeroed, waiting + review, notes)


def _ruled(
    script: Script, own: Sequence[Override], everyones: Sequence[Adjustment], review: list[Item]
) -> Script:
    def holds(override: Override, answer: str) -> bool:
        typed, row = override.source.answer, override.source.row
        # The review list cuts a long answer short, unless it is a written one.
        end = None if override.is_written else LONGEST_ANSWER
        if typed in ("", answer) or squeezed(answer[:end]) == squeezed(typed[:end]):
            return True
        reason = f"overrides.csv: row {row} was about another answer, {typed[:80]}, "
        reason += "so it was not applied."
        review.append(Item(script.person.key, override.step, reason, answer, topic="lapsed"))
        return False

    submission = script.submission
    shifts = [
        each
        for each in own
        if isinstance(each.effect, Shift)
        and holds(each, each.effect.quoted(submission))
        and each.effect.start in submission.answers
    ]
    for shift in _once_each(shifts, Shift).values():
        submission = shift.made(submission)
    on_answers = [
        each
        for each in own
        if isinstance(each.effect, Ruling) and holds(each, submission.recorded(each.step))
    ]
    adjustments = _once_each(own, Adjustment)
    by_rule = () if LATE in adjustments else script.adjustments
    return structs.replace(
        script,
        submission=submission,
        rulings=_once_each(on_answers, Ruling),
        adjustments=(*by_rule, *adjustments.values(), *everyones),
        realigned=bool(shifts),
    )


def _once_each[Effect: (Ruling, Adjustment, Shift)](
    overrides: Sequence[Override], kind: type[Effect]
) -> dict[str, Effect]:
    effects: dict[str, Effect] = {}
    for each in overrides:
        if (
            isinstance(each.effect, kind)
            and effects.setdefault(each.step, each.effect) != each.effect
        ):
            raise _bad(each, f"An earlier row decides {each.step} differently.")
    return effects


def _bad(override: Override, why: str) -> InputError:
    return InputError(f"overrides.csv: row {override.source.row}: {why}")
