"""A CSV file that both a person and the desk add to, in whatever dialect it was last saved."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from generator.errors import InputError
from grader.intake.columns import plain, squeezed
from grader.intake.tables import DELIMITERS, Row, cell, check_width, decoded, split_rows

_MARK = "\ufeff"  # without which Excel garbles accents


class Ledger(Struct, frozen=True):
    data: bytes = b""
    text: str = ""
    delimiter: str = ","
    header_line: int = 0
    titles: list[str] = []
    rows: list[Row] = []  # those under the header

    @property
    def columns(self) -> dict[str, int]:
        return {squeezed(title): index for index, title in enumerate(self.titles)}

    def entries(self, titles: Sequence[str]) -> Iterator[Row]:
        """Each row's cells under these titles, less the ' that keeps one from being a formula."""
        places = list(map(self.columns.get, map(squeezed, titles)))
        for number, row in self.rows:
            check_width(number, row, self.titles)
            yield number, [cell(row, index).removeprefix("'") for index in places]

    def extended(self, titles: Sequence[str], entries: Sequence[Mapping[str, str]]) -> bytes:
        """The file with these rows at its end. It begins with the same bytes, if it can.

        If it lacks a column or isn't UTF-8, it gains all of `titles`, and is put into UTF-8.
        """
        columns, lines = self.columns, _lines(self.text) if self.titles else [""]
        needed = {squeezed(title) for entry in entries for title in entry if entry[title]}
        as_it_is = needed <= columns.keys() and _utf8(self.data) is not None
        more = [] if as_it_is else [title for title in titles if squeezed(title) not in columns]
        header = lines[self.header_line].rstrip("\r\n")
        ending = lines[self.header_line][len(header) :] or "\r\n"
        cells = [*_cells(header, self.delimiter), *more]
        written = io.StringIO()
        writer = csv.writer(written, delimiter=self.delimiter, lineterminator=ending)
        for entry in entries:
            by_column = {squeezed(title): text for title, text in entry.items()}
            writer.writerow(by_column.get(squeezed(title), "") for title in cells)
        if not as_it_is:
            lines[self.header_line] = self.delimiter.join(filter(None, (header, *more))) + ending
        start = self.data if as_it_is else "".join([_MARK, *lines]).encode()
        gap = "" if start.endswith((b"\n", b"\r")) else ending
        return start + (gap + written.getvalue()).encode(errors="replace")


def read_ledger(data: bytes, titles: Sequence[str]) -> Ledger:
    """Its header is the first line that holds the second of `titles`."""
    text = _utf8(data) or (decoded(data) if data else "")
    for number, line in enumerate(_lines(text)):
        for delimiter in DELIMITERS:
            if titles[1] in map(plain, _cells(line, delimiter)):
                rows = split_rows(text, delimiter)
                headers = (i for i, (_, row) in enumerate(rows) if titles[1] in map(plain, row))
                if (start := next(headers, None)) is not None:
                    return Ledger(data, text, delimiter, number, rows[start][1], rows[start + 1 :])
    if text.strip(f"{DELIMITERS} \r\n"):
        raise InputError(f"It needs a header: {', '.join(titles)}.")
    return Ledger(data)


def _utf8(data: bytes) -> str | None:
    with suppress(UnicodeError):
        return None if b"\0" in data else data.decode("utf-8-sig")
    return None


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="").readlines()


def _cells(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return []
