"""How a long job shows its progress. It shows none unless the caller has said how."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Any

# Given a job's results, their number and a label, it yields the same results.
Meter = Callable[[Iterable[Any], int, str], AbstractContextManager[Iterable[Any]]]


def unseen(results: Iterable[Any], *_: object) -> AbstractContextManager[Iterable[Any]]:
    return nullcontext(results)


METER: ContextVar[Meter] = ContextVar("meter", default=unseen)
