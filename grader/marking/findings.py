"""What the marker finds at each step, and the student's own values that later steps build on."""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import Any

from msgspec import Struct

from generator.engine.answers import Count, Names, Quantity, Value
from generator.engine.arithmetic import Traced
from generator.engine.precision import differs
from generator.engine.solution import Solution
from generator.engine.steps import UNWORKABLE, Mistake, Variant, Work
from generator.settings import Verdict
from grader.typed.readings import Figure

_MOST_MIXES = 16


class Route(Struct, frozen=True):
    """One way to a value: from the student's own earlier values or the true ones, well or badly."""

    known: Mapping[str, Any] | None = None
    variant: Variant | None = None

    def work(self, solution: Solution) -> Work:
        if self.known is not None:
            return solution.work(self.variant, self.known)
        return solution.values if self.variant is None else solution.mistaken(self.variant)

    def value(self, solution: Solution, step: str) -> Any:
        """None where the formula can't be worked on these numbers."""
        try:
            return self.work(solution)[step]
        except UNWORKABLE:
            return None


KEY = Route()


class Finding(Struct, frozen=True):
    verdict: Verdict
    said: Figure | Names | None = None
    matched: Value | None = None  # the exact value that it stands for
    route: Route = KEY  # how that value comes about
    mistakes: tuple[Mistake, ...] = ()
    unsure: bool = False  # the mistake fits only roughly, so it is put as a question
    reason: str = ""  # why it is unreadable
    ruled: bool = False  # the instructor decided it
    # A choice made from sound numbers, or a value carried from nothing worse than one.
    branch: bool = False

    @property
    def value(self) -> Any:
        if isinstance(self.said, Figure):
            return self.said.value
        return self.matched if self.said is None else self.said


def count_slips(solution: Solution, found: Mapping[str, Finding]) -> int:
    """Wrong numbers with no known cause. A wrong choice is followed wherever it leads."""
    slips = miscounts = 0
    for step, finding in found.items():
        answer, value = solution.steps[step].answer, finding.value
        if finding.verdict == "wrong" and not answer.decides:
            by_one = (
                isinstance(answer, Count)
                and value is not None
                and abs(value - solution.values[step]) == 1
            )
            slips, miscounts = slips + (not by_one), miscounts + by_one
    # One record tallied in the wrong place puts two counts out by one.
    return slips + -(-miscounts // 2)


class OwnValues:
    """The student's earlier values, as far as one step's formula reads them."""

    def __init__(
        self, solution: Solution, step: str, found: Mapping[str, Finding], *, trust_slip: bool
    ) -> None:
        self.found, choosing = found, solution.steps[step].answer.decides
        self._solution = solution
        self.usable = {
            earlier: as_worked(solution, finding.value)
            for earlier, finding in found.items()
            if _is_usable(solution, earlier, finding, trust_slip)
            and (choosing or not is_empty(solution, earlier, finding))
        }
        self.trace = Traced(solution.work(None, self.usable))
        try:
            self.trace[step]
        except UNWORKABLE:
            self.read: list[str] = []
        else:
            inputs = {earlier for inputs in self.trace.inputs.values() for earlier in inputs}
            self.read = [earlier for earlier in self.usable if earlier in inputs]

    @property
    def astray(self) -> bool:
        """Whether some value that the step reads was not simply correct."""
        return any(self.found[s].verdict != "correct" or self.found[s].ruled for s in self.read)

    @property
    def on_a_branch(self) -> bool:
        """Whether the values read are right for the branch that the student chose."""
        return all(self.found[s].verdict == "correct" or self.found[s].branch for s in self.read)

    def mixes(self) -> Iterator[Mapping[str, Any]]:
        """Each value as typed or as the exact value that it matched: a student may use either."""
        if not self.read:
            return
        both = {
            step: (self.usable[step], as_worked(self._solution, matched))
            for step in self.read
            if (matched := self.found[step].matched) is not None
            and differs(matched, self.usable[step])
        }
        yield self.usable
        if both:
            yield self.usable | {step: pair[1] for step, pair in both.items()}
            mixed = islice(product(*both.values()), 1, min(_MOST_MIXES, 2 ** len(both) - 1))
            for values in mixed:
                yield self.usable | dict(zip(both, values, strict=True))


def as_worked(solution: Solution, value: Any) -> Any:
    """A value in the numbers that the solution's quick arithmetic uses."""
    return value if isinstance(value, frozenset) else solution.real(value)


def is_empty(solution: Solution, step: str, finding: Finding) -> bool:
    """A gain of 0 that isn't the true one. It takes no working, so nothing is carried from it."""
    true = finding.verdict == "correct" or finding.branch
    return finding.value == 0 and not true and zero_shows_no_work(solution.steps[step].answer)


def zero_shows_no_work(answer: object) -> bool:
    return isinstance(answer, Quantity) and not answer.carries_zero


def _is_usable(solution: Solution, step: str, finding: Finding, trust_slip: bool) -> bool:
    """Follow-through must not pay for invention."""
    value = finding.value
    if value is None:
        return False
    if finding.verdict != "wrong":
        return True
    answer = solution.steps[step].answer
    return answer.possible(value) and (trust_slip or answer.decides)
