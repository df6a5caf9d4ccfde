"""`split`, form `impurities`: the gain, from the children's sizes and impurities."""

from collections.abc import Hashable, Sequence
from random import Random
from typing import Annotated, ClassVar, Self

from msgspec import Meta, field, structs

from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Quantity
from generator.engine.key import Key
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Step
from generator.errors import InputError
from generator.figures.blocks import Block, Table
from generator.kinds.shared.decimals import Amount, Size, printed, worked
from generator.kinds.shared.scored import ScoredProblem, pitfall
from generator.kinds.shared.split_draws import draw_candidates
from generator.text.wording import capital
from generator.trees.counting import COUNTING_MISTAKES
from generator.trees.criterion import rough_impurity
from generator.trees.nodes import Tally, totals
from generator.trees.splits import Scorer, candidate


class ImpuritiesProblem(ScoredProblem, frozen=True, kw_only=True, tag="split/impurities"):
    children: Annotated[tuple[Size, ...], Meta(min_length=2, max_length=50)] = field(name="sizes")
    impurities: tuple[Amount, ...]
    before: Amount | None = None  # the parent's impurity
    opening: str = ""

    topic: ClassVar[str] = "Gain from given impurities"
    sizes: ClassVar[tuple[str, ...]] = ("classes", "children")
    given_keys: ClassVar[tuple[str, ...]] = ("sizes", "impurities", "before")

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        if (drawn := draw_candidates(rng, recipe, precision, compare=False)) is None:
            return None
        (split,), scale = drawn, rng.choice((1, 2, 5, 10)) if recipe.criteria[0].per_record else 1
        before, *impurities = (
            abs(round(rough_impurity(recipe.criteria[0], Tally(counts)), 3))
            for counts in (totals(split), *split)
        )
        problem = cls(
            children=tuple(scale * sum(child) for child in split),
            impurities=tuple(impurities),
            before=before,
            opening=recipe.setting(rng).tell(rng, len(split[0])).opening,
            criterion_id=recipe.criterion,
            log=recipe.log,
        )
        fair = recipe.twist or lies_apart(Solution(problem), precision)
        return problem if fair else None

    def validate(self) -> None:
        if len(self.children) != len(self.impurities):
            raise InputError("Give a size and an impurity for each child.")

    def twin(self) -> Hashable:
        return self.before, frozenset(zip(self.children, self.impurities, strict=True))

    def mistakes(self) -> Sequence[Mistake]:
        """None that is made in working out an impurity."""
        return [
            each
            for each in super().mistakes()
            if each not in COUNTING_MISTAKES
            and all(variant.role is not self.criterion.role for variant in each.variants)
        ]

    def sole_step(self) -> str:
        return "A.after" if self.before is None else f"A.{self.criterion.ranks_by}"

    def steps(self) -> list[Step]:
        nodes, place = [Tally((size,)) for size in self.children], candidate("A")
        scorer, whole = Scorer(self.criterion, Tally((sum(self.children), 0))), Tally((1, 1))
        stated = dict(zip(place.each("child", len(nodes)), self.impurities, strict=True))
        stated["parent"] = self.before or 0
        most = max(*stated.values(), self.criterion.range(scorer.whole).high)

        def adapted(step: Step) -> Step:
            if step.id in stated:
                value = stated[step.id]
                answer = Quantity(0, most, as_fraction=False)
                return structs.replace(
                    step, answer=answer, formula=lambda w: worked(w, value), ask=None, apart=False
                )
            if step.id in ("A.after", "A.gain") and isinstance(step.answer, Quantity):
                answer = structs.replace(step.answer, high=most, as_fraction=False)
                return structs.replace(step, answer=answer)
            return step

        steps = [
            *scorer.parent_steps(lambda w: whole),
            *scorer.candidate_steps(lambda w: nodes, place, [""] * len(nodes), tallied=True),
        ]
        last = [step.id for step in steps].index(self.sole_step())
        return [*map(adapted, steps[:last]), structs.replace(adapted(steps[last]), ask="final")]

    def statement(self) -> list[Block]:
        noun, pairs = self.criterion.noun, zip(self.children, self.impurities, strict=True)
        parent = "" if self.before is None else f"A node has {noun} {printed(self.before)}. "
        rows = tuple(
            (str(n), str(size), printed(value)) for n, (size, value) in enumerate(pairs, 1)
        )
        lead = f"{self.opening} {parent}One split is proposed."
        return [" ".join(lead.split()), Table(("Child", "Records", capital(noun)), rows, "Split A")]

    def task(self) -> str:
        criterion = self.criterion
        if self.before is None:
            return f"Find the {criterion.noun} after the split."
        return f"Find the {criterion.rank_noun} of the split."

    def remarks(self, key: Key) -> list[Block]:
        return [] if self.before is None else pitfall(key, self.criterion, "A")
