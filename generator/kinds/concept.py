"""`concept`: which of three statements are true?"""

from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from random import Random
from typing import Annotated, ClassVar, Self

from msgspec import Meta, Struct

from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.engine.answers import Subset
from generator.engine.key import Key
from generator.engine.precision import Precision
from generator.engine.steps import Mistake, Number, Role, Step, Variant, Work
from generator.figures.blocks import Block
from generator.text.content import Fact, content

_NUMERALS = ("I", "II", "III")
_Sentence = Annotated[str, Meta(max_length=1000)]


class Statement(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """It is stored whole, so that a sheet outlives any change to the facts."""

    text: _Sentence
    true: bool
    reason: _Sentence = ""
    source: _Sentence = ""
    fact: str = ""


class Judgement(Struct, frozen=True):
    numeral: str
    statement: Statement

    @property
    def taken(self) -> str:
        return "false" if self.statement.true else "true"

    @property
    def verdict(self) -> str:
        it = self.statement
        source = f" ({it.source})" if it.source else ""
        return f"{self.numeral} is {'true' if it.true else 'false'}. {it.reason}{source}".strip()

    @property
    def reason(self) -> str:
        return self.statement.reason.removesuffix(".") or f"It is not {self.taken}"


JUDGE: Role[Judgement] = Role("judge")


def _misjudging(field: str, value: str, id: str = "") -> Variant:
    def rule(w: Work, at: Judgement) -> bool | None:
        seen = at.numeral if field == "numeral" else at.statement.fact
        return not at.statement.true if seen == value else None

    told = "statement {at.numeral} to be {at.taken}"
    return Variant(JUDGE, rule, f"You took {told}", f"Did you take {told}", "{at.reason}", id)


@cache
def _facts() -> Mapping[str, Fact]:
    return content("statements", Fact)


@cache
def _misconception(name: str) -> Mistake:
    title = _facts()[name].misconception
    return Mistake(f"misconception/{name}", title, f"{title}.", (_misjudging("fact", name),))


@cache
def _misjudged(numerals: tuple[str, ...]) -> Mistake:
    summary = "Took a true statement to be false, or a false one to be true."
    variants = tuple(_misjudging("numeral", numeral, numeral) for numeral in numerals)
    return Mistake("misjudged-statement", "Misjudged a statement", summary, variants)


class ConceptProblem(Drawable, frozen=True, kw_only=True, tag="concept"):
    statements: tuple[Statement, Statement, Statement]

    topic: ClassVar[str] = "True or false"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = (_misjudged(_NUMERALS),)
    given_keys: ClassVar[tuple[str, ...]] = ("statements",)
    only_choices: ClassVar[bool] = True

    @classmethod
    def named_mistakes(cls) -> Sequence[Mistake]:
        return *cls.own_mistakes, *map(_misconception, _facts())

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        return cls._about(rng, rng.sample(list(_facts()), len(_NUMERALS)))

    @classmethod
    def draw_exposing(cls, rng: Random, mistake: str) -> Self | None:
        name = mistake.removeprefix("misconception/")
        while name in _facts():
            names = [name, *rng.sample(list(_facts()), len(_NUMERALS) - 1)]
            if problem := cls._about(rng, rng.sample(names, len(names))):
                return problem
        return None

    @classmethod
    def _about(cls, rng: Random, names: Sequence[str]) -> Self | None:
        """Of different topics, so that no statement gives another away."""
        facts = [_facts()[name] for name in names]
        hinted = any(fact.hints_at in names for fact in facts)
        if hinted or len({fact.topic for fact in facts}) < len(facts):
            return None
        first, second, third = (_stated(rng, name) for name in names)
        return cls(statements=(first, second, third))

    def validate(self) -> None:
        """Its types say it all."""

    def twin(self) -> Hashable:
        return frozenset(statement.text for statement in self.statements)

    def ingredients(self) -> set[Hashable]:
        return {statement.fact for statement in self.statements if statement.fact}

    def mistakes(self) -> Sequence[Mistake]:
        stock = {each.numeral: each.statement.fact for each in self._judgements}
        own = tuple(numeral for numeral, name in stock.items() if name not in _facts())
        known = [_misconception(name) for name in stock.values() if name in _facts()]
        return *known, _misjudged(own)

    @property
    def _judgements(self) -> list[Judgement]:
        return list(map(Judgement, _NUMERALS, self.statements, strict=False))

    def sole_step(self) -> str:
        return "true"

    def steps(self) -> list[Step]:
        def true(w: Work) -> Number:
            held = (
                at for at in self._judgements if w.apply(JUDGE, lambda w, at: at.statement.true, at)
            )
            return frozenset(at.numeral for at in held)

        digits = tuple((str(n), numeral) for n, numeral in enumerate(_NUMERALS, 1))
        return [Step("true", "The true statements", Subset(_NUMERALS, digits), true, "final")]

    def statement(self) -> list[Block]:
        return [f"{each.numeral}. {each.statement.text}" for each in self._judgements]

    def task(self) -> str:
        return "Which of these statements are true?"

    def task_for(self, step: Step) -> str:
        return self.task()

    def remarks(self, key: Key) -> list[Block]:
        return [each.verdict for each in self._judgements]


def _stated(rng: Random, name: str) -> Statement:
    fact, true = _facts()[name], rng.random() < 0.5
    numbers = rng.choice(fact.numbers or [{}])
    text, reason = (
        each.format_map(numbers) for each in (fact.true if true else fact.false, fact.reason)
    )
    return Statement(text, true, reason, fact.source, name)
