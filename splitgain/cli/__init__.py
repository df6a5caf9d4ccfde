"""The command line. Each command loads its code only when it runs."""

from __future__ import annotations

import gc
import io
import signal
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import splitgain
from generator.errors import InputError
from generator.text.wording import counted
from splitgain.cli import flags as options
from splitgain.cli.flags import option
from splitgain.runtime.workers import RARE_SWEEPS

if TYPE_CHECKING:
    from splitgain.runtime.written import Written

_BAD_INPUT, _INTERRUPTED = 2, 130


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None and value != ()}


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


def _show(result: splitgain.Solved | splitgain.Checked, as_json: bool) -> None:
    import json

    click.echo(json.dumps(result.to_dict(), indent=1) if as_json else str(result))


def _wrote(written: Written, noun: str) -> None:
    for note in written.notes:
        click.echo(note)
    _warn(written.warnings)
    click.echo(f"Wrote {counted(written.count, noun)} to {written.path} (seed {written.seed}).")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(splitgain.__version__, prog_name="splitgain")
def cli() -> None:
    """Decision-tree exam practice: exact problems, and marking that names the mistake.

    New here? Try: splitgain demo
    """


@cli.command()
@click.argument("splits", nargs=-1, metavar="SPLIT...")
@options.parent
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
@options.encoding
@options.conventions
@option("--output", "-o", metavar="FILE", help="Write the working as .pdf or .html.")
@options.paper
@options.force
@options.as_json
def solve(splits: tuple[str, ...], output: str | None, as_json: bool, **values: Any) -> None:
    """Work your own counts or table, step by step.

    A SPLIT is its children's class counts, "(3,1) (1,5)". A lone node is "(3,5)".
    """
    values = _given(values)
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
    _warn(solved.warnings + (solved.write(output, **writing) if output else []))
    if output and not as_json:
        click.echo(f"Wrote {output}.")
    else:
        _show(solved, as_json)


@cli.command()
@click.argument("splits", nargs=-1, required=True, metavar="SPLIT...")
@click.option(
    "--answer",
    "answers",
    multiple=True,
    required=True,
    metavar="STEP=TEXT",
    help="As A.gain=49/300.",
)
@options.parent
@options.conventions
@options.tolerance
@options.accept
@options.as_json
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
    _show(splitgain.check(splits, typed, **_given(values)), as_json)


@cli.command()
@click.argument("directory", metavar="DIR")
@option("--config", metavar="FILE", help="A TOML file that describes the assignment.")
@option("--versions", type=int, help="How many different sheets. [default: 1]")
@options.roster
@options.drawing
@options.asking
@options.tolerance
@options.accept
@option("--title", help="[default: Decision trees]")
@option("--instructions", help="A paragraph for the top of each sheet.")
@option(
    "--format", "formats", multiple=True, type=click.Choice(["pdf", "html"]), help="[default: pdf]"
)
@options.paper
@option("--fillable", is_flag=True, help="Make the PDF's answer boxes typeable.")
@option("--templates", metavar="FOLDER", help="Templates of your own, in place of the built-in.")
@option("--due", metavar="TIME", help='Such as "2027-01-15 17:00". Later work goes to review.')
@option("--attempt", type=click.Choice(["latest", "first"]), help="Which counts. [default: latest]")
@options.force
def worksheet(directory: str, **values: Any) -> None:
    """Write handouts, solutions and a blank answers sheet.

    By default, 10 problems that each compare two splits by Gini gain.
    """
    _wrote(splitgain.worksheet(directory, **_given(values)), "version")
    if (printed := Path(directory, "all-versions.pdf")).exists():
        click.echo(f"To hand out paper, print {printed}.")
    handouts = Path(directory, "handouts")
    click.echo(f"Each student's own sheet is in {handouts}. The rest holds the key.")


@cli.command()
@click.argument("directory", metavar="DIR")
@click.argument("students", nargs=-1, metavar="[STUDENT]...")
@options.roster
@option("--versions", type=int, help="How many more sheets, where there is no roster.")
def add(directory: str, students: tuple[str, ...], **values: Any) -> None:
    """Add sheets for late students, changing nothing issued.

    A STUDENT is a name, an ID or an e-mail address. Or give the newer roster.
    """
    _wrote(splitgain.add_students(directory, students, **_given(values)), "more version")


@cli.command()
@click.argument("directory", metavar="DIR")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.encoding
@option("--force", is_flag=True, help="Go on even if a student graded before is dropped.")
@options.as_json
def grade(directory: str, files: tuple[str, ...], as_json: bool, **values: Any) -> None:
    """Mark answers, and write the gradebook, report and feedback.

    A FILE is a spreadsheet, a form's export, a saved or filled-in handout, a folder or a zip.
    """
    from splitgain.outputs.terminal import class_text

    results = splitgain.grade(directory, files, **_given(values))
    graded = Path(directory, "graded")
    if as_json:
        click.echo((graded / "results.json").read_bytes(), nl=False)
    else:
        click.echo(f"{class_text(results)}\nOpen {graded / 'report.html'}. Grades are beside it.")
    _warn(results.warnings)
    if results.review:
        waiting = counted(len(results.review), "item")
        _warn([f"{waiting} to review in {graded / 'review.csv'}. Grades may still change."])


@cli.command()
@click.argument("path", metavar="FILE")
@options.drawing
@option("--assignment", metavar="DIR", help="A graded assignment, for a personal deck.")
@option("--student", help="Whose mistakes the personal deck aims at.")
@options.paper
@options.force
def deck(path: str, **values: Any) -> None:
    """Write flashcards: .apkg for Anki, .tsv, or .pdf to print.

    By default, 80 easy notes on every kind of problem.
    """
    if values["paper"] and not path.lower().endswith(".pdf"):
        raise InputError("--paper needs a deck to print, whose name ends in .pdf.")
    _wrote(splitgain.deck(path, **_given(values)), "note")


@cli.command()
@click.argument("lms", type=click.Choice(["moodle", "canvas"]))
@click.argument("path", metavar="FILE")
@options.drawing
@options.asking
@options.tolerance
@option("--title", help="Of the Canvas quiz, or the Moodle category. [default: splitgain]")
@options.force
def export(lms: Any, path: str, **values: Any) -> None:
    """Write a question bank: Moodle XML, or a Canvas QTI zip.

    By default, 30 problems that each compare two splits by Gini gain.
    """
    _wrote(splitgain.export(lms, path, **_given(values)), "question")


@cli.command()
@option("--port", type=click.IntRange(0, 65535), help="[default: 8573, or any that is free]")
@option("--data", metavar="DIR", help="Where the history is kept. [default: your data folder]")
@click.option("--no-browser", is_flag=True, help="Don't open the page.")
def practice(port: int | None, data: str | None, no_browser: bool) -> None:
    """Practise in the browser, with a tutor that runs on this computer."""
    from splitgain.web.server import serve

    serve(port, Path(data) if data else None, click.echo, open_browser=not no_browser)


@cli.command()
@click.argument("directory", default="splitgain-demo", metavar="[DIR]")
@options.force
def demo(directory: str, force: bool | None) -> None:
    """Run the whole loop on a simulated class."""
    from splitgain.commands.demo import demo as run
    from splitgain.outputs.terminal import class_text

    results = run(Path(directory), force=bool(force))
    _warn(results.warnings)
    click.echo(f"A simulated class sat a worksheet. {class_text(results)}")
    click.echo("\nOpen these:")
    for name, what in (
        ("all-versions.pdf", "a different sheet for each student"),
        ("solutions.pdf", "the key and worked solutions"),
        ("graded/report.html", "who made which mistake, and what to reteach"),
        ("graded/feedback", "a page for each student"),
        ("flashcards.apkg", "a deck for Anki"),
    ):
        click.echo(f"  {Path(directory, name)}: {what}")


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        return cli.main(arguments, prog_name="splitgain", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"Error: {' '.join(message.split())}", err=True)
        return _BAD_INPUT
    except OSError as error:  # such as output redirected to a full disk
        click.echo(f"Error: {error}.", err=True)
        return _BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        click.echo("Stopped.", err=True)
        return _INTERRUPTED


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Told to stop, a run unwinds as it does on Ctrl-C and removes its half-written output.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.set_threshold(RARE_SWEEPS)
    status = run(sys.argv[1:])
    gc.freeze()  # spares the interpreter a last sweep through sympy
    sys.exit(status)
