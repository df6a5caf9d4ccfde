"""`missing`: recover a count, from the totals or from a given impurity, and then find the gain."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Annotated, Any, ClassVar, Literal, Self

from msgspec import Meta, Struct, convert, structs

from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Count
from generator.engine.arithmetic import Printed
from generator.engine.key import Key
from generator.engine.precision import WORKING_PLACES, Precision, decimal
from generator.engine.solution import Solution
from generator.engine.steps import Ask, Mistake, Number, Step, Variant, Work
from generator.errors import InputError
from generator.figures.blocks import Block, Table
from generator.kinds.parts.gaps import (
    GAP_MISTAKES,
    INVERT,
    SUBTRACT,
    Clue,
    Gap,
    only_count,
    remainder,
    root,
)
from generator.kinds.shared.counts import CountsProblem, check_counts
from generator.kinds.shared.decimals import Amount
from generator.kinds.shared.presenting import described, presented
from generator.kinds.shared.scored import pitfall
from generator.kinds.shared.split_draws import draw_candidates
from generator.text.wording import bracketed, capital
from generator.trees.criteria import criteria_named
from generator.trees.criterion import rough_impurity
from generator.trees.mistakes import over_known_total
from generator.trees.nodes import Tally, tallies, totals
from generator.trees.splits import candidate


class _Given(Struct):
    cells: Annotated[
        list[list[Annotated[int, Meta(ge=0, le=1000)] | Literal["?"]]], Meta(min_length=2)
    ]
    criterion: str
    log: str
    totals: tuple[int, ...] = ()
    impurity: Amount | None = None
    larger: bool | None = None  # whether the missing class is its child's larger one


class MissingProblem(CountsProblem, frozen=True, kw_only=True, tag="missing"):
    gap: tuple[int, int] = (0, 0)  # the child and the class

    topic: ClassVar[str] = "A missing count"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "children")
    own_mistakes: ClassVar[tuple[Mistake, ...]] = GAP_MISTAKES
    forms: ClassVar[tuple[str, ...]] = ("from-totals", "from-impurity")
    fits_a_card: ClassVar[bool] = False
    card_steps: ClassVar[tuple[str, ...]] = ("count",)
    given_keys: ClassVar[tuple[str, ...]] = ("cells", "totals", "impurity", "larger")

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        """One of the `cells` is "?". The parent's `totals` fix it, or its child's `impurity`."""
        told = convert(keys, _Given)
        cells = [[n if isinstance(n, int) else 0 for n in child] for child in told.cells]
        gaps = [
            (i, k) for i, child in enumerate(told.cells) for k, n in enumerate(child) if n == "?"
        ]
        clued = told.impurity is not None and told.larger is not None and len(cells[0]) == 2
        ragged = len({*map(len, cells), len(told.totals or cells[0])}) > 1
        if len(gaps) != 1 or clued == bool(told.totals) or ragged:
            raise InputError(
                "Give cells with one \"?\", and the parent's totals. With two classes, its child's "
                "impurity will do, with larger = true or false."
            )
        ((child, kind),) = gaps
        if told.totals:
            cells[child][kind] = told.totals[kind] - sum(counts[kind] for counts in cells)
        else:
            criterion = criteria_named(told.criterion, told.log)[0]
            clue = Clue(criterion, told.impurity or 0, cells[child][1 - kind], bool(told.larger))
            cells[child][kind] = only_count(clue)
        split = tuple(map(tuple, cells))
        check_counts([split], told.totals or None)
        form = cls.forms[not told.totals]
        return cls(
            candidates=(split,), gap=gaps[0], form=form, criterion_id=told.criterion, log=told.log
        )

    @classmethod
    def settled(cls, recipe: Recipe, question: int) -> Recipe:
        return structs.replace(super().settled(recipe, question), form=recipe.form or cls.forms[0])

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        if recipe.form == "from-impurity" and recipe.class_count() != 2:
            raise InputError("A count follows from an impurity only with two classes.")
        if recipe.form == "from-impurity":
            recipe = structs.replace(recipe, classes=2)
        candidates = draw_candidates(rng, recipe, precision, compare=False)
        if candidates is None:
            return None
        (split,) = candidates
        classes = len(split[0])
        gap = 0, rng.randrange(classes)
        invertible = classes == 2 and 0 not in split[gap[0]] and len(set(split[gap[0]])) == 2
        form = recipe.form or rng.choice(cls.forms if invertible else cls.forms[:1])
        if form == "from-impurity" and not invertible:
            return None
        problem = cls(
            candidates=candidates,
            criterion_id=recipe.criterion,
            log=recipe.log,
            form=form,
            gap=gap,
            story=recipe.setting(rng).tell(rng, classes, (len(split),)),
            layout=cls.layout_for(rng, recipe),
        )
        return problem if lies_apart(Solution(problem), precision, steps=["count"]) else None

    def validate(self) -> None:
        super().validate()
        child, kind = self.gap
        split = self.candidates[0]
        if not (len(split) > 1 and 0 <= child < len(split) and 0 <= kind < len(self.parent)):
            raise InputError("The missing count is not in the split.")
        if self._by_impurity and (len(self.parent) > 2 or not root(self._clue, self._clue.larger)):
            raise InputError("The missing count doesn't follow from the impurity.")

    @property
    def _by_impurity(self) -> bool:
        return self.form == "from-impurity"

    @property
    def _clue(self) -> Clue:
        child, kind = self.gap
        counts = self.candidates[0][child]
        other = counts[1 - kind]
        impurity = rough_impurity(self.criterion, Tally(counts))
        return Clue(self.criterion, impurity, other, counts[kind] > other)

    def sound_variants(self) -> Sequence[Variant]:
        return () if self._by_impurity else (over_known_total(sum(self.parent)),)

    def asking(self, ask: Ask) -> Self:
        """The impurity of the child with the gap may be printed in the question."""
        asked = super().asking(ask).asked
        return structs.replace(
            self, asked=tuple(s for s in asked if s != f"A.child{self.gap[0] + 1}")
        )

    def sole_step(self) -> str:
        return f"A.{self.criterion.ranks_by}"

    def steps(self) -> list[Step]:
        (split,), (child, kind), parent = self.candidates, self.gap, self.parent
        scorer = self.scorer
        others = [counts[kind] for i, counts in enumerate(split) if i != child]

        def count(w: Work) -> Number:
            if self._by_impurity:
                return w.apply(INVERT, lambda w, at: root(at, at.larger), self._clue)
            gap = Gap(parent[kind], others, sum(parent))
            return w.apply(SUBTRACT, lambda w, at: remainder(w, at.total, at.others), gap)

        def filled(w: Work) -> list[list[Number]]:
            return [
                [w["count"] if (i, k) == self.gap else n for k, n in enumerate(counts)]
                for i, counts in enumerate(split)
            ]

        note = "by trial" if self._by_impurity else ""
        steps = [
            Step("count", "Missing count", Count(0), count, "final", "", note, apart=True),
            *scorer.parent_steps(
                lambda w: Tally(totals(filled(w)) if self._by_impurity else parent),
                note=bracketed(parent),
                sizes=self.sizes_of_children,
            ),
            *scorer.candidate_steps(
                lambda w: tallies(filled(w)), candidate("A", "Split A"), list(map(bracketed, split))
            ),
        ]
        return [structs.replace(step, group="count") for step in steps]

    def statement(self) -> list[Block]:
        words, (child, kind) = self.words, self.gap
        cells = [
            ["?" if (i, k) == self.gap else n for k, n in enumerate(counts)]
            for i, counts in enumerate(self.candidates[0])
        ]
        lead = f"{words.opening} One count of a proposed split is missing."
        if self._by_impurity:
            clue = self._clue
            lead += (
                f" Child {child + 1} has {self.criterion.noun} {decimal(clue.impurity, 4)}, and "
                f"“{words.classes[kind]}” is its {'larger' if clue.larger else 'smaller'} class."
            )
        else:
            held = described(self.parent, words)
            lead += f" The parent holds {sum(self.parent)} {words.unit}: {held}."
        split = "A", cells, words.attributes[0]
        return [lead.strip(), *presented(self.layout, [split], words, "The parent")]

    def task(self) -> str:
        criterion = self.criterion
        return (
            f"Find the missing count and then, using {criterion.title}, the {criterion.rank_noun}."
        )

    def _trials(self) -> list[Block]:
        """The count from the impurity: the answer, and the whole numbers on either side of it."""
        (child, kind), clue, noun = self.gap, self._clue, self.criterion.noun
        count, rows = self.candidates[0][child][kind], []
        for n in (count - 1, count, count + 1):
            node = Tally((clue.other, n) if kind else (n, clue.other))
            working = self.criterion.impurity(Printed(Work({}), str, WORKING_PLACES), node)
            value = decimal(rough_impurity(self.criterion, node), WORKING_PLACES)
            rows.append((str(n), f"{working} = {value}", "fits" if n == count else ""))
        side = "more" if clue.larger else "less"
        return [
            f"The missing count is {side} than {clue.other}, the other class's. On that side, no "
            f"two counts give the same {noun}, so try whole numbers until one gives "
            f"{decimal(clue.impurity, WORKING_PLACES)}.",
            Table(("Count", f"{capital(noun)} of child {child + 1}", ""), tuple(rows), flush=True),
        ]

    def remarks(self, key: Key) -> list[Block]:
        sums = " + ".join(map(bracketed, self.candidates[0]))
        return [
            *(self._trials() if self._by_impurity else ()),
            f"The totals add up: {sums} = {bracketed(self.parent)}.",
            *pitfall(key, self.criterion, "A"),
        ]
