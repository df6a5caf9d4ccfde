"""`error-prune`: keep a split or prune it, by an estimate of each one's error."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from random import Random
from typing import Any, ClassVar, Self

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import is_clear, least_lead, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice, Count, Quantity
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Step, Work
from generator.errors import InputError
from generator.figures.blocks import Block, Gallery
from generator.kinds.parts.estimates import (
    CHARGED,
    ERRORS,
    ESTIMATE_MISTAKES,
    Judged,
    errors_by,
    upper_bound,
)
from generator.kinds.shared.counts import check_counts, draw_leaves, sole_split
from generator.kinds.shared.decimals import Amount, Size, exact, printed, worked
from generator.kinds.shared.presenting import leaf_table
from generator.text.wording import bracketed, capital
from generator.trees.criterion import Place
from generator.trees.nodes import Counts, Split, majority, totals
from generator.trees.roles import WEIGH, Children, proportions, weighted_sum

_LEAVES = (2, 3, 4)
_SIDES = {"prune": "the node as a leaf", "keep": "the split"}


class ErrorPruneProblem(Drawable, frozen=True, kw_only=True, tag="error-prune"):
    """It has one of a `penalty`, `validation` counts and a `z`."""

    leaves: Split
    penalty: Amount | None = None
    validation: Split | None = None
    z: Amount | None = None
    records: Size | None = None  # in the whole tree, if the penalty is spread over those
    classes: tuple[str, ...] = ()
    opening: str = ""

    topic: ClassVar[str] = "Pruning by estimated error"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = ESTIMATE_MISTAKES
    forms: ClassVar[tuple[str, ...]] = ("validation", "c45")
    sizes: ClassVar[tuple[str, ...]] = ("children",)
    given_keys: ClassVar[tuple[str, ...]] = ("splits", "penalty", "validation", "z", "records")

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        return super().given(sole_split(keys, "leaves"))

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        many = recipe.children or _LEAVES[recipe.difficulty]
        story = recipe.setting(rng).tell(rng, recipe.class_count())
        wanted = rng.choice(list(_SIDES))  # first, so that neither is the likely answer
        for _ in range(40):
            leaves, other = (draw_leaves(rng, many, len(story.classes)) for _ in range(2))
            # Most leaves keep their majority on new records.
            other = tuple(
                _ranked_as(counts, leaf) if rng.random() < 0.7 else counts
                for counts, leaf in zip(other, leaves, strict=True)
            )
            problem = cls(
                leaves=leaves,
                penalty=None if recipe.form else rng.choice((0.5, 1, 1.5, 2)),
                validation=other if recipe.form == "validation" else None,
                z=rng.choice((0.69, 1, 1.15, 1.28)) if recipe.form == "c45" else None,
                classes=story.classes,
                opening=story.opening,
            )
            solution = Solution(problem)
            scores = [solution.values[f"{side}.estimate"] for side in _SIDES]
            clear = is_clear(scores, least_lead(precision)) and is_clear(totals(leaves), 1)
            if clear and solution.values["decision"] == {wanted}:
                return problem if lies_apart(solution, precision) else None
        return None

    def validate(self) -> None:
        check_counts([self.leaves])
        if [self.penalty, self.validation, self.z].count(None) != 2 or len(self.leaves) < 2:
            raise InputError("Give a split's leaves, and one of penalty, validation and z.")
        if self.validation is not None:
            counts = [n for leaf in self.validation for n in leaf]
            fits = list(map(len, self.validation)) == list(map(len, self.leaves))
            if not fits or min(counts) < 0 or not any(counts):
                raise InputError("validation needs the counts of each class in each leaf.")
        if self.records and (self.penalty is None or self.records < sum(totals(self.leaves))):
            raise InputError("records goes with penalty, and counts at least those in the leaves.")

    def twin(self) -> Hashable:
        return tuple(sorted(self.leaves)), self.penalty, self.validation, self.z

    def sole_step(self) -> str:
        return "keep.estimate"

    def _side(self, side: str, leaves: Split, scored: Split) -> list[Step]:
        name, size = _SIDES[side], self.records or sum(totals(scored))
        place = Place(
            prefix=f"{side}.", name=name, section=capital(name), row=side.title(), group="sides"
        )

        def bound(number: int, counts: Counts) -> Step:
            def formula(w: Work) -> Number:
                return upper_bound(w, counts, worked(w, self.z or 0))

            id, label = f"leaf{number}.bound", f"Bound for leaf {number}"
            return Step(id, label, Quantity(0, 1), formula, "key", place.section, bracketed(counts))

        def by_bounds(w: Work) -> Number:
            sizes = list(map(sum, leaves))
            at = Children(sizes, proportions(w, sizes, "weight"), [w[step.id] for step in bounds])
            return w.apply(WEIGH, weighted_sum, at)

        def by_errors(w: Work) -> Number:
            if self.penalty is None:
                return w.ratio(w[errors.id], size)
            charged = w.apply(CHARGED, lambda w, many: many, len(leaves))
            return (w[errors.id] + worked(w, self.penalty) * charged) / w.number(size)

        def estimate(formula: Callable[[Work], Number]) -> Step:
            most = 1 + exact(self.penalty or 0) * Fraction(len(leaves), size)
            label, answer = "Estimated error of {name}", Quantity(0, float(most))
            return place.step(
                "estimate",
                label,
                answer,
                formula,
                ask="final",
                apart=True,
                column="Estimated error",
            )

        if self.z is not None:
            bounds = [bound(number, counts) for number, counts in enumerate(leaves, 1)]
            return [*bounds, estimate(by_bounds)] if bounds[1:] else [estimate(bounds[0].formula)]
        at = Judged(leaves, scored)
        errors = place.step(
            "errors",
            "Errors of {name}",
            Count(0, size),
            lambda w: w.apply(ERRORS, lambda w, at: errors_by(w, at, at.labelled), at),
            ask="key",
            note=", ".join(map(bracketed, scored)),
            column="Errors",
        )
        return [errors, estimate(by_errors)]

    def steps(self) -> list[Step]:
        scored = self.validation or self.leaves

        def decision(w: Work) -> Number:
            best = w.best({side: f"{side}.estimate" for side in _SIDES}, smallest=True)
            return frozenset({"prune"}) if best == frozenset(_SIDES) else best

        words = dict.fromkeys(("yes", "pruned"), "prune")
        words |= dict.fromkeys(("no", "don't prune", "do not prune"), "keep")
        return [
            *self._side("prune", (totals(self.leaves),), (totals(scored),)),
            *self._side("keep", self.leaves, scored),
            Step(
                "decision",
                "Prune the split?",
                Choice(tuple(_SIDES), tuple(words.items())),
                decision,
                "final",
                "The choice",
                group="sides",
            ),
        ]

    def statement(self) -> list[Block]:
        tables = [leaf_table(self.leaves, self.classes, "Training records")]
        if self.validation:
            tables.append(leaf_table(self.validation, self.classes, "Validation records"))
        whole = f" The whole tree has {self.records} records." if self.records else ""
        lead = f"{self.opening} A node is split into {len(self.leaves)} leaves.{whole}"
        return [lead.strip(), Gallery(tuple(tables))]

    def _method(self) -> str:
        if self.penalty is not None:
            return f"the pessimistic error rate, with a penalty of {printed(self.penalty)} a leaf"
        return (
            "the validation error rate"
            if self.z is None
            else f"C4.5's bound, with z = {printed(self.z)}"
        )

    def task(self) -> str:
        return f"Using {self._method()}, say whether the split should be pruned."

    def task_for(self, step: Step) -> str:
        return f"Use {self._method()}. {super().task_for(step)}"

    def conventions(self) -> list[str]:
        bound = (
            "For N records with the training error rate f, the bound is "
            "(f + z²/(2N) + z√(f(1 − f)/N + z²/(4N²)))/(1 + z²/N)."
        )
        tied = any(not is_clear(counts, 1) for counts in (*self.leaves, totals(self.leaves)))
        first = ["Of tied classes, a leaf predicts the first."] * bool(tied and self.validation)
        return [*[bound] * (self.z is not None), *first, "If the estimates are equal, prune."]

    def formulas(self) -> list[str]:
        if self.penalty is not None:
            return ["The pessimistic rate is (errors + penalty × leaves)/records."]
        if self.z is not None:
            return ["A split's estimate is the mean of its leaves' bounds, weighted by size."]
        return ["A leaf predicts the majority class of its training records."]


def _ranked_as(counts: Counts, model: Counts) -> Counts:
    """The counts, turned so that their largest stands where the model's does."""
    turn = majority(counts) - majority(model)
    return counts[turn:] + counts[:turn]
