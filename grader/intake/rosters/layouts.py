"""Tells which platform exported a class list. The layouts are data, in `layouts.toml`."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct

from grader.intake.columns import mostly, plain
from grader.intake.tables import cell


class Layout(Struct, frozen=True, forbid_unknown_fields=True):
    name: str = ""
    signs: list[str] = []
    ends: list[str] = []
    cells: dict[int, str] = {}
    columns: dict[str, str | int] = {}
    others: str = "(?!)"
    prefix: str = ""

    def fits(self, titles: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
        if self.ends and plain(cell(titles, _index(-1, titles))) not in map(plain, self.ends):
            return False
        top = {plain(text) for row in (titles, *body[:3]) for text in row}
        columns = {p: [cell(row, _index(p, titles)) for row in body] for p in self.cells}
        return all(any(re.fullmatch(sign, text) for text in top) for sign in self.signs) and all(
            mostly(columns[place], re.compile(f"^{pattern}$"))
            for place, pattern in self.cells.items()
        )

    def roles(self, titles: Sequence[str]) -> dict[int, str]:
        """By column. Of two roles for one column, the first listed stands."""
        named = {plain(title): index for index, title in enumerate(titles)}
        places = (
            (_index(column, titles) if isinstance(column, int) else named.get(column), role)
            for role, column in reversed(self.columns.items())
        )
        return {index: role for index, role in places if index is not None}


def _index(place: int, titles: Sequence[str]) -> int | None:
    index = place - 1 if place > 0 else len(titles) + place
    return index if 0 <= index < len(titles) else None


@cache
def _layouts() -> list[Layout]:
    stored = files(__package__).joinpath("layouts.toml").read_bytes()
    return msgspec.toml.decode(stored, type=dict[str, list[Layout]])["layouts"]


def layout_of(titles: Sequence[str], body: Sequence[Sequence[str]]) -> Layout:
    """An empty layout if the list is no platform's."""
    return next((layout for layout in _layouts() if layout.fits(titles, body)), Layout())
