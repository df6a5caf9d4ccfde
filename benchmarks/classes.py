"""Simulated inputs for the benchmarks, in plain fractions."""

import csv
import json
from fractions import Fraction
from random import Random

from splitgain.commands.folder import load_assignment
from splitgain.outputs.simulated.scans import simulated_scan

HABITS = ("unweighted", "unweighted", "swapped", "half", "slip", "stopped", "two places")


def gini(counts):
    return 1 - sum(Fraction(n, sum(counts)) ** 2 for n in counts)


def work(candidates, habit, rng):
    """One student's values for a two-way comparison."""
    scale = Fraction(1, 2) if habit == "half" else 1
    values = {"parent": scale * gini([sum(n) for n in zip(*candidates[0], strict=True)])}
    for name, split in zip("AB", candidates, strict=True):
        weights = [Fraction(sum(child), sum(map(sum, split))) for child in split]
        weights = {"unweighted": [Fraction(1, 2)] * 2, "swapped": weights[::-1]}.get(habit, weights)
        after = sum(w * scale * gini(child) for w, child in zip(weights, split, strict=True))
        if habit == "slip" and name == "A":
            after = Fraction(rng.randrange(500, 4500), 10_000)
        values[f"{name}.after"] = after
        values[f"{name}.gain"] = after if habit == "stopped" else values["parent"] - after
    return values


def write_answers(folder, path, seed, one_in=2):
    """A student a version; one in so many has a habit. Returns each (typed number, its key)."""
    rng, pairs = Random(seed), []
    versions = json.loads((folder / "assignment.json").read_bytes())["versions"]
    rows = []
    for number, version in enumerate(versions):
        habit = rng.choice(HABITS) if number % one_in == 1 else None
        row = {"student": f"S{number:05d}", "version": version["id"]}
        for question, problem in enumerate(version["problems"], 1):
            key = work(problem["candidates"], None, rng)
            values = work(problem["candidates"], habit, rng)
            for step, value in values.items():
                decimal = f"{float(value):.{2 if habit == 'two places' else 4}f}"
                typed = str(value) if number % 4 < 2 and habit != "two places" else decimal
                row[f"Q{question}.{step}"] = typed
                pairs.append((typed, str(key[step])))
            row[f"Q{question}.best"] = max("AB", key=lambda name: values[f"{name}.gain"])
        rows.append(row)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return pairs


def short(answer):
    """A long fraction wouldn't fit the cells."""
    return f"{float(Fraction(answer)):.4f}" if len(answer) > 7 else answer


def write_scans(folder, answers, path, seed):
    """Those answers, in a simulated pen on the answer sheets."""
    assignment = load_assignment(folder)
    with answers.open(newline="") as file:
        rows = [{s: short(row[s]) for s in assignment.asked} for row in csv.DictReader(file)]
    scripts = list(zip(assignment.versions, rows, strict=True))
    path.write_bytes(simulated_scan(assignment, assignment.scanned_sheet, scripts, Random(seed)))


def write_table(path, rows, seed):
    """Records with two numeric and three text attributes, a class and an amount."""
    rng = Random(seed)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Age", "Income", "Region", "Use", "Channel", "Claim", "Cost"])
        for _ in range(rows):
            age, income = rng.randint(18, 80), round(rng.uniform(10, 200), 2)
            region, use, channel = rng.choice("NSEW"), rng.choice("PBF"), rng.choice("XY")
            risk = 0.2 + 0.3 * (age < 30) + 0.2 * (region == "N") + income / 1000
            claim = "yes" if rng.random() < risk else "no"
            writer.writerow(
                [age, income, region, use, channel, claim, round(rng.gauss(risk, 1), 2)]
            )
