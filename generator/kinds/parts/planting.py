"""Makes up records from which greedy growth clearly finds a chosen tree.

Once each row has its leaf, the outcomes and each column can be judged on their own. So they are
drawn one at a time, and one that fails doesn't take the others with it.
"""

from bisect import bisect_left
from collections.abc import Sequence
from random import Random

from generator.dealing.fairness import least_lead
from generator.engine.precision import Precision
from generator.kinds.shared.counts import partition
from generator.kinds.shared.split_draws import fair_scores
from generator.text.stories import Attribute, Story
from generator.trees.criterion import Criterion
from generator.trees.nodes import totals
from generator.trees.records import Column, Records, numeric_column
from generator.trees.search import Search

# By the number of columns. More tries favour leaves that few columns fit, and so bring twins
# sooner, which matters only in the smaller pool.
_TRIES_PER_COLUMN = {3: 2, 4: 6}


def planted(
    rng: Random,
    nodes: Sequence[str],
    size: int,
    story: Story,
    outcome: str,
    criterion: Criterion,
    precision: Precision,
) -> Records | None:
    """One attempt at records whose tree splits at these nodes, and fairly at the root."""
    ends = _ends(rng, nodes, size)
    target = _target(rng, ends, outcome, story.classes)
    if story.classes:
        split = tuple(sorted(map(target.counts, _sides(ends, ""))))
        if not (fair_scores(split, criterion, precision) and all(totals(split))):
            return None
    plan: dict[str, int] = {}
    for node in nodes:
        used = [plan[node[:depth]] for depth in range(len(node))]
        plan[node] = rng.choice([i for i in range(len(story.attributes)) if i not in used])
    search, lead = Search(criterion, target, ()), least_lead(precision)
    least = {node: search.left_by(_sides(ends, node)) for node in nodes}

    def loses(column: Column, node: str) -> bool:
        groups = column.by_value(_rows(ends, node))
        return all(groups) and search.left_by(groups) - least[node] >= lead

    columns = []
    for index, attribute in enumerate(story.attributes):
        own = tuple(node for node in nodes if plan[node] == index)
        others = [node for node in nodes if not node.startswith(own)]  # where it is a candidate
        for _ in range(_TRIES_PER_COLUMN[len(story.attributes)]):
            column = _column(rng, attribute, ends, own)
            if all(loses(column, node) for node in others):
                columns.append(column)
                break
        else:
            return None
    order = rng.sample(range(size), size)
    shuffled = tuple(column.taken(order) for column in columns)
    return Records(shuffled, target.taken(order), story.opening, story.unit)


def _ends(rng: Random, nodes: Sequence[str], size: int) -> list[str]:
    """The leaf at which each row ends, in order. A leaf is named by the turns that lead to it."""
    leaves = sorted({node + turn for node in nodes for turn in "LR"} - {*nodes})
    sizes = partition(rng, size, len(leaves))
    return [leaf for leaf, many in zip(leaves, sizes, strict=True) for _ in range(many)]


def _rows(ends: Sequence[str], node: str) -> range:
    return range(bisect_left(ends, node), bisect_left(ends, f"{node}Z"))


def _sides(ends: Sequence[str], node: str) -> tuple[range, range]:
    return _rows(ends, f"{node}L"), _rows(ends, f"{node}R")


def _target(rng: Random, ends: Sequence[str], name: str, classes: tuple[str, ...]) -> Column:
    """Outcomes that the leaves settle: pure classes, or numbers near a level for each."""
    leaves = list(dict.fromkeys(ends))
    if not classes:
        levels = dict(zip(leaves, rng.sample(range(2, 16, 2), len(leaves)), strict=True))
        return numeric_column(name, [levels[leaf] + rng.randint(0, 1) for leaf in ends])
    given: dict[str, str] = {}
    for leaf in leaves:  # sister leaves differ, or their parent would need no split
        given[leaf] = rng.choice([c for c in classes if c != given.get(f"{leaf[:-1]}L")])
    return Column(name, tuple(map(given.__getitem__, ends)), classes)


def _column(
    rng: Random, attribute: Attribute, ends: Sequence[str], splits: Sequence[str]
) -> Column:
    """Random, but for the rows of the nodes that it splits."""
    leaning = rng.uniform(0.25, 0.75)
    cells = [attribute.values[rng.random() < leaning] for _ in ends]
    for node in splits:
        for value, rows in zip(attribute.values, _sides(ends, node), strict=True):
            cells[rows.start : rows.stop] = [value] * len(rows)
    return Column(attribute.name, tuple(cells), attribute.values)
