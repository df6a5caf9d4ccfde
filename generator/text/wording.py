"""Small pieces of English shared by questions, solutions and feedback."""

from collections.abc import Iterable, Sequence


def listed(items: Iterable[object], last: str = "and") -> str:
    *others, final = map(str, items)
    return f"{', '.join(others)} {last} {final}" if others else final


def abridged(names: Sequence[str], most: int = 5) -> str:
    """The first so many, and how many more there are."""
    return listed([*names[:most], f"{len(names) - most:,} more"] if names[most + 1 :] else names)


def counted(number: float, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def lowered(text: str) -> str:
    """A label, for the middle of a sentence."""
    first = text.partition(" ")[0]
    return text if first == "Gini" or first.isupper() else text[:1].lower() + text[1:]


def bracketed(counts: Iterable[object]) -> str:
    return f"({', '.join(map(str, counts))})"


def spelt_out(number: int) -> str:
    return {2: "two", 3: "three", 4: "four"}.get(number, str(number))
