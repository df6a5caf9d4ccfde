"""The rows of a data file: a spreadsheet, delimited text, a Markdown table or ARFF."""

import re
from collections.abc import Sequence

from msgspec import Struct

from generator.errors import InputError
from grader.intake.tables import Row, decoded, delimited, is_text, numbered, read_sheets, suffix_of

_TEXT_SUFFIXES = (".arff", ".md", ".markdown", ".data", ".dat")
_ARFF = re.compile(r"^[ \t]*@relation\s", re.I | re.M)
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-|: \t]+\r?$", re.M)


class Dataset(Struct, frozen=True):
    sheets: list[list[Row]]
    categorical: list[str] = []  # the columns that the file itself declares so


def read_dataset(name: str, data: bytes, encoding: str | None, titles: Sequence[str]) -> Dataset:
    """Text is told by its content, since what is pasted or piped has no name to go by.

    `titles` are kept whole where spaces part the cells.
    """
    if not is_text(name, data) and suffix_of(name) not in _TEXT_SUFFIXES:
        return Dataset(list(read_sheets(name, data).values()))
    text = decoded(data, encoding)
    if _ARFF.search(text):
        return _arff(text)
    if _MARKDOWN_RULE.search(text) and (tables := _markdown(text)):
        return Dataset(tables)
    if not re.search(r"[,;\t|]", text):  # as copied from a PDF
        whole = [rf"{re.escape(title)}(?!\S)" for title in sorted(titles, key=len, reverse=True)]
        cell = re.compile("|".join([*whole, r"\S+"]), re.I)
        return Dataset([numbered(cell.findall(line) for line in text.splitlines())])
    return Dataset([delimited(text)])


def _arff(text: str) -> Dataset:
    import arff

    try:
        found = arff.loads(text)
    except (arff.ArffException, ValueError) as error:
        raise InputError(f"It can't be read as ARFF: {error}") from None
    titles = [title for title, _ in found["attributes"]]
    nominal = [title for title, kind in found["attributes"] if not isinstance(kind, str)]
    return Dataset([numbered([titles, *found["data"]])], nominal)


def _markdown(text: str) -> list[list[Row]]:
    from markdown_it import MarkdownIt

    tables: list[list[list[str]]] = []
    before = ""
    for token in MarkdownIt("commonmark", {"html": False}).enable("table").parse(text):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open":
            tables[-1].append([])
        elif before in ("th_open", "td_open"):
            tables[-1][-1].append("".join(part.content for part in token.children or ()))
        before = token.type
    return list(map(numbered, tables))
