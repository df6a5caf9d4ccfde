"""CSV and xlsx in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

type Cell = str | float | None

# What a spreadsheet would run as a formula, or turn into a date.
_LIVELY = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]|\s*\d+\s*/\s*\d+\s*$")
_NUMBER_OR_DATE = re.compile(r"[\d/.,:% -]+|\d+[- ]\w{3}|\w{3}[- ]\d+", re.I)


def inert(text: str) -> str:
    return f"'{text}" if _LIVELY.match(text) else text


def as_typed(answer: str) -> str:
    """For text that we read back, which a spreadsheet must leave as it is."""
    return f"'{answer}" if _NUMBER_OR_DATE.fullmatch(answer) else answer


def write_csv(
    path: Path, rows: Iterable[Sequence[Cell]], *, for_excel: bool = False, delimiter: str = ","
) -> None:
    """`for_excel` adds the byte-order mark without which Excel garbles accents."""
    rows = [[inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    marked = for_excel and not all(str(cell).isascii() for row in rows for cell in row)
    encoding = "utf-8-sig" if marked else "utf-8"
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def write_xlsx(
    path: Path, rows: Sequence[Sequence[Cell]], *, as_text: bool = False, heads: int = 2
) -> None:
    """With `as_text`, whatever is typed into the sheet later stays as typed: 1/8 is no date.

    The first columns, so many `heads`, say whose a row is and stay in view.
    """
    import xlsxwriter

    # In memory, since the library's own files fail on a full disk in ways that can't be caught.
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with xlsxwriter.Workbook(data := io.BytesIO(), options) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet(path.stem)
        text = book.add_format({"num_format": "@"})
        sheet.set_column(0, 0, 24, text)
        sheet.set_column(1, len(rows[0]) - 1, 13, text if as_text else None)
        if heads > 2:
            sheet.set_column(2, heads - 1, 24, text)
        sheet.freeze_panes(1, heads)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        sheet.write_row(0, 0, rows[0], book.add_format({"bold": True, "num_format": "@"}))
        for number, row in enumerate(rows[1:], 1):
            for column, cell in enumerate(row):
                if isinstance(cell, str) and cell:
                    sheet.write_string(number, column, cell, text)
                else:
                    sheet.write(number, column, cell, text if as_text else None)
    path.write_bytes(data.getbuffer())
