import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import settings

from splitgain.cli import run

ROOT = Path(__file__).parent.parent
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def present(path, what):
    """In CI, where all system programs are installed, no test may be skipped."""
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return path


def needs(*programs):
    found = next(filter(None, map(shutil.which, programs)), None)
    return present(found, f"{programs[0]} on the PATH")


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    """Even a "fresh" seed is the same on every run. Set TEST_SEED to try others."""
    monkeypatch.setattr("secrets.randbelow", Random(os.environ.get("TEST_SEED", "0")).randrange)


@pytest.fixture
def cli(capfd):
    def call(*arguments):
        status = run(list(map(str, arguments)))
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, json=lambda: json.loads(out))

    return call


@pytest.fixture
def refused(cli):
    """The one line that a command prints as it refuses bad input."""

    def call(*arguments):
        result = cli(*arguments)
        assert (result.status, result.out, result.err.count("\n")) == (2, "", 1), result
        return result.err

    return call


@pytest.fixture
def spawn():
    """Starts the command line as a process of its own."""
    started = []

    def call(*arguments, **environment):
        started.append(
            subprocess.Popen(
                [sys.executable, "-m", "splitgain", *map(str, arguments)],
                env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                # A test run in the background inherits an ignored Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        )
        return started[-1]

    yield call
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = needs("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A phone-sized page on which any script error fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 375, "height": 700}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


@pytest.fixture
def pdf_text():
    """The text of each page, as a reader other than the product's sees it."""
    program = needs("pdftotext")
    return lambda path: (
        subprocess.run([program, path, "-"], capture_output=True, check=True)
        .stdout.decode()
        .split("\f")[:-1]
    )


@pytest.fixture
def mathjax():
    path = Path("/usr/share/javascript/mathjax/MathJax.js")
    return present(path.exists() and path, "Debian's libjs-mathjax")
