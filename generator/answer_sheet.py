"""Where everything lies on an answer sheet, in points from the page's top left.

Printed paper must stay readable. So a box's place is stored, and the constants in the first group
never change: a sheet that needs others needs a new `_EDITION`.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import groupby

import msgspec
from msgspec import Struct

from generator.engine.answers import (
    Answer,
    Choice,
    Count,
    Cut,
    Members,
    Prose,
    Quantity,
    Side,
    Subset,
)
from generator.engine.problem import OPTION_LETTERS, Problem
from generator.engine.steps import StepId
from generator.errors import InputError
from generator.settings import Marking

type Rect = tuple[float, float, float, float]  # x, y, width, height

_EDITION = "SG1"
PAGE_SIZES = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}
MARK_SIZE, _MARK_INSET = 14, 43  # solid squares, and how far their middles lie from the edge
_CODE_SIZE, _CODE_TOP, _CODE_INSET = 64, 62, 62  # the QR code, without its quiet zone
CELL_WIDTH, CELL_HEIGHT, BUBBLE = 16, 22, 13
_ID_LEFT, _ID_TOP, _ID_CELLS = 104, 104, 12
# Nothing is printed in a box's margins. To the right they run to the end of its last column.
_COLUMN, _LEFT, _ABOVE, _BELOW = 87, 6, 3, 15
WORDS_GAP = 5  # a bubble's words start so far to its right, and are no higher than it

COLUMNS, LABEL_HEIGHT, HEADING_HEIGHT = 6, 18, 14
WIDTH = COLUMNS * _COLUMN
_FIRST_TOP, _LATER_TOP, FOOT = 212, 146, 56  # the first page has the example
_RIGHT = 8  # the least margin after the last cell
_AREA_HEIGHT = 200
_LETTER_WIDTH, _NARROWEST, _WIDEST = 4.8, 33, 172  # of a bubble with its words
_NONE = "none"


class AnswerBox(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The place for one step's answer, the same in all versions."""

    step: str
    page: int
    cells: tuple[Rect, ...] = ()
    # The nth stands for a version's nth name. Where the versions' names differ, the key is "#n".
    bubbles: dict[str, Rect] = {}
    area: Rect | None = None  # for words, which a person marks

    def __post_init__(self) -> None:
        if [bool(self.cells), bool(self.bubbles), bool(self.area)].count(True) != 1:
            raise InputError(f"The box for {self.step} needs one of cells, bubbles and area.")
        longest = max(map(max, PAGE_SIZES.values()))
        if self.page < 1 or not all(0 < n < longest for rect in self.rects for n in rect):
            raise InputError(f"The box for {self.step} is not on a page.")

    @property
    def rects(self) -> list[Rect]:
        """In reading order."""
        rects = [self.area] if self.area else [*self.cells, *self.bubbles.values()]
        return sorted(rects, key=lambda rect: (rect[1], rect[0]))

    @property
    def pitch(self) -> float:
        """From one bubble to the next."""
        rects = self.rects
        return rects[1][0] - rects[0][0] if rects[1:] else _NARROWEST

    @property
    def surround(self) -> Rect:
        """The box with its margins. No two overlap."""
        rects = self.rects
        (left, top, *_), (_, y, _, h) = rects[0], rects[-1]
        right = max(x + (self.pitch if self.bubbles else w + _RIGHT) for x, _, w, _ in rects)
        spare = (CELL_HEIGHT - BUBBLE) / 2 if self.bubbles else 0
        width = math.ceil((right - left + _LEFT) / _COLUMN) * _COLUMN
        return left - _LEFT, top - spare - _ABOVE, width, y + h - top + 2 * spare + _ABOVE + _BELOW


class Code(Struct, frozen=True):
    """What a page's QR code says."""

    tag: str
    version: str
    page: int

    def __str__(self) -> str:
        return f"{_EDITION} {self.tag} {self.version} {self.page}"


def parse_code(text: str) -> Code | None:
    found = re.fullmatch(rf"{_EDITION} (\S+) (.+) (\d{{1,4}})", text)
    return Code(found[1], found[2], int(found[3])) if found else None


class AnswerSheet(Struct, frozen=True):
    """All that is stored about an assignment's answer sheet."""

    tag: str  # tells its pages from another assignment's
    paper: str
    boxes: tuple[AnswerBox, ...]

    @property
    def pages(self) -> range:
        return range(1, max(box.page for box in self.boxes) + 1)


def marks(paper: str) -> list[tuple[float, float]]:
    """The marks' middles. With six, a photograph can be placed when one is lost."""
    width, height = PAGE_SIZES[paper]
    across = _MARK_INSET, width / 2, width - _MARK_INSET
    return [(x, y) for y in (_MARK_INSET, height - _MARK_INSET) for x in across]


def code_place(paper: str) -> Rect:
    return PAGE_SIZES[paper][0] - _CODE_INSET - _CODE_SIZE, _CODE_TOP, _CODE_SIZE, _CODE_SIZE


def id_box(page: int) -> AnswerBox:
    """On each page of a version that belongs to nobody."""
    return AnswerBox("student", page, _cells(_ID_LEFT, _ID_TOP, _ID_CELLS))


def left_edge(paper: str) -> int:
    return round((PAGE_SIZES[paper][0] - WIDTH) / 2)


class Asked(Struct, frozen=True):
    """One step of one version, as far as the paper shows it. It holds no key."""

    id: StepId
    answer: Answer
    row: str = ""  # the candidate that it belongs to

    @property
    def is_written(self) -> bool:
        return isinstance(self.answer, Prose)

    @property
    def names(self) -> tuple[str, ...]:
        """The words beside its bubbles. Choosing none must differ from giving no answer."""
        if not isinstance(self.answer, Members):
            return ()
        return (*self.answer.names, _NONE) if isinstance(self.answer, Subset) else self.answer.names

    @property
    def takes_several(self) -> bool:
        answer = self.answer
        return answer.may_tie if isinstance(answer, Choice) else isinstance(answer, Side | Subset)


def asked_on_paper(problems: Iterable[Problem]) -> list[Asked]:
    asked = []
    for number, problem in enumerate(problems, 1):
        steps = {step.id: step for step in problem.steps()}
        letters = Choice(tuple(OPTION_LETTERS[: len(problem.options)]))
        asked += [
            Asked(StepId(number, step.id), letters if problem.options else step.answer, step.row)
            for step in map(steps.__getitem__, problem.asked)
        ]
    return asked


def new_answer_sheet(
    title: str, versions: Sequence[Sequence[Problem]], paper: str, marking: Marking
) -> AnswerSheet:
    """Store what it returns: a later release may work out another tag and other places."""
    boxes = lay_out(list(map(asked_on_paper, versions)), paper, marking)
    digest = sha256(msgspec.json.encode([title, paper, boxes, versions[0]]))
    return AnswerSheet(digest.hexdigest()[:8].upper(), paper, boxes)


def lay_out(
    versions: Sequence[Sequence[Asked]], paper: str, marking: Marking
) -> tuple[AnswerBox, ...]:
    """One box for each step, to suit all versions. Only one-box questions share a row."""
    sizes = Counter(asked.id.question for asked in versions[0])
    left, foot = left_edge(paper), PAGE_SIZES[paper][1] - FOOT
    boxes: list[AnswerBox] = []
    page, question, x, y, bottom = 1, 0, 0.0, 0.0, float(_FIRST_TOP)
    for alike, width, height, needs in _measured(versions, marking):
        before, question = question, alike[0].id.question
        shares = before == question or (before and sizes[before] == sizes[question] == 1)
        if not shares or x + needs > left + WIDTH or y + height > foot:
            x, y = left, bottom + LABEL_HEIGHT + HEADING_HEIGHT * (before != question)
        if y + height > foot:
            page, y, bottom = page + 1, _LATER_TOP + HEADING_HEIGHT + LABEL_HEIGHT, 0
        if y + height > foot:
            raise InputError(f"{alike[0].id} has too many choices for an answer sheet.")
        boxes.append(_box(alike, marking, page, x + _LEFT, y + _ABOVE))
        x, bottom = x + width, max(bottom, y + height)
    return tuple(boxes)


def _measured(
    versions: Sequence[Sequence[Asked]], marking: Marking
) -> Iterator[tuple[Sequence[Asked], float, float, float]]:
    """Each step, its width and height, and the room that it needs: a candidate's keep together."""
    steps = zip(*versions, strict=True)
    for (_, row), run in groupby(steps, lambda alike: (alike[0].id.question, alike[0].row)):
        sized = [(alike, *_box(alike, marking, 1, _LEFT, _ABOVE).surround[2:]) for alike in run]
        whole = sum(width for _, width, _ in sized)
        for number, (alike, width, height) in enumerate(sized):
            yield alike, width, height, whole if row and not number else width


def _box(alike: Sequence[Asked], marking: Marking, page: int, x: float, y: float) -> AnswerBox:
    """For one step, as each version asks it."""
    step, answers = str(alike[0].id), [asked.answer for asked in alike]
    if alike[0].is_written:
        return AnswerBox(step, page, area=(x, y, WIDTH - _LEFT - _RIGHT, _AREA_HEIGHT))
    numbers = [answer for answer in answers if isinstance(answer, Quantity | Count | Cut)]
    if len(numbers) == len(answers):
        count = max(_cells_for(answer, marking) for answer in numbers)
        return AnswerBox(
            step, page, _cells(x, y, min(count, (WIDTH - _LEFT - _RIGHT) // CELL_WIDTH))
        )
    if numbers:
        raise InputError(
            f"{step} is a number in some versions and a choice in others, so they can't share "
            "an answer sheet."
        )
    names = max((asked.names for asked in alike), key=len)
    if any(asked.names != names[: len(asked.names)] for asked in alike):
        names = tuple(f"#{number}" for number in range(1, len(names) + 1))
    letters = max(len(name) for asked in alike for name in asked.names)
    pitch = min(_WIDEST, max(_NARROWEST, BUBBLE + 14 + math.ceil(letters * _LETTER_WIDTH)))
    pitch = max(pitch, _COLUMN // len(names) + 1)  # two columns, so that the label has room
    across, top = (WIDTH - _LEFT) // pitch, y + (CELL_HEIGHT - BUBBLE) / 2
    bubbles: dict[str, Rect] = {
        name: (x + n % across * pitch, top + n // across * CELL_HEIGHT, BUBBLE, BUBBLE)
        for n, name in enumerate(names)
    }
    if top + len(names) // across * CELL_HEIGHT > min(height for _, height in PAGE_SIZES.values()):
        raise InputError(f"{step} has too many choices for an answer sheet.")
    return AnswerBox(step, page, bubbles=bubbles)


def _cells(x: float, y: float, count: int) -> tuple[Rect, ...]:
    return tuple((x + n * CELL_WIDTH, y, CELL_WIDTH, CELL_HEIGHT) for n in range(count))


def _cells_for(answer: Quantity | Count | Cut, marking: Marking) -> int:
    """Enough for any value in the range, and never so few that they hint at one."""
    if isinstance(answer, Count):
        return max(2, _digits(answer.high, unbounded=3))
    if isinstance(answer, Cut):
        # A midpoint has one place more than the values.
        places = max(len(f"{value:.9f}".rstrip("0").partition(".")[2]) for value in answer.values)
        return max(6, _digits(max(map(abs, answer.values))) + len("-.5") + places)
    digits = _digits(max(answer.high, -answer.low))
    fraction = 9 + digits  # 1234/11025
    if marking.accept == "fraction":  # a decimal is then no way out
        fraction += 5
    elif not answer.as_fraction:
        fraction = 10
    return max(fraction, digits + len("-.") + marking.places)


def _digits(most: float, unbounded: int = 4) -> int:
    return len(str(int(most))) if most < math.inf else unbounded
