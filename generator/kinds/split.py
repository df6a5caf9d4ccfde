"""`split` and `compare`: the gain of one split given as counts, and the best of several."""

from collections.abc import Mapping
from random import Random
from typing import ClassVar, Self

from msgspec import structs

from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice, Quantity
from generator.engine.key import Key
from generator.engine.precision import Precision
from generator.engine.steps import Number, Step, Work
from generator.errors import InputError
from generator.figures.blocks import Block, Table
from generator.kinds.shared.counts import CountsProblem
from generator.kinds.shared.presenting import described, heading, presented
from generator.kinds.shared.scored import pitfall
from generator.kinds.shared.split_draws import TWISTS, draw_candidates, sizes_for
from generator.kinds.split_impurities import ImpuritiesProblem
from generator.text.stories import Attribute
from generator.text.wording import bracketed, capital, listed
from generator.trees.criterion import Criterion, Place
from generator.trees.nodes import Split, Tally, tallies
from generator.trees.splits import Scorer


class SplitProblem(CountsProblem, frozen=True, kw_only=True, tag="split"):
    topic: ClassVar[str] = "Gain of a split"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "children")
    other_forms: ClassVar[Mapping[str, type[Drawable]]] = {"impurities": ImpuritiesProblem}
    forms: ClassVar[tuple[str, ...]] = ("equal-weights", *other_forms)
    twists: ClassVar[tuple[str, ...]] = ("no-gain", "equal-sizes")
    compares: ClassVar[bool] = False
    shaped_by_splits: ClassVar[bool] = True
    card_steps: ClassVar[tuple[str, ...]] = ("A.child1", "A.after", "A.gain")

    @classmethod
    def fitting_presentations(cls, recipe: Recipe) -> tuple[str, ...]:
        """Many counts read well only in a table."""
        classes, shape = sizes_for(recipe, compare=cls.compares)
        return cls.presentations if classes * sum(shape) <= 12 else ("table",)

    @classmethod
    def redraw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        return cls.draw(rng, recipe, precision, evenly=True)

    @classmethod
    def draw(
        cls, rng: Random, recipe: Recipe, precision: Precision, *, evenly: bool = False
    ) -> Self | None:
        candidates = draw_candidates(rng, recipe, precision, compare=cls.compares, evenly=evenly)
        if candidates is None:
            return None
        return cls(
            candidates=candidates,
            criterion_id=recipe.criterion,
            log=recipe.log,
            form=recipe.form,
            story=recipe.setting(rng).tell(rng, *sizes_for(recipe, compare=cls.compares)),
            layout=cls.layout_for(rng, recipe),
        )

    def validate(self) -> None:
        super().validate()
        if len(self.candidates[0]) < 2 or self.compares != (len(self.candidates) > 1):
            wanted = "two or more splits" if self.compares else "one split"
            raise InputError(f"A {self.kind} problem holds {wanted}.")

    def _each(self) -> list[tuple[str, Split, Attribute]]:
        return list(zip(self.names, self.candidates, self.words.attributes, strict=True))

    def _prefix(self, criterion: Criterion) -> str:
        """Of its steps, which a lone criterion doesn't need."""
        return f"{criterion.id}." if self.criteria[1:] else ""

    def sole_step(self) -> str:
        if not self.compares:
            return f"A.{self.criterion.ranks_by}"
        return f"{self._prefix(self.criterion)}best_score"

    def steps(self) -> list[Step]:
        return [step for criterion in self.criteria for step in self._steps_by(criterion)]

    def _steps_by(self, criterion: Criterion) -> list[Step]:
        whole, prefix, each = Tally(self.parent), self._prefix(criterion), self._each()
        top = Place(prefix=prefix, suffix=f" ({criterion.id})" if prefix else "")
        scorer, places = Scorer(criterion, whole), {}
        steps = scorer.parent_steps(lambda w: whole, top, whole.note(), self.sizes_of_children)
        for name, split, attribute in each:
            title = heading(name, attribute) + top.suffix
            row = title.removeprefix("Split ")
            place = structs.replace(
                top, prefix=f"{prefix}{name}.", name=name, section=title, row=row
            )
            places[name] = place, len(split)
            steps += self._steps_of(scorer, place, top, split, attribute)
        if not self.compares:
            return steps
        aliases = tuple((a.name, name) for name, _, a in each if a.name)
        among, ranked = Choice(tuple(places), aliases, may_tie=True), scorer.ranking(places)
        return steps + scorer.choice_steps(among, lambda w: ranked, top)

    def _steps_of(
        self, scorer: Scorer, place: Place, top: Place, split: Split, attribute: Attribute
    ) -> list[Step]:
        children = tallies(split)
        names = attribute.values if self.story else [""] * len(split)
        notes = list(map(Tally.note, children, names, strict=True))
        steps = scorer.candidate_steps(lambda w: children, place, notes, top)
        if self.form != "equal-weights":
            return steps

        def equal_gain(w: Work) -> Number:
            impurities = [w[step] for step in place.each("child", len(split))]
            return w[f"{top.prefix}parent"] - sum(impurities) / len(impurities)

        label, answer = "Equal-weight gain for {name}", Quantity(carries_zero=False)
        column = "Equal-weight gain"
        return [
            *steps,
            place.step("equal_gain", label, answer, equal_gain, ask="final", column=column),
        ]

    def statement(self) -> list[Block]:
        words, parent = self.words, self.parent
        proposed = (
            f"{('Two', 'Three', 'Four', 'Several')[min(len(self.candidates), 5) - 2]} splits are"
            if self.compares
            else "One split is"
        )
        held = f"{sum(parent)} {words.unit}"
        lead = f"{words.opening} A node holds {held}: {described(parent, words)}."
        lead = f"{lead.strip()} {proposed} proposed."
        return [lead, *presented(self.layout, self._each(), words, held)]

    def task(self) -> str:
        which = "each split" if self.compares else "the split"
        if self.criteria[1:]:
            titles = listed(f"{each.title} (by {each.rank_noun})" for each in self.criteria)
            task = f"Rank the splits under each of {titles}, and say which split each one makes."
        else:
            task = f"Using {self.criterion.title}, find the {self.criterion.rank_noun} of {which}"
            task += ", and say which split the tree should make." if self.compares else "."
        if self.form == "equal-weights":
            task += " Then find the gain that giving the children equal weights would suggest."
        return task

    def recap(self) -> list[Block]:
        sums = "; ".join(
            f"{name}: {' + '.join(map(bracketed, split))} = {bracketed(self.parent)}"
            for name, split, _ in self._each()
        )
        classes = f"Counts are ({', '.join(self.words.classes)}). " if self.story else ""
        return [f"{classes}The totals add up. {sums}."]

    def givens(self, step: str, key: Key) -> list[Block]:
        if step not in ("A.after", "A.gain"):
            return []
        noun = self.criterion.noun
        rows = tuple(
            (str(number), str(sum(child)), str(key.quoted(f"A.child{number}")))
            for number, child in enumerate(self.candidates[0], 1)
        )
        children = Table(("Child", "Records", capital(noun)), rows, "Split A")
        if step == "A.after":
            return [children]
        after = f"After split A, it is {key.quoted('A.after')}."
        return [f"A node has {noun} {key.quoted('parent')}. {after}"]

    def remarks(self, key: Key) -> list[Block]:
        return [r for c in self.criteria for r in pitfall(key, c, self.names, self._prefix(c))]


class CompareProblem(SplitProblem, frozen=True, kw_only=True, tag="compare"):
    topic: ClassVar[str] = "The best of several splits"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "children", "candidates")
    other_forms: ClassVar[Mapping[str, type[Drawable]]] = {}
    forms: ClassVar[tuple[str, ...]] = ("equal-weights",)
    twists: ClassVar[tuple[str, ...]] = TWISTS
    compares: ClassVar[bool] = True
    card_steps: ClassVar[tuple[str, ...]] = ()
    several_criteria: ClassVar[bool] = True
