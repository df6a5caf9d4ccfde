"""A page of feedback for each student, and a report on the class."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from pathlib import Path

from generator.assignment import Assignment
from generator.catalogue import CATALOGUE
from generator.engine.precision import tidy
from generator.engine.steps import StepId
from grader.classwork.papers import Paper
from grader.classwork.summary.results import Results
from grader.classwork.summary.statistics import (
    class_scores,
    mistake_counts,
    question_statistics,
    verdicts_by,
)
from grader.marking.marker import Mark
from splitgain.outputs.questions import Question, Sheet
from splitgain.outputs.rendering import rendered


@lru_cache(maxsize=1024)
def _out_of(earned: float, worth: float) -> str:
    return f"{tidy(earned)} of {tidy(worth)}"


def mark_rows(question: Question, marks: Mapping[StepId, Mark]) -> list[tuple[str, Mark, str, str]]:
    """For each box: its label, its mark, the right answer and the points."""
    rows = []
    for box in question.boxes:
        mark, worth = marks[box.id], question.marking.points_for(box.id)
        step = question.solution.steps[box.step]
        rows.append(
            (
                step.wording or step.label,
                mark,
                question.answer(box.step),
                _out_of(mark.credit * worth, worth),
            )
        )
    return rows


def _own_templates(assignment: Assignment) -> str | None:
    """Grading goes on without them, as it must on another computer."""
    own = assignment.sheets.templates
    return own if own and Path(own).is_dir() else None


def feedback_page(
    assignment: Assignment,
    sheet: Sheet,
    paper: Paper,
    marks: Mapping[StepId, Mark],
    voided: Collection[int],
    handwriting: Mapping[str, bytes],
) -> str:
    questions = [
        (question, mark_rows(question, marks), _out_of(*paper.questions[question.number]))
        if question.number in paper.questions
        else (
            question,
            [],
            f"{'Voided' if question.number in voided else 'Excused'}: it doesn't count",
        )
        for question in sheet.questions
    ]
    return rendered(
        "html/feedback.html.j2",
        _own_templates(assignment),
        title=assignment.title,
        paper=paper,
        handwriting=handwriting,
        questions=questions,
        mistakes=[CATALOGUE[mistake] for mistake in paper.mistakes],
        carried=any(mark.verdict == "carried" for mark in marks.values()),
    )


def class_report(assignment: Assignment, results: Results, pages: Mapping[str, str]) -> str:
    papers, first = results.papers, assignment.versions[0]
    questions = Sheet(assignment, first).questions
    labels = {box.id: q.solution.steps[box.step].label for q in questions for box in q.boxes}
    counted = [step for step in assignment.steps if step.question not in results.voided]
    points = list(map(assignment.marking.points_for, counted))
    steps = verdicts_by(papers, [labels[step] for step in counted])
    success = {label: (n["correct"] + n["carried"]) / n.total() for label, n in steps.items()}
    scores = class_scores(papers)
    people = [*(paper.person for paper in papers), *(each.owner for each in results.absent)]
    return rendered(
        "html/report.html.j2",
        _own_templates(assignment),
        title=assignment.title,
        results=results,
        pages=pages,
        people={person.key: person for person in people if person},
        scores=scores,
        mean=scores.mean,
        median=scores.median,
        bands=scores.bands,
        by_question=verdicts_by(papers, [f"Q{step.question}" for step in counted]),
        mistakes=mistake_counts(papers, points),
        steps=steps,
        weakest=min((s for s in success if success[s] < 1), key=success.__getitem__, default=None),
        questions=question_statistics(papers),
        topics=[problem.topic for problem in first.problems],
    )
