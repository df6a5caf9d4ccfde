"""Finds students whose wrong answers are another version's key, where chance explains it poorly."""

import math
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from msgspec import Struct

from generator.engine.steps import StepId
from grader.classwork.papers import Paper

# The chance that any student at all in an honest class is listed.
_FALSE_ALARM = 0.001
# Hand-sized answers cluster, so a match is never taken to be rarer than this.
_RAREST_MATCH = 0.01
# A question's other numbers follow from its first few, and add no evidence.
_FREE_NUMBERS = 3

# For each version, the key of each asked step in order; NaN for one that is no quantity.
type Keys = Mapping[str, Sequence[float]]


class Resemblance(Struct, frozen=True):
    student: str
    version: str  # whose key the answers match
    steps: list[str]
    wrong: int  # how many unexplained wrong numbers the student gave in all

    @property
    def evidence(self) -> str:
        return (
            f"{len(self.steps)} of this student's {self.wrong} unexplained wrong numbers are the "
            f"right answers of version {self.version}. That is unlikely by chance, but a mistyped "
            "version or swapped sheets would also explain it. No mark was changed."
        )


class Keyring:
    """Every version's keys, ranked once, so that any one paper is quick to check."""

    def __init__(self, asked: Sequence[StepId], keys: Keys, margin: float) -> None:
        self._keys, self._margin = keys, margin
        self._columns = {
            step: index
            for index, step in enumerate(asked)
            if not math.isnan(next(iter(keys.values()))[index])
        }
        self._ranked = cache(self._rank)

    def _rank(self, step: StepId) -> tuple[Sequence[float], list[str]]:
        keys, column = self._keys, self._columns[step]
        versions = sorted(keys, key=lambda version: keys[version][column])
        return array("d", (keys[version][column] for version in versions)), versions

    def resemblances(self, papers: Sequence[Paper], class_size: int) -> Iterator[Resemblance]:
        margin, count = self._margin, len(self._keys)
        for paper in papers:
            wrong = {s: value for s, value in paper.unexplained.items() if s in self._columns}
            matches: dict[str, dict[StepId, float]] = defaultdict(dict)
            for step, value in wrong.items():
                values, versions = self._ranked(step)
                start = bisect_left(values, value - margin)
                end = bisect_right(values, value + margin)
                for version in versions[start:end]:
                    matches[version][step] = max(_RAREST_MATCH, (end - start - 1) / count)
            matches.pop(paper.version, None)
            if matches:
                version = max(matches, key=lambda each: len(matches[each]))
                if _chance(matches[version], list(wrong)) * class_size * count < _FALSE_ALARM:
                    steps = list(map(str, matches[version]))
                    yield Resemblance(paper.student, version, steps, len(wrong))


def _chance(matched: Mapping[StepId, float], wrong: Sequence[StepId]) -> float:
    """A bound on the chance that so many of these wrong answers match one given version."""
    by_question: dict[int, list[float]] = defaultdict(list)
    for step, chance in matched.items():
        by_question[step.question].append(chance)
    counted = [p for chances in by_question.values() for p in sorted(chances)[:_FREE_NUMBERS]]
    ways = math.log(math.comb(len(wrong), len(matched)))
    return math.exp(min(0, ways + sum(map(math.log, counted))))
