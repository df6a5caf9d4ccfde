"""Weighs the causes that fit each answer against all that the student showed."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any, Protocol, get_args

from msgspec import structs

from generator.engine.answers import Quantity
from generator.engine.precision import Precision, is_plain
from generator.engine.slips import EARLY_ROUNDING, is_digit_slip
from generator.engine.solution import Solution
from generator.engine.steps import Variant
from grader.marking.findings import Finding, Fit, Found, Lead, Route, given_values
from grader.typed.readings import Figure

_MOST_NAMED = 3
_FITS = get_args(Fit)


def weighed(solution: Solution, found: Found, precision: Precision) -> dict[str, Finding]:
    """The findings with their leads in order, the first asserted where the evidence allows."""
    evidence = _Evidence(solution, found, precision)
    done = dict(found)
    for step, finding in found.items():
        if finding.leads:
            done[step] = evidence.settle(step)
        elif finding.echoes:
            earlier = done[finding.echoes]
            done[step] = structs.replace(finding, leads=earlier.leads, certain=earlier.certain)
    return done


class _Evidence:
    def __init__(self, solution: Solution, found: Found, precision: Precision) -> None:
        self._solution, self._found, self._precision = solution, found, precision
        self._objected: dict[Variant | None, int] = {None: 0}

    def settle(self, step: str) -> Finding:
        finding = self._found[step]
        best: dict[str, Lead] = {}
        for lead in sorted(finding.leads, key=lambda lead: _FITS.index(lead.fit)):
            best.setdefault(lead.mistake.id, lead)
        # Ranking takes a pass through the problem for each, which a lone cause can do without.
        ranks = {name: self._rank(step, best[name]) if len(best) > 1 else () for name in best}
        order = list(best)
        if order[1:]:
            order.sort(key=lambda name: (ranks[name], self._oddness(step, best[name])))
        top = ranks[order[0]]
        alone = list(ranks.values()).count(top) == 1 and finding.verdict == "mistake"
        certain = alone and self._is_borne_out(step, best[order[0]])
        # Beside an asserted cause stand only those that explain as much.
        named = {name: best[name] for name in order if not certain or ranks[name][:-1] == top[:-1]}
        for lead in () if certain or len(named) >= _MOST_NAMED else finding.slips():
            named.setdefault(lead.mistake.id, lead)
        return structs.replace(finding, leads=(*named.values(),)[:_MOST_NAMED], certain=certain)

    def _rank(self, step: str, lead: Lead) -> tuple[object, ...]:
        """Lower for a cause that explains more of the student's answers."""
        support, loose = len(self._supporters(step, lead)), lead.fit in ("rough", "slip")
        # Rounding, which earns credit, is named before any other cause.
        first = lead.mistake is not EARLY_ROUNDING
        return first, lead.fit != "shown", -support, loose, self._objections(lead)

    def _oddness(self, step: str, lead: Lead) -> tuple[bool, ...]:
        """Of causes that explain as much, a usual one in this very step is the likeliest."""
        variant = lead.route.variant
        remote = variant is None or variant.role not in self._solution.trace.roles[step]
        return lead.is_rare, not lead.mistake.headline, remote

    def _is_borne_out(self, step: str, lead: Lead) -> bool:
        if lead.fit == "slip":
            return False
        others = self._supporters(step, lead)
        if any(self._is_specific(*each) for each in ((step, lead), *others.items())):
            plain = lead.fit == "shown" or lead.mistake.headline  # fair draws keep that one apart
            return plain or self._objections(lead) <= len(others)
        enough = 2 if lead.route.variant and lead.route.variant.role.regroups else 1
        return len(others) >= enough and not self._objections(lead)

    def _supporters(self, step: str, lead: Lead) -> dict[str, Lead]:
        """The other answers that the same mistake explains. The same number twice is no more."""
        value = self._found[step].value
        return {
            other: each
            for other, finding in self._found.items()
            if other != step and finding.leads and finding.value != value
            for each in reversed(finding.leads)
            if each.mistake.id == lead.mistake.id
        }

    def _objections(self, lead: Lead) -> int:
        """How many sound answers the mistake would have changed, had it been made there too."""
        solution, variant = self._solution, lead.route.variant
        if variant in self._objected:
            return self._objected[variant]
        count = 0
        for step, known, sound in self._sound_answers:
            made = Route(known, variant).value(solution, step)
            if isinstance(solution.steps[step].answer, Quantity) and None not in (sound, made):
                count += abs(made - sound) > 2 * self._precision.margin
            else:
                count += made != sound
        self._objected[variant] = count
        return count

    @cached_property
    def _sound_answers(self) -> list[tuple[str, dict[str, Any], Any]]:
        """Each with the student's other answers, and the value that those lead to."""
        given, answers = given_values(self._solution, self._found), []
        for step, finding in self._found.items():
            if finding.verdict in ("correct", "carried") and step in given:
                known = {other: value for other, value in given.items() if other != step}
                answers.append((step, known, Route(known).value(self._solution, step)))
        return answers

    def _is_specific(self, step: str, lead: Lead) -> bool:
        """Whether this answer alone shows the cause: few other routes would give its value."""
        said, variant = self._found[step].said, lead.route.variant
        if lead.fit != "exact" or not isinstance(self._solution.steps[step].answer, Quantity):
            return lead.fit == "shown"
        assert isinstance(said, Figure) and variant
        size, margin = float(abs(lead.value)), self._precision.margin
        short = size < 10 and not said.exact and said.places is not None and said.places <= 2
        if short or variant.role.regroups or is_plain(size, 10 if lead.mistake.headline else 30):
            return False
        if is_digit_slip(said.value, self._solution.key(step), self._precision.places):
            return False
        return all(abs(size - number) > margin for number in self._solution.printed_numbers)


class _Named(Protocol):
    @property
    def mistakes(self) -> Sequence[str]: ...
    @property
    def certain(self) -> bool: ...
    @property
    def credit(self) -> float: ...


def borne_out(problems: Iterable[Collection[_Named]]) -> set[str]:
    """The mistakes that a student's marks on several problems show them to have made.

    A doubtful cause counts if it is asserted elsewhere, or if it is the first named on at least
    two, and at least half, of the problems on which marks were lost.
    """
    asserted, doubted, faulty = set[str](), Counter[str](), 0
    for marks in problems:
        faulty += any(mark.credit < 1 for mark in marks)
        asserted |= {mark.mistakes[0] for mark in marks if mark.certain}
        doubted.update({mark.mistakes[0] for mark in marks if mark.mistakes})
    return asserted | {name for name, times in doubted.items() if times >= max(2, faulty / 2)}


def counted_cause(mark: _Named, habits: Collection[str]) -> str:
    """The mistake that a report may put down to this mark, if any."""
    return next((name for name in mark.mistakes if mark.certain or name in habits), "")
