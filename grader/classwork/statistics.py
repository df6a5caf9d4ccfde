"""What a class's marks say about the class and about the questions."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from generator.catalogue import CATALOGUE
from generator.engine.precision import tidy
from generator.engine.steps import Mistake
from grader.classwork.papers import Paper

_BANDS = 10
_FEWEST_FOR_CORRELATION = 5


class MistakeCount(Struct, frozen=True):
    mistake: Mistake
    students: list[Paper]
    points_lost: float


class QuestionStatistics(Struct, frozen=True):
    number: int
    facility: float  # the mean share of its points that was earned
    discrimination: float | None  # its correlation with the rest of the paper


def distribution(papers: Sequence[Paper]) -> list[int]:
    """How many students scored in each tenth of the range; full marks are in the last."""
    bands = Counter(
        min(_BANDS - 1, int(_BANDS * paper.score / paper.out_of + 1e-9))
        for paper in papers
        if paper.out_of
    )
    return [bands[band] for band in range(_BANDS)]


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


def verdicts_by_step(papers: Sequence[Paper], labels: Sequence[str]) -> dict[str, Counter[str]]:
    """Verdicts, pooled over all steps that have the same label."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for index, label in enumerate(labels if papers else ()):
        tallies[label].update(paper.outcomes[index].verdict for paper in papers)
    return tallies


def question_statistics(papers: Sequence[Paper]) -> list[QuestionStatistics]:
    found = []
    totals = [paper.score for paper in papers]
    for number, (_, worth) in papers[0].questions.items() if papers else ():
        earned = [paper.questions[number][0] for paper in papers]
        rest = [round(total - part, 6) for total, part in zip(totals, earned, strict=True)]
        telling = len(papers) >= _FEWEST_FOR_CORRELATION and min(len({*earned}), len({*rest})) > 1
        found.append(
            QuestionStatistics(
                number,
                statistics.fmean(earned) / worth if worth else 0,
                statistics.correlation(earned, rest) if telling else None,
            )
        )
    return found
