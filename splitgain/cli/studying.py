"""The commands for someone who studies."""

from pathlib import Path
from typing import Any

import click

import splitgain
from generator.errors import InputError
from splitgain.cli import flags
from splitgain.cli.console import Command, wrote
from splitgain.cli.flags import given, option


@click.command(cls=Command)
@click.argument("path", metavar="FILE")
@flags.dealing
@option(
    "--assignment",
    multiple=True,
    metavar="DIR",
    help="Graded work, for a personal deck. Repeat it for more.",
)
@option("--student", help="Whose mistakes the personal deck aims at.")
@flags.paper
@flags.force
def deck(path: str, **values: Any) -> None:
    """Write flashcards: .apkg for Anki, .tsv, or .pdf to print.

    By default, a course of 150 easy notes on every kind of problem, or on an --exam's topics.
    """
    if values["paper"] and not path.lower().endswith(".pdf"):
        raise InputError("--paper needs a deck to print, whose name ends in .pdf.")
    wrote(splitgain.deck(path, **given(values)), "note")


@click.command(cls=Command)
@option("--data", metavar="DIR", help="Where the history is kept. [default: your data folder]")
@flags.local_page
def practice(port: int | None, data: str | None, no_browser: bool) -> None:
    """Practise in the browser, with a tutor that runs on this computer."""
    from splitgain.web.server import serve

    serve(port, Path(data) if data else None, click.echo, open_browser=not no_browser)
