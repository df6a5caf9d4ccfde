"""`boosting`: fit stumps to the residuals in turn, and predict a new record."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from random import Random
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Role, Step, Work, one_way
from generator.errors import InputError
from generator.figures.blocks import Block, across
from generator.kinds.boosting_leaves import SUM_OF_TREES, LeavesProblem, Rate
from generator.kinds.parts.shrinkage import (
    PREDICT,
    SHRINKAGE_MISTAKES,
    UPDATE,
    Boosted,
    Residual,
    boosted,
    updated,
)
from generator.kinds.shared.columns import CUT_CONVENTION
from generator.kinds.shared.decimals import Name, Signed, mean_of, printed, worked
from generator.kinds.shared.recorded import draw_levels
from generator.text.wording import listed

_SIZES = ((4, 2), (5, 2), (6, 3))  # records and trees
_SIDES = ("left", "right")
_Several = Annotated[tuple[Signed, ...], Meta(min_length=2, max_length=12)]

# Its record is the steps of the residuals in a leaf, and whether the loss is absolute.
LEAF: Role[tuple[Sequence[str], bool]] = Role("leaf")


def _leaf(w: Work, residuals: Sequence[str], median: bool) -> Number:
    if median:
        size = len(residuals)
        residuals = sorted(residuals, key=w.amount)[(size - 1) // 2 : size // 2 + 1]
    values = [w[step] for step in residuals]
    return w.noted(sum(values) / len(values), "mean") if values[1:] else values[0]


_MEAN_FOR_MEDIAN = one_way(
    "mean-for-median",
    "Took the mean under absolute loss",
    "Gave a leaf the mean of its residuals, where absolute loss wants their median.",
    LEAF,
    lambda w, at: _leaf(w, at[0], False) if at[1] and at[0][2:] else None,
    "You took the mean of the residuals",
    "Did you take the mean of the residuals",
    "Their median makes the absolute loss least",
)


class BoostingProblem(Drawable, frozen=True, kw_only=True, tag="boosting"):
    """With no `cuts`, all the records lie in one leaf, and only its value is asked."""

    x: Annotated[tuple[Signed, ...], Meta(max_length=12)] = ()
    y: _Several
    cuts: Annotated[tuple[Signed, ...], Meta(max_length=6)] = ()  # one for each stump
    rate: Rate = 1
    new: Signed = 0  # the x to predict at
    form: str | None = None
    names: tuple[Name, Name] = ("x", "y")
    opening: str = ""

    topic: ClassVar[str] = "Boosting"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = (*SHRINKAGE_MISTAKES, _MEAN_FOR_MEDIAN)
    other_forms: ClassVar[Mapping[str, type[Drawable]]] = {"leaves": LeavesProblem}
    forms: ClassVar[tuple[str, ...]] = ("from-mean", "absolute-loss", *other_forms)
    given_keys: ClassVar[tuple[str, ...]] = ("x", "y", "cuts", "rate", "new", "form")
    fits_a_card: ClassVar[bool] = False
    card_steps: ClassVar[tuple[str, ...]] = ("t2.r1", "prediction")

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        if 0 < len({"x", "cuts", "new"} & keys.keys()) + ("rate" in keys) < 4:
            raise InputError("Give x, y, cuts, rate and new; or for one leaf, its residuals as y.")
        return super().given(keys)

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        (records, trees), setting = _SIZES[recipe.difficulty], recipe.setting(rng)
        *xs, new = draw_levels(rng, setting, records + 1)
        xs.sort()
        cuts = tuple((xs[n - 1] + xs[n]) / 2 for n in rng.sample(range(1, records), trees))
        problem = cls(
            x=tuple(xs),
            y=tuple(rng.sample(range(2, 40), records)),
            cuts=cuts,
            rate=rng.choice((0.1, 0.2, 0.25, 0.3, 0.4, 0.6)),
            new=new,
            form=recipe.form,
            names=(setting.measurement[0], setting.outcome(0)),
            opening=setting.tell(rng, 0, alone=False).opening,
        )
        solution = Solution(problem)
        # Short decimals, and no leaf that a guess of 0 would hit.
        leaves = [solution.values[f"t{n + 1}.{side}"] for n in range(trees) for side in _SIDES]
        short = all(v and abs(v * 1000 - round(v * 1000)) < 1e-6 for v in leaves[:-2])
        fair = short and all(leaves) and new not in cuts and lies_apart(solution, precision)
        return problem if fair else None

    def validate(self) -> None:
        if self.cuts and len(self.x) != len(self.y):
            raise InputError("Give as many values of y as of x.")
        if not all(min(self.x) < cut <= max(self.x) for cut in self.cuts):
            raise InputError("A cut leaves one side empty.")
        if self.form in self.other_forms or self.form not in (None, *self.forms):
            raise InputError(
                f"With x and y, the form is from-mean or absolute-loss, not {self.form}."
            )

    def twin(self) -> Hashable:
        return self.y, self.rate, tuple(sum(x < cut for x in self.x) for cut in self.cuts)

    def sole_step(self) -> str:
        return "prediction" if self.cuts else "leaf"

    @property
    def _from_mean(self) -> bool:
        return self.form == "from-mean"

    @property
    def _answer(self) -> Quantity:
        reach = 2 * max(map(abs, self.y))
        return Quantity(-reach, reach, as_fraction=False)

    def _reached(self, tree: int, x: float) -> str:
        return f"t{tree}.{_SIDES[x >= self.cuts[tree - 1]]}"

    def _leaf_of(self, residuals: Sequence[str]) -> Callable[[Work], Number]:
        at = residuals, self.form == "absolute-loss"
        return lambda w: w.apply(LEAF, lambda w, at: _leaf(w, *at), at)

    def _round(self, tree: int) -> list[Step]:
        section = f"Tree {tree}: {self.names[0]} < {printed(self.cuts[tree - 1])}"

        def residual(number: int, x: float, y: float) -> Step:
            def formula(w: Work) -> Number:
                if tree == 1:
                    return worked(w, y) - w["start"] if self._from_mean else worked(w, y)
                before, leaf = w[f"t{tree - 1}.r{number}"], w[self._reached(tree - 1, x)]
                return w.apply(UPDATE, updated, Residual(before, worked(w, self.rate), leaf))

            return Step(
                f"t{tree}.r{number}",
                f"Residual of record {number} for tree {tree}",
                self._answer,
                formula,
                "all" if tree > 1 or self._from_mean else None,
                section,
                brief=f"Residual of record {number}",
                row=f"Tree {tree}",
                column=f"Residual {number}",
            )

        def leaf(side: str) -> Step:
            name = f"t{tree}.{side}"
            inside = [n for n, x in enumerate(self.x, 1) if self._reached(tree, x) == name]
            return Step(
                name,
                f"{side.title()} leaf of tree {tree}",
                self._answer,
                self._leaf_of([f"t{tree}.r{number}" for number in inside]),
                "key",
                section,
                f"record{'s' * (len(inside) > 1)} {', '.join(map(str, inside))}",
                apart=True,
                brief=f"{side.title()} leaf",
                row=f"Tree {tree}",
                column=f"{side.title()} leaf",
            )

        records = enumerate(zip(self.x, self.y, strict=True), 1)
        return [*(residual(number, x, y) for number, (x, y) in records), *map(leaf, _SIDES)]

    def _lone_leaf(self) -> list[Step]:
        def residual(number: int, y: float) -> Step:
            label = f"Residual of record {number}"
            return Step(f"r{number}", label, self._answer, lambda w: worked(w, y), None)

        residuals = [residual(number, y) for number, y in enumerate(self.y, 1)]
        leaf = self._leaf_of([step.id for step in residuals])
        return [*residuals, Step("leaf", "Value of the leaf", self._answer, leaf, "final")]

    def steps(self) -> list[Step]:
        if not self.cuts:
            return self._lone_leaf()
        trees = range(1, len(self.cuts) + 1)

        def prediction(w: Work) -> Number:
            start = w["start"] if self._from_mean else None
            leaves = [w[self._reached(tree, self.new)] for tree in trees]
            return w.apply(PREDICT, boosted, Boosted(start, worked(w, self.rate), leaves))

        def start(w: Work) -> Number:
            return w.noted(mean_of(w, self.y), "mean")

        answer, section = self._answer, "The new record"
        note = f"{self.names[0]} = {printed(self.new)}"
        return [
            *[Step("start", "Starting value", answer, start, "key")] * self._from_mean,
            *(step for tree in trees for step in self._round(tree)),
            Step(
                "prediction", "Prediction", answer, prediction, "final", section, note, apart=True
            ),
        ]

    def statement(self) -> list[Block]:
        start = f"the mean of {self.names[1]}" if self._from_mean else "0"
        loss = "absolute" if self.form == "absolute-loss" else "squared"
        if not self.cuts:
            residuals = listed(map(printed, self.y))
            return [f"In boosting under {loss} loss, a leaf holds the residuals {residuals}."]
        xs, ys = (self.names[0], *map(printed, self.x)), (self.names[1], *map(printed, self.y))
        cuts = listed(f"tree {n} at {printed(cut)}" for n, cut in enumerate(self.cuts, 1))
        return [
            f"{self.opening} A model is boosted under {loss} loss. It starts from {start}, and "
            f"has the shrinkage λ = {printed(self.rate)}.".strip(),
            across("Record", xs, ys),
            f"Each tree is a stump on {self.names[0]}: {cuts}. A new record has "
            f"{self.names[0]} = {printed(self.new)}.",
        ]

    def task(self) -> str:
        if not self.cuts:
            return "Find the value of the leaf."
        return "Find each tree's leaves, and then the prediction for the new record."

    def conventions(self) -> list[str]:
        return ["A leaf is given before shrinkage.", *[CUT_CONVENTION] * bool(self.cuts)]

    def formulas(self) -> list[str]:
        middle = "median" if self.form == "absolute-loss" else "mean"
        return [
            f"A leaf is the {middle} of its records' residuals, and each residual then falls by λ "
            "times its leaf.",
            SUM_OF_TREES,
        ]
