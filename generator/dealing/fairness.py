"""A fair problem is one whose key and mistakes' values lie apart, in numbers fit for hand work."""

from collections.abc import Collection, Iterable, Iterator

from generator.engine.answers import Quantity
from generator.engine.key import Key
from generator.engine.precision import DUST, WORKING_PLACES, Precision

APART = 0.002
CLEAR = 0.005  # the least gain, and the least lead of a winner


def _two_units(precision: Precision) -> float:
    return 2 / 10.0**precision.places if precision.places < WORKING_PLACES else 0


def least_lead(precision: Precision) -> float:
    """How far a winner must be ahead of the runner-up."""
    return max(CLEAR, 2 * precision.margin, _two_units(precision)) + DUST


def is_clear(scores: Iterable[float], lead: float) -> bool:
    """Whether the largest score is this far ahead of the next."""
    *others, top = sorted(scores)
    return not others or top - others[-1] >= lead


def lies_apart(
    key: Key,
    precision: Precision,
    *,
    steps: Iterable[str] | None = None,
    waived: Collection[str] = (),
) -> bool:
    """Whether, at each step marked `apart`, no mistake passes for the key or for the headline."""
    gap = max(APART, 2 * precision.margin) + DUST
    headline_gap = max(gap, _two_units(precision) + DUST)
    for step in steps or [step.id for step in key.steps.values() if step.apart]:
        right, answer = key.values[step], key.steps[step].answer
        headlines, others, excused = [], [], {*waived, *key.steps[step].immune}
        for mistake, _, value in key.mistakes_at(step):
            if mistake.id in excused:
                continue
            if not isinstance(answer, Quantity):
                if answer.agree(value, right):
                    return False
            elif abs(value - right) < (headline_gap if mistake.headline else gap):
                return False
            elif mistake.headline:
                headlines.append(value)
            else:
                others.append(value)
        if any(abs(a - b) < gap for a in headlines for b in others):
            return False
    return True


def exposing_steps(key: Key, mistake: str) -> Iterator[str]:
    """The steps at which a mistake is plain to see."""
    for step in key.steps:
        right = key.values[step]
        values = [
            value for made, _, value in key.mistakes_at(step, rare=True) if made.id == mistake
        ]
        if any(v != right if isinstance(v, frozenset) else abs(v - right) >= APART for v in values):
            yield step
