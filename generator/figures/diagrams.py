"""Lays out a tree, or the regions that it makes, as a drawing."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from generator.figures.blocks import Drawing, Frame, Label, Stroke

# Sized for the 9-point type in which every format sets a drawing's labels.
_LETTER = 4.9
_LINE = 11.0
_PAD = 4.0
_GAP = 10.0
_DROP = 30.0


class Node(Struct, frozen=True):
    """A box of text, and the labelled branches below it."""

    lines: tuple[str, ...]
    branches: tuple[tuple[str, Node], ...] = ()
    shaded: bool = False

    @property
    def size(self) -> tuple[float, float]:
        return max(map(len, self.lines)) * _LETTER + 3 * _PAD, len(self.lines) * _LINE + 2 * _PAD


def draw_tree(root: Node, caption: str = "") -> Drawing:
    width = _span(root, "")
    parts = list(_place(root, width / 2, 1))
    boxes = tuple(part for part in parts if isinstance(part, Frame))
    return Drawing(
        width=width,
        height=max(box.y + box.height for box in boxes) + 1,
        boxes=boxes,
        strokes=tuple(part for part in parts if isinstance(part, Stroke)),
        labels=tuple(part for part in parts if isinstance(part, Label)),
        description="\n".join(_outline(root, "", 0)),
        caption=caption,
    )


def _span(node: Node, branch: str) -> float:
    own = max(node.size[0], len(branch) * _LETTER) + _GAP
    return max(own, sum(_span(child, label) for label, child in node.branches))


def _place(node: Node, middle: float, top: float) -> Iterator[Frame | Stroke | Label]:
    width, height = node.size
    yield Frame(middle - width / 2, top, width, height, node.shaded)
    for index, line in enumerate(node.lines):
        yield Label(middle, top + _PAD + (index + 0.5) * _LINE, line)
    spans = [_span(child, label) for label, child in node.branches]
    left, bottom = middle - sum(spans) / 2, top + height
    for (label, child), span in zip(node.branches, spans, strict=True):
        x = left + span / 2
        # The branch stops above its label, so that no line crosses text.
        yield Stroke(middle, bottom, x, bottom + _DROP - (_LINE + 2 if label else 0))
        yield Label(x, bottom + _DROP - _LINE / 2 - 1, label)
        yield from _place(child, x, bottom + _DROP)
        left += span


def _outline(node: Node, branch: str, depth: int) -> Iterator[str]:
    yield f"{'  ' * depth}{branch}{': ' if branch else ''}{', '.join(node.lines)}"
    for label, child in node.branches:
        yield from _outline(child, label or f"under {node.lines[0]}", depth + 1)


class Region(Struct, frozen=True):
    """A rectangle of the plane of two predictors."""

    name: str
    low: tuple[float, float]
    high: tuple[float, float]


def draw_regions(
    regions: Sequence[Region], axes: tuple[str, str], extent: float, caption: str = ""
) -> Drawing:
    """Regions of a square from 0 to `extent` on both axes, with each cut marked on its axis."""
    side, left, top = 78.0, 22.0, 12.0

    def x(value: float) -> float:
        return left + side * value / extent

    def y(value: float) -> float:
        return top + side * (1 - value / extent)

    edges = [sorted({region.high[axis] for region in regions} - {extent}) for axis in (0, 1)]
    labels = [
        *(
            Label(x((r.low[0] + r.high[0]) / 2), y((r.low[1] + r.high[1]) / 2), r.name)
            for r in regions
        ),
        *(Label(x(cut), y(0) + 7, f"{cut:g}") for cut in edges[0]),
        *(Label(left - 3, y(cut), f"{cut:g}", "end") for cut in edges[1]),
        Label(x(extent), y(0) + 7, axes[0], "end"),
        Label(left - 3, top - 1, axes[1], "end"),
    ]
    strokes = [
        Stroke(x(a), y(b), x(c), y(d))
        for r in regions
        for a, b, c, d in (
            (r.low[0], r.high[1], r.high[0], r.high[1]),
            (r.high[0], r.low[1], r.high[0], r.high[1]),
        )
    ]
    strokes += [Stroke(x(0), y(0), x(extent), y(0)), Stroke(x(0), y(0), x(0), y(extent))]
    description = "\n".join(
        f"{r.name}: {axes[0]} from {r.low[0]:g} to {r.high[0]:g}, "
        f"{axes[1]} from {r.low[1]:g} to {r.high[1]:g}"
        for r in regions
    )
    size = left + side + 1, top + side + 14
    return Drawing(*size, (), tuple(dict.fromkeys(strokes)), tuple(labels), description, caption)
