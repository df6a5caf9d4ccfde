"""The command line. Each command loads its code only when it runs."""

import gc
import io
import signal
import sys
from collections.abc import Sequence

import click

import splitgain
from generator.errors import InputError
from splitgain.cli.marking import amend, grade, review, term
from splitgain.cli.solving import check, solve
from splitgain.cli.studying import deck, practice
from splitgain.cli.teaching import add, demo, export, worksheet
from splitgain.runtime.collector import rare_sweeps

_BAD_INPUT, _INTERRUPTED = 2, 130


@click.group(
    commands=[
        solve,
        check,
        worksheet,
        add,
        grade,
        review,
        amend,
        term,
        deck,
        export,
        practice,
        demo,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(splitgain.__version__, prog_name="splitgain")
def cli() -> None:
    """Decision-tree exam practice: exact problems, and marking that names the mistake.

    New here? Try: splitgain demo
    """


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
    except UnicodeEncodeError:  # Python keeps an argument's stray bytes, which no file can hold
        click.echo("Error: Some text isn't in the terminal's encoding. Retype it.", err=True)
        return _BAD_INPUT
    except click.Abort, KeyboardInterrupt:
        click.echo("Stopped.", err=True)
        return _INTERRUPTED


@rare_sweeps()
def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe its code page, which would turn both ≤ and ≥ into "?".
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Told to stop, a run unwinds as it does on Ctrl-C and removes its half-written output.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = run(sys.argv[1:])
    # This spares the interpreter a last sweep through sympy, but zxing would report it as a leak.
    if "zxingcpp" not in sys.modules:
        gc.freeze()
    sys.exit(status)
