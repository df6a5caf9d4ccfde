"""`solve` and `check`."""

from typing import Any

import click

import splitgain
from generator.errors import InputError
from splitgain.cli import flags
from splitgain.cli.console import Command, warn
from splitgain.cli.flags import given, option


def _show(result: splitgain.Solved | splitgain.Checked, as_json: bool) -> None:
    import json

    click.echo(json.dumps(result.to_dict(), indent=1) if as_json else str(result))


_table = flags.section(
    "A table",
    option("--table", metavar="FILE", help="A table of records. - is standard input."),
    option("--target", metavar="COLUMN", help="The table's column to predict."),
    option(
        "--counts",
        multiple=True,
        metavar="COLUMN",
        help="Or, for each class, its column of counts.",
    ),
    option("--weight", metavar="COLUMN", help="How many records each row stands for."),
    option("--categorical", multiple=True, metavar="COLUMN", help="Its numbers are categories."),
    option("--keep", multiple=True, metavar="COLUMN", help="Split on it, whatever it looks like."),
    option("--ignore", multiple=True, metavar="COLUMN", help="Leave a column out."),
    option(
        "--threshold",
        "thresholds",
        multiple=True,
        metavar="RULE",
        help='Cut a column only where the question says, as "Income <= 80".',
    ),
    option("--binary", is_flag=True, help="Put a column's values in two groups (CART)."),
    option("--tree", is_flag=True, help="Grow the whole tree, not only the first split."),
    option("--depth", type=int, help="Grow the tree to this many levels."),
    option("--root", metavar="COLUMN", help="Grow the tree, and split on this first."),
    flags.encoding,
)
_inputs = flags.group(
    click.argument("splits", nargs=-1, metavar="SPLIT..."),
    option("--parent", metavar="COUNTS", help="Its counts. A split may then omit its last child."),
    option("--problem", metavar="FILE", help="A TOML file with one question, of any kind."),
    _table,
    flags.conventions,
)


def _solved(splits: tuple[str, ...], values: dict[str, Any]) -> splitgain.Solved:
    sources = [key for key in ("table", "problem") if key in values]
    if sources[1:] or (sources and (splits or "parent" in values)):
        raise InputError("Give counts, --table or --problem, and only one of them.")
    if "table" in values:
        return splitgain.solve_table(**values)
    takes = ("criterion", "log", "places", *(("problem", "encoding") if sources else ("parent",)))
    if stray := [key for key in values if key not in takes]:
        raise InputError(f"`{stray[0]}` needs --table.")
    if not (sources or splits):
        raise InputError('Give a split, such as "(3,1) (1,5)", or --table, or --problem.')
    return splitgain.solve_problem(**values) if sources else splitgain.solve(splits, **values)


def _taken(values: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: values.pop(key) for key in keys if key in values}


@click.command(cls=Command)
@_inputs
@option("--output", "-o", metavar="FILE", help="Write the working as .pdf or .html.")
@flags.paper
@flags.force
@flags.as_json
def solve(splits: tuple[str, ...], output: str | None, as_json: bool, **values: Any) -> None:
    """Work your own counts, table or problem, step by step.

    A SPLIT is its children's class counts, "(3,1) (1,5)", or for RSS their outcomes. A lone node
    is "(3,5)".
    """
    values = given(values)
    writing = _taken(values, "paper", "force")
    if writing and not output:
        raise InputError(f"--{next(iter(writing))} needs --output.")
    solved = _solved(splits, values)
    warn(solved.warnings + (solved.write(output, **writing) if output else []))
    if output and not as_json:
        click.echo(f"{solved.read}\nWrote {output}.")
    else:
        _show(solved, as_json)


@click.command(cls=Command)
@click.option(
    "--answer",
    "answers",
    multiple=True,
    required=True,
    metavar="STEP=TEXT",
    help="As A.gain=49/300.",
)
@_inputs
@flags.tolerance
@flags.accept
@flags.as_json
def check(splits: tuple[str, ...], answers: tuple[str, ...], as_json: bool, **values: Any) -> None:
    """Mark answers to anything that solve takes, and name the mistakes.

    The steps are those that solve prints: parent, A.child1, A.after, A.gain, best and so on, or
    for a table Outlook.gain.
    """
    values = given(values)
    marking = _taken(values, "tolerance", "accept")
    solved = _solved(splits, values)
    checked = solved.check(answers, **marking)
    warn(solved.warnings)
    _show(checked, as_json)
