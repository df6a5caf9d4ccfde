"""`demo`: the whole loop, on a simulated class."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from msgspec import structs

from generator.assignment import Assignment, Version
from generator.engine.solution import Solution
from generator.engine.steps import Work
from generator.errors import InputError
from grader.classwork.summary.results import Results
from splitgain.commands.decks import deck
from splitgain.commands.folder import load_assignment
from splitgain.commands.marks.grading import grade
from splitgain.commands.worksheets import worksheet
from splitgain.outputs.tables import write_csv, write_xlsx
from splitgain.runtime.checksums import RECORD, publish_assignment
from splitgain.runtime.staging import files_in, staged
from splitgain.runtime.written import refuse_to_replace

_SEED = 2027
_ON_PAPER = 3
_NAME = "Simulated student"
# What each simulated student tends to get wrong.
_HABITS = (
    *[None] * 9,
    *["unweighted-average"] * 8,
    *["swapped-weights", "purity", "missing-factor-2", "impurity-as-gain", "wrong-denominator"],
    *["unweighted-sum", "swapped-weights"],
)


def demo(folder: Path, *, force: bool = False) -> Results:
    with staged(folder) as new:
        if (folder / RECORD).exists() and not _is_simulated(load_assignment(folder)):
            raise InputError(f"{folder} holds a real assignment. Name another folder for the demo.")
        refuse_to_replace([folder / RECORD], force)
        roster, answers = new / "simulated-roster.csv", new / "simulated-answers.xlsx"
        students = [
            [f"S{n:03d}", f"{_NAME} {n}", f"s{n:03d}@example.org"]
            for n in range(1, len(_HABITS) + 1)
        ]
        write_csv(roster, [["ID", "Name", "Email"], *students])
        title = "Gini split gain"
        worksheet(
            new, roster=roster, count=4, seed=_SEED, title=title, formats=["pdf", "html"], scan=True
        )
        assignment, rng = load_assignment(new), Random(_SEED)
        rows = [
            [version.student or "", version.id, *_answers(version, habit, rng)]
            for version, habit in zip(
                assignment.versions, rng.sample(_HABITS, len(_HABITS)), strict=True
            )
        ]
        rows[0][3], rows[-1][3] = "0.2718", "0.3 or 0.4"  # something for the desk
        header, scan = ["student", "version", *assignment.asked], new / "simulated-scan.pdf"
        write_xlsx(answers, [header, *rows[_ON_PAPER:]], as_text=True)
        scan.write_bytes(_scanned(assignment, rows[:_ON_PAPER], rng))
        results = grade(new, [answers, scan])
        deck(new / "flashcards.apkg", seed=_SEED, count=40)
        refuse_to_replace((folder / name for name in files_in(new)), force)
        warnings = publish_assignment(new, folder)
    return structs.replace(results, warnings=warnings)


def _scanned(assignment: Assignment, rows: Sequence[Sequence[str]], rng: Random) -> bytes:
    from splitgain.outputs.simulated.scans import simulated_scan

    assert assignment.scanned_sheet
    scripts = [
        (version, dict(zip(assignment.asked, row[2:], strict=True)))
        for version, row in zip(assignment.versions, rows, strict=False)
    ]
    return simulated_scan(assignment, assignment.scanned_sheet, scripts, rng)


def _is_simulated(assignment: Assignment) -> bool:
    return all(each.owner and each.owner.name.startswith(_NAME) for each in assignment.versions)


def _answers(version: Version, habit: str | None, rng: Random) -> list[str]:
    answers = []
    for problem in version.problems:
        solution = Solution(problem)
        variants = [
            m.variants[0] for m in problem.mistakes() if m.id == habit and rng.random() < 0.8
        ]
        work = Work(solution.steps, variants[0] if variants else None)
        if not variants and rng.random() < 0.2:  # a slip of the pen, then sound working
            work["A.after"] = round(work["A.after"] - rng.uniform(0.01, 0.04), 4)
        answers += [solution.typed(step, work[step]) for step in problem.asked]
    return answers
