"""Long jobs are shared out with no fork, and come out as they do on one core."""

import operator
import os
import subprocess
import sys
import time
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import psutil
import pytest

import splitgain
from splitgain.runtime import workers
from splitgain.runtime.workers import Workers
from tests.by_hand import sheet, versions, write_rows
from tests.conftest import ROOT
from tests.splitgain.test_worksheets import snapshot

SCRIPT = """
import os, sys, splitgain
from splitgain.runtime import workers
del os.fork
workers.cores = lambda: 2
print("started")
splitgain.export("moodle", "bank.xml", count=int(sys.argv[1]), seed=1)
"""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)


def once_ready(crew):
    """The worker's process, when it has taken its first batch."""
    deadline = time.monotonic() + 60
    ask = partial(crew.map, operator.call, [os.getpid])
    while (pid := next(ask())) == os.getpid():
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return psutil.Process(pid)


def test_results_come_in_order_and_the_worker_ends_with_the_job():
    with Workers(wanted=True) as crew:
        worker = once_ready(crew)
        assert list(crew.map(str, range(2000))) == [str(n) for n in range(2000)]
    assert not worker.is_running()


def test_a_killed_workers_share_is_done_here():
    with Workers(wanted=True) as crew:
        worker = once_ready(crew)
        worker.suspend()

        def batches():
            yield from range(10)
            worker.kill()
            yield from range(10, 20)

        assert list(crew.map(str, batches())) == [str(n) for n in range(20)]


def test_an_error_in_a_worker_is_raised_here():
    with Workers(wanted=True) as crew:
        once_ready(crew)
        with pytest.raises(ValueError, match="seven"):
            list(crew.map(int, ["seven"]))


def test_a_worker_that_cannot_start_is_done_without(monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    with Workers(wanted=True) as crew:
        assert list(crew.map(abs, [-1, -2])) == [1, 2]


def script(questions):
    Path("script.py").write_text(SCRIPT)
    return subprocess.Popen(
        [sys.executable, "script.py", str(questions)],
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_a_script_with_no_main_guard_runs_once():
    run = script(400)
    assert (run.communicate()[0], run.returncode) == ("started\n", 0)


def test_workers_end_when_their_parent_is_killed():
    run = script(9000)
    while not (children := psutil.Process(run.pid).children()):
        assert run.poll() is None
        time.sleep(0.01)
    run.kill()
    run.communicate()
    for child in children:
        while child.is_running() and child.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
    assert not Path("bank.xml").exists()


def everything(folder):
    Path(folder).mkdir()
    splitgain.worksheet(f"{folder}/a", versions=40, count=3, formats=["html"], seed=5)
    rows = [
        {"student": f"S{n}", "version": each["id"], **sheet(each)}
        for n, each in enumerate(versions(f"{folder}/a"))
    ]
    splitgain.grade(f"{folder}/a", write_rows(f"{folder}/s.csv", rows))
    for lms, name in (("moodle", "m.xml"), ("canvas", "c.zip")):
        splitgain.export(lms, f"{folder}/{name}", count=100, presentation="table", seed=5)
    splitgain.deck(f"{folder}/d.tsv", count=100, seed=5)
    found = {path.relative_to(folder): data for path, data in snapshot(folder).items()}
    return {path: data for path, data in found.items() if path.suffix != ".json"}


def test_a_worker_gives_what_this_process_does(monkeypatch):
    def only_by_a_worker(crew, work, batches):
        return (crew._workers[0].submit(work, each).result() for each in batches)

    with monkeypatch.context() as patch:
        patch.setattr(Workers, "map", only_by_a_worker)
        shared = everything("shared")
    monkeypatch.setattr(workers, "cores", lambda: 1)
    assert shared == everything("alone")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_process_forked_after_a_pdf_was_made_says_so_and_does_not_hang():
    splitgain.worksheet("a", count=1)
    with get_context("fork").Pool(1) as pool, pytest.raises(splitgain.InputError, match="spawn"):
        pool.apply_async(splitgain.worksheet, ["b"]).get(60)
