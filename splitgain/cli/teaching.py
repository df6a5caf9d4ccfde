"""The commands for a class."""

from pathlib import Path
from typing import Any

import click

import splitgain
from splitgain.cli import flags
from splitgain.cli.console import Command, warn, wrote
from splitgain.cli.flags import given, option


@click.command(cls=Command)
@click.argument("directory", metavar="DIR")
@flags.section(
    "The class",
    option("--versions", type=int, help="How many different sheets. [default: 1]"),
    flags.roster,
    option("--spares", type=int, help="With a roster, how many more sheets with no name."),
)
@flags.dealing
@flags.asking
@flags.section(
    "The sheets",
    option("--scan", is_flag=True, help="Put an answer sheet in front, to be scanned and graded."),
    option("--title", help="[default: Decision trees]"),
    option("--instructions", help="For the top of each sheet, in Markdown."),
    option("--cover", is_flag=True, help="Begin each sheet with a cover page."),
    option("--format", "formats", multiple=True, metavar="F", help="Of {formats}. [default: pdf]"),
    flags.paper,
    option("--fillable", is_flag=True, help="Make the PDF's answer boxes typeable."),
    option(
        "--templates", metavar="FOLDER", help="Templates of your own, in place of the built-in."
    ),
)
@flags.section(
    "The marking",
    flags.tolerance,
    flags.accept,
    option("--due", metavar="TIME", help='Such as "2027-01-15 17:00". Later work goes to review.'),
    flags.late_penalty,
    option(
        "--attempt", type=click.Choice(["latest", "first"]), help="Which counts. [default: latest]"
    ),
)
@flags.force
def worksheet(directory: str, **values: Any) -> None:
    """Write handouts, solutions and a blank answers sheet.

    By default, 10 problems that each compare two splits by Gini gain.
    """
    from splitgain.outputs.sheets.files import PRINT_FILE

    wrote(splitgain.worksheet(directory, **given(values)), "version")
    if (printed := Path(directory, PRINT_FILE)).exists():
        click.echo(f"To hand out paper, print {printed}.")
    handouts = Path(directory, "handouts")
    click.echo(f"Each student's own sheet is in {handouts}. The rest holds the key.")


@click.command(cls=Command)
@click.argument("directory", metavar="DIR")
@click.argument("students", nargs=-1, metavar="[STUDENT]...")
@flags.roster
@option("--versions", type=int, help="How many more sheets with no name.")
def add(directory: str, students: tuple[str, ...], **values: Any) -> None:
    """Add sheets for late students, changing nothing issued.

    A STUDENT is a name, an ID or an e-mail address. Or give the newer roster.
    """
    wrote(splitgain.add_students(directory, students, **given(values)), "more version")


@click.command(cls=Command)
@click.argument("lms")
@click.argument("path", metavar="FILE")
@flags.dealing
@flags.asking
@flags.tolerance
@option("--title", help="Of the Canvas quiz, or the Moodle category. [default: splitgain]")
@flags.force
def export(lms: str, path: str, **values: Any) -> None:
    """Write a question bank for an LMS: moodle (XML), or canvas (a QTI zip).

    By default, 30 problems that each compare two splits by Gini gain.
    """
    wrote(splitgain.export(lms, path, **given(values)), "question")


@click.command(cls=Command)
@click.argument("directory", default="splitgain-demo", metavar="[DIR]")
@flags.force
def demo(directory: str, force: bool | None) -> None:
    """Run the whole loop on a simulated class."""
    from splitgain.commands.demo import demo as run
    from splitgain.outputs.terminal import class_text

    results = run(Path(directory), force=bool(force))
    warn(results.warnings)
    click.echo(f"A simulated class sat a worksheet. {class_text(results)}")
    click.echo(f"To settle the rest, run splitgain review {directory}")
    click.echo("\nOpen these:")
    for name, what in (
        ("all-versions.pdf", "a different sheet for each student"),
        ("solutions.pdf", "the key and worked solutions"),
        ("simulated-scan.pdf", "three of the class's papers, in a simulated hand"),
        ("graded/report.html", "who made which mistake, and what to reteach"),
        ("graded/feedback", "a page for each student"),
        ("flashcards.apkg", "a deck for Anki"),
    ):
        click.echo(f"  {Path(directory, name)}: {what}")
