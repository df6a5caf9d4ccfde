"""The commands that mark a class."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import splitgain
from generator.text.wording import counted
from splitgain.cli import flags
from splitgain.cli.console import Command, warn
from splitgain.cli.flags import given, option

if TYPE_CHECKING:
    from grader.classwork.summary.results import Results


def _warn_of_review(results: Results, directory: str) -> None:
    if results.review:
        waiting = counted(len(results.review), "item")
        warn([f"{waiting} to review, so grades may still change: splitgain review {directory}"])


@click.command(cls=Command)
@click.argument("directory", metavar="DIR")
@click.argument("files", nargs=-1, metavar="[FILE]...", callback=flags.expanded)
@flags.encoding
@option("--force", is_flag=True, help="Go on even if a student graded before is dropped.")
@flags.as_json
def grade(directory: str, files: tuple[str, ...], as_json: bool, **values: Any) -> None:
    """Mark answers, and write the gradebook, report and feedback.

    A FILE is a scan, a spreadsheet, a form's export, a filled-in handout, a folder or a zip.
    With none, the kept copies of those last named are marked again.
    """
    from splitgain.outputs.terminal import class_text

    results = splitgain.grade(directory, files, **given(values))
    graded = Path(directory, "graded")
    if as_json:
        click.echo((graded / "results.json").read_bytes(), nl=False)
    else:
        click.echo(f"{class_text(results)}\nOpen {graded / 'report.html'}. Grades are beside it.")
    warn(results.warnings)
    _warn_of_review(results, directory)


@click.command(cls=Command)
@click.argument("directory", metavar="DIR")
@flags.local_page
def review(directory: str, port: int | None, no_browser: bool) -> None:
    """Settle, adjust and type in a class's work, in the browser."""
    from splitgain.web.server import serve_desk

    serve_desk(port, Path(directory), click.echo, open_browser=not no_browser)


def _by_step(context: object, option: object, pairs: tuple[str, ...]) -> dict[str, float] | None:
    points: dict[str, float] = {}
    for pair in pairs:
        step, _, text = pair.partition("=")
        with suppress(ValueError):
            if points.setdefault(step.strip(), float(text)) == float(text):
                continue
        raise click.BadParameter(f"Give STEP=N, once for each step, not {pair!r}.")
    return points or None


@click.command(cls=Command)
@click.argument("directory", metavar="DIR")
@option(
    "--points",
    multiple=True,
    metavar="STEP=N",
    callback=_by_step,
    help="For gain, A.gain or Q3.A.gain; or for Q3, to be shared among its steps.",
)
@option("--tolerance", type=float, help="How near a decimal must be.")
@option("--due", metavar="TIME", help='Such as "2027-01-15 17:00".')
@flags.late_penalty
def amend(directory: str, **values: Any) -> None:
    """Change points, tolerance or the due time after issue."""
    from splitgain.outputs.terminal import moves_text

    amended = splitgain.amend(directory, **given(values))
    click.echo(f"Amended {directory}. The handouts and solutions stay as they were issued.")
    warn(amended.warnings)
    if amended.results:
        click.echo(moves_text((m.student, m.name, m.before, m.after) for m in amended.moved))
        _warn_of_review(amended.results, directory)


@click.command(cls=Command)
@click.argument("directories", nargs=-1, required=True, metavar="DIR...", callback=flags.expanded)
@click.option("--output", required=True, metavar="DIR", help="Where to write them.")
def term(directories: tuple[str, ...], output: str) -> None:
    """Write one gradebook and report across graded assignments.

    Name them in the order in which they were set.
    """
    found = splitgain.term(directories, output)
    warn(found.warnings)
    students, weeks = counted(len(found.students), "student"), len(found.weeks)
    click.echo(
        f"Wrote {Path(output, 'gradebook.csv')}: {students}, {counted(weeks, 'assignment')}."
    )
    click.echo(f"Open {Path(output, 'report.html')} to see which mistakes last.")
