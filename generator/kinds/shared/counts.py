"""What the kinds that are given as class counts share: their data, its checks and its sizes."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import permutations
from random import Random
from string import ascii_uppercase
from typing import Any, ClassVar

from msgspec import structs

from generator.dealing.recipe import Recipe
from generator.errors import InputError
from generator.kinds.shared.presenting import PRESENTATIONS, plain_classes
from generator.kinds.shared.scored import ScoredProblem
from generator.text.stories import Attribute, Story
from generator.text.wording import bracketed
from generator.trees.nodes import Counts, Split, Tally, totals
from generator.trees.splits import Scorer

MOST_RECORDS = 10**9
MOST_CLASSES = MOST_CHILDREN = 50
MOST_CANDIDATES = len(ascii_uppercase)


class CountsProblem(ScoredProblem, frozen=True, kw_only=True):
    """Each candidate is its children's class counts; a lone node is a candidate with one child."""

    candidates: tuple[Split, ...]
    form: str | None = None
    story: Story | None = None
    layout: str = "table"  # its presentation

    presentations: ClassVar[tuple[str, ...]] = PRESENTATIONS

    @classmethod
    def settled(cls, recipe: Recipe, question: int) -> Recipe:
        """Questions take the presentations in turn."""
        fitting = cls.fitting_presentations(recipe)
        in_turn = fitting[(question - 1) % len(fitting)]
        return structs.replace(recipe, presentation=recipe.presentation or in_turn)

    @classmethod
    def fitting_presentations(cls, recipe: Recipe) -> tuple[str, ...]:
        return ("table",)

    @classmethod
    def layout_for(cls, rng: Random, recipe: Recipe) -> str:
        return recipe.presentation or rng.choice(cls.fitting_presentations(recipe))

    @property
    def parent(self) -> Counts:
        return totals(self.candidates[0])

    @property
    def sizes_of_children(self) -> list[Counts]:
        return [tuple(map(sum, split)) for split in self.candidates]

    @property
    def scorer(self) -> Scorer:
        return Scorer(self.criterion, Tally(self.parent))

    @property
    def names(self) -> str:
        return ascii_uppercase[: len(self.candidates)]

    @property
    def words(self) -> Story:
        """The story, or plain names for counts that came without one."""
        return self.story or Story(
            "",
            "records",
            plain_classes(len(self.parent)),
            tuple(
                Attribute("", tuple(f"Child {i + 1}" for i in range(len(split))))
                for split in self.candidates
            ),
        )

    def twin(self) -> Hashable:
        return canonical(self.candidates)

    def validate(self) -> None:
        check_counts(self.candidates)
        if self.form is not None and self.form not in {*self.forms} - {*self.other_forms}:
            raise InputError(f"A {self.kind} problem has no form {self.form!r}.")
        if self.story:
            shape = [len(split) for split in self.candidates if len(split) > 1]
            told = [len(attribute.values) for attribute in self.story.attributes]
            if len(self.story.classes) != len(self.parent) or told != shape:
                raise InputError("The names of classes and children don't fit the counts.")


def canonical(candidates: Sequence[Split]) -> Hashable:
    """The same for any order of classes, children and candidates."""
    parent = totals(candidates[0])
    # Past a few classes the orders are too many to try, and no draw comes near such a problem.
    orders = permutations(range(len(parent))) if len(parent) <= 5 else [range(len(parent))]
    ascending = sorted(parent)
    return min(
        tuple(
            sorted(tuple(sorted(tuple(c[k] for k in order) for c in split)) for split in candidates)
        )
        for order in orders
        if len(parent) > 5 or [parent[k] for k in order] == ascending
    )


def check_counts(candidates: Sequence[Split], parent: Counts | None = None) -> None:
    """Raise `InputError` unless these are splits of one parent, or one lone node."""
    if not 1 <= len(candidates) <= MOST_CANDIDATES:
        raise InputError(f"Give from 1 to {MOST_CANDIDATES} splits, not {len(candidates)}.")
    classes = len(candidates[0][0]) if candidates[0] else 0
    whose = "the parent is"
    for name, split in zip(ascii_uppercase, candidates, strict=False):
        lone = len(split) == len(candidates) == 1
        if not lone and not 2 <= len(split) <= MOST_CHILDREN:
            raise InputError(
                f"Split {name} needs from 2 to {MOST_CHILDREN} children, not {len(split)}."
            )
        for number, child in enumerate(split, 1):
            _check_node(child, classes, "The node" if lone else f"Split {name}, child {number}")
        if parent is None:
            parent, whose = totals(split), f"those of split {name} add up to"
        elif totals(split) != parent:
            subject = "The node is" if lone else f"The children of split {name} add up to"
            raise InputError(
                f"{subject} {bracketed(totals(split))}, but {whose} {bracketed(parent)}."
            )


def _check_node(counts: Counts, classes: int, place: str) -> None:
    if len(counts) != classes:
        raise InputError(
            f"{place} has counts for {len(counts)} classes, but the first child has {classes}."
        )
    if not 2 <= classes <= MOST_CLASSES:
        raise InputError(f"{place} needs counts for 2 to {MOST_CLASSES} classes, not {classes}.")
    if max(map(abs, counts)) > MOST_RECORDS:
        raise InputError(f"{place} has a count past the limit of {MOST_RECORDS:,}.")
    if min(counts) < 0:
        raise InputError(f"{place} has a negative count: {bracketed(counts)}.")
    if not any(counts):
        raise InputError(f"{place} is empty: {bracketed(counts)} holds no records.")


def sole_split(keys: Mapping[str, Any], name: str) -> dict[str, Any]:
    """A user's keys, with their one split under another name."""
    rest = dict(keys)
    if len(splits := rest.pop("splits", ())) != 1:
        raise InputError('Give one split, as in splits = ["(3,1) (1,5)"].')
    return rest | {name: splits[0]}


def draw_leaves(rng: Random, many: int, classes: int, most: int = 12) -> Split:
    """Class counts, in each of which one class is the largest."""
    leaves = []
    for _ in range(many):
        largest = rng.randint(2, most)
        counts = [rng.randrange(largest) for _ in range(classes - 1)]
        counts.insert(rng.randrange(classes), largest)
        leaves.append(tuple(counts))
    return tuple(leaves)


def partition(rng: Random, total: int, parts: int, least: int = 1) -> Counts:
    """`total` as so many parts of at least `least`, each way equally likely."""
    spare = total - parts * (least - 1)
    cuts = [0, *sorted(rng.sample(range(1, spare), parts - 1)), spare]
    return tuple(cuts[i + 1] - cuts[i] + least - 1 for i in range(parts))
