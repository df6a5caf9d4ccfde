"""Any table file as rows of text."""

import csv
import io
import zipfile
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from pathlib import Path, PurePath

from generator.errors import InputError

MOST_FILE_BYTES = 50 * 2**20
MOST_UNZIPPED_BYTES = 500 * 2**20
MOST_CELLS = 5_000_000
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", "")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xls", ".ods")
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]

# A row's number in its file, and its cells. Empty rows are left out.
Row = tuple[int, list[str]]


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


def decoded(data: bytes) -> str:
    import chardet

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)
    try:
        return data.decode(encoding["encoding"] or "utf-8").removeprefix("\ufeff")
    except UnicodeError:
        raise InputError("It is not text in UTF-8, UTF-16 or Windows-1252.") from None


def read_sheets(name: str, data: bytes) -> dict[str, list[Row]]:
    """The rows of each sheet, by its title. A text file has one, with no title."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in TABLE_SUFFIXES:
        raise InputError("It is not a CSV, xlsx, xls or ods file.")
    try:
        if suffix in TEXT_SUFFIXES:
            return {"": _rows(_delimited(decoded(data)))}
        if suffix != ".xls":
            check_unzipped(zipfile.ZipFile(io.BytesIO(data)))
        return _excel(data) if suffix in (".xlsx", ".xlsm") else _other_workbook(data)
    except InputError:
        raise
    except Exception as error:  # each library has its own ways to fail on a damaged file
        raise InputError(f"It is damaged, or not a {suffix or 'text'} file: {error}.") from None


def _delimited(text: str) -> Iterable[Sequence[object]]:
    import clevercsv

    sample = "\n".join(text[:200_000].splitlines()[:20])
    dialect = clevercsv.Detector().detect(sample, delimiters=list(",;\t|"))
    delimiter = (dialect and dialect.delimiter) or ","
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _excel(data: bytes) -> dict[str, list[Row]]:
    # Not calamine, which reads #DIV/0! as empty and can't tell Dec-25 from 1-Dec.
    import openpyxl

    sheets = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
        sheet.reset_dimensions()
        sheets[sheet.title] = _rows(
            [
                f"{cell.value:%b-%y}"
                if isinstance(cell.value, date) and "d" not in cell.number_format.lower()
                else cell.value
                for cell in row
            ]
            for row in sheet.iter_rows()
        )
    return sheets


def _other_workbook(data: bytes) -> dict[str, list[Row]]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {
        title: _rows(
            book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
        )
        for title in book.sheet_names
    }


def _rows(cells: Iterable[Sequence[object]]) -> list[Row]:
    rows, count = [], 0
    for number, values in enumerate(cells, 1):
        count += len(values)
        if count > MOST_CELLS:
            raise InputError(f"It has more than the limit of {MOST_CELLS:,} cells.")
        row = [value.strip() if isinstance(value, str) else _text(value) for value in values]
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


def cell(row: Sequence[str], column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""
