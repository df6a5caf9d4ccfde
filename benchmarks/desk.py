"""Times the marking desk, and counts the keystrokes of typing in paper."""

import csv
import html
import re
import subprocess
import time
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from random import Random
from urllib.parse import urlencode
from urllib.request import urlopen

import classes
from timing import print_pages

import splitgain


def simulated(name, students, questions, one_in=2):
    """Issues an assignment, and returns each student's answers."""
    roster = "".join(f"S{n:05d},Simulated {n}\n" for n in range(students))
    Path("roster.csv").write_text(f"ID,Name\n{roster}")
    splitgain.worksheet(name, roster="roster.csv", count=questions, seed=1, formats=["html"])
    classes.write_answers(Path(name), Path("answers.csv"), 1, one_in)
    with Path("answers.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def saved(rows):
    with Path("answers.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return "answers.csv"


def settle(command, students):
    rows, rng, few = (
        simulated(folder := f"desk-{students}", students, 10),
        Random(1),
        students // 30,
    )
    for row in rng.sample(rows, students // 2):
        row[rng.choice([step for step in row if "gain" in step])] += "?!x"
    for row in rows[:few]:
        row["student"] += "x"
    subprocess.run([*command, "grade", folder, saved(rows[:-few])], check=True, capture_output=True)
    arguments, times = (
        [*command, "review", folder, "--port", "0", "--no-browser"],
        defaultdict(list),
    )
    began = time.perf_counter()
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            print(f"It opens in {time.perf_counter() - began:.1f} s.")
            page = urlopen(address).read().decode()
            while sort := re.search(r'data-sort="(\w+)"', page):
                first = page[page.index('class="choice"') :].partition("</form>")[0]
                form = {
                    k: html.unescape(v) for k, v in re.findall(r'name="(\w+)" value="(.*?)"', first)
                }
                form.pop("all", None)
                began = time.perf_counter()
                page = urlopen(f"{address}settle", urlencode(form).encode()).read().decode()
                for name in (sort[1], "all"):
                    times[name].append(1000 * (time.perf_counter() - began))
            began = time.perf_counter()
            urlopen(f"{address}publish", b"").read()
            print(f"Giving back takes {time.perf_counter() - began:.1f} s.")
        finally:
            server.terminate()
    print_pages(times)


def keystrokes(one_in, stray):
    """In a sheet, each answer and a Tab. At the desk, Space, +, or an answer and Enter."""
    rows, rng = simulated(name := f"midterm-{one_in}", 120, 11, one_in), Random(1)
    for row in rows:
        for step in list(row)[2:]:
            if rng.random() < stray and "best" not in step:
                row[step] = f"{rng.uniform(0, 0.5):.4f}"
    papers = splitgain.grade(name, saved(rows)).papers
    in_a_sheet = at_the_desk = right = 0
    for row, paper in zip(rows, papers, strict=True):
        marks = paper.to_dict()["steps"]
        at_the_desk += len(row["student"]) + 3  # Esc and Enter to find them, and Enter to save
        for _, steps in groupby(marks.items(), lambda each: each[0].partition(".")[0]):
            costs = []
            for _, mark in steps:
                in_a_sheet += len(mark["answer"]) + 1
                right += (is_key := mark["verdict"] == "correct")
                costs.append(1 if is_key else len(re.sub(r"^0\.", ".", mark["answer"])) + 1)
            last = max((n for n, cost in enumerate(costs, 1) if cost > 1), default=0)
            at_the_desk += sum(costs[:last]) + (last < len(costs))
    boxes = len(papers) * len(marks)
    print(f"\n{boxes:,} boxes, {right / boxes:.0%} as the key.")
    print(f"Keystrokes: {in_a_sheet:,} in a sheet, {at_the_desk:,} at the desk.")


def measure(command):
    keystrokes(one_in=5, stray=0.06)
    keystrokes(one_in=2, stray=0)
    for students in (100, 1000):
        print(f"\n{students:,} students")
        settle(command, students)
