"""A tree on two numeric predictors: where it sends a point, its regions, and their mistakes."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from generator.engine.steps import Mistake, Role, Variant, one_way
from generator.figures.diagrams import Region
from generator.trees.mistakes import wrong_side

EXTENT = 10
NUMERALS = ("I", "II", "III", "IV")
# A picture is the true one (0), or has its axes swapped (1), its branches flipped (2), or both.
_SWAPPED, _FLIPPED = 1, 2

type Point = tuple[int, int]


class Fork(Struct, frozen=True, forbid_unknown_fields=True):
    axis: int
    cut: int
    left: Fork | str  # a string is a leaf's name
    right: Fork | str


class Query(Struct, frozen=True):
    tree: Fork
    point: Point


ROUTE: Role[Query] = Role("route")
PICTURE: Role[Sequence[int]] = Role("picture")


def leaf_of(at: Query, *, equal_goes_left: bool = False, flipped: bool = False) -> frozenset[str]:
    node: Fork | str = at.tree
    while isinstance(node, Fork):
        value = at.point[node.axis]
        left = value <= node.cut if equal_goes_left else value < node.cut
        node = node.left if left != flipped else node.right
    return frozenset({node})


def numeral_of(pictures: Sequence[int], fault: int) -> frozenset[str]:
    return frozenset({NUMERALS[pictures.index(fault)]})


def regions(
    node: Fork | str, fault: int = 0, low: Point = (0, 0), high: Point = (EXTENT, EXTENT)
) -> Iterator[Region]:
    if isinstance(node, str):
        yield Region(node, low, high)
        return
    axis = 1 - node.axis if fault & _SWAPPED else node.axis
    below, above = (node.right, node.left) if fault & _FLIPPED else (node.left, node.right)
    yield from regions(below, fault, low, (high[0], node.cut) if axis else (node.cut, high[1]))
    yield from regions(above, fault, (low[0], node.cut) if axis else (node.cut, low[1]), high)


_LEFT_IS_YES = "The left branch takes the values below the threshold"
REGION_MISTAKES = (
    wrong_side(
        Variant(
            ROUTE,
            lambda w, at: leaf_of(at, equal_goes_left=True),
            "You sent a value equal to the threshold to the left",
            "Did you send a value equal to the threshold to the left",
            "Only values below the threshold go left",
            "route",
        )
    ),
    Mistake(
        "flipped-branches",
        "Followed the wrong branches",
        "Went right where a node's condition holds, and left where it doesn't.",
        (
            Variant(
                ROUTE,
                lambda w, at: leaf_of(at, flipped=True),
                "You went right where the condition holds",
                "Did you go right where the condition holds",
                _LEFT_IS_YES,
                "route",
            ),
            Variant(
                PICTURE,
                lambda w, at: numeral_of(at, _FLIPPED),
                "You put each left branch above its threshold",
                "Did you put each left branch above its threshold",
                _LEFT_IS_YES,
                "picture",
            ),
        ),
    ),
    one_way(
        "swapped-axes",
        "Swapped the axes",
        "Drew each split across the other predictor's axis.",
        PICTURE,
        lambda w, at: numeral_of(at, _SWAPPED),
        "You swapped the axes",
        "Did you swap the axes",
        "A split on X1 is an upright line, and one on X2 a level line",
    ),
)
