"""Marks one question of a script, and asks about each answer that is in doubt."""

import re
from collections.abc import Sequence

from msgspec import Struct, structs

from generator.engine.answers import Answer, Members
from generator.engine.precision import tidy
from generator.engine.solution import Solution
from generator.engine.steps import StepId
from generator.settings import Marking
from grader.classwork.handwriting import AWAITED, query
from grader.classwork.scripts import Script
from grader.intake.columns import squeezed
from grader.intake.mangled import Mangled, mangled
from grader.intake.submissions import Item
from grader.marking.marker import Mark, mark_problem
from grader.marking.verdicts import NO_RULING
from grader.scans.readings import stands_alone

_NUMBER = re.compile(r"[-−–]?(?:\d*[.,])?\d+(?:/\d+)?")


class Marked(Struct):
    """A script's questions so far."""

    marks: dict[StepId, Mark] = {}
    review: list[Item] = []
    notes: list[Item] = []


def mark_question(
    marked: Marked, script: Script, steps: Sequence[StepId], solution: Solution, marking: Marking
) -> None:
    student, submission = script.person.key, script.submission
    ids = {each.step: each for each in steps}
    names = {each.step: str(each) for each in steps}
    answers, rulings, changed = {}, {}, dict[str, Mangled]()
    for step, name in names.items():
        text = submission.answers.get(name, "")
        if name in script.rulings:
            rulings[step] = script.rulings[name]
        ruling = rulings.get(step, NO_RULING)
        as_typed = not submission.from_cells or ruling.answer or ruling.decides
        if not as_typed and (found := mangled(text, solution.steps[step].answer)):
            changed[step], text = found, found.recovered or text
        answers[step] = text

    for step, mark in mark_problem(solution, answers, marking, rulings).items():
        name, ruling = names[step], rulings.get(step, NO_RULING)
        answer, box = solution.steps[step].answer, submission.handwriting.get(name)
        # A person reads a written answer in any case.
        read = mark.verdict in ("unmarked", "marked") or ruling.answer or ruling.decides
        if box and not (read or squeezed(name) in script.seen or stands_alone(box, mark)):
            marked.review.append(query(student, name, submission))
            mark = mark.held(AWAITED)
        elif step in changed and changed[step].recovered:
            note = f"A spreadsheet turned this into a date; it was read as {mark.answer}."
            typed = submission.answers[name]
            marked.notes.append(Item(student, name, note, typed, submission.source))
            mark = structs.replace(mark, remedy=f"{mark.remedy} {note}".strip())
        elif step in changed or (mark.verdict == "unreadable" and not ruling.decides):
            reason = changed[step].doubt if step in changed else mark.cause
            item = Item(student, name, reason, mark.answer, submission.source)
            marked.review.append(structs.replace(item, proposals=_proposals(mark.answer, answer)))
        elif mark.verdict == "unmarked":  # even if it is blank, since it may be on paper
            worth = tidy(marking.points_for(ids[step]))
            reason = f"Mark this written answer: give it points, from 0 to {worth}."
            item = Item(student, name, reason, submission.recorded(name), submission.source)
            marked.review.append(structs.replace(item, picture=box.picture if box else b""))
        marked.marks[ids[step]] = mark


def _proposals(text: str, answer: Answer) -> tuple[str, ...]:
    """What a doubtful answer may mean, by the step's range and never by its key."""
    if found := mangled(text, answer):
        return found.readings
    if isinstance(answer, Members):
        return tuple(name for name in answer.names if name in re.findall(r"\w+", text))
    return tuple(dict.fromkeys(each for each in _NUMBER.findall(text) if each != text))[:3]
