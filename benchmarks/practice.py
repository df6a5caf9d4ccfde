"""Times the practice pages over HTTP, with 50,000 answers already in the history."""

import re
import subprocess
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from urllib.parse import urlencode
from urllib.request import urlopen

import classes
from timing import print_pages

from generator.dealing.sampling import Dealer
from generator.kinds import KINDS
from grader.marking.marker import Mark
from splitgain.web.practice.history import opened, prepare
from splitgain.web.practice.skills import SKILLS
from splitgain.web.server import HISTORY

ANSWERS = 50_000
ROUNDS = 600
TABLES = 100, 1000  # rows, pasted into the page that checks one's own problem


def fill(path, rng):
    prepare(path)
    problems = {name: Dealer(KINDS, 1).deal(skill.recipe(), "") for name, skill in SKILLS.items()}
    mark = Mark("mistake", ("unweighted-average",), True, 0, "0.1234", None, "", "", "")
    with opened(path) as history:
        answers = 0
        while answers < ANSWERS:
            skill = rng.choice(list(SKILLS))
            exercise = history.exercise(history.add_exercise(problems[skill], skill))
            when = datetime.now(UTC) - timedelta(days=rng.uniform(0, 365))
            history.record(exercise, dict.fromkeys(exercise.problem.asked, mark), when)
            history.update(exercise, rating=1, finished=True)
            answers += len(exercise.problem.asked)


def pasted(rows, seed):
    classes.write_table(path := Path("pasted.csv"), rows, seed)
    form = {"source": "table", "table": path.read_text(), "target": "Claim", "ignore": "Cost"}
    return urlencode(form | {"depth": 2, "Q1.parent": "0.3141"})


def measure(command):
    rng, data = Random(), Path("practice-data")
    fill(data / HISTORY, rng)
    arguments = [*command, "practice", "--port", "0", "--no-browser", "--data", str(data)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            times, by_kind = defaultdict(list), defaultdict(list)

            def timed(job, url, form=None):
                """A form's post, and the page that it leads to."""
                began = time.perf_counter()
                with urlopen(url, form and urlencode(form).encode()) as response:
                    page = response.read().decode(errors="replace")
                times[job].append(1000 * (time.perf_counter() - began))
                return response.url, page

            for number in range(ROUNDS):
                topic = rng.choice(list(SKILLS))
                url, page = timed("next problem", f"{address}problems", {"topic": topic})
                options = re.findall(r'type="(?:radio|checkbox)" name="(.+?)" value="(.+?)"', page)
                boxes = re.findall(r'<input name="([^"]+)"', page)
                guesses = {box: f"{rng.uniform(0, 0.5):.4f}" for box in boxes}
                guesses |= dict(rng.sample(options, len(options)))
                timed("check an answer", url, {"turn": 0} | guesses)
                both = times["next problem"][-1] + times["check an answer"][-1]
                by_kind[f"both, {SKILLS[topic].kind}"].append(both)
                if number % 20 == 0:
                    for rows in TABLES:
                        timed(f"own table, {rows} rows", f"{address}check?{pasted(rows, number)}")
                    timed("map", address)
                    timed("progress page", f"{address}progress")
                if number % 60 == 0:
                    timed("weak-spots deck", f"{address}weak-spots.apkg")
                    timed("weak-spots worksheet", f"{address}weak-spots.pdf")
        finally:
            server.terminate()
    print_pages(times | by_kind)
