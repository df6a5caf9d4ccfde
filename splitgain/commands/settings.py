"""Checks what a user set, and says in plain words what is wrong with it."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from generator.errors import InputError, unknown

_MOST_NESTED = 100


def given(settings: Mapping[str, Any], known: Sequence[str]) -> dict[str, Any]:
    """The settings that are set. A misspelt one is an error that suggests the right one."""
    for key in settings:
        if key not in known:
            raise unknown("key", key, known)
    return {key: value for key, value in settings.items() if value is not None and value != ()}


_TYPES = {
    "`object`": "a table",
    "`array`": "a list",
    "`str`": "text",
    "`float`": "a number",
    "`int`": "a whole number",
    "`bool`": "true or false",
}


def converted(values: object, record: Any) -> Any:
    with plain_errors():
        return msgspec.convert(values, record)


@contextmanager
def plain_errors() -> Iterator[None]:
    """A value of the wrong type is bad input."""
    try:
        yield
    except msgspec.ValidationError as error:
        message = str(error).replace("`$.", "`").replace("Invalid enum value", "No such choice as")
        message = message.replace("Object missing required field", "It needs")
        message = re.sub("|".join(_TYPES), lambda name: _TYPES[name[0]], message)
        raise InputError(
            re.sub(r"(?<=[.?]) - at .*", "", message).rstrip(".") + "." * ("?" not in message)
        ) from None


def whole_count(count: object, most: int) -> int:
    if not isinstance(count, int) or not 1 <= count <= most:
        raise InputError(f"count must be from 1 to {most:,}, not {count}.")
    return count


def toml_keys(text: str) -> dict[str, Any]:
    too_deep = InputError(f"Its tables and lists are nested more than {_MOST_NESTED} deep.")
    try:
        keys = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"It is not valid TOML: {error}.") from None
    except RecursionError:
        raise too_deep from None
    level: list[Any] = [keys]
    for _ in range(_MOST_NESTED):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for some in inside for value in some if isinstance(value, dict | list)]
    if level:
        raise too_deep
    return keys
