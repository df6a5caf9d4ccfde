"""Our jobs make many objects and few cycles, so the garbage collector mostly sweeps in vain."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_RARELY = 500_000  # allocations between sweeps


@contextmanager
def rare_sweeps() -> Iterator[None]:
    """Also a decorator. The caller's own setting comes back afterwards."""
    usual = gc.get_threshold()
    gc.set_threshold(_RARELY)
    try:
        yield
    finally:
        if usual[0] != _RARELY:  # else the call that set it, here or in another thread, will
            gc.set_threshold(*usual)
