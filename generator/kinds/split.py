"""`split` and `compare`: the gain of one split given as counts, and the best of several."""

from collections.abc import Sequence
from random import Random
from typing import ClassVar, Self

from msgspec import structs

from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice, Quantity
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Step
from generator.errors import InputError
from generator.figures.blocks import Block, Drawing, Gallery, Table
from generator.figures.diagrams import Node, draw_tree
from generator.kinds.shared.counts import CountsProblem
from generator.kinds.shared.remarks import averaging_remark, gain_convention
from generator.kinds.shared.split_draws import TWISTS, draw_candidates
from generator.text.stories import Attribute, tell
from generator.text.wording import bracketed, capital, listed
from generator.trees.criteria import Criterion, criterion_named
from generator.trees.roles import Children, Drop, decrease, plain_average
from generator.trees.splits import Split, candidate_steps, choice_steps, parent_step, ranking


class SplitProblem(CountsProblem, frozen=True, kw_only=True, tag="split"):
    layout: str = "table"

    topic: ClassVar[str] = "Gain of a split"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "children")
    forms: ClassVar[tuple[str, ...]] = ("equal-weights",)
    twists: ClassVar[tuple[str, ...]] = ("no-gain", "equal-sizes")
    compares: ClassVar[bool] = False
    card_steps: ClassVar[tuple[str, ...]] = ("A.child1", "A.after", "A.gain")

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
        classes, children = len(candidates[0][0]), len(candidates[0])
        # Many counts read well only in a table.
        small = classes * children * len(candidates) <= 12
        return cls(
            candidates=candidates,
            criterion=recipe.criterion,
            log=recipe.log,
            form=recipe.form,
            story=tell(rng, classes, (children,) * len(candidates)),
            layout=rng.choice(("table", "tree", "prose")) if small else "table",
        )

    def validate(self) -> None:
        super().validate()
        if len(self.candidates[0]) < 2 or self.compares != (len(self.candidates) > 1):
            wanted = "two or more splits" if self.compares else "one split"
            raise InputError(f"A {self.kind} problem holds {wanted}.")

    def _each(self) -> list[tuple[str, Split, Attribute]]:
        return list(zip(self.names, self.candidates, self.words.attributes, strict=True))

    @property
    def _measures(self) -> dict[str, Criterion]:
        """By the prefix of their steps, which a lone criterion doesn't need."""
        names = self.criterion.split("+")
        return {f"{n}." * (len(names) > 1): criterion_named(n, self.log) for n in names}

    def last_number(self) -> str:
        if not self.compares:
            return f"A.{self.measure.ranks_by}"
        return f"{next(iter(self._measures))}best_score"

    def mistakes(self) -> Sequence[Mistake]:
        found = {m: None for each in self._measures.values() for m in each.mistakes}
        return (*found, *self.own_mistakes)

    def steps(self) -> list[Step]:
        steps: list[Step] = []
        for prefix, measure in self._measures.items():
            own = self._steps_by(measure, prefix)
            steps += [_under(prefix[:-1], step) for step in own] if prefix else own
        return steps

    def _steps_by(self, measure: Criterion, prefix: str) -> list[Step]:
        parent, each = self.parent, self._each()
        steps = [
            parent_step(
                measure,
                len(parent),
                parent,
                step=f"{prefix}parent",
                note=bracketed(parent),
            )
        ]
        for name, split, attribute in each:
            steps += self._steps_of(measure, prefix, name, split, attribute)
        if not self.compares:
            return steps
        ranked = ranking(measure, {name: (prefix + name, len(split)) for name, split, _ in each})
        among = Choice(tuple(self.names), tuple((a.name, name) for name, _, a in each if a.name))
        return steps + choice_steps(measure, among, lambda w: ranked, prefix=prefix)

    def _steps_of(
        self, measure: Criterion, prefix: str, name: str, split: Split, attribute: Attribute
    ) -> list[Step]:
        parent = f"{prefix}parent"
        steps = candidate_steps(
            measure,
            len(split[0]),
            split,
            prefix=prefix + name,
            name=name,
            notes=[
                f"{value} {bracketed(child)}" if self.story else bracketed(child)
                for value, child in zip(attribute.values, split, strict=True)
            ],
            section=_heading(name, attribute),
            parent=parent,
        )
        if self.form != "equal-weights":
            return steps
        children = [step.id for step in steps[: len(split)]]
        equal_gain = structs.replace(
            steps[-1],
            id=f"{prefix}{name}.equal_gain",
            label=f"Equal-weight gain for {name}",
            answer=Quantity(carries_zero=False),
            formula=lambda w: decrease(
                w, Drop(w[parent], plain_average(w, Children((), (), [w[s] for s in children])))
            ),
            ask="final",
            apart=False,
            identity=None,
        )
        return [*steps, equal_gain]

    def statement(self) -> list[Block]:
        words, parent = self.words, self.parent
        proposed = (
            f"{('Two', 'Three', 'Four', 'Several')[min(len(self.candidates), 5) - 2]} splits are"
            if self.compares
            else "One split is"
        )
        lead = (
            f"{words.opening} A node holds {sum(parent)} {words.unit}: {self.described(parent)}. "
            f"{proposed} proposed."
        ).strip()
        if self.layout == "prose":
            return [lead, *(self._prose(*each) for each in self._each())]
        figure = self._tree if self.layout == "tree" else self._table
        return [lead, Gallery(tuple(figure(*each) for each in self._each()))]

    def _prose(self, name: str, split: Split, attribute: Attribute) -> str:
        children = "; ".join(
            f"child {number} ({value}) gets {self.described(child)}"
            for number, (value, child) in enumerate(zip(attribute.values, split, strict=True), 1)
        )
        return f"Split {name}, on {attribute.name}: {children}."

    def _table(self, name: str, split: Split, attribute: Attribute) -> Table:
        rows = tuple(
            (self._child(number, value), *map(str, child))
            for number, (value, child) in enumerate(zip(attribute.values, split, strict=True), 1)
        )
        return Table(("Child", *map(capital, self.words.classes)), rows, _heading(name, attribute))

    def _tree(self, name: str, split: Split, attribute: Attribute) -> Drawing:
        branches = tuple(
            (self._child(number, value), Node(tuple(self.tally(child))))
            for number, (value, child) in enumerate(zip(attribute.values, split, strict=True), 1)
        )
        root = Node((f"{sum(self.parent)} {self.words.unit}",), branches, shaded=True)
        return draw_tree(root, _heading(name, attribute))

    def _child(self, number: int, value: str) -> str:
        return f"{number}. {value}" if self.story else str(number)

    def task(self) -> str:
        measures = list(self._measures.values())
        which = "each split" if self.compares else "the split"
        if len(measures) > 1:
            titles = listed(f"{m.title} (by {m.rank_noun})" for m in measures)
            task = f"Rank the splits under each of {titles}, and say which split each one makes."
        else:
            task = f"Using {self.measure.title}, find the {self.measure.rank_noun} of {which}"
            task += ", and say which split the tree should make." if self.compares else "."
        if self.form == "equal-weights":
            task += " Then find the gain that giving the children equal weights would suggest."
        return task

    def conventions(self) -> list[str]:
        measures = self._measures.values()
        return [*(m.definition for m in measures), gain_convention(self.measure)]

    def recap(self) -> list[Block]:
        sums = "; ".join(
            f"{name}: {' + '.join(map(bracketed, split))} = {bracketed(self.parent)}"
            for name, split, _ in self._each()
        )
        classes = f"Counts are ({', '.join(self.words.classes)}). " if self.story else ""
        return [f"{classes}The totals add up. {sums}."]

    def givens(self, step: str, solution: Solution) -> list[Block]:
        if step not in ("A.after", "A.gain"):
            return super().givens(step, solution)
        noun = self.measure.noun
        rows = tuple(
            (str(number), str(sum(child)), str(solution.shown(f"A.child{number}")))
            for number, child in enumerate(self.candidates[0], 1)
        )
        children = Table(("Child", "Records", capital(noun)), rows, "Split A")
        if step == "A.after":
            return [children]
        after = f"After split A, it is {solution.shown('A.after')}."
        return [f"A node has {noun} {solution.shown('parent')}. {after}"]

    def remarks(self, solution: Solution) -> list[Block]:
        return [averaging_remark(solution, self.names, prefix) for prefix in self._measures]


class CompareProblem(SplitProblem, frozen=True, kw_only=True, tag="compare"):
    topic: ClassVar[str] = "The best of several splits"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "children", "candidates")
    twists: ClassVar[tuple[str, ...]] = TWISTS
    compares: ClassVar[bool] = True
    card_steps: ClassVar[tuple[str, ...]] = ()
    several_criteria: ClassVar[bool] = True


def _under(criterion: str, step: Step) -> Step:
    section = f"{step.section} ({criterion})" if step.section else ""
    return structs.replace(step, label=f"{step.label} ({criterion})", section=section)


def _heading(name: str, attribute: Attribute) -> str:
    return f"Split {name}: {attribute.name}" if attribute.name else f"Split {name}"
