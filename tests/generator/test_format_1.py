"""Problems stored in format 1 keep the steps, sheets and marks that they had then."""

import json

import msgspec
import pytest

from generator.engine.solution import Solution
from generator.kinds import AnyProblem
from generator.settings import Marking
from grader.marking.marker import mark_problem
from tests.conftest import ROOT


def stored(name):
    return json.loads((ROOT / f"tests/cases/format-1/{name}.json").read_bytes())


@pytest.mark.parametrize("row", stored("marks"), ids=lambda row: row["problem"]["kind"])
def test_steps_and_marks(row):
    solution = Solution(msgspec.convert(row["problem"], AnyProblem))
    marks = mark_problem(solution, {s: text for s, (text, _) in row["marks"].items()}, Marking())
    assert list(solution.steps) == row["steps"]
    assert {step: [mark.answer, mark.credit] for step, mark in marks.items()} == row["marks"]


@pytest.mark.parametrize("row", stored("planted"), ids=lambda row: str(row["problem"]["planted"]))
def test_a_planted_error_is_printed_as_it_was_issued(row):
    working = msgspec.convert(row["problem"], AnyProblem).statement()[-1]
    assert [line for *_, line in working.rows] == row["lines"]
