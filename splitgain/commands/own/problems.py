"""Problems from the user's own counts or table, and how those were read."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from msgspec import Struct

from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.engine.precision import short_decimal
from generator.errors import InputError, at_place, unknown
from generator.kinds.node import NodeProblem
from generator.kinds.outcomes import OutcomesProblem
from generator.kinds.shared.counts import CountsProblem, check_counts
from generator.kinds.split import CompareProblem, SplitProblem
from generator.text.stories import Attribute, Story
from generator.text.wording import bracketed, counted, listed
from generator.trees.criteria import criteria_named
from generator.trees.nodes import Counts
from generator.trees.records import Column, Records
from grader.intake.datasets.notation import Printed
from grader.intake.datasets.splits import NodeLike, SplitLike, Splits, read_splits
from splitgain.commands.settings import converted
from splitgain.outputs.terminal import reading_text

_LISTS = ("counts", "categorical", "keep", "ignore", "attributes", "thresholds")
TABLE_KEYS = ("target", "weight", *_LISTS)
_VALUES_SHOWN = 6


class Own(Struct, frozen=True):
    problem: Drawable
    read: str  # how the input was read
    warnings: list[str] = []
    tree: dict[str, object] | None = None


class Growing(Struct, frozen=True):
    """How a table is worked."""

    criterion: str = "gini"
    log: str = "2"
    binary: bool = False
    tree: bool = False
    depth: int | None = None
    root: str | None = None


def counts_problem(
    splits: Iterable[SplitLike] | str,
    parent: NodeLike | None,
    criterion: str,
    log: str,
    form: str | None = None,
) -> CountsProblem | OutcomesProblem:
    return _problem(_read(splits, parent, criterion), criterion, log, form)


def own_counts(
    splits: Iterable[SplitLike] | str, parent: NodeLike | None, criterion: str, log: str
) -> Own:
    given = _read(splits, parent, criterion)
    problem = _problem(given, criterion, log, None)
    sizes = list(dict.fromkeys(len(split) for split in problem.candidates))
    node = f"{bracketed(problem.parent)}{' of ' + listed(given.classes) if given.classes else ''}"
    if isinstance(problem, OutcomesProblem):
        node = f"with the outcomes {node}"
    elif isinstance(problem, NodeProblem) and problem.form == "proportions":
        node = f"with the proportions {bracketed(problem.printed_shares)}"
    shape = f"{counted(len(problem.candidates), 'split')} of {listed(sorted(sizes), 'or')} children"
    named = zip(ascii_uppercase, given.candidates, strict=False)
    clauses = [shape, f"parent {node}", *(f"{a} is {s.name}" for a, s in named if s.name)]
    clauses = [f"one node {node}"] if sizes == [1] else clauses
    scoring = listed(each.title for each in problem.criteria)
    return Own(problem, reading_text([*clauses, *given.notes, f"using {scoring}"]))


def _read(splits: Iterable[SplitLike] | str, parent: NodeLike | None, criterion: str) -> Splits:
    criteria = criteria_named(criterion)
    numeric = any(each.numeric for each in criteria)
    if numeric and criteria[1:]:
        raise InputError("RSS scores outcomes and not class counts, so it goes with no other.")
    return read_splits(splits, parent, numeric=numeric)


def _problem(
    given: Splits, criterion: str, log: str, form: str | None
) -> CountsProblem | OutcomesProblem:
    problem: CountsProblem | OutcomesProblem
    if OutcomesProblem.takes("criterion", criterion):
        outcomes = tuple(
            tuple(tuple(short_decimal(n, 12) for n in node.numbers) for node in split.nodes)
            for split in given.candidates
        )
        attributes = tuple(map(_attribute, given.candidates))
        problem = OutcomesProblem(candidates=outcomes, attributes=attributes, log=log)
    else:
        problem = _of_counts(given, criterion, log, form)
    problem.validate()
    return problem


def _attribute(split: Printed) -> Attribute:
    names = [node.name for node in split.nodes]
    if not all(names) or len(set(names)) < len(names):
        names = [f"Child {number}" for number, _ in enumerate(names, 1)]
    return Attribute(split.name, tuple(names))


def _whole(figures: Sequence[Fraction]) -> Counts:
    for figure in figures:
        if figure.denominator > 1:
            raise InputError(
                f"{float(figure):g} is no whole count. Only a lone node can be given as "
                "proportions, which must add up to 1."
            )
    return tuple(map(int, figures))


def _of_counts(given: Splits, criterion: str, log: str, form: str | None) -> CountsProblem:
    splits = [[node.numbers for node in split.nodes] for split in given.candidates]
    lone = len(splits) == 1 and len(splits[0]) == 1
    if lone and sum(shares := splits[0][0]) == 1 and any(p.denominator > 1 for p in shares):
        if not all(each.per_record for each in criteria_named(criterion, log)):
            raise InputError(f"The {criterion} depends on a node's size, so give its counts.")
        scale = lcm(*(p.denominator for p in shares))
        splits, form = [[tuple(p * scale for p in shares)]], "proportions"
    candidates = tuple(tuple(map(_whole, split)) for split in splits)
    check_counts(candidates, None if given.parent is None else _whole(given.parent))

    kind = NodeProblem if lone else CompareProblem if candidates[1:] else SplitProblem
    if not kind.takes("criterion", criterion):
        raise InputError("Several criteria at once need two splits or more to compare.")
    story = None
    if given.classes or any(split.name or split.nodes[0].name for split in given.candidates):
        classes = given.classes or tuple(f"class {k + 1}" for k in range(len(candidates[0][0])))
        story = Story("", "records", classes, () if lone else (*map(_attribute, given.candidates),))
    return kind(candidates=candidates, criterion_id=criterion, log=log, form=form, story=story)


def table_records(
    table: Path | bytes, columns: Mapping[str, Any], encoding: str | None, recipe: Recipe
) -> tuple[Records, list[str]]:
    """A table as a recipe's criterion and form need it, and notes on how it was read.

    `columns` has the keys of `TABLE_KEYS`. The path "-" is standard input, and bytes were pasted.
    """
    from grader.intake.datasets.records import Columns, read_records
    from grader.intake.tables import MOST_FILE_BYTES, check_size, read_bytes

    if len(recipe.criteria) != 1:
        raise InputError("A table is solved under one criterion at a time.")
    lists = {k: [v] for k, v in columns.items() if isinstance(v, str) and k in _LISTS}
    uses = converted({**columns, **lists}, Columns)
    name, binary = "-" if isinstance(table, bytes) else table.name, recipe.form == "binary"
    piped = table == Path("-")
    with at_place(
        "The table" if isinstance(table, bytes) else "Standard input" if piped else table
    ):
        if isinstance(table, Path):
            table = sys.stdin.buffer.read(MOST_FILE_BYTES + 1) if piped else read_bytes(table)
        check_size(len(table))
        return read_records(name, table, uses, encoding, numeric=recipe.numeric, binary=binary)


def own_table(
    table: Path | bytes, columns: Mapping[str, Any], encoding: str | None, growing: Growing
) -> Own:
    from generator.kinds.own_table import MOST_DEPTH, OwnTableProblem

    depth, binary = growing.depth, growing.binary
    if depth is not None and not 1 <= depth <= MOST_DEPTH:
        raise InputError(f"depth must be from 1 to {MOST_DEPTH}, not {depth}.")
    recipe = Recipe(criterion=growing.criterion, log=growing.log, form="binary" if binary else None)
    records, warnings = table_records(table, columns, encoding, recipe)
    problem = OwnTableProblem(
        records=records,
        criterion_id=recipe.criterion,
        log=recipe.log,
        binary=binary,
        depth=depth or (MOST_DEPTH if growing.tree or growing.root else 1),
        root=_root(growing.root, records) if growing.root else "",
    )
    if depth is None and problem.tree.depth == MOST_DEPTH:
        warnings.append(f"The tree was stopped at the limit of {MOST_DEPTH} levels.")
    clauses = [
        counted(records.size, "record"),
        f"target {_described(records.target)}",
        f"split on {listed(map(_described, records.attributes), 'or')}",
        *([f"{problem.root} first"] if problem.root else []),
        f"using {problem.criterion.title}",
    ]
    return Own(problem, reading_text(clauses), warnings, problem.outline())


def _root(name: str, records: Records) -> str:
    names = [column.name for column in records.attributes if len(set(column.cells)) > 1]
    for each in names:
        if each.casefold() == name.strip().casefold():
            return each
    raise unknown("attribute for the root", name, names)


def _described(column: Column) -> str:
    many = column.values[_VALUES_SHOWN:] and counted(len(column.values), "value")
    return f"{column.name} ({many or ', '.join(column.values) or 'numbers'})"
