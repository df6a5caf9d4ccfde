"""What a class's marks say about the class and about the questions."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct, structs

from generator.catalogue import CATALOGUE
from generator.engine.precision import tidy
from generator.engine.steps import Mistake
from grader.classwork.adjustments import total_of
from grader.classwork.papers import Paper
from grader.classwork.shifts import SHIFT

_BANDS = 10
_BY_CREDIT: dict[float, str] = {0: "wrong", 1: "correct"}
_FEWEST_FOR_CORRELATION = 5


class MistakeCount(Struct, frozen=True):
    mistake: Mistake
    students: list[Paper]
    points_lost: float


class QuestionStatistics(Struct, frozen=True):
    number: int
    facility: float  # the mean share of its points that was earned
    discrimination: float | None  # its correlation with the rest of the paper


class Scores(Struct, frozen=True):
    """The class's scores, on the marking that is complete."""

    values: list[float]
    out_of: float
    waiting: list[int]  # the questions left out, since some answers to them are not yet marked

    @property
    def mean(self) -> float:
        return tidy(statistics.fmean(self.values or [0]))

    @property
    def median(self) -> float:
        return tidy(statistics.median(self.values or [0]))

    @property
    def bands(self) -> list[int]:
        """How many students scored in each tenth of the range; full marks are in the last."""
        bands = Counter(
            min(_BANDS - 1, int(_BANDS * score / self.out_of + 1e-9))
            for score in self.values
            if self.out_of
        )
        return [bands[band] for band in range(_BANDS)]


def _aligned(papers: Sequence[Paper]) -> list[Paper]:
    return [paper for paper in papers if all(item.step != SHIFT for item in paper.review)]


def class_scores(papers: Sequence[Paper]) -> Scores:
    """An unmarked essay is no 0, and an excused question no loss. Handwriting counts as read."""
    papers = _aligned(papers)
    waiting = {number for paper in papers for number in paper.unmarked}
    worth = {n: points for paper in papers for n, (_, points) in paper.questions.items()}
    out_of = tidy(sum(points for number, points in worth.items() if number not in waiting))
    if waiting:
        papers = [
            structs.replace(
                paper,
                questions={n: q for n, q in paper.questions.items() if n not in waiting},
                extra=0,
            )
            for paper in papers
        ]
    scaled = (paper.scaled_to(out_of) for paper in papers)
    return Scores([score for score in scaled if score is not None], out_of, sorted(waiting))


def mistake_counts(papers: Sequence[Paper], points: Sequence[float]) -> list[MistakeCount]:
    """The most widespread first, which is the order in which to reteach."""
    students: dict[str, list[Paper]] = defaultdict(list)
    lost: dict[str, float] = defaultdict(float)
    for paper in papers:
        for mistake in paper.mistakes:
            students[mistake].append(paper)
        for outcome, worth in zip(paper.outcomes, points, strict=True):
            if outcome.mistake:
                lost[outcome.mistake] += (1 - outcome.credit) * worth
    counts = [
        MistakeCount(CATALOGUE[name], who, tidy(lost[name])) for name, who in students.items()
    ]
    return sorted(counts, key=lambda count: (-len(count.students), -count.points_lost))


def verdicts_by(papers: Sequence[Paper], labels: Sequence[str]) -> dict[str, Counter[str]]:
    """Verdicts, pooled over all steps that have the same label. A person's mark goes by credit."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for paper in _aligned(papers):
        for label, outcome in zip(labels, paper.outcomes, strict=True):
            if outcome.verdict == "marked":
                tallies[label][_BY_CREDIT.get(outcome.credit, "imprecise")] += 1
            elif outcome.verdict != "unmarked":
                tallies[label][outcome.verdict] += 1
    return {label: tallies[label] for label in labels if label in tallies}


def question_statistics(papers: Sequence[Paper]) -> list[QuestionStatistics]:
    """Each question's are from the papers on which it counts and is marked."""
    found, papers = [], _aligned(papers)
    waiting = {number for paper in papers for number in paper.unmarked}
    for number in sorted({number for paper in papers for number in paper.questions}):
        marked = [p for p in papers if number in p.questions and number not in p.unmarked]
        if not marked:
            continue
        worth = marked[0].questions[number][1]
        earned = [paper.questions[number][0] for paper in marked]
        rest = [_share_without(paper, waiting | {number}) for paper in marked]
        telling = len(marked) >= _FEWEST_FOR_CORRELATION and min(len({*earned}), len({*rest})) > 1
        found.append(
            QuestionStatistics(
                number,
                statistics.fmean(earned) / worth if worth else 0,
                statistics.correlation(earned, rest) if telling else None,
            )
        )
    return found


def _share_without(paper: Paper, numbers: set[int]) -> float:
    others = (points for number, points in paper.questions.items() if number not in numbers)
    earned, worth = total_of(others)
    return round(earned / worth, 9) if worth else 0
