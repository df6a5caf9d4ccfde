"""Shares a long job with other interpreters, in the same way on every system.

`multiprocessing` won't do: it would run the caller's script again in each worker, and leave this
process idle while they start.
"""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any, Self

from splitgain.runtime.collector import rare_sweeps

_MOST_CORES = 4
_IN_HAND = 3  # batches, so that a worker never waits for its next


def cores() -> int:
    return min(_MOST_CORES, os.process_cpu_count() or 1)


class Workers:
    """If they are `wanted`, one for each other core. Each joins in once it has loaded `modules`."""

    def __init__(self, *modules: str, wanted: bool) -> None:
        # A program that was frozen into one file has no interpreter to start.
        possible = sys.executable and not hasattr(sys, "frozen")
        self._workers: list[_Worker] = []
        with suppress(OSError):
            for _ in range(cores() - 1 if wanted and possible else 0):
                self._workers.append(_Worker(modules))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()

    def map[T, R](self, work: Callable[[T], R], batches: Iterable[T]) -> Iterator[R]:
        """`work` on each batch, in order. Both are pickled, and a batch may be worked twice."""
        turns: deque[tuple[Future[R], Callable[[], R]]] = deque()
        for batch in batches:
            job = partial(work, batch)
            free = next((worker for worker in self._workers if worker.has_room), None)
            turns.append((free.submit(work, batch) if free else _done(job()), job))
            while turns and turns[0][0].done():
                yield _result(*turns.popleft())
        while turns:
            yield _result(*turns.popleft())


def _done[R](result: R) -> Future[R]:
    future: Future[R] = Future()
    future.set_result(result)
    return future


def _result[R](future: Future[R], job: Callable[[], R]) -> R:
    """A worker ends on any error. Its job is then done here, where a real one is raised again."""
    return job() if future.exception() else future.result()


class _Worker:
    def __init__(self, modules: Sequence[str]) -> None:
        self._process = Popen(
            [sys.executable, "-P", "-m", __name__, *modules],
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        assert self._process.stdin and self._process.stdout
        self._jobs, self._results = self._process.stdin, self._process.stdout
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._work: object = None
        # It begins with a word to say that it is ready, and until then it counts as busy.
        self._latest = deque([self._receiver.submit(pickle.load, self._results)], _IN_HAND)

    @property
    def has_room(self) -> bool:
        return self._latest[0].done() and not self._latest[0].exception()

    def submit[T, R](self, work: Callable[[T], R], batch: T) -> Future[R]:
        """The work may hold much, so it is sent only with its first batch."""
        news = None if work is self._work else work
        self._sender.submit(_send, pickle.dumps((news, batch)), self._jobs)
        self._work = work
        self._latest.append(self._receiver.submit(pickle.load, self._results))
        return self._latest[-1]

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._sender.shutdown()
        self._receiver.shutdown()
        self._results.close()
        with suppress(OSError):  # of what it had yet to read
            self._jobs.close()


def _send(data: bytes, pipe: IO[bytes]) -> None:
    pipe.write(data)
    pipe.flush()


@rare_sweeps()
def _serve(modules: Iterable[str]) -> None:
    """It ends when its input does, so it can't outlive the process that started it."""
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    for module in modules:
        import_module(module)
    work: Any = None
    result = None
    with ThreadPoolExecutor(1) as sender:
        while True:
            sender.submit(_send, pickle.dumps(result), results)
            news, batch = pickle.load(sys.stdin.buffer)
            work = news or work
            result = work(batch)


if __name__ == "__main__":
    _serve(sys.argv[1:])
