"""Sentences that several kinds put on a sheet or in a solution."""

from collections.abc import Iterable

from generator.engine.precision import decimal
from generator.engine.solution import Solution, differs
from generator.text.wording import listed
from generator.trees.criteria import Criterion
from generator.trees.mistakes import UNWEIGHTED_AVERAGE

CUT_CONVENTION = "A record goes left if its value is less than the threshold, and otherwise right."


def gain_convention(criterion: Criterion) -> str:
    if criterion.numeric:
        return (
            "The RSS after a split is the sum of the children's, and the best split lowers it most."
        )
    return (
        "The gain of a split is the parent's impurity minus the impurity after the split, in "
        "which each child counts by its share of the records."
    )


def averaging_remark(solution: Solution, names: Iterable[str], prefix: str = "") -> str:
    """What the unweighted average would have made of these candidates."""
    trap = solution.mistaken(UNWEIGHTED_AVERAGE.variants[0])
    lead = f"Under {prefix[:-1]}, the" if prefix else "The"
    misled = [
        (name, float(trap[f"{prefix}{name}.after"]), float(trap[f"{prefix}{name}.gain"]))
        for name in names
    ]
    values = "; ".join(
        f"{decimal(after, solution.places)} after {name}, "
        f"a gain of {decimal(gain, solution.places)}"
        for name, after, gain in misled
        if differs(after, solution.floats[f"{prefix}{name}.after"])
    )
    if not values:
        return (
            f"{lead} unweighted average of the children gives the same answer here, as it does "
            "whenever they are equal in size or in impurity."
        )
    remark = f"{lead} unweighted average of the children would wrongly give {values}."
    best = f"{prefix}best"
    if best in solution.steps and trap[best] != solution.key(best):
        remark += f" It would lead to choosing {listed(sorted(trap[best]))}."
    return remark
