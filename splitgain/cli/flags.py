"""The flags that several commands share, so that each means the same everywhere."""

import glob
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import click

type Command = Callable[..., Any]


class _Listing(click.Option):
    """An option whose help lists the names in a registry, which is loaded only for the help."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from generator.assignment import SHEET_FORMATS
        from generator.kinds import KINDS, VARIETIES
        from generator.trees.criteria import CRITERIA
        from splitgain.commands.exams import EXAMS

        names: dict[str, Iterable[str]] = {
            "criteria": CRITERIA,
            "kinds": KINDS,
            **{f"{what}s": known for what, known in VARIETIES.items()},
            "exams": EXAMS,
            "formats": SHEET_FORMATS,
        }
        self.help = (self.help or "").format(**{key: ", ".join(names[key]) for key in names})
        return super().get_help_record(ctx)


def option[F: Command](*names: str, **settings: Any) -> Callable[[F], F]:
    """An option that is None unless given, so that the API's own default applies."""
    unset = {} if settings.get("multiple") else {"default": None}
    return click.option(*names, cls=_Listing, **unset, **settings)


def expanded(context: object, option: object, names: tuple[str, ...]) -> tuple[str, ...]:
    """Windows' shells leave *.pdf to the program. Click's way would expand typed answers too."""
    paths: list[str] = []
    for name in names:
        matches = [] if os.path.lexists(name) else glob.glob(name)  # noqa: PTH207 (may be absolute)
        paths += sorted(matches) or [name]
    return tuple(paths)


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None and value != ()}


def group[F: Command](*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for each in reversed(options):
            command = each(command)
        return command

    return decorate


def section[F: Command](title: str, *options: Callable[[Any], Any]) -> Callable[[F], F]:
    """Options that stand under a heading of their own in the help."""

    def decorate(command: Any) -> Any:
        before = len(getattr(command, "__click_params__", ()))
        for each in group(*options)(command).__click_params__[before:]:
            each.section = title
        return command

    return decorate


force = option("--force", is_flag=True, help="Replace what is already there.")
config = option("--config", metavar="FILE", help="A TOML file that describes the questions.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
paper = option(
    "--paper", type=click.Choice(["a4", "letter"], case_sensitive=False), help="[default: a4]"
)
tolerance = option("--tolerance", type=float, help="How near a decimal must be. [default: 0.0002]")
accept = option(
    "--accept",
    type=click.Choice(["any", "number", "fraction"]),
    help="Typed working too, a number alone, or only a fraction in lowest terms. [default: any]",
)
late_penalty = option(
    "--late-penalty",
    type=float,
    metavar="PERCENT",
    help="Of the points, for each day begun after --due.",
)
local_page = group(
    option("--port", type=click.IntRange(0, 65535), help="[default: 8573, or any that is free]"),
    click.option("--no-browser", is_flag=True, help="Don't open the page."),
)
encoding = option(
    "--encoding", metavar="NAME", help="Of text files, as cp1250. [default: detected]"
)


def _by_role(context: object, option: object, pairs: tuple[str, ...]) -> dict[str, str] | None:
    columns: dict[str, str] = {}
    for pair in pairs:
        role, sign, title = pair.partition("=")
        if not sign or columns.setdefault(role.strip(), title) != title:
            raise click.BadParameter(f"Give ROLE=TITLE, once for each role, not {pair!r}.")
    return columns or None


roster = group(
    option("--roster", metavar="FILE", help="A class list: text, CSV, xlsx or ods."),
    option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=TITLE",
        callback=_by_role,
        help="Which of its columns is the name, first, last, id, email or username.",
    ),
    encoding,
)

conventions = group(
    option(
        "--criterion",
        multiple=True,
        metavar="C",
        help="One of {criteria}. Repeat it to compare splits under several. [default: gini]",
    ),
    option("--log", type=click.Choice(["2", "e"]), help="The base for entropy. [default: 2]"),
    option("--places", type=int, help="Decimal places. [default: 4]"),
)

dealing = group(
    section(
        "The questions",
        config,
        option(
            "--kind",
            "kinds",
            multiple=True,
            metavar="K",
            help="One of {kinds}. Repeat it for a mix.",
        ),
        option("--form", metavar="F", help="Another way to ask: {forms}."),
        option("--exam", metavar="E", help="An exam's conventions, and its mix of kinds: {exams}."),
        option("--count", type=int, help="How many problems; in a deck, how many notes."),
        conventions,
    ),
    section(
        "Their numbers",
        option(
            "--level",
            type=click.Choice(["easy", "medium", "hard"]),
            help="How large the problems are.",
        ),
        option("--classes", type=int, help="2 to 5."),
        option("--children", type=int, help="2 to 4."),
        option("--candidates", type=int, help="2 to 4."),
        option("--rows", type=int, help="Of a table of records, 5 to 30."),
        option("--presentation", metavar="P", help="Of counts: {presentations}."),
        option("--twist", metavar="T", help="A teaching case: {twists}."),
        option(
            "--seed", type=int, help="The same seed gives the same problems. [default: a fresh one]"
        ),
    ),
)

asking = section(
    "What is asked",
    option("--ask", type=click.Choice(["all", "key", "final"]), help="Which steps. [default: key]"),
    option("--choices", is_flag=True, help="Multiple choice, A to E."),
    option("--formulas", is_flag=True, help="Print the formulas with the questions."),
)
