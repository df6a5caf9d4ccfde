"""Errors that any problem allows. They change no role, so they have no variants."""

from generator.engine.precision import Real, decimal
from generator.engine.steps import Mistake

EARLY_ROUNDING = Mistake(
    "early-rounding",
    "Rounded too early",
    "Rounded, or cut, some of the working to two or three places on the way.",
)
DIGIT_SLIP = Mistake(
    "digit-slip",
    "Miswrote a digit",
    "Gave the right answer with one digit changed, or two neighbours exchanged.",
)
DECIMAL_SLIP = Mistake("decimal-slip", "Misplaced the point", "Put the point one place out.")


def is_digit_slip(said: Real, key: Real, places: int) -> bool:
    given, right = decimal(said, places), decimal(key, places)
    # A sign, or the 0 before the point, is not miswritten.
    if len(given) != len(right) or (given[0] != right[0] and {given[0], right[0]} & {"-", "0"}):
        return False
    given, right = given.replace(".", ""), right.replace(".", "")
    changed = [i for i, pair in enumerate(zip(given, right, strict=True)) if len(set(pair)) > 1]
    if len(changed) == 2:
        first, second = changed
        return second == first + 1 and given[first] + given[second] == right[second] + right[first]
    return len(changed) == 1
