"""Reads one typed answer for one step."""

from generator.answers import Answer, Count, Cut, Members, Names
from grader.typed.names import read_names
from grader.typed.numbers import read_number
from grader.typed.readings import LONGEST_ANSWER, Figure, Unreadable
from grader.typed.spelling import visible


def read(text: str, answer: Answer, log: str = "2") -> Figure | Names | None:
    """What was given, or None if nothing was. Raises `Unreadable`."""
    if len(text) > LONGEST_ANSWER:
        raise Unreadable(f"It is longer than {LONGEST_ANSWER} characters.")
    text = visible(text)
    if not text.strip("-–—−_ "):
        return None
    if isinstance(answer, Members):
        return read_names(text, answer)
    if isinstance(answer, Cut):
        # A threshold is often written as its rule: "Age < 37.5".
        rule, _, value = text.replace("≤", "<").replace("<=", "<").partition("<")
        if value and not any(word[0].isdigit() for word in rule.split()):
            text = value.strip()
        return read_number(text, log, large=answer.values[-1] >= 1000)
    return read_number(text, log, large=isinstance(answer, Count) or answer.high >= 1000)
