"""What a split criterion is. It is given a node, and owns all that follows from it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from generator.engine.answers import Answer, Quantity
from generator.engine.steps import Ask, Mistake, Number, Role, Step, Work
from generator.text.wording import capital
from generator.trees.mistakes import SPLIT_MISTAKES
from generator.trees.nodes import Tally
from generator.trees.roles import ADD, PROPORTIONS, WEIGH, Children, plain_sum, weighted_sum

LOG_NAMES = {"2": "base-2 logarithms", "e": "natural logarithms", "10": "base-10 logarithms"}
# A `Tally` or, for a numeric criterion, `Outcomes`.
type Node = Any
# A node is read through the work, so that it may follow an earlier count or choice.
type NodeOf = Callable[[Work], Node]
type NodesOf = Callable[[Work], Sequence[Node]]


class Place(Struct, frozen=True, kw_only=True):
    """Where the steps of a parent or a candidate stand, and what their labels call it."""

    prefix: str = ""  # of their ids
    name: str = "the parent"
    brief: str = ""  # its name under the section's heading, where less will do
    suffix: str = ""  # of their labels, such as " at L"
    section: str = ""
    row: str = ""  # the heading of its answer boxes, which must give no answer away
    group: str = ""
    detail: Ask = "all"  # when to ask for what leads up to a node's impurity

    def step(
        self, id: str, label: str, answer: Answer, formula: Callable[[Work], Number], **more: Any
    ) -> Step:
        """The label has a gap for the `{name}`."""
        brief = self.brief and label.format(name=self.brief)
        label = label.format(name=self.name) + self.suffix
        return Step(
            self.prefix + id,
            label,
            answer,
            formula,
            section=self.section,
            brief=brief,
            row=self.row,
            group=self.group,
            **more,
        )

    def each(self, id: str, children: int) -> list[str]:
        """The ids of a step that each child has."""
        return [f"{self.prefix}{id}{number}" for number in range(1, children + 1)]


class Criterion:
    """An impurity for each record of a node, so that children count by their size."""

    id: str
    noun: str  # as in "Gini of the parent"
    # These three may have a gap for the `{logarithms}`.
    title: str  # as in "Using ..."
    definition: str
    convention = ""  # what textbooks disagree on, and so every sheet states
    gain_definition = (
        "The gain of a split is the parent's impurity minus the impurity after the split, in "
        "which each child counts by its share of the records."
    )
    pitfall = "The unweighted average of the children"  # its headline mistake, as a subject
    gain_noun = rank_noun = "gain"
    ranks_by = "gain"  # the step of a candidate by which it is chosen
    per_record = True
    numeric = False  # it scores numeric outcomes, not classes
    rational = True

    def __init__(self, log: str) -> None:
        self.log = log
        self.title = self.title.format(logarithms=LOG_NAMES[log])
        self.definition = self.definition.format(logarithms=LOG_NAMES[log])
        self.convention = self.convention.format(logarithms=LOG_NAMES[log])
        # Each has its own, so that one's mistakes leave another's steps alone.
        self.role: Role[Node] = Role(self.id)
        self.mistakes = self.catalogue()

    def formula(self, w: Work, node: Node, /) -> Number:
        raise NotImplementedError

    def catalogue(self) -> Sequence[Mistake]:
        """Its mistakes, the headline first."""
        return SPLIT_MISTAKES

    def impurity(self, w: Work, node: Node) -> Number:
        if not node.size:  # only on a student's own branch or tally
            return w.number(0)
        return w.noted(w.apply(self.role, self.formula, node), "impurity")

    def combine(self, w: Work, children: Children) -> Number:
        return w.apply(WEIGH, weighted_sum, children)

    def most_mixed(self, whole: Tally) -> Tally:
        return Tally((1,) * len(whole.counts))

    def range(self, whole: Node) -> Quantity:
        """What the impurity of any part of the `whole` can be."""
        return _up_to_most_mixed(self, whole)

    def score_range(self, whole: Node) -> Quantity:
        """What the value that ranks a candidate can be."""
        return self.range(whole)

    def node_steps(
        self, place: Place, child: int, node: NodeOf, whole: Node, note: str = ""
    ) -> list[Step]:
        """The steps to the impurity of a child, counted from 1, or of the parent, which is 0."""
        label, answer = f"{capital(self.noun)} of {whose(child)}", self.range(whole)

        def formula(w: Work) -> Number:
            at = node(w)
            if self.numeric or PROPORTIONS in w.heeded:
                return self.impurity(w, at)
            # Without their parent, the same class counts recur from problem to problem.
            return w.alone(self.impurity, Tally(at.counts, (), at.given))

        if child:
            column = f"{capital(self.noun)} of child {child}"
            return [place.step(f"child{child}", label, answer, formula, note=note, column=column)]
        apart = not self.numeric
        return [place.step("parent", label, answer, formula, ask="key", note=note, apart=apart)]

    def extra_steps(self, place: Place, children: int) -> list[Step]:
        """Steps after a candidate's gain."""
        return []


class Summed(Criterion):
    """An impurity that is a sum over a node's records, so that children just add."""

    per_record = False

    def combine(self, w: Work, children: Children) -> Number:
        return w.apply(ADD, plain_sum, children)

    def most_mixed(self, whole: Tally) -> Tally:
        each, spare = divmod(whole.size, len(whole.counts))
        return Tally(tuple(each + (kind < spare) for kind in range(len(whole.counts))))


def whose(child: int) -> str:
    """For a label's gap."""
    return f"{{name}}, child {child}" if child else "{name}"


@lru_cache(maxsize=4096)
def _up_to_most_mixed(criterion: Criterion, whole: Tally) -> Quantity:
    return Quantity(0, rough_impurity(criterion, criterion.most_mixed(whole)))


@lru_cache(maxsize=4096)
def rough_impurity(criterion: Criterion, node: Node) -> float:
    return float(criterion.impurity(Work({}), node))
