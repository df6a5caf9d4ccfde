"""Answer boxes, laid out as the working runs: a row for each candidate, a column for each step."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from generator.engine.answers import Choice, Count, Members, Prose
from generator.engine.steps import Step, StepId
from generator.text.wording import listed

# In points. A grid that would be too wide has narrower boxes, and then goes on below.
_PAGE, _HEADING, _GUTTER = 478, 62, 3
_COUNT, _NARROW, _WIDE = 44, 62, 84
_ROW, _CAPTION, _LINE = 27, 20, 21


class Box(Struct, frozen=True):
    id: StepId
    label: str
    common_label: str  # the same in every version
    options: tuple[str, ...] = ()  # of a choice
    several: bool = False  # whether its answer is any number of the options
    lines: int = 0  # of a written answer

    @property
    def name(self) -> str:
        return str(self.id)

    @property
    def step(self) -> str:
        return self.id.step

    @property
    def hint(self) -> str:
        """The options, for a box that is written in."""
        if self.several:
            return f"any of {listed(self.options)}"
        return listed(self.options, "or") if self.options else ""


def box_for(question: int, step: Step) -> Box:
    id, label, answer = StepId(question, step.id), step.wording or step.label, step.answer
    if isinstance(answer, Prose):
        return Box(id, label, step.label, lines=answer.lines)
    if isinstance(answer, Choice):
        return Box(id, label, step.label, answer.names + ("tie",) * answer.may_tie)
    if isinstance(answer, Members):
        none = ("none",) * answer.possible(frozenset())
        return Box(id, label, step.label, answer.names + none, several=True)
    return Box(id, label, step.label)


class Slot(Struct, frozen=True):
    """A place in a row. It has no box where a candidate lacks that step."""

    box: Box | None
    caption: str = ""
    repeats: bool = False  # the caption above says the same


class Panel(Struct, frozen=True):
    """A grid of boxes, or one box by itself."""

    widths: tuple[int, ...]
    rows: tuple[tuple[str, tuple[Slot, ...]], ...]  # each with its heading

    @property
    def indent(self) -> int:
        return min(_HEADING, 12 * max(len(heading) for heading, _ in self.rows))

    @property
    def is_choice(self) -> bool:
        box = self.rows[0][1][0].box
        return bool(box and box.options and not self.indent)

    @property
    def width(self) -> int:
        return self.indent + sum(width + _GUTTER for width in self.widths)

    @property
    def height(self) -> int:
        """Roughly."""
        slots = [[slot for slot in row if slot.box] for _, row in self.rows]
        captioned = sum(not all(slot.repeats for slot in row) for row in slots)
        lines = sum(slot.box.lines for slot in slots[0] if slot.box)
        return _ROW * len(self.rows) + _CAPTION * captioned + _LINE * lines


type _Asked = tuple[Box, Step]


def lines_of(asked: Sequence[_Asked]) -> list[list[Panel]]:
    """The panels that stand side by side, line by line."""
    lines: list[list[Panel]] = [[]]
    for panel in _panels(asked):
        line = lines[-1]
        full = sum(each.width + 8 for each in line) + panel.width > _PAGE + 2 * _GUTTER
        # A choice closes the grid that leads to it.
        closed = len(line) > 1 and line[-2].indent and line[-1].is_choice
        if line and (full or closed):
            lines.append([])
        lines[-1].append(panel)
    return lines


def _panels(asked: Sequence[_Asked]) -> Iterator[Panel]:
    for _, group in groupby(asked, lambda each: bool(each[1].row)):
        run = list(group)
        if len({step.row for _, step in run}) > 1 and len({step.column for _, step in run}) > 1:
            yield from _grids(run)
            continue
        for box, _ in run:
            yield Panel((_PAGE if box.lines else _WIDE,), (("", (Slot(box, box.label),)),))


def _grids(run: Sequence[_Asked]) -> Iterator[Panel]:
    rows = {row: list(cells) for row, cells in groupby(run, lambda each: each[1].row)}
    columns: list[str] = []
    for cells in rows.values():
        place = 0
        for _, step in cells:
            if step.column not in columns:
                columns.insert(place, step.column)
            place = columns.index(step.column) + 1
    counts = {step.column for _, step in run if isinstance(step.answer, Count)}

    for some in _across(columns, counts):
        number = _WIDE if _fits(some, counts, _WIDE) else _NARROW
        lined, above = [], dict[str, str]()
        for heading, cells in rows.items():
            found = {step.column: (box, step.cell or step.column) for box, step in cells}
            said = {column: caption + box.hint for column, (box, caption) in found.items()}
            slots = [
                Slot(*found[c], above.get(c) == said[c]) if c in found else Slot(None) for c in some
            ]
            above = said
            lined += [(heading, tuple(slots))] * any(slot.box for slot in slots)
        yield Panel(tuple(_COUNT if c in counts else number for c in some), tuple(lined))


def _fits(columns: Sequence[str], counts: set[str], number: int) -> bool:
    return _HEADING + sum(_GUTTER + (_COUNT if c in counts else number) for c in columns) <= _PAGE


def _across(columns: Sequence[str], counts: set[str]) -> list[Sequence[str]]:
    """Columns that fit across a page. Too many are parted after the tallies, or else halved."""
    if _fits(columns, counts, _NARROW):
        return [columns]
    tallies = max((n for n, column in enumerate(columns, 1) if column in counts), default=0)
    at = tallies if 0 < tallies < len(columns) else -(-len(columns) // 2)
    return [*_across(columns[:at], counts), *_across(columns[at:], counts)]
