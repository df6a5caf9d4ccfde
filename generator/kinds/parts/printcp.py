"""Reads and writes the table that R's `printcp` prints."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from generator.engine.precision import decimal
from generator.errors import InputError
from generator.figures.blocks import Printout
from generator.kinds.shared.decimals import exact, printed

_NUMBER = r"\d*\.?\d+(?:e[-+]?\d+)?"
_ROW = re.compile(rf"^[#>\s]*\d+((?:[ \t]+{_NUMBER}){{3}}(?:(?:[ \t]+{_NUMBER}){{2}})?)\s*?$", re.M)
_ROOT = re.compile(rf"Root node error: *({_NUMBER})/(\d+)")
COLUMNS = ("cp", "nsplit", "rel_error", "xerror", "xstd")


def read_printout(output: str) -> dict[str, Any]:
    """Its columns, and the root's error if it has that line."""
    rows = [list(map(float, found.split())) for found in _ROW.findall(output)]
    if len(set(map(len, rows))) != 1:
        raise InputError("output needs the rows that printcp prints, each after its number.")
    keys: dict[str, Any] = dict(zip(COLUMNS, zip(*rows, strict=True), strict=False))
    keys["nsplit"] = list(map(round, keys["nsplit"]))
    if root := _ROOT.search(output):
        keys["root_error"] = float(root[1]), int(root[2])
    return keys


def printout(
    columns: Mapping[str, Sequence[float]],
    hidden: Collection[int],
    root_error: tuple[float, int] | None,
) -> Printout:
    """The CP of a `hidden` row is a question mark."""

    def shown(name: str, column: Sequence[float]) -> list[str]:
        places = min(6, max(len(printed(x).partition(".")[2]) for x in column))
        cells = [decimal(exact(x), places) if places else printed(x) for x in column]
        return ["?" if name == "cp" and n in hidden else cell for n, cell in enumerate(cells, 1)]

    texts = [
        [name.replace("cp", "CP").replace("_", " "), *shown(name, c)] for name, c in columns.items()
    ]
    texts.insert(0, ["", *map(str, range(1, len(texts[0])))])
    widths = [max(map(len, column)) for column in texts]
    lines = [" ".join(map(str.rjust, row, widths, strict=True)) for row in zip(*texts, strict=True)]
    if root_error:
        errors, records = root_error
        lines[:0] = (
            f"Root node error: {printed(errors)}/{records} = {errors / records:.5g}",
            "",
            f"n= {records}",
            "",
        )
    return Printout("\n".join(lines))
