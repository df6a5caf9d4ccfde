"""What the commands print. The library names a setting by its keyword; here that is a flag."""

import re
import sys
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from generator.errors import InputError
from generator.text.wording import counted
from splitgain.runtime.progress import METER

if TYPE_CHECKING:
    from splitgain.runtime.written import Written


def _with_flags(text: str) -> str:
    params = click.get_current_context().command.params
    flags = {each.name: each.opts[0] for each in params if isinstance(each, click.Option)}
    return re.sub(r"(?<!- at )`(\w+)`", lambda named: flags.get(named[1], named[0]), text)


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for each in self.get_params(ctx):
            if isinstance(each, click.Option) and (record := each.get_help_record(ctx)):
                sections.setdefault(getattr(each, "section", "Options"), []).append(record)
        sections["Options"] = sections.pop("Options")  # those with no section come last
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)

    def invoke(self, ctx: click.Context) -> Any:
        before = METER.set(partial(click.progressbar, file=sys.stderr))
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise InputError(_with_flags(str(error))) from None
        finally:
            METER.reset(before)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {_with_flags(warning)}", err=True)


def wrote(written: Written, noun: str) -> None:
    for note in written.notes:
        click.echo(_with_flags(note))
    warn(written.warnings)
    click.echo(f"Wrote {counted(written.count, noun)} to {written.path} (seed {written.seed}).")
