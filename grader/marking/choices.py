"""The verdict on a choice. Where numbers are asked too, it must follow from the student's own."""

from typing import Any

from generator.engine.answers import Choice
from grader.marking.claims import Claim
from grader.marking.findings import KEY, Finding, Lead, OwnValues, Route, is_empty
from grader.marking.values import FOLLOWS, LIMIT, NOT_RIGHT
from grader.typed.names import TIE

_PART = "There is a tie, and you named only part of it."


def judge_choice(claim: Claim, own: OwnValues) -> Finding:
    solution, step, answer = claim.solution, claim.step, claim.answer
    key = solution.key(step)
    routes = [Route(known) for known in own.mixes] or [KEY]
    outcomes = [key if route is KEY else route.value(solution, step) for route in routes]
    theirs = [(r, o) for r, o in zip(routes, outcomes, strict=True) if o is not None]
    backing = _Backing(claim, own)

    said, value = claim.said, claim.value
    if value == TIE and isinstance(answer, Choice):
        ties = [names for names in (key, *(names for _, names in theirs)) if len(names) > 1]
        said = value = ties[0] if ties else frozenset(answer.names)

    def agrees(outcome: Any) -> bool:
        return bool(answer.agree(value, outcome))  # type: ignore[union-attr]

    def among(outcome: Any) -> bool:
        return agrees(outcome) or (isinstance(answer, Choice) and value < outcome)

    follows = backing.holds and any(among(outcome) for _, outcome in theirs)
    if agrees(key):
        return Finding("correct", said, key) if follows else _unsupported(claim, own, backing, key)
    # Copying one guess into the next box is no working, so only a single wrong guess is carried.
    guesses = sum(finding.verdict == "wrong" for finding in own.found.values())
    if backing.holds and own.astray and (backing.scores or guesses <= 1):
        for route, outcome in theirs:
            if agrees(outcome):
                return Finding("carried", said, outcome, route, branch=True)
    if among(key):
        partly = Finding("imprecise", said, value, reason=_PART)
        return partly if follows else _unsupported(claim, own, backing, value)
    if follows and own.astray and backing.scores:
        return Finding("imprecise", said, value, routes[0], reason="Your own numbers tie here.")

    # With two options every wrong choice is "the smallest gain", so numbers must show the cause.
    leads, evident = [], backing.shown or not backing.scores
    for mistake in solution.mistakes:
        for variant in mistake.variants:
            # One that reads the data, and not the student's numbers, is no more than a question.
            if variant.role in backing.roles and (evident or variant.role.regroups):
                route = Route(own.usable, variant)
                outcome = route.value(solution, step)
                if outcome is not None and agrees(outcome):
                    shown = backing.shown and not variant.role.regroups
                    leads.append(Lead(mistake, "shown" if shown else "exact", route))
    if leads:
        return Finding("mistake", said, value, leads=tuple(leads), branch=backing.holds)
    reason = NOT_RIGHT
    if own.given.keys() & own.trace.inputs.get(step, ()) and _follows_from_all(claim, own):
        reason = f"{FOLLOWS} {_why_not(claim, own)}"
    return Finding("wrong", said, reason=reason, branch=backing.holds)


def _follows_from_all(claim: Claim, own: OwnValues) -> bool:
    """Whether it follows from the answers as they were given, fit to build on or not."""
    outcome = Route(own.given).value(claim.solution, claim.step)
    part = isinstance(claim.answer, Choice) and outcome is not None and claim.value < outcome
    return part or claim.matches(KEY, outcome)


def _why_not(claim: Claim, own: OwnValues) -> str:
    steps = claim.solution.steps
    unused = {step: value for step, value in own.given.items() if step not in own.usable}
    if not all(steps[step].answer.possible(value) for step, value in unused.items()):
        return "some of those are impossible."
    if unused:
        return LIMIT
    if any(is_empty(claim.solution, step, finding) for step, finding in own.found.items()):
        return "a gain of 0 takes no working, so it ranks nothing."
    return "only one wrong choice in a problem is followed through."


def _unsupported(claim: Claim, own: OwnValues, backing: _Backing, matched: Any) -> Finding:
    rule = "A choice earns credit only when your own numbers lead to it"
    if backing.missing:
        reason = f"{rule}, and some of those are missing."
    elif _follows_from_all(claim, own):
        reason = f"{rule}. Yours do, but {_why_not(claim, own)}"
    else:
        reason = f"{rule}, and these don't."
    return Finding("unsupported", claim.said, matched, reason=reason)


class _Backing:
    """Whether the numbers that a choice rests on are there, and fit to build on."""

    def __init__(self, claim: Claim, own: OwnValues) -> None:
        self._own = own
        self._inputs = own.trace.inputs
        steps = claim.solution.steps
        # A choice that wasn't asked, such as the cut behind a threshold, is part of this one.
        parts = [claim.step]
        parts += [
            s for s in self._inputs[claim.step] if steps[s].answer.decides and s not in own.found
        ]
        self.roles = [role for part in parts for role in own.trace.roles[part]]
        inputs = dict.fromkeys(step for part in parts for step in self._inputs[part])
        self.scores = scores = [step for step in inputs if not steps[step].answer.decides]
        # The parent's impurity is in every score and decides nothing, so it may be left out.
        beneath = [self._beneath(score) for score in scores]
        self._shared = set.intersection(*beneath) if len(beneath) > 1 else set()
        self._shared |= {step for step in steps if steps[step].answer.decides}
        standings = [self._standing(score) for score in scores]
        # Gains of 0 rank nothing by themselves: some other score must have been worked.
        given = [(score, own.found[score]) for score in scores if score in own.found]
        empty = [is_empty(claim.solution, score, finding) for score, finding in given]
        worked = any(f.verdict != "wrong" and not e for (_, f), e in zip(given, empty, strict=True))
        self.missing = any(
            standing is False and score in own.found and own.found[score].value is None
            for score, standing in zip(scores, standings, strict=True)
        )
        self.holds = False not in standings and (worked or not any(empty))
        self.shown = self.holds and bool(standings) and all(standings)

    def _beneath(self, step: str) -> set[str]:
        inputs = self._inputs.get(step, ())
        return set(inputs).union(*map(self._beneath, inputs))

    def _standing(self, step: str) -> bool | None:
        """True if the student's numbers give it, False if they fail to, None if none was asked."""
        finding = self._own.found.get(step)
        if finding and finding.value is not None:
            return step in self._own.usable
        inputs = [s for s in self._inputs.get(step, ()) if s not in self._shared]
        if finding:  # left out, but what it is worked from may be there
            return bool(inputs) and all(s in self._own.usable for s in inputs)
        standings = [self._standing(s) for s in inputs]
        return False if False in standings else True if True in standings else None
