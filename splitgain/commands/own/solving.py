"""`solve` and `check`, for the user's own counts, table or problem file."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec import structs

from generator.dealing.drawable import Drawable
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.errors import InputError, at_place
from generator.settings import Accept
from generator.trees.criteria import joined
from grader.intake.datasets.splits import NodeLike, SplitLike
from splitgain.commands.own.problems import TABLE_KEYS, Growing, Own, own_counts, own_table
from splitgain.commands.own.solved import Checked, Solved
from splitgain.commands.recipes import recipes_for
from splitgain.commands.settings import converted, given, toml_keys
from splitgain.outputs.terminal import problem_text


def _solved(own: Own, places: int) -> Solved:
    solution = Solution(own.problem, Precision(places=places).places)
    return Solved(solution, own.read, own.warnings, own.tree)


def solve(
    splits: Iterable[SplitLike] | str,
    *,
    parent: NodeLike | None = None,
    criterion: str | Sequence[str] = "gini",
    log: int | str = 2,
    places: int = 4,
) -> Solved:
    """Solve candidate splits, each given as its children's class counts or, for RSS, outcomes."""
    return _solved(own_counts(splits, parent, joined(criterion), str(log)), places)


def solve_table(
    table: str | PathLike[str],
    target: str | None = None,
    *,
    counts: Sequence[str] = (),
    weight: str | None = None,
    categorical: Sequence[str] = (),
    keep: Sequence[str] = (),
    thresholds: Sequence[str] = (),
    encoding: str | None = None,
    binary: bool = False,
    tree: bool = False,
    depth: int | None = None,
    root: str | None = None,
    ignore: Sequence[str] = (),
    criterion: str | Sequence[str] = "gini",
    log: int | str = 2,
    places: int = 4,
) -> Solved:
    """Find a table's best split or, with `tree`, a `depth` or a `root`, grow the tree."""
    columns = {"target": target, "counts": counts, "weight": weight, "thresholds": thresholds}
    columns |= {"categorical": categorical, "keep": keep, "ignore": ignore}
    growing = Growing(joined(criterion), str(log), binary, tree, depth, root)
    return _solved(own_table(Path(table), columns, encoding, growing), places)


def solve_problem(
    problem: str | PathLike[str],
    *,
    criterion: str | Sequence[str] | None = None,
    log: int | str | None = None,
    encoding: str | None = None,
    places: int = 4,
) -> Solved:
    """Solve a TOML file with the keys of one `[[questions]]` table. Keywords outrank its own."""
    from grader.intake.tables import decoded, read_bytes

    path, stated = Path(problem), {"criterion": criterion, "log": log}
    with at_place(path):
        keys = question_keys(decoded(read_bytes(path))) | given(stated, list(stated))
        return _solved(own_question(keys, path.parent, encoding, places), places)


def question_keys(text: str) -> dict[str, Any]:
    keys = toml_keys(text)
    questions = converted(keys.pop("questions", [{}]), list[dict[str, Any]])
    if len(questions) != 1:
        raise InputError(f"It has {len(questions)} questions. Give one.")
    return keys | dict(questions[0])


def own_question(keys: Mapping[str, Any], home: Path, encoding: str | None, places: int) -> Own:
    from splitgain.commands.own.questions import read_question

    if "table" in keys and "kind" not in keys:
        return _table_of(keys, home, encoding)
    asked = read_question(keys, {"encoding": encoding}, home, Precision(places=places))
    found = asked.questions[0]
    if not isinstance(found, Drawable):
        raise InputError(
            "It says how to draw a problem, and gives none to solve. Add the question's own "
            "data, such as splits or a table."
        )
    found = structs.replace(found, options=())  # ours, and not those that the user has before them
    return Own(found, problem_text(found), asked.notes)


def _table_of(keys: Mapping[str, Any], home: Path, encoding: str | None) -> Own:
    for_a_sheet = ("text", "points", "ask", "choices")
    given(keys, ("table", "exam", *TABLE_KEYS, *Growing.__struct_fields__, *for_a_sheet))
    (recipe,) = recipes_for([], {k: keys[k] for k in ("criterion", "log", "exam") if k in keys})
    growing = converted({**keys, "criterion": recipe.criterion, "log": recipe.log}, Growing)
    columns = {key: keys[key] for key in TABLE_KEYS if key in keys}
    return own_table(home / str(keys["table"]), columns, encoding, growing)


def check(
    splits: Iterable[SplitLike] | str,
    answers: Mapping[str, object],
    *,
    parent: NodeLike | None = None,
    criterion: str | Sequence[str] = "gini",
    log: int | str = 2,
    places: int = 4,
    tolerance: float | None = None,
    accept: Accept = "any",
    credit: Mapping[str, float] | None = None,
    points: Mapping[str, float] | None = None,
) -> Checked:
    """Mark typed answers, by step. The steps in `answers` are the ones asked."""
    solved = solve(splits, parent=parent, criterion=criterion, log=log, places=places)
    return solved.check(answers, tolerance=tolerance, accept=accept, credit=credit, points=points)
