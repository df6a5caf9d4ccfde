"""Marks one student's whole script."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec import Struct, structs

from generator.answers import Answer
from generator.assignment import Person
from generator.settings import Marking
from generator.solution import Solution
from grader.classwork.scripts import Script
from grader.intake.mangled import date_readings, lost_its_comma
from grader.intake.submissions import Item
from grader.marking.marker import Mark, Ruling, mark_problem, tidy


class Paper(Struct, frozen=True):
    """A marked script. Every total that is reported anywhere is this one."""

    person: Person
    version: str
    marks: dict[str, Mark]  # by step, as Q1.A.gain; a voided question has none
    questions: dict[int, tuple[float, float]]  # points earned, and out of
    review: list[Item]
    notes: list[Item]

    @property
    def student(self) -> str:
        return self.person.key

    @property
    def score(self) -> float:
        return tidy(sum(earned for earned, _ in self.questions.values()))

    @property
    def out_of(self) -> float:
        return tidy(sum(worth for _, worth in self.questions.values()))

    @property
    def mistakes(self) -> list[str]:
        """The likeliest cause of each diagnosed step, without repeats."""
        return list(dict.fromkeys(m.mistakes[0] for m in self.marks.values() if m.mistakes))

    def to_dict(self) -> dict[str, Any]:
        return {
            "student": self.student,
            "name": self.person.name,
            "version": self.version,
            "score": self.score,
            "out_of": self.out_of,
            "steps": {step: mark.to_dict() for step, mark in self.marks.items()},
        }


def mark_script(
    script: Script, solutions: Sequence[Solution], marking: Marking, voided: Collection[int]
) -> Paper:
    paper = Paper(script.person, script.version.id, {}, {}, [], [])
    for number, solution in enumerate(solutions, 1):
        if number not in voided:
            _mark_question(paper, script, f"Q{number}.", solution, marking)
            steps = [f"Q{number}.{step}" for step in solution.problem.asked]
            worth = [marking.points_for(step) for step in steps]
            earned = [
                paper.marks[s].credit * points for s, points in zip(steps, worth, strict=True)
            ]
            paper.questions[number] = sum(earned), sum(worth)
    return paper


def _mark_question(
    paper: Paper, script: Script, prefix: str, solution: Solution, marking: Marking
) -> None:
    submission = script.submission
    answers, rulings, doubts, dates = {}, {}, {}, {}
    for step in solution.problem.asked:
        text = answers[step] = submission.answers.get(prefix + step, "")
        if prefix + step in script.rulings:
            rulings[step] = script.rulings[prefix + step]
        if submission.from_cells and not _is_decided(rulings.get(step), reading=True):
            recovered, doubt = _unmangled(text, solution.steps[step].answer)
            if recovered:
                dates[step], answers[step] = text, recovered
            elif doubt:
                doubts[step] = doubt

    for step, mark in mark_problem(solution, answers, marking, rulings).items():
        name = prefix + step
        if step in dates:
            note = f"A spreadsheet turned this into a date; it was read as {mark.answer}."
            paper.notes.append(Item(paper.student, name, note, dates[step], submission.source))
            mark = structs.replace(mark, remedy=f"{mark.remedy} {note}".strip())
        elif step in doubts or (
            mark.verdict == "unreadable" and not _is_decided(rulings.get(step))
        ):
            reason = doubts.get(step, mark.cause)
            paper.review.append(Item(paper.student, name, reason, mark.answer, submission.source))
        paper.marks[name] = mark


def _is_decided(ruling: Ruling | None, *, reading: bool = False) -> bool:
    if ruling is None:
        return False
    return (
        ruling.verdict is not None or ruling.credit is not None or (reading and bool(ruling.answer))
    )


def _unmangled(text: str, answer: Answer) -> tuple[str, str]:
    """What was typed before a spreadsheet changed it, or else why that is in doubt."""
    readings = date_readings(text, answer)
    if readings is None:
        comma = lost_its_comma(text, answer)
        return "", "A spreadsheet may have dropped a decimal comma from this." if comma else ""
    if len(readings) == 1:
        return readings[0], ""
    maybe = f" It may have been {' or '.join(readings)}." if readings else ""
    return "", f"A spreadsheet seems to have turned this into a date.{maybe}"
