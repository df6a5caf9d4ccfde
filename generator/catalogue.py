"""Every mistake that any criterion or kind can name, by id."""

from generator.engine.steps import Mistake
from generator.kinds import KINDS
from generator.trees.criteria import CRITERIA, criterion_named
from generator.trees.mistakes import EARLY_ROUNDING

CATALOGUE: dict[str, Mistake] = {
    mistake.id: mistake
    for mistakes in (
        *(criterion_named(name, "2").mistakes for name in CRITERIA),
        *(kind.own_mistakes for kind in KINDS.values()),
        (EARLY_ROUNDING,),
    )
    for mistake in mistakes
}
