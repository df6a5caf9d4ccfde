"""The one error that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Input that can't be used. The message names the cause and the place.

    A setting is named by its keyword, in backticks, which the command line turns into its flag.
    """


def unknown(what: str, given: object, known: Iterable[str]) -> InputError:
    """The error for a name that isn't among `known`, with the nearest one suggested."""
    from difflib import get_close_matches

    names = list(known)
    near = get_close_matches(str(given), names, n=1)
    hint = (
        f"Did you mean {near[0]!r}?"
        if near
        else f"Choose from: {', '.join(names[:30])}{', ...' if names[30:] else '.'}"
    )
    return InputError(f"Unknown {what} {given!r}. {hint}")


@contextmanager
def at_place(place: object) -> Iterator[None]:
    """Put the place, such as a file's name, before any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
