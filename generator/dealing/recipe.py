"""What to draw."""

from msgspec import Struct

from generator.engine.steps import ASKS, Ask
from generator.errors import InputError, unknown
from generator.trees.criteria import criteria_named
from generator.trees.criterion import Criterion

LEVELS = ("easy", "medium", "hard")
SIZES = {"classes": (2, 5), "children": (2, 4), "candidates": (2, 4)}


class Recipe(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One kind of question. A size left as None is set by the level."""

    kind: str = "compare"
    criterion: str = "gini"
    log: str = "2"
    level: str = "medium"
    classes: int | None = None
    children: int | None = None
    candidates: int | None = None
    form: str | None = None
    twist: str | None = None
    ask: Ask = "key"
    choices: bool = False

    def __post_init__(self) -> None:
        criteria_named(self.criterion, self.log)
        if self.level not in LEVELS:
            raise unknown("level", self.level, LEVELS)
        if self.ask not in ASKS:
            raise unknown("ask", self.ask, ASKS)
        for name, (least, most) in SIZES.items():
            size = getattr(self, name)
            if size is not None and not least <= size <= most:
                raise InputError(f"{name} must be from {least} to {most}, not {size}.")

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return criteria_named(self.criterion, self.log)

    @property
    def numeric(self) -> bool:
        """Whether the outcomes are numbers, and not classes."""
        return any(criterion.numeric for criterion in self.criteria)

    @property
    def difficulty(self) -> int:
        """0, 1 or 2, to index a kind's table of sizes."""
        return LEVELS.index(self.level)
