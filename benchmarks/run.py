"""Times whole processes, from the command line and through the API, on fresh seeds.

python benchmarks/run.py [targets] [kinds] [features] [practice] [desk]
"""

import argparse
import json
import os
import platform
import secrets
import shutil
import statistics
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import classes
from timing import COMMAND, cold_sympy, peak_memory, seconds

PYTHON = sys.executable
SYMPIFY = """
import json, sys, sympy
pairs = [(typed, sympy.Rational(key)) for typed, key in json.load(open(sys.argv[1]))]
sum(bool(abs(sympy.sympify(typed) - key) <= 0.0002) for typed, key in pairs)
"""
OWN_DATA = """
questions = [
  {{ kind = "table", table = "{0}", target = "Claim", attributes = ["Region", "Use", "Channel"] }},
  {{ kind = "threshold", table = "{0}", target = "Claim", attributes = ["Age"] }},
  {{ kind = "tree", table = "{0}", target = "Claim", attributes = ["Age", "Use", "Channel"] }},
]
"""
NUMBERS = count()


def seed():
    return secrets.randbelow(10**9)


def fresh(ending=""):
    return f"out{next(NUMBERS)}{ending}"


class Table:
    def __init__(self):
        print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
        print("\n| job | s | U | s by the API | target U | MB |\n|---|---|---|---|---|---|")
        self.units = [cold_sympy() for _ in range(9)]

    def timed(self, command, runs):
        """In seconds and in U. A shared machine's speed drifts, so U is taken between the runs."""
        times = []
        for _ in range(runs):
            times.append(seconds(command()))
            self.units += [cold_sympy(), cold_sympy()]
        taken = statistics.median(times)
        return taken, taken / statistics.median(self.units[-2 * runs - 2 :])

    def row(self, job, command, call=None, *, target="", runs=5, memory=False):
        """`command` and `call` each make a command line, with a fresh seed and place each time."""
        taken, units = self.timed(command, runs)
        called = f"{self.timed(call, runs)[0]:.2f}" if call else ""
        peak = f"{peak_memory(command()):.0f}" if memory else ""
        print(f"| {job} | {taken:.2f} | {units:.2f} | {called} | {target} | {peak} |", flush=True)
        return units


def cli(*arguments):
    return lambda: [*COMMAND, *arguments]


def api(function, *arguments, **keywords):
    call = f"import splitgain; splitgain.{function}(*{arguments!r}, **{keywords!r})"
    return lambda: [PYTHON, "-c", call]


def drawing(name, *before, ending="", **settings):
    """A job that draws problems and writes them somewhere new, as a command and as a call."""
    flags = []
    for key, value in settings.items():
        if isinstance(value, list):  # `kinds=["tree"]` is `--kind tree`
            key, (value,) = key.removesuffix("s"), value
        flags += [f"--{key}"] if value is True else [f"--{key}", value]
    return (
        lambda: cli(name, *before, fresh(ending), *flags, "--seed", seed())(),
        lambda: api(name, *before, fresh(ending), **settings, seed=seed())(),
    )


def grading(folder, answers):
    """Of a copy that was never graded, since scans are read only once."""
    return (
        lambda: cli("grade", shutil.copytree(folder, fresh()), answers)(),
        lambda: api("grade", shutil.copytree(folder, fresh()), answers)(),
    )


def class_of(students, *flags):
    folder, answers = fresh(), fresh(".csv")
    seconds([*COMMAND, "worksheet", folder, "--versions", students, *flags])
    return folder, answers, classes.write_answers(Path(folder), Path(answers), seed())


def targets(table):
    split, answer, row = "(3,1) (1,5)", ".48-19/60", partial(table.row, memory=True, runs=9)
    row("`--help`", cli("--help"), target=0.7)
    row("`solve`", cli("solve", split), target=1.7)
    row("`check`", cli("check", split, "--answer", f"A.gain={answer}"), target=1.7)
    row("1 version of 10, PDF", *drawing("worksheet"), target=1.76)
    row("30 versions of 10, PDF", *drawing("worksheet", versions=30), target=4.6)
    row("300 Moodle questions", *drawing("export", "moodle", ending=".xml", count=300), target=2.5)

    folder, answers, pairs = class_of(1000, "--format", "html")
    Path("pairs.json").write_text(json.dumps(pairs))
    sympify = [PYTHON, "-c", SYMPIFY, "pairs.json"]
    goal = table.row(f"sympify of {len(pairs):,} answers", lambda: sympify, runs=3) / 2.5
    row("`grade`, 1,000 students", *grading(folder, answers), target=f"{goal:.1f}", runs=3)


def kinds(table):
    from generator.kinds import KINDS
    from generator.trees.criteria import CRITERIA

    for name, kind in KINDS.items():
        ways = [{"criterion": each} for each in CRITERIA if kind.takes("criterion", each)]
        for way in (*(ways or [{}]), *({"form": form} for form in kind.forms)):
            job = drawing("worksheet", versions=30, kinds=[name], **way)
            table.row(f"30 x 10 `{name}` {' '.join(way.values())}", *job, target=12, runs=1)


def features(table):
    """Each at a class's size, and at ten times that."""
    for times in (1, 10):
        students, row = 30 * times, partial(table.row, runs=3 if times == 1 else 1)
        classes.write_table(Path(records := fresh(".csv")), 1000 * times, seed())
        Path("own.toml").write_text(OWN_DATA.format(records))
        sheets = partial(drawing, "worksheet", versions=students)
        row(f"{students} x 10, PDF", *sheets(), memory=True)
        for way in ({"formats": ["html"]}, {"fillable": True}, {"scan": True}, {"exam": "srm"}):
            row(f"{students} x 10, {way}", *sheets(**way))
        row(f"{students} x 3, own data", *sheets(config="own.toml"))
        for lms, ending in (("moodle", ".xml"), ("canvas", ".zip")):
            bank = drawing("export", lms, ending=ending, count=300 * times)
            row(f"{300 * times} questions, {lms}", *bank)
        for ending in (".apkg", ".pdf"):
            deck = drawing("deck", ending=ending, count=150 * times)
            row(f"{150 * times} notes, {ending}", *deck)
        marking(row, students)
        row(
            f"three levels on {1000 * times} rows",
            cli("solve", "--table", records, "--target=Cost", "--criterion=rss", "--depth=3"),
            api("solve_table", records, "Cost", criterion="rss", depth=3),
        )


def marking(row, students):
    folder, answers, _ = class_of(students, "--scan", "--count", 4)
    classes.write_scans(Path(folder), Path(answers), Path(scans := fresh(".pdf")), seed())
    row(f"`grade`, {students} scanned pages", *grading(folder, scans))

    weeks = [class_of(students, "--format", "html")[:2] for _ in range(3)]
    row(f"`grade`, {students}", *grading(*weeks[0]))
    for week in weeks:
        seconds([*COMMAND, "grade", *week])
    folders = [folder for folder, _ in weeks]
    amend = cli("amend", folders[0], "--points", "gain=2")
    row(f"`amend`, {students}", amend, api("amend", folders[0], points={"gain": 3}))
    term = cli("term", *folders, "--output", "term")
    row(f"`term`, 3 x {students}", term, api("term", folders, "term"))


def practice(table):
    import practice as pages

    pages.measure(COMMAND)


def desk(table):
    import desk as pages

    pages.measure(COMMAND)


def main():
    parts = {each.__name__: each for each in (targets, kinds, features, practice, desk)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=parts)
    chosen = parser.parse_args().parts or parts
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        table = Table()
        for name in chosen:
            parts[name](table)
        print(f"\nU was {statistics.median(table.units):.2f} s.")
        os.chdir(Path.home())


if __name__ == "__main__":
    main()
