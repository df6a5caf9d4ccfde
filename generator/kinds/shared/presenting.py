"""A split's counts as a table, as a diagram or in prose."""

from collections.abc import Sequence

from generator.figures.blocks import Block, Drawing, Gallery, Table
from generator.figures.diagrams import Node, draw_tree
from generator.text.stories import Attribute, Story
from generator.text.wording import capital, listed

PRESENTATIONS = ("table", "diagram", "prose")
type Cells = Sequence[object]  # a node's counts, any of which may be a question mark
type _Candidate = tuple[str, Sequence[Cells], Attribute]


def heading(name: str, attribute: Attribute) -> str:
    return f"Split {name}: {attribute.name}" if attribute.name else f"Split {name}"


def plain_classes(many: int) -> tuple[str, ...]:
    return tuple(f"class {n + 1}" for n in range(many))


def leaf_table(leaves: Sequence[Cells], classes: Sequence[str], caption: str = "") -> Table:
    rows = tuple((str(n), *map(str, counts)) for n, counts in enumerate(leaves, 1))
    return Table(("Leaf", *map(capital, classes or plain_classes(len(leaves[0])))), rows, caption)


def described(cells: Cells, words: Story) -> str:
    return listed(f"{n} “{name}”" for n, name in zip(cells, words.classes, strict=True))


def tallied(cells: Cells, words: Story) -> Node:
    return Node(tuple(f"{name}: {n}" for n, name in zip(cells, words.classes, strict=True)))


def presented(
    layout: str, candidates: Sequence[_Candidate], words: Story, root: str
) -> list[Block]:
    """`root` is what a diagram says of the parent."""
    if layout == "prose":
        return [_prose(each, words) for each in candidates]
    if layout == "table":
        return [Gallery(tuple(_table(each, words) for each in candidates))]
    return [Gallery(tuple(_diagram(each, words, root) for each in candidates))]


def _children(candidate: _Candidate) -> list[tuple[str, Cells]]:
    _, split, attribute = candidate
    return [
        (f"{number}. {value}" if attribute.name else str(number), cells)
        for number, (value, cells) in enumerate(zip(attribute.values, split, strict=True), 1)
    ]


def _prose(candidate: _Candidate, words: Story) -> str:
    name, split, attribute = candidate
    children = "; ".join(
        f"child {number}{f' ({value})' if attribute.name else ''} gets {described(cells, words)}"
        for number, (value, cells) in enumerate(zip(attribute.values, split, strict=True), 1)
    )
    return f"Split {name}{f', on {attribute.name}' if attribute.name else ''}: {children}."


def _table(candidate: _Candidate, words: Story) -> Table:
    rows = tuple((child, *map(str, cells)) for child, cells in _children(candidate))
    return Table(("Child", *map(capital, words.classes)), rows, heading(*candidate[::2]))


def _diagram(candidate: _Candidate, words: Story, root: str) -> Drawing:
    branches = tuple((child, tallied(cells, words)) for child, cells in _children(candidate))
    return draw_tree(Node((root,), branches, shaded=True), heading(*candidate[::2]))
