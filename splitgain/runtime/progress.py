"""How a long job shows its progress. It shows none unless the caller has said how."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any

# Given a job's parts, their number and a label, it yields the same parts.
type Meter = Callable[[Iterable[Any], int, str], AbstractContextManager[Iterable[Any]]]

METER: ContextVar[Meter | None] = ContextVar("meter", default=None)


def metered[T](parts: Iterable[T], total: int, label: str, *, long: bool) -> Iterator[T]:
    if long and (meter := METER.get()):
        with meter(parts, total, label) as shown:
            yield from shown
    else:
        yield from parts
