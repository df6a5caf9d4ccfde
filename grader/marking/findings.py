"""What the marker finds at each step, and the student's own values that later steps build on."""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import Any

from msgspec import Struct

from generator.answers import Names, Quantity, Value
from generator.arithmetic import UNWORKABLE, Traced, Work
from generator.settings import Verdict
from generator.solution import Solution, differs
from generator.steps import Mistake, Variant
from grader.typed.readings import Figure

_MOST_MIXES = 16


class Route(Struct, frozen=True):
    """One way to a value: from the student's own earlier values or the true ones, well or badly."""

    known: Mapping[str, Any] | None = None
    variant: Variant | None = None

    def work(self, solution: Solution) -> Work:
        if self.known is not None:
            return Work(solution.steps, self.variant, self.known)
        return solution.floats if self.variant is None else solution.mistaken(self.variant)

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
    branch: bool = False  # carried from nothing worse than a different choice

    @property
    def value(self) -> Value | None:
        if isinstance(self.said, Figure):
            return float(self.said.value)
        return self.matched if self.said is None else self.said


def is_slip(solution: Solution, step: str, finding: Finding) -> bool:
    """A wrong number with no known cause. A wrong choice is followed wherever it leads."""
    return finding.verdict == "wrong" and not solution.steps[step].answer.decides


class OwnValues:
    """The student's earlier values, as far as one step's formula reads them."""

    def __init__(
        self, solution: Solution, step: str, found: Mapping[str, Finding], *, trust_slip: bool
    ) -> None:
        self.found, self._steps = found, solution.steps
        self.usable = {
            earlier: finding.value
            for earlier, finding in found.items()
            if _is_usable(solution, earlier, finding, trust_slip)
        }
        self.trace = Traced(solution.steps, self.usable)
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
        return all(
            self.found[s].verdict == "correct"
            or self.found[s].branch
            or self._steps[s].answer.decides
            for s in self.read
        )

    def mixes(self) -> Iterator[Mapping[str, Any]]:
        """Each value as typed or as the exact value that it matched: a student may use either."""
        if not self.read:
            return
        both = {
            step: (self.usable[step], matched)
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


def _is_usable(solution: Solution, step: str, finding: Finding, trust_slip: bool) -> bool:
    """Follow-through must not pay for invention."""
    value: Any = finding.value
    if value is None:
        return False
    if finding.verdict == "correct" or finding.branch:
        return True
    answer = solution.steps[step].answer
    if isinstance(answer, Quantity) and not answer.carries_zero and value == 0:
        return False
    if finding.verdict != "wrong":
        return True
    return answer.possible(value) and (trust_slip or answer.decides)
