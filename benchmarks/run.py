"""Times whole processes, with peak memory, on fresh seeds.

python benchmarks/run.py [targets] [kinds] [features] [practice] [desk]
"""

import json
import os
import platform
import secrets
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
        print("\n| job | s | U | target U | MB |\n|---|---|---|---|---|")
        self.units = [cold_sympy() for _ in range(9)]

    @property
    def unit(self):
        """A shared machine's speed drifts, so U is taken afresh between the runs."""
        return statistics.median(self.units[-9:])

    def row(self, job, command, target=None, runs=5, memory=False):
        """`command` makes a command line, with a fresh seed and place each time."""
        times = []
        for _ in range(runs):
            self.units.append(cold_sympy())
            times.append(seconds(command()))
        taken, peak = statistics.median(times), f"{peak_memory(command()):.0f}" if memory else ""
        goal = "" if target is None else f"{target:.3g}"
        print(f"| {job} | {taken:.2f} | {taken / self.unit:.2f} | {goal} | {peak} |", flush=True)
        return taken


def cli(*arguments, out=None):
    return lambda: [*COMMAND, *arguments] + ([] if out is None else [fresh(out), "--seed", seed()])


def api(call):
    return lambda: [PYTHON, "-c", "import splitgain as s; s." + call.format(fresh(), seed())]


def class_of(students):
    folder, answers = Path(fresh()), Path(fresh(".csv"))
    seconds([*COMMAND, "worksheet", folder, "--versions", students, "--format", "html"])
    return folder, answers, classes.write_answers(folder, answers, seed())


def targets(table):
    split, row = "(3,1) (1,5)", partial(table.row, memory=True)
    row("`--help`", cli("--help"), 0.7)
    row("`solve`", cli("solve", split), 1.7)
    row("`check`", cli("check", split, "--answer", "A.gain=.48-19/60"), 1.7)
    row("1 version of 10, PDF", cli("worksheet", out=""), 1.76, runs=9)
    row("30 versions of 10, PDF", cli("worksheet", "--versions", 30, out=""), 4.6, runs=9)
    table.row("the same, API", api("worksheet('{}', versions=30, seed={})"), 4.6)
    row("300 Moodle questions", cli("export", "moodle", "--count", 300, out=".xml"), 2.5, runs=9)
    table.row("the same, API", api("export('moodle', '{}.xml', count=300, seed={})"), 2.5)

    folder, answers, pairs = class_of(1000)
    Path("pairs.json").write_text(json.dumps(pairs))
    sympify = [PYTHON, "-c", SYMPIFY, "pairs.json"]
    goal = table.row(f"sympify of {len(pairs):,} answers", lambda: sympify, runs=3) / 2.5
    row("`grade`, 1,000 students", cli("grade", folder, answers), goal / table.unit, runs=3)
    table.row("the same, API", api(f"grade('{folder}', '{answers}')"), goal / table.unit, runs=3)


def kinds(table):
    from generator.kinds import KINDS
    from generator.trees.criteria import CRITERIA

    for name, kind in KINDS.items():
        flags = [("--criterion", each) for each in CRITERIA if kind.takes("criterion", each)]
        for flag in (*(flags or [()]), *(("--form", form) for form in kind.forms)):
            command = cli("worksheet", "--versions", 30, "--kind", name, *flag, out="")
            table.row(f"30 x 10 `{name}` {' '.join(flag)}", command, 12, runs=1)


def features(table):
    """Each at a class's size, and at ten times that."""
    for times in (1, 10):
        students, row = 30 * times, partial(table.row, runs=3 if times == 1 else 1)
        weeks = [class_of(students)[:2] for _ in range(3)]
        classes.write_table(records := Path(fresh(".csv")), 1000 * times, seed())
        Path("own.toml").write_text(OWN_DATA.format(records))
        sheets, bank = ("worksheet", "--versions", students), ("--count", 300 * times)
        row(f"{students} x 10, PDF", cli(*sheets, out=""), memory=True)
        for flags in (["--format", "html"], ["--fillable"], ["--scan"], ["--exam", "srm"]):
            row(f"{students} x 10, {' '.join(flags)}", cli(*sheets, *flags, out=""))
        row(f"{students} x 3, own data", cli(*sheets, "--config", "own.toml", out=""))
        row(f"{bank[1]} Moodle questions", cli("export", "moodle", *bank, out=".xml"))
        row(f"{bank[1]} Canvas questions", cli("export", "canvas", *bank, out=".zip"))
        for ending in (".apkg", ".pdf"):
            row(f"{150 * times} notes, {ending}", cli("deck", "--count", 150 * times, out=ending))
        for week in weeks[1:]:
            seconds([*COMMAND, "grade", *week])
        row(f"`grade`, {students}", cli("grade", *weeks[0]))
        row(f"`amend`, {students}", cli("amend", weeks[0][0], "--points", "gain=2"))
        folders = [str(folder) for folder, _ in weeks]
        row(f"`term`, 3 x {students}", cli("term", *folders, "--output", "term"))
        row("the same, API", api(f"term({folders}, 'term')"))
        solve = "solve", "--table", records, "--depth", 3, "--target", "Cost", "--criterion", "rss"
        row(f"three levels on {1000 * times} rows", cli(*solve))
        row("the same, API", api(f"solve_table('{records}', 'Cost', criterion='rss', depth=3)"))


def practice(table):
    import practice as pages

    pages.measure(COMMAND)


def desk(table):
    import desk as pages

    pages.measure(COMMAND)


def main():
    parts = {each.__name__: each for each in (targets, kinds, features, practice, desk)}
    chosen = sys.argv[1:] or parts
    if set(chosen) - set(parts):
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        table = Table()
        for name in chosen:
            parts[name](table)
        print(f"\nU was {statistics.median(table.units):.2f} s.")
        os.chdir(Path.home())


if __name__ == "__main__":
    main()
