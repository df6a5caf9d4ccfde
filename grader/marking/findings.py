"""What the marker finds at each step, and the student's own values that later steps build on."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice, product
from typing import Any, Literal, Protocol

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
        if self.known is None and self.variant is None:
            return solution.values
        return solution.work(self.variant, self.known)

    def value(self, solution: Solution, step: str) -> Any:
        """None where the formula can't be worked on these numbers."""
        try:
            return self.work(solution)[step]
        except UNWORKABLE:
            return None


KEY = Route()
# How well a cause fits, from the best: the student's working shows it; it gives their value to
# the last place; it gives it only roughly; it is a slip, which is never more than a guess.
Fit = Literal["shown", "exact", "rough", "slip"]


class Lead(Struct, frozen=True):
    """A cause that fits an answer."""

    mistake: Mistake
    fit: Fit
    route: Route = KEY
    value: Any = None
    question: str = ""  # where no variant has the words

    @property
    def is_rare(self) -> bool:
        return self.route.variant is not None and self.route.variant.rare


class Finding(Struct, frozen=True):
    verdict: Verdict
    said: Figure | Names | None = None
    matched: Value | None = None  # the exact value that it stands for
    route: Route = KEY  # how a carried value comes about
    leads: tuple[Lead, ...] = ()
    slips: Callable[[], list[Lead]] = list  # more leads, sought only if these leave doubt
    certain: bool = False  # the first lead is asserted, and not put as a question
    reason: str = ""  # a sentence on what was done, or on the rule that decided it
    ruled: bool = False  # the instructor decided it
    # A choice made from sound numbers, or a value carried from nothing worse than one.
    branch: bool = False
    forgiven: bool = False  # its rounding was already charged in an earlier step
    echoes: str = ""  # the earlier step whose mistake this answer only follows from

    @property
    def value(self) -> Any:
        if isinstance(self.said, Figure):
            return self.said.value
        return self.matched if self.said is None else self.said

    @property
    def is_rounded(self) -> bool:
        return self.verdict == "imprecise" and isinstance(self.said, Figure) and not self.ruled


type Found = Mapping[str, Finding]


class _Judged(Protocol):
    @property
    def verdict(self) -> Verdict: ...
    @property
    def certain(self) -> bool: ...


def is_accounted_for(answer: _Judged) -> bool:
    """Whether a finding, or its mark, is sound work or has an asserted cause."""
    return answer.certain or answer.verdict in ("correct", "carried", "imprecise")


def is_one_out(solution: Solution, step: str, finding: Finding) -> bool:
    counts = isinstance(solution.steps[step].answer, Count) and finding.value is not None
    return counts and abs(finding.value - solution.values[step]) == 1


def count_unexplained(solution: Solution, found: Found) -> int:
    """Wrong numbers with no known cause. A wrong choice is followed wherever it leads."""
    one_out = [
        is_one_out(solution, step, finding)
        for step, finding in found.items()
        if finding.verdict == "wrong" and not solution.steps[step].answer.decides
    ]
    # A miscount or a rare mistake fits many a hand-sized fraction, so it excuses no other number.
    stretches = sum(
        finding.verdict == "mistake" and all(lead.is_rare for lead in finding.leads)
        for finding in found.values()
        if finding.leads
    )
    # One record tallied in the wrong place puts two counts out by one.
    return len(one_out) - sum(one_out) // 2 + stretches * bool(one_out)


def given_values(solution: Solution, found: Found) -> dict[str, Any]:
    """All that the student gave, in the numbers that the quick arithmetic uses."""
    return {
        step: as_worked(solution, step, value)
        for step, finding in found.items()
        if (value := finding.value) is not None
    }


def as_worked(solution: Solution, step: str, value: Any) -> Any:
    if isinstance(solution.steps[step].answer, Count) and value == int(value):
        return int(value)
    return value if isinstance(value, frozenset) else solution.real(value)


class OwnValues:
    """The student's earlier values, as far as one step's formula reads them."""

    def __init__(self, solution: Solution, step: str, found: Found, *, trusting: bool) -> None:
        """If it is `trusting`, a wrong number with no known cause may be built on."""
        self._solution, self.found = solution, dict(found)
        choosing = solution.steps[step].answer.decides
        self.given = given_values(solution, found)
        self.usable = {
            earlier: value
            for earlier, value in self.given.items()
            if _is_usable(solution, earlier, found[earlier], trusting)
            and (choosing or not is_empty(solution, earlier, found[earlier]))
        }
        self.trace = Traced(solution.work(None, self.usable))
        try:
            self.trace[step]
        except UNWORKABLE:
            self.inputs: set[str] = set()
        else:
            self.inputs = {earlier for inputs in self.trace.inputs.values() for earlier in inputs}
        self._read = [earlier for earlier in self.usable if earlier in self.inputs]
        read = [found[earlier] for earlier in self._read]
        # Whether some value that the step reads was not simply correct.
        self.astray = any(each.verdict != "correct" or each.ruled for each in read)
        # Whether the values read are right for the branch that the student chose.
        self.on_a_branch = all(each.verdict == "correct" or each.branch for each in read)
        # The usable values, each as the exact value that it matched.
        self.finest = self.usable | {
            earlier: as_worked(solution, earlier, each.matched)
            for earlier, each in zip(self._read, read, strict=True)
            if each.matched is not None
        }
        self.mixes = list(self._mixes()) if read else []

    @property
    def settled(self) -> dict[str, Any]:
        """The steps that no cause may change: all that were answered, and the choices asked.

        One that can't be built on has the value that it should have had.
        """
        steps = self._solution.steps
        return {
            step: self.trace.get(step)
            for step in self.found
            if step in self.trace and (step in self.given or steps[step].answer.decides)
        }

    def _mixes(self) -> Iterator[dict[str, Any]]:
        """Each value as typed or as the exact value that it matched: a student may use either."""
        pairs = {step: (self.usable[step], self.finest[step]) for step in self._read}
        both = {step: pair for step, pair in pairs.items() if differs(*pair)}
        yield self.usable
        if both:
            yield self.finest
            mixed = islice(product(*both.values()), 1, min(_MOST_MIXES, 2 ** len(both) - 1))
            for values in mixed:
                yield self.usable | dict(zip(both, values, strict=True))


def is_empty(solution: Solution, step: str, finding: Finding) -> bool:
    """A gain of 0 that isn't the true one. It takes no working, so nothing is carried from it."""
    true = finding.verdict == "correct" or finding.branch or finding.is_rounded
    return not true and zero_shows_no_work(solution.steps[step].answer) and finding.value == 0


def zero_shows_no_work(answer: object) -> bool:
    return isinstance(answer, Quantity) and not answer.carries_zero


def _is_usable(solution: Solution, step: str, finding: Finding, trusting: bool) -> bool:
    """Follow-through must not pay for invention."""
    if finding.verdict != "wrong":
        return True
    answer = solution.steps[step].answer
    return answer.possible(finding.value) and (trusting or answer.decides)
