"""Any table file as rows of text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from functools import cache
from pathlib import Path, PurePath
from sys import intern
from typing import Any

from generator.errors import InputError

MOST_FILE_BYTES = 50 * 2**20
MOST_UNZIPPED_BYTES = 500 * 2**20
MOST_CELLS = 5_000_000
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", "")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xls", ".ods")
DELIMITERS = ",;\t|"
_WORKBOOKS = (b"\xd0\xcf\x11\xe0", b"PK")  # how their files begin
_END = "end"
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.M)  # around what was pasted from a chat

# A row's number in its file, and its cells. Empty rows are left out.
type Row = tuple[int, list[str]]


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower()


def read_bytes(path: Path, limit: int = MOST_FILE_BYTES) -> bytes:
    try:
        check_size(path.stat().st_size, limit)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"It can't be read: {error.strerror}.") from None


def check_size(size: int, limit: int = MOST_FILE_BYTES, what: str = "It is") -> None:
    if size > limit:
        raise InputError(f"{what} larger than the limit of {limit // 2**20} MB.")


def check_unzipped(archive: zipfile.ZipFile) -> None:
    size = sum(member.file_size for member in archive.infolist())
    check_size(size, MOST_UNZIPPED_BYTES, "Unzipped, it is")


def encoding_of(data: bytes) -> str:
    import chardet

    return chardet.detect(data, max_bytes=len(data) or 1)["encoding"] or "utf-8"


def decoded(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or encoding_of(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try utf-8 or cp1252.") from None
    except UnicodeError:
        raise InputError(f"It is not text in {encoding}. Name another with `encoding`.") from None


def read_sheets(name: str, data: bytes, encoding: str | None = None) -> dict[str, list[Row]]:
    """The rows of each sheet that has any, by its title. A text file has one, with no title."""
    suffix = suffix_of(name)
    if suffix not in TABLE_SUFFIXES:
        raise InputError("It is not a CSV, xlsx, xls or ods file.")
    try:
        if is_text(name, data):
            sheets = {"": delimited(decoded(data, encoding))}
        else:
            if suffix != ".xls":
                check_unzipped(zipfile.ZipFile(io.BytesIO(data)))
            sheets = _excel(data) if suffix in (".xlsx", ".xlsm") else _other_workbook(data)
    except InputError:
        raise
    except Exception as error:  # each library has its own ways to fail on a damaged file
        raise InputError(f"It is damaged, or not a {suffix or 'text'} file: {error}.") from None
    return {title: rows for title, rows in sheets.items() if rows}


def delimited(text: str) -> list[Row]:
    import clevercsv

    text = _FENCE.sub("", text)
    sample = "\n".join(text[:200_000].splitlines()[:20])
    dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=list(DELIMITERS))
    return split_rows(text, (dialect and dialect.delimiter) or ",")


def split_rows(text: str, delimiter: str) -> list[Row]:
    if sum(map(text.count, "\n;\t,")) > 2 * MOST_CELLS:
        raise InputError(f"It has more than the limit of {MOST_CELLS:,} cells.")
    if "\0" in text:
        raise InputError("It is damaged, or not text: it holds a NUL character.")
    # The last line is a sentinel: a quote that is never closed swallows it, with all the rest.
    lines = io.StringIO(f"{text}\n{_END}", newline="")
    try:
        *rows, last = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    except csv.Error as error:
        raise InputError(f"It is damaged, or not a text file: {error}.") from None
    if last != [_END]:
        raise InputError(f"Row {len(rows) + 1} opens a quotation mark that is never closed.")
    return numbered(rows)


def _excel(data: bytes) -> dict[str, list[Row]]:
    # Not calamine, which reads #DIV/0! as empty and can't tell Dec-25 from 1-Dec.
    import openpyxl

    @cache
    def results(title: str) -> list[tuple[object, ...]]:
        sheet = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)[title]
        sheet.reset_dimensions()
        return list(sheet.values)

    def shown(cell: Any, title: str) -> object:
        value = cell.value
        if cell.data_type == "f":  # its result or, if no program has worked it out, its text
            result = results(title)[cell.row - 1][cell.column - 1]
            value = value if result is None else result
        month_only = isinstance(value, date) and "d" not in cell.number_format.lower()
        return f"{value:%b-%y}" if month_only else value

    sheets = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True):
        sheet.reset_dimensions()
        title = sheet.title
        sheets[title] = numbered([shown(cell, title) for cell in row] for row in sheet.iter_rows())
    return sheets


def _other_workbook(data: bytes) -> dict[str, list[Row]]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {
        title: numbered(
            book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
        )
        for title in book.sheet_names
    }


def numbered(cells: Iterable[Sequence[object]]) -> list[Row]:
    rows, count = [], 0
    for number, values in enumerate(cells, 1):
        count += len(values)
        if count > MOST_CELLS:
            raise InputError(f"It has more than the limit of {MOST_CELLS:,} cells.")
        row = [
            intern(value.strip()) if isinstance(value, str) else _text(value) for value in values
        ]
        while row and not row[-1]:
            row.pop()
        if row:
            rows.append((number, row))
    return rows


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value)


def is_text(name: str, data: bytes) -> bool:
    """In text, unlike a workbook, an unquoted separator shifts a row's cells."""
    suffix = suffix_of(name)
    # Blackboard gives that ending to tab-delimited text.
    return suffix in TEXT_SUFFIXES or (suffix == ".xls" and not data.startswith(_WORKBOOKS))


def check_width(number: int, row: Sequence[str], titles: Sequence[str]) -> None:
    if len(row) > len(titles):
        raise InputError(f"Row {number} has more cells than the header. Is a comma unquoted?")


def cell(row: Sequence[str], column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""
