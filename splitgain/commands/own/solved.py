"""What `solve` and `check` return."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, cast

from msgspec import Struct

from generator.dealing.drawable import Drawable
from generator.engine.answers import Members
from generator.engine.precision import tidy
from generator.engine.solution import Solution
from generator.engine.steps import StepId
from generator.errors import InputError, unknown
from generator.settings import Accept, Marking
from grader.marking.marker import Mark, mark_problem
from splitgain.commands.settings import converted
from splitgain.outputs.terminal import marks_text, working_text


class Solved(Struct, frozen=True):
    """A solution. `str()` gives its working."""

    solution: Solution
    read: str  # how the input was read
    warnings: list[str] = []
    tree: dict[str, object] | None = None

    def to_dict(self) -> dict[str, Any]:
        steps = {step: self._entry(step) for step in self._steps}
        return {"read": self.read, "steps": steps} | ({"tree": self.tree} if self.tree else {})

    @property
    def _steps(self) -> list[str]:
        asked = self.solution.problem.asked
        return [id for id, step in self.solution.steps.items() if step.ask or id in asked]

    def _entry(self, step: str) -> dict[str, Any]:
        solution, answer = self.solution, self.solution.steps[step].answer
        if isinstance(answer, Members):
            return {"choice": answer.ordered(solution.key(step))}
        exact = solution.fraction(step)
        text = str(solution.exact[step] if exact is None else exact)
        return {"exact": text, "decimal": solution.typed(step)}

    def write(
        self,
        path: str | PathLike[str],
        *,
        paper: str = "a4",
        force: bool = False,
    ) -> list[str]:
        """Write the working as a .pdf or .html file. Returns warnings."""
        from generator.assignment import Assignment, Sheets, Version
        from splitgain.outputs.sheets.files import write_solution
        from splitgain.runtime.written import staged_file

        assignment = Assignment(
            marking=Marking(places=self.solution.places),
            sheets=converted({"paper": paper}, Sheets),
            versions=(Version(id="", problems=(cast(Drawable, self.solution.problem),)),),
        )
        warnings: list[str] = []
        with staged_file(Path(path), force, warnings) as new:
            warnings += write_solution(assignment, new)
        return warnings

    def check(
        self,
        answers: Mapping[str, object] | Iterable[str],
        *,
        tolerance: float | None = None,
        accept: Accept = "any",
        credit: Mapping[str, float] | None = None,
        points: Mapping[str, float] | None = None,
    ) -> Checked:
        """Mark typed answers, by step or each as STEP=TEXT. Those given are the ones asked."""
        marking = Marking(
            places=self.solution.places,
            tolerance=tolerance,
            accept=accept,
            credit=dict(credit or {}),
            points=dict(points or {}),
        )
        marking.check_points(StepId(0, step) for step in self._steps)
        marks = mark_problem(self.solution, _by_step(answers, self._steps), marking)
        worth = {step: marking.points_for(StepId(0, step)) for step in marks}
        score = sum(mark.credit * worth[step] for step, mark in marks.items())
        return Checked(tidy(score), tidy(sum(worth.values())), marks, self.read)

    def __str__(self) -> str:
        return working_text(self.solution, self.read)


class Checked(Struct, frozen=True):
    """The marks for the steps that were answered. `str()` gives them with their feedback."""

    score: float
    out_of: float
    steps: dict[str, Mark]
    read: str  # how the input was read

    def to_dict(self) -> dict[str, Any]:
        steps = {step: mark.to_dict() for step, mark in self.steps.items()}
        return {"read": self.read, "score": self.score, "out_of": self.out_of, "steps": steps}

    def __str__(self) -> str:
        return f"{self.read}\n\n{marks_text(self.steps, self.score, self.out_of)}"


def _folded(step: object) -> str:
    return "".join(str(step).split()).casefold().replace("<=", "≤").replace(">=", "≥")


def _by_step(answers: Mapping[str, object] | Iterable[str], steps: Sequence[str]) -> dict[str, str]:
    alike: dict[str, list[str]] = {}
    for step in steps:
        alike.setdefault(_folded(step), []).append(step)

    def parted(answer: str) -> tuple[str, object]:
        """A step below the root has an equals sign of its own, and so may the answer."""
        signs = [at for at, sign in enumerate(answer) if sign == "="]
        if not signs:
            raise InputError(f"`answers` takes STEP=TEXT, such as A.gain=49/300, not {answer!r}.")
        at = next((at for at in signs if _folded(answer[:at]) in alike), signs[-1])
        return answer[:at], answer[at + 1 :]

    typed: dict[str, str] = {}
    for name, text in answers.items() if isinstance(answers, Mapping) else map(parted, answers):
        found = [name] if name in steps else alike.get(_folded(name), [])
        if len(found) != 1:
            raise unknown("step", name, steps)
        if found[0] in typed:
            raise InputError(f"{found[0]} is answered twice.")
        typed[found[0]] = "" if text is None else str(text)
    return typed
