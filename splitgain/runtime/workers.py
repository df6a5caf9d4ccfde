"""Spreads a long job over the processor's cores, and shows its progress."""

import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from generator.errors import InputError
from splitgain.runtime.progress import METER, unseen

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
R = TypeVar("R")

# Allocations between sweeps of the collector. These jobs make many objects and few cycles.
RARE_SWEEPS = 100_000
_MOST_WORKERS = 4
_STOPS = {signal.SIGINT, signal.SIGTERM}
_job: Callable[[int], Any]


def in_parallel(
    work: Callable[[T], R],
    batches: Sequence[T],
    label: str,
    meanwhile: Callable[[], object] | None = None,
    *,
    long: bool,
) -> Generator[R, None, None]:
    """`work` on each batch, in order. While workers do it, this process does `meanwhile`.

    A `long` job shows its progress.
    """
    results, meter = _results(work, batches, meanwhile), METER.get() if long else unseen
    with closing(results), meter(results, len(batches), label) as shown:
        yield from shown


def batched(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _workers() -> int:
    """Forking needs no pickling or start-up, but a fork loses threads: Python's, and Typst's."""
    if sys.platform != "linux" or threading.active_count() > 1 or "typst" in sys.modules:
        return 1
    from multiprocessing import current_process

    if current_process().daemon:  # it may have no children
        return 1
    return min(_MOST_WORKERS, len(os.sched_getaffinity(0)))


@contextmanager
def _pool(workers: int, job: Callable[[int], Any]) -> Iterator["Executor"]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("fork"), _start, (job, os.getpid()))
    try:
        yield pool
    except BrokenExecutor:
        raise InputError(
            "A worker process was killed, perhaps for want of memory. Nothing was changed."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _results(
    work: Callable[[T], R], batches: Sequence[T], meanwhile: Callable[[], object] | None
) -> Generator[R, None, None]:
    if len(batches) + bool(meanwhile) < 2 or (workers := _workers()) < 2:
        yield from map(work, batches)
        return
    with _pool(min(workers, len(batches)), lambda index: work(batches[index])) as pool:
        # The first submission forks, and Python would swallow an interrupt that came during that.
        held = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
        try:
            futures = deque(pool.submit(_run, index) for index in range(len(batches)))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, held)
        if meanwhile:
            meanwhile()
        while futures:
            yield futures.popleft().result()


def _start(job: Callable[[int], Any], parent: int) -> None:
    global _job
    _job = job
    # Ctrl-C stays blocked here: the parent winds the job up.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    gc.freeze()  # sweeping the parent's objects would copy their pages
    gc.set_threshold(RARE_SWEEPS)
    os.environ["RAYON_NUM_THREADS"] = "1"  # Typst's own threads would only contend
    threading.Thread(target=_watch, args=(parent,), daemon=True).start()


def _watch(parent: int) -> None:
    """A worker whose parent was killed outright would otherwise wait for ever."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _run(index: int) -> Any:
    return _job(index)
