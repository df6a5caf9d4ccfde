"""Spreads a long job over the processor's cores, and shows its progress."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 8
_LONG_JOB = 40  # batches; fewer are over before a bar could be read
_job: Callable[[int], Any]


def spread(work: Callable[[T], R], batches: Sequence[T], label: str) -> Iterator[R]:
    """`work` on each batch, in order."""
    results = _results(work, batches)
    if len(batches) < _LONG_JOB:
        return results
    return _with_progress(results, len(batches), label)


def batched(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _with_progress(results: Iterator[R], length: int, label: str) -> Iterator[R]:
    import click

    with click.progressbar(results, length, label, file=sys.stderr) as bar:
        yield from bar


def _workers() -> int:
    """Forking needs no pickling or start-up, but is safe only in a process with one thread."""
    if sys.platform != "linux":
        return 1
    threads = Path("/proc/self/task")
    alone = threads.is_dir() and len(list(threads.iterdir())) == 1
    return min(_MOST_WORKERS, len(os.sched_getaffinity(0))) if alone else 1


def _results(work: Callable[[T], R], batches: Sequence[T]) -> Iterator[R]:
    workers = min(_workers(), len(batches))
    if workers < 2:
        yield from map(work, batches)
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    if multiprocessing.current_process().daemon:  # it may have no children
        yield from map(work, batches)
        return
    pool = ProcessPoolExecutor(
        workers, multiprocessing.get_context("fork"), _start, (lambda i: work(batches[i]),)
    )
    try:
        yield from pool.map(_run, range(len(batches)))
    finally:
        pool.shutdown(cancel_futures=True)


def _start(job: Callable[[int], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent winds the job up
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _run(index: int) -> Any:
    return _job(index)
