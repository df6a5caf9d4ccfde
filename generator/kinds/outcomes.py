"""A leaf, or splits of one, given as lists of outcomes. It is solved and set, but never drawn."""

from collections.abc import Hashable
from fractions import Fraction
from string import ascii_uppercase
from typing import ClassVar

from msgspec import field, structs

from generator.engine.answers import Choice
from generator.engine.key import Key
from generator.engine.steps import Step
from generator.errors import InputError
from generator.figures.blocks import Block, Gallery, Table
from generator.kinds.shared.counts import MOST_CANDIDATES, MOST_CHILDREN
from generator.kinds.shared.presenting import heading
from generator.kinds.shared.scored import ScoredProblem, pitfall
from generator.text.stories import Attribute
from generator.text.wording import listed
from generator.trees.criterion import Place
from generator.trees.records import Column, Rows
from generator.trees.scoring import RowScorer

type _Split = tuple[tuple[str, ...], ...]


class OutcomesProblem(ScoredProblem, frozen=True, kw_only=True, tag="outcomes"):
    """Each candidate is its children's outcomes; a lone leaf is a candidate with one child."""

    candidates: tuple[_Split, ...]
    attributes: tuple[Attribute, ...]  # what each candidate and its children are called, if at all
    layout: str = "table"
    criterion_id: str = field(default="rss", name="criterion")

    topic: ClassVar[str] = "RSS from lists of outcomes"
    outcomes: ClassVar[tuple[str, ...]] = ("numbers",)
    presentations: ClassVar[tuple[str, ...]] = ("table", "prose")

    @property
    def parent(self) -> tuple[str, ...]:
        return _pooled(self.candidates[0])

    @property
    def _lone(self) -> bool:
        return len(self.candidates) == len(self.candidates[0]) == 1

    def _each(self) -> list[tuple[str, _Split, Attribute]]:
        each = zip(ascii_uppercase, self.candidates, self.attributes, strict=False)
        return [] if self._lone else list(each)

    def validate(self) -> None:
        if not 1 <= len(self.candidates) <= MOST_CANDIDATES:
            raise InputError(f"Give from 1 to {MOST_CANDIDATES} splits.")
        if [len(each.values) for each in self.attributes] != list(map(len, self.candidates)):
            raise InputError("The names of the children don't fit the outcomes.")
        if not all(split and all(split) for split in self.candidates):
            raise InputError("Each node needs at least one outcome.")
        try:
            pools = [sorted(map(Fraction, _pooled(split))) for split in self.candidates]
        except ValueError, ZeroDivisionError:
            raise InputError("An outcome is no number.") from None
        for (name, split, _), pool in zip(self._each(), pools, strict=False):
            if not 2 <= len(split) <= MOST_CHILDREN:
                raise InputError(f"Split {name} needs from 2 to {MOST_CHILDREN} children.")
            if pool != pools[0]:
                raise InputError(f"Split {name} doesn't hold the same outcomes as split A.")

    def twin(self) -> Hashable:
        return self.candidates

    def sole_step(self) -> str:
        return "parent" if self._lone else "best_score" if self.candidates[1:] else "A.gain"

    def steps(self) -> list[Step]:
        target = Column("Outcome", self.parent)
        scorer, rows = RowScorer(self.criterion, target), range(len(self.parent))
        if self._lone:
            leaf = Place(name="the leaf", detail="key")
            mean, rss = scorer.node_steps(lambda w: rows, rows, leaf)
            return [mean, structs.replace(rss, ask="final")]
        steps, places = scorer.node_steps(lambda w: rows, rows), {}
        for name, split, attribute in self._each():
            title = heading(name, attribute)
            row = title.removeprefix("Split ")
            place = Place(prefix=f"{name}.", name=name, section=title, row=row, detail="key")
            steps += scorer.fixed_steps(_rows_of(split, target), attribute.values, place)
            places[name] = place, len(split)
        if len(places) == 1:
            return steps
        aliases = tuple((a.name, name) for name, _, a in self._each() if a.name)
        ranked = scorer.ranking(places)
        among = Choice(tuple(places), aliases, may_tie=True)
        return steps + scorer.choice_steps(among, lambda w: ranked)

    def statement(self) -> list[Block]:
        lead = f"A {'leaf' if self._lone else 'node'} holds the outcomes {listed(self.parent)}."
        splits = [
            (heading(name, a), tuple(zip(a.values, map(", ".join, split), strict=True)))
            for name, split, a in self._each()
        ]
        if splits and self.layout == "table":
            return [lead, Gallery(tuple(Table(("Child", "Outcomes"), r, t) for t, r in splits))]
        return [lead, *(f"{t}. {'; '.join(map(' gets '.join, rows))}." for t, rows in splits)]

    def task(self) -> str:
        if self._lone:
            return "Find the RSS of the leaf."
        if self.candidates[1:]:
            return "Find the fall in RSS from each split, and say which split the tree should make."
        return "Find the fall in RSS from the split."

    def formulas(self) -> list[str]:
        return [self.criterion.definition] if self._lone else super().formulas()

    def remarks(self, key: Key) -> list[Block]:
        names = [name for name, _, _ in self._each()]
        return pitfall(key, self.criterion, names) if names else []


def _pooled(split: _Split) -> tuple[str, ...]:
    return tuple(outcome for child in split for outcome in child)


def _rows_of(split: _Split, target: Column) -> list[Rows]:
    """Records with the same outcome are alike, so any of them will do."""
    spare: dict[Fraction, list[int]] = {}
    for row, number in enumerate(target.numbers):
        spare.setdefault(number, []).append(row)
    return [[spare[Fraction(outcome)].pop() for outcome in child] for child in split]
