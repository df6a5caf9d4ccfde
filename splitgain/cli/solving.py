"""`solve` and `check`."""

from typing import Any

import click

import splitgain
from generator.errors import InputError
from splitgain.cli import flags
from splitgain.cli.console import Command, warn
from splitgain.cli.flags import given, option


def _show(result: "splitgain.Solved | splitgain.Checked", as_json: bool) -> None:
    import json

    click.echo(json.dumps(result.to_dict(), indent=1) if as_json else str(result))


@click.command(cls=Command)
@click.argument("splits", nargs=-1, metavar="SPLIT...")
@flags.parent
@option(
    "--table", metavar="FILE", help="Solve a table of records, not counts. - is standard input."
)
@option("--target", metavar="COLUMN", help="The table's column to predict.")
@option(
    "--counts", multiple=True, metavar="COLUMN", help="Or, for each class, its column of counts."
)
@option("--weight", metavar="COLUMN", help="How many records each row stands for.")
@option("--categorical", multiple=True, metavar="COLUMN", help="Its numbers are categories.")
@option("--keep", multiple=True, metavar="COLUMN", help="Split on it, whatever it looks like.")
@option("--binary", is_flag=True, help="Put a column's values in two groups (CART).")
@option("--tree", is_flag=True, help="Grow the whole tree, not only the first split.")
@option("--depth", type=int, help="Grow the tree to this many levels.")
@option("--ignore", multiple=True, metavar="COLUMN", help="Leave a column out.")
@flags.encoding
@flags.conventions
@option("--output", "-o", metavar="FILE", help="Write the working as .pdf or .html.")
@flags.paper
@flags.force
@flags.as_json
def solve(splits: tuple[str, ...], output: str | None, as_json: bool, **values: Any) -> None:
    """Work your own counts or table, step by step.

    A SPLIT is its children's class counts, "(3,1) (1,5)". A lone node is "(3,5)".
    """
    values = given(values)
    writing = {key: values.pop(key) for key in ("paper", "force") if key in values}
    if writing and not output:
        raise InputError(f"--{next(iter(writing))} needs --output.")
    if "table" in values:
        if splits or "parent" in values:
            raise InputError("Give counts or --table, not both.")
        solved = splitgain.solve_table(values.pop("table"), **values)
    elif stray := [key for key in values if key not in ("parent", "criterion", "log", "places")]:
        raise InputError(f"--{stray[0]} needs --table.")
    elif not splits:
        raise InputError('Give a split, such as "(3,1) (1,5)", or a table with --table.')
    else:
        solved = splitgain.solve(splits, **values)
    warn(solved.warnings + (solved.write(output, **writing) if output else []))
    if output and not as_json:
        click.echo(f"Wrote {output}.")
    else:
        _show(solved, as_json)


@click.command(cls=Command)
@click.argument("splits", nargs=-1, required=True, metavar="SPLIT...")
@click.option(
    "--answer",
    "answers",
    multiple=True,
    required=True,
    metavar="STEP=TEXT",
    help="As A.gain=49/300.",
)
@flags.parent
@flags.conventions
@flags.tolerance
@flags.accept
@flags.as_json
def check(splits: tuple[str, ...], answers: tuple[str, ...], as_json: bool, **values: Any) -> None:
    """Mark answers to your own counts, and name the mistakes.

    Steps are parent, A.child1, A.weight1, A.after, A.gain, and so on for B, and best.
    """
    typed: dict[str, str] = {}
    for answer in answers:
        step, sign, text = answer.partition("=")
        if not sign:
            raise InputError(f"--answer takes STEP=TEXT, such as A.gain=49/300, not {answer!r}.")
        if step in typed:
            raise InputError(f"{step} is answered twice.")
        typed[step] = text
    _show(splitgain.check(splits, typed, **given(values)), as_json)
