"""The steps that score candidate splits and choose among them, for every kind that has any."""

from collections.abc import Callable, Mapping, Sequence

from generator.engine.answers import Choice, Quantity
from generator.engine.steps import Number, Step, Work
from generator.text.wording import capital
from generator.trees.counting import COUNT, as_counted
from generator.trees.criterion import Criterion, Node, NodeOf, NodesOf, Place
from generator.trees.nodes import Counts
from generator.trees.roles import CHOOSE, GAIN, WEIGHT, Children, Drop, Ranking, Share

PARENT = Place()
_A_SHARE = Quantity(0, 1)


class Scorer:
    def __init__(self, criterion: Criterion, whole: Node) -> None:
        """`whole` holds all the records, and so bounds what any of them can give."""
        self.criterion, self.whole = criterion, whole

    def parent_steps(
        self, node: NodeOf, place: Place = PARENT, note: str = "", sizes: Sequence[Counts] = ()
    ) -> list[Step]:
        """`sizes` are those of each candidate's children."""

        def read(w: Work) -> Node:
            if COUNT not in w.heeded:
                return node(w)
            return as_counted(w, place.prefix, [node(w)], sizes)[0]

        own = node if self.criterion.numeric else read
        return self.criterion.node_steps(place, 0, own, self.whole, note)

    def candidate_steps(
        self,
        nodes: NodesOf,
        place: Place,
        notes: Sequence[str],
        parent: Place = PARENT,
        *,
        tallied: bool = False,
    ) -> list[Step]:
        """Children, weights, `after` and `gain` of one candidate. `notes` has an entry a child.

        If it is `tallied`, its counts were read in earlier steps.
        """
        criterion, answer, many = self.criterion, self.criterion.range(self.whole), len(notes)
        impurities = place.each("child", many)
        weights = place.each("weight", many if criterion.per_record else 0)
        before = f"{parent.prefix}parent"

        def read(w: Work) -> Sequence[Node]:
            return as_counted(w, place.prefix, nodes(w)) if COUNT in w.heeded else nodes(w)

        children = nodes if tallied or criterion.numeric else read

        def child_steps(index: int) -> list[Step]:
            return criterion.node_steps(
                place, index + 1, lambda w: children(w)[index], self.whole, notes[index]
            )

        def weight_step(index: int) -> Step:
            def formula(w: Work) -> Number:
                sizes = [child.size for child in children(w)]
                return w.apply(WEIGHT, _share_of_records, Share(sizes[index], sizes))

            label, column = f"Weight of {{name}}, child {index + 1}", f"Weight of child {index + 1}"
            return place.step(f"weight{index + 1}", label, _A_SHARE, formula, column=column)

        def combine(w: Work) -> Number:
            sizes = [child.size for child in children(w)]
            at = Children(sizes, [w[s] for s in weights], [w[s] for s in impurities])
            return criterion.combine(w, at)

        column, fall = f"{capital(criterion.noun)} after", capital(criterion.gain_noun)
        after = place.step(
            "after", f"{column} {{name}}", answer, combine, ask="key", apart=True, column=column
        )
        gain = place.step(
            "gain",
            f"{fall} for {{name}}",
            Quantity(0, answer.high, carries_zero=False, as_fraction=answer.as_fraction),
            lambda w: w.apply(GAIN, _decrease, Drop(w[before], w[after.id])),
            ask="final",
            apart=True,
            column=fall,
        )
        return [
            *(step for index in range(many) for step in child_steps(index)),
            *map(weight_step, range(len(weights))),
            after,
            gain,
            *criterion.extra_steps(place, many),
        ]

    def ranking(self, candidates: Mapping[str, tuple[Place, int]]) -> Ranking:
        """For candidates by name, each with its place and its number of children."""
        return Ranking(
            {name: at.prefix + self.criterion.ranks_by for name, (at, _) in candidates.items()},
            {name: at.each("child", children) for name, (at, children) in candidates.items()},
        )

    def choice_steps(
        self, among: Choice, ranked: Callable[[Work], Ranking], place: Place = PARENT
    ) -> list[Step]:
        """`best`, and the winner's score, which is what a multiple-choice question asks for."""
        best = place.step(
            "best", "Best split", among, lambda w: w.apply(CHOOSE, _largest, ranked(w)), ask="final"
        )
        score = place.step(
            "best_score",
            f"{capital(self.criterion.rank_noun)} for the best split",
            self.criterion.score_range(self.whole),
            lambda w: w[ranked(w).scores[min(w[best.id])]],
            ask=None,
        )
        return [best, score]


def candidate(name: str, section: str = "", group: str = "", row: str = "") -> Place:
    """The place of a candidate that is known by a letter."""
    return Place(prefix=f"{name}.", name=name, section=section, group=group, row=row or name)


def _share_of_records(w: Work, at: Share) -> Number:
    return w.ratio(at.size, at.total, "weight")


def _decrease(w: Work, at: Drop) -> Number:
    return at.parent - at.after


def _largest(w: Work, at: Ranking) -> Number:
    return w.best(at.scores)
