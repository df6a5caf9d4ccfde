"""Candidate splits and their parent, put together: classes in one order, and no child left out."""

import operator
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from string import ascii_uppercase

from msgspec import Struct, structs

from generator.engine.precision import short_decimal
from generator.errors import InputError
from generator.text.wording import listed
from grader.intake.datasets.notation import WRITTEN_SO, Node, Printed, read_split

# A split as text, "(3,1) (1,5)", or as its children's counts or outcomes.
type SplitLike = str | Iterable[Iterable[float]]
type NodeLike = str | Iterable[float]
type Numbers = tuple[Fraction, ...]


class Splits(Struct, frozen=True):
    candidates: tuple[Printed, ...]
    parent: Numbers | None  # if it was stated
    classes: tuple[str, ...]  # if they were named
    notes: list[str]  # what was supplied, as clauses


def shown(numbers: Iterable[Fraction]) -> str:
    return f"({', '.join(short_decimal(number, 12) for number in numbers)})"


def read_splits(
    splits: Iterable[SplitLike] | str, parent: NodeLike | None, *, numeric: bool
) -> Splits:
    given = [splits] if isinstance(splits, str) else list(splits)
    candidates = _in_order([_printed(split, numeric) for split in given])
    above = [] if parent is None else [_parent(parent, numeric)]
    classes = _classes([*above, *(node for split in candidates for node in split.nodes)])
    candidates = [
        Printed(tuple(_aligned(node, classes) for node in split.nodes), split.name)
        for split in candidates
    ]
    if above:
        whole, notes = _aligned(above[0], classes).numbers, []
        for index, (name, split) in enumerate(zip(ascii_uppercase, candidates, strict=False)):
            if rest := _left_out(name, split, whole, numeric):
                candidates[index] = Printed((*split.nodes, Node(rest)), split.name)
                notes.append(f"the last child of {name}, {shown(rest)}, is the rest of the parent")
        return Splits(tuple(candidates), whole, classes, notes)
    if len(candidates) > 1 and all(len(split.nodes) == 1 for split in candidates):
        raise InputError(
            f"Each split has only one child. {WRITTEN_SO[numeric]} Keep a split's children "
            "together, or give the `parent`."
        )
    if all(isinstance(split, str) for split in given):  # a program's lists are what they say
        _query_totals(candidates, numeric)
    return Splits(tuple(candidates), None, classes, [])


def _parent(given: NodeLike, numeric: bool) -> Node:
    try:
        (node,) = _printed(given if isinstance(given, str) else [given], numeric).nodes
    except ValueError:
        example = 'outcomes, such as "(1,3,5,7)"' if numeric else 'class counts, such as "(4,6)"'
        raise InputError(f"The parent can't be read. Write it as one node's {example}.") from None
    return node


def _printed(split: SplitLike, numeric: bool) -> Printed:
    if isinstance(split, str):
        return read_split(split, numeric=numeric)
    try:
        return Printed(tuple(Node(tuple(map(_exact, child))) for child in split))
    except TypeError, ValueError:
        raise InputError(
            "Give a list of splits, each a list of its children's class counts, such as "
            "[[(3, 1), (1, 5)]]."
        ) from None


def _exact(number: float) -> Fraction:
    return Fraction(repr(float(number)) if isinstance(number, float) else operator.index(number))


def _in_order(splits: Sequence[Printed]) -> list[Printed]:
    """Steps call the splits A, B and so on, so a split that has such a name must take it."""
    letters = list(ascii_uppercase[: len(splits)])
    names = [split.name.upper().removeprefix("SPLIT ") for split in splits]
    if sorted(names) == letters:
        return [structs.replace(splits[names.index(letter)], name="") for letter in letters]
    for letter, name in zip(letters, names, strict=False):
        if name != letter and (name in letters or (name and names.count(name) > 1)):
            raise InputError(
                f"The splits are called {listed(letters)} in turn, so the one in place {letter} "
                f"can't be {name}. Rename it, or leave the names out."
            )
    return list(splits)


def _classes(nodes: Sequence[Node]) -> tuple[str, ...]:
    orders = {node.classes for node in nodes if node.classes}
    first: dict[str, str] = {}
    for name in (name for node in nodes for name in node.classes):
        first.setdefault(name.casefold(), name)
    if len(orders) > 1 and not all(node.classes for node in nodes):
        raise InputError("The classes come in different orders, so name them in every node.")
    return tuple(first.values())


def _aligned(node: Node, classes: Sequence[str]) -> Node:
    if not node.classes:
        return node
    counts = dict(zip(map(str.casefold, node.classes), node.numbers, strict=True))
    return Node(tuple(counts.get(name.casefold(), Fraction()) for name in classes), name=node.name)


def _rest(whole: Numbers, parts: Sequence[Node], numeric: bool) -> Numbers | None:
    """What is left of the whole, which may be nothing. None if the parts don't fit in it."""
    if numeric:
        have, taken = Counter(whole), Counter(n for part in parts for n in part.numbers)
        return tuple((have - taken).elements()) if taken <= have else None
    if any(len(part.numbers) != len(whole) for part in parts):
        return None
    rest = tuple(n - sum(part.numbers[k] for part in parts) for k, n in enumerate(whole))
    return None if min(rest, default=0) < 0 else rest if any(rest) else ()


def _left_out(name: str, split: Printed, whole: Numbers, numeric: bool) -> Numbers | None:
    rest = _rest(whole, split.nodes, numeric)
    if numeric and rest is None:
        raise InputError(f"Split {name} has outcomes that the parent, {shown(whole)}, hasn't.")
    # A gap in one class, or of one outcome, is just what a slip in typing leaves.
    if rest and split.nodes[1:] and (len(rest) if numeric else sum(map(bool, rest))) == 1:
        total = _rest(whole, [Node(rest)], numeric) or ()
        raise InputError(
            f"The children of split {name} add up to {shown(total)}, but the parent is "
            f"{shown(whole)}. If a last child holds the rest, write it too: {shown(rest)}."
        )
    return rest


def _total_among(nodes: Sequence[Node], numeric: bool) -> Node | None:
    """A first or last node that the others add up to."""
    ends = ((nodes[0], nodes[1:]), (nodes[-1], nodes[:-1])) if len(nodes) > 2 else ()
    return next((end for end, others in ends if _rest(end.numbers, others, numeric) == ()), None)


def _query_totals(splits: Sequence[Printed], numeric: bool) -> None:
    totals = [_total_among(split.nodes, numeric) for split in splits]
    if totals and all(totals) and (total := totals[0]):
        numbers = total.numbers
        twice = sorted(numbers * 2) if numeric else [2 * n for n in numbers]
        raise InputError(
            f"Is {shown(numbers)} the parent? The other nodes add up to it. If so, give it as "
            f'`parent` "{shown(numbers)}" and not in the split. If it is a child, give `parent` '
            f'"{shown(twice)}".'
        )
