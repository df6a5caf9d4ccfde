"""`bagging`: combine the trees' class probabilities, by a majority vote and by their mean."""

from collections.abc import Hashable, Mapping
from functools import partial
from random import Random
from typing import Annotated, ClassVar, Self

from msgspec import Meta, Struct

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice, Count, Names, Quantity
from generator.engine.precision import Precision, same
from generator.engine.solution import Solution
from generator.engine.steps import Mistake, Number, Role, Step, Variant, Work
from generator.errors import InputError
from generator.figures.blocks import Block, across
from generator.kinds.bagging_chances import ChancesProblem
from generator.kinds.bagging_out_of_bag import OutOfBagProblem
from generator.kinds.shared.decimals import Name, mean_of, printed

_TREES = (5, 7, 9)
_CLEAR_OF_A_HALF = 0.01
_Probability = Annotated[float, Meta(ge=0, le=1)]


class Ballot(Struct, frozen=True):
    probabilities: tuple[float, ...]  # of the first class
    classes: tuple[str, str]

    @property
    def votes(self) -> int:
        return sum(p > 0.5 for p in self.probabilities)

    def winner(self, share: float) -> Names:
        return frozenset(self.classes if same(share, 0.5) else [self.classes[share < 0.5]])

    def by_vote(self, votes: float) -> Names:
        voting = sum(p != 0.5 for p in self.probabilities)
        return self.winner(votes / voting if voting else 0.5)


AVERAGE: Role[Ballot] = Role("average")
VOTE: Role[Ballot] = Role("vote", regroups=True)

_ONE_RULE_FOR_THE_OTHER = Mistake(
    "vote-and-mean-confused",
    "Confused the vote with the mean",
    "Used the share of the votes for the mean probability, or the mean to settle the vote.",
    (
        Variant(
            AVERAGE,
            lambda w, at: w.ratio(at.votes, len(at.probabilities)),
            "You gave the share of the votes",
            "Did you give the share of the votes",
            "Average the probabilities themselves",
            "mean",
        ),
        Variant(
            VOTE,
            lambda w, at: at.winner(mean_of(Work({}), at.probabilities)),
            "You settled the vote by the mean probability",
            "Did you settle the vote by the mean probability",
            "Each tree has one vote, however sure it is",
            "vote",
        ),
    ),
    headline=True,
)


class BaggingProblem(Drawable, frozen=True, kw_only=True, tag="bagging"):
    probabilities: Annotated[tuple[_Probability, ...], Meta(min_length=2, max_length=30)]
    classes: tuple[Name, Name] = ("yes", "no")
    opening: str = ""

    topic: ClassVar[str] = "Bagged votes"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = (_ONE_RULE_FOR_THE_OTHER,)
    other_forms: ClassVar[Mapping[str, type[Drawable]]] = {
        "out-of-bag": OutOfBagProblem,
        "chances": ChancesProblem,
    }
    forms: ClassVar[tuple[str, ...]] = tuple(other_forms)
    given_keys: ClassVar[tuple[str, ...]] = ("probabilities", "classes")

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        story = recipe.setting(rng).tell(rng, 2, alone=False)
        step, disagree = 5 if recipe.difficulty == 0 else 1, rng.random() < 0.5
        hundredths = [n for n in range(5, 96, step) if n != 50]
        for _ in range(50):
            drawn = tuple(n / 100 for n in rng.choices(hundredths, k=_TREES[recipe.difficulty]))
            problem = cls(
                probabilities=drawn,
                classes=(story.classes[0], story.classes[1]),
                opening=story.opening,
            )
            solution = Solution(problem)
            values = solution.values
            clear = abs(values["mean"] - 0.5) >= _CLEAR_OF_A_HALF
            if clear and (values["by_vote"] != values["by_mean"]) == disagree:
                return problem if lies_apart(solution, precision) else None
        return None

    def validate(self) -> None:
        if self.classes[0].casefold() == self.classes[1].casefold():
            raise InputError("The two classes must differ.")

    def twin(self) -> Hashable:
        return tuple(sorted(self.probabilities))

    def sole_step(self) -> str:
        return "mean"

    def steps(self) -> list[Step]:
        ballot, first = Ballot(self.probabilities, self.classes), self.classes[0]
        a_class, many = Choice(self.classes), len(self.probabilities)

        def by_vote(w: Work) -> Number:
            return w.apply(VOTE, lambda w, at: at.by_vote(w.amount("votes")), ballot)

        def mean(w: Work) -> Number:
            return w.apply(AVERAGE, lambda w, at: mean_of(w, at.probabilities), ballot)

        def by_mean(w: Work) -> Number:
            return ballot.winner(w.amount("mean"))

        step, a_share = partial(Step, group="trees"), Quantity(0, 1, as_fraction=False)
        return [
            step(
                "votes",
                "Votes for the first class",
                Count(0, many),
                lambda w: w.number(ballot.votes),
                "key",
                note=f"{ballot.votes} of {many} are over 0.5",
                wording=f"Votes for “{first}”",
            ),
            step("by_vote", "Class by majority vote", a_class, by_vote, "final"),
            step("mean", "Mean probability", a_share, mean, "final", apart=True),
            step("by_mean", "Class by mean probability", a_class, by_mean, "final"),
        ]

    def statement(self) -> list[Block]:
        many = len(self.probabilities)
        lead = (
            f"{self.opening} Each of {many} bagged trees estimates the probability that a new "
            f"record is “{self.classes[0]}”, and not “{self.classes[1]}”."
        )
        return [lead.strip(), across("Tree", ("Probability", *map(printed, self.probabilities)))]

    def task(self) -> str:
        return "Classify the record by majority vote, and then by the mean probability."

    def formulas(self) -> list[str]:
        return ["A tree votes for the class to which it gives a probability over 0.5."]
