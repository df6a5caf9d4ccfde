"""`cp-table`: read the table that R's rpart prints, and choose a tree from it."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from random import Random
from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta, convert

from generator.dealing.drawable import Drawable
from generator.dealing.fairness import least_lead, lies_apart
from generator.dealing.recipe import Recipe
from generator.engine.answers import Choice, Names, Quantity
from generator.engine.precision import DUST, Precision
from generator.engine.solution import Solution
from generator.engine.steps import Ask, Mistake, Number, Step, Work
from generator.errors import InputError
from generator.figures.blocks import Block
from generator.kinds.parts.complexity import (
    COMPLEXITY_MISTAKES,
    FALL,
    FIRST_SPLIT,
    LEAST_ROW,
    ONE_SE,
    RESCALE,
    ErrorColumns,
    Fall,
    fall_per_split,
    first_cp,
    least_row,
)
from generator.kinds.parts.printcp import COLUMNS, printout, read_printout
from generator.kinds.shared.counts import check_counts, sole_split
from generator.kinds.shared.decimals import Amount, Size, exact, printed, worked
from generator.text.wording import bracketed
from generator.trees.nodes import Split, totals

_ROWS = (5, 6, 8)
_Column = Annotated[tuple[Amount, ...], Meta(max_length=60)]
_LEAVES = ("leaf", "leaves", "terminal node", "terminal nodes")


class CpTableProblem(Drawable, frozen=True, kw_only=True, tag="cp-table"):
    """A question may print only some columns, and each step is there if its data are."""

    cp: _Column = ()
    nsplit: tuple[Annotated[int, Meta(ge=0, le=10**6)], ...] = ()
    rel_error: _Column = ()
    xerror: _Column = ()
    xstd: _Column = ()  # for each row, or only for that of the least xerror
    # The root's errors, or its RSS, and the records.
    root_error: tuple[Annotated[float, Meta(ge=0, le=1e15)], Size] | None = None
    first_split: Split | None = None
    hidden: tuple[int, ...] = ()  # the rows whose CP is to be found; if none, all
    classes: tuple[str, ...] = ()
    opening: str = ""

    topic: ClassVar[str] = "Reading a cp table"
    own_mistakes: ClassVar[tuple[Mistake, ...]] = COMPLEXITY_MISTAKES
    given_keys: ClassVar[tuple[str, ...]] = (*COLUMNS, "root_error", "splits", "output")
    fits_a_card: ClassVar[bool] = False
    card_steps: ClassVar[tuple[str, ...]] = ("one_se", "r3.cp")

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> Self:
        keys = sole_split(keys, "first_split") if "splits" in keys else dict(keys)
        if isinstance(keys.get("xstd"), int | float):
            keys["xstd"] = [keys["xstd"]]
        if "output" in keys:
            output = convert(keys.pop("output"), Annotated[str, Meta(max_length=20_000)])
            keys = read_printout(output) | keys
        return super().given(keys)

    @classmethod
    def draw(cls, rng: Random, recipe: Recipe, precision: Precision) -> Self | None:
        rows, story = _ROWS[recipe.difficulty], recipe.setting(rng).tell(rng, 2)
        root = rng.choice((80, 100, 125, 160, 200, 250))
        records = rng.randint(2 * root + 10, 4 * root)
        # Each split saves fewer errors than the last, and the third row is several splits long.
        savings = sorted(rng.sample(range(1, root // 9 + rows), rows - 2), reverse=True)
        savings.insert(0, rng.randint(savings[0] + 2, root // 3 + savings[0]))
        lengths = [1, 1, rng.randint(2, 3), *rng.choices((1, 1, 2), k=rows - 4)]
        falls = (-saved * splits for saved, splits in zip(savings, lengths, strict=True))
        errors = list(accumulate(falls, initial=root))
        held_out = _held_out(rng, errors)
        if errors[-1] < root // 8 or max(held_out) > root:
            return None
        stray = rng.randint(1, root - savings[0] - 1)  # of the larger class, among the smaller
        small = stray, stray + savings[0]
        problem = cls(
            cp=(*(saved / root for saved in savings), min(0.01, savings[-1] / root / 2)),
            nsplit=tuple(accumulate(lengths, initial=0)),
            rel_error=tuple(e / root for e in errors),
            xerror=tuple(e / root for e in held_out),
            xstd=tuple(round(math.sqrt(e * (1 - e / records)) / root, 5) for e in held_out),
            root_error=(root, records),
            first_split=((records - root - small[0], root - small[1]), small),
            hidden=(1, 3),
            classes=story.classes,
            opening=story.opening,
        )
        solution = Solution(problem)
        near = min(abs(x - solution.values["limit"]) for x in problem.xerror)
        clear = held_out.count(min(held_out)) == 1 and near > least_lead(precision)
        # That mistake shows in the least row, and need not show again after it.
        apart = lies_apart(solution, precision, waived=["training-error-chosen"])
        return problem if clear and apart else None

    def validate(self) -> None:
        columns = [getattr(self, name) for name in COLUMNS]
        lengths = {len(column) for column in columns[: 4 + (len(self.xstd) > 1)] if column}
        if len(lengths) > 1 or 1 in lengths or any(a >= b for a, b in pairwise(self.nsplit)):
            raise InputError("The columns need the same rows, two or more, with nsplit rising.")
        if self.first_split:
            check_counts([self.first_split])
            if sorted(totals(self.first_split))[-2] == 0:
                raise InputError("The root is pure, so it has no errors to compare with.")
        if not self.steps():
            raise InputError("Give xerror, or nsplit and rel_error, or the first split in splits.")

    def twin(self) -> Hashable:
        return self.rel_error, self.xerror, self.first_split

    def sole_step(self) -> str:
        return self.steps()[-1].id

    def _cps(self) -> Iterator[Step]:
        def step(row: int, formula: Any, note: str = "") -> Step:
            label, answer = f"CP of row {row}", Quantity(0, 1, as_fraction=False)
            ask: Ask = "all" if self.cp and row not in self.hidden else "final"
            return Step(f"r{row}.cp", label, answer, formula, ask, "Complexity", note, apart=True)

        def from_table(row: int) -> Step:
            before, after = map(exact, self.rel_error[row - 1 : row + 1])
            at = Fall(before, after, self.nsplit[row] - self.nsplit[row - 1])
            return step(row, lambda w: w.apply(FALL, fall_per_split, at))

        if split := self.first_split:
            note = " + ".join(map(bracketed, split))
            yield step(1, lambda w: w.apply(FIRST_SPLIT, first_cp, split), note)
        for row in range(1 + bool(split), len(self.nsplit) if self.rel_error else 0):
            if row in self.hidden or not self.hidden:
                yield from_table(row)

    def _other_names(self, rows: Sequence[str]) -> Iterator[tuple[str, str]]:
        yield from ((f"row {row}", row) for row in rows)
        for row, splits in zip(rows, self.nsplit, strict=False):
            yield from ((words, row) for words in (f"nsplit {splits}", f"nsplit = {splits}"))
            yield from ((f"{splits} {unit}", row) for unit in ("split", "splits"))
            yield from ((f"{splits + 1} {unit}", row) for unit in _LEAVES)

    def _choices(self) -> Iterator[Step]:
        numbers = tuple(str(row + 1) for row in range(len(self.xerror)))
        a_row = Choice(numbers, tuple(self._other_names(numbers)))
        rows = ErrorColumns(self.xerror, self.rel_error)

        def at(column: Sequence[float], w: Work, step: str) -> Number:
            return worked(w, column[int(min(w[step])) - 1] if column[1:] else column[0])

        def within(w: Work, _: ErrorColumns) -> Names:
            limit = w.amount("limit") + DUST
            return frozenset(
                [n for n, x in zip(numbers, self.xerror, strict=True) if x <= limit][:1]
            )

        def rate(w: Work) -> Number:
            errors, records = self.root_error or (1, 1)
            pair = at(self.xerror, w, chosen), worked(w, errors) / records
            return w.apply(RESCALE, lambda w, pair: pair[0] * pair[1], pair)

        def least(w: Work) -> Number:
            return w.apply(LEAST_ROW, least_row, rows)

        def limit(w: Work) -> Number:
            return at(self.xerror, w, "least") + at(self.xstd, w, "least")

        def one_se(w: Work) -> Number:
            return w.apply(ONE_SE, within, rows)

        chosen = "one_se" if self.xstd else "least"
        step = partial(Step, section="Cross-validation", group="rows")
        yield step("least", "Row with the least cross-validated error", a_row, least, "final")
        if self.xstd:
            limits = Quantity(0, 2 * max(self.xerror) + max(self.xstd), as_fraction=False)
            yield step("limit", "Limit under the one-standard-error rule", limits, limit, "key")
            label, note = "Row by the one-standard-error rule", "the first within the limit"
            yield step("one_se", label, a_row, one_se, "final", note=note, apart=True)
        if self.root_error:
            most = max(1, 2 * self.root_error[0] / self.root_error[1])
            label = "Cross-validated error rate of that tree"
            rates = Quantity(0, most, as_fraction=False)
            yield step("cv_error", label, rates, rate, "final", apart=True)

    def steps(self) -> list[Step]:
        return [*self._cps(), *(self._choices() if self.xerror else ())]

    def statement(self) -> list[Block]:
        blocks: list[Block] = [f"{self.opening} The tree is fitted with R's rpart.".strip()]
        if self.xerror or self.rel_error:
            columns = {n: getattr(self, n) for n in COLUMNS if len(getattr(self, n)) > 1}
            blocks.append(printout(columns, self.hidden, self.root_error))
        if len(self.xstd) == 1:
            blocks.append(f"At the least xerror, xstd is {printed(self.xstd[0])}.")
        if self.first_split:
            order = f", as ({', '.join(self.classes)})," if self.classes else ""
            children = " and ".join(map(bracketed, self.first_split))
            blocks.append(f"The first split's children have the class counts{order} {children}.")
        return blocks

    def task(self) -> str:
        cps = "Find each missing CP. " if self.hidden else ""
        if not self.xerror:
            return "Find the complexity parameter, CP."
        rule = ", and then by the one-standard-error rule" if self.xstd else ""
        rate = " Give that tree's cross-validated error rate." if self.root_error else ""
        return f"{cps}Choose a row by the least cross-validated error{rule}.{rate}"

    def task_for(self, step: Step) -> str:
        if step.id == "cv_error" and self.xstd:
            return (
                "Choose a tree by the one-standard-error rule. Find its cross-validated error rate."
            )
        return super().task_for(step)

    def conventions(self) -> list[str]:
        return ["Of rows with equal errors, take the first."] * bool(self.xerror)

    def formulas(self) -> list[str]:
        return [
            "Errors in the table are relative to the root's. A row's CP is the fall in rel error "
            "to the next row, for each split added. The one-standard-error rule takes the smallest "
            "tree whose xerror is at most the least xerror plus its xstd."
        ]


def _held_out(rng: Random, errors: Sequence[int]) -> list[int]:
    """Cross-validated errors that level off at one row, and are least at a later one."""
    level = rng.randrange(1, len(errors) - 2)
    best = rng.randrange(level + 1, len(errors) - 1)  # the last has the least training error
    least = errors[level] + rng.randint(4, 12)
    early = [max(e + rng.randint(2, 9), least + rng.randint(14, 22)) for e in errors[1:level]]
    late = [least + (row != best) * rng.randint(2, 7) for row in range(level, len(errors))]
    return [errors[0], *sorted(early, reverse=True), *late]
