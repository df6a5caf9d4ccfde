"""What a question or a solution shows, in no particular format."""

import re
from functools import lru_cache
from typing import ClassVar, Literal

from msgspec import Struct

_UNMEASURED = re.compile(r"[^ -ſ“”‘’–—−≤≥αε]")
_CAPITAL_EXTRA = 0.5  # of a small letter's width


class Markdown(str):
    """The instructor's own paragraphs. A format that has no emphasis shows them as typed."""

    is_markdown = True


class Printout(str):
    """A program's output, whose spaces and lines are kept."""

    is_printout = True


class Table(Struct, frozen=True):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    caption: str = ""
    flush: bool = False  # every column is text, and reads best from the left

    shape: ClassVar[str] = "table"

    @property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip(*self.rows, strict=True))

    @property
    def letters(self) -> float:
        """Its width, with no cell wrapped."""
        return sum(max(map(_width, cells)) for cells in zip(self.header, *self.rows, strict=True))

    @property
    def is_measured(self) -> bool:
        """Whether `letters` can be trusted: each cell is one line, in letters of a known width."""
        return not _UNMEASURED.search("".join(map("".join, (self.header, *self.rows))))


@lru_cache(maxsize=4096)
def _width(text: str) -> float:
    return len(text) + _CAPITAL_EXTRA * sum(map(str.isupper, text[1:]))


def across(title: str, *rows: tuple[str, ...]) -> Table:
    """A table of numbered columns. Each row begins with its heading."""
    return Table((title, *map(str, range(1, len(rows[0])))), rows)


class Frame(Struct, frozen=True):
    x: float
    y: float
    width: float
    height: float
    shaded: bool = False


class Stroke(Struct, frozen=True):
    x1: float
    y1: float
    x2: float
    y2: float


class Label(Struct, frozen=True):
    """One line of text, with its middle at height `y`."""

    x: float
    y: float
    text: str
    anchor: Literal["middle", "end"] = "middle"


class Drawing(Struct, frozen=True):
    """A picture in points, y downward. Trees and regions are laid out into these."""

    width: float
    height: float
    boxes: tuple[Frame, ...]
    strokes: tuple[Stroke, ...]
    labels: tuple[Label, ...]
    description: str  # the same facts in words, for a screen reader or a terminal
    caption: str = ""

    shape: ClassVar[str] = "drawing"


class Gallery(Struct, frozen=True):
    """Figures that stand side by side where there is room."""

    figures: tuple[Table | Drawing, ...]

    shape: ClassVar[str] = "gallery"


# A string is a paragraph.
type Block = str | Table | Drawing | Gallery


def text_of(block: Block) -> str:
    """All its words and numbers."""
    match block:
        case Table():
            return " ".join(cell for row in (block.header, *block.rows) for cell in row)
        case Drawing():
            return block.description
        case Gallery():
            return " ".join(map(text_of, block.figures))
    return block
