from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import splitgain
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer
from generator.engine.solution import Solution
from generator.kinds import KINDS
from generator.kinds.parts.pruning import Subtree
from generator.kinds.prune import PruneProblem
from tests.by_hand import write_rows

children = st.integers(2, 5).flatmap(
    lambda classes: st.lists(
        st.lists(st.integers(0, 12), min_size=classes, max_size=classes).filter(any),
        min_size=2,
        max_size=2,
    )
)


@given(children, st.sampled_from(["gini", "entropy"]))
def test_impurities_and_gain(split, criterion):
    rows = [
        (side, k) for side, child in enumerate(split) for k, n in enumerate(child) for _ in range(n)
    ]
    xs, ys = [[side] for side, _ in rows], [k for _, k in rows]
    tree = DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(xs, ys).tree_
    steps = splitgain.solve([split], criterion=criterion, places=10).to_dict()["steps"]
    ours = [float(steps[step]["decimal"]) for step in ("parent", "A.child1", "A.child2")]
    assert ours[: tree.node_count] == pytest.approx(list(tree.impurity), abs=1e-9)
    gain = tree.compute_feature_importances(normalize=False)[0]
    assert float(steps["A.gain"]["decimal"]) == pytest.approx(gain, abs=1e-9)


def learner(criterion, **settings):
    if criterion == "rss":
        return DecisionTreeRegressor(random_state=0, **settings)
    return DecisionTreeClassifier(criterion=criterion, random_state=0, **settings)


def matrix(records):
    def numbers(column):
        return [column.values.index(c) for c in column.cells] if column.values else column.floats

    return np.array(list(map(numbers, records.attributes))).T, numbers(records.target)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "rss"])
def test_drawn_thresholds(criterion):
    for problem in Dealer(KINDS, 1).version(
        1, [Recipe(kind="threshold", criterion=criterion)] * 25
    ):
        tree = learner(criterion, max_depth=1).fit(*matrix(problem.records)).tree_
        assert Solution(problem).fraction("threshold") == tree.threshold[0]


@pytest.mark.parametrize("criterion", ["gini", "entropy", "rss"])
@pytest.mark.parametrize("level", ["medium", "hard"])
def test_drawn_trees(criterion, level):
    for problem in Dealer(KINDS, 2).version(
        1, [Recipe(kind="tree", criterion=criterion, level=level)] * 8
    ):
        tree = learner(criterion, max_depth=3).fit(*matrix(problem.records)).tree_
        left = tree.children_left
        nodes = {"": 0, "L": left[0], "R": tree.children_right[0], "LL": left[left[0]]}
        for node in problem.nodes:
            step = f"{node}.best".lstrip(".")
            assert Solution(problem).key(step) == {"ABCD"[tree.feature[nodes[node]]]}
        if criterion != "rss":
            assert tree.n_leaves == len(problem.nodes) + 1
            assert max(tree.impurity[left == -1]) == 0


def simulated(seed, criterion, size=200):
    rng = Random(seed)
    xs = [[rng.randint(0, 400) for _ in range(3)] for _ in range(size)]
    amounts = [round((x[0] + x[1] / 2 + abs(x[2] - 200)) / 100 + rng.gauss(0, 1), 2) for x in xs]
    return xs, amounts if criterion == "rss" else [int(y > 3) + int(y > 5) for y in amounts]


@pytest.mark.parametrize("criterion", ["gini", "entropy", "rss"])
@pytest.mark.parametrize("seed", range(4))
def test_trees_from_a_table(criterion, seed):
    xs, ys = simulated(seed, criterion)
    path = write_rows("t.csv", [[*"abcy"], *([*x, y] for x, y in zip(xs, ys, strict=True))])
    ours = splitgain.solve_table(path, "y", criterion=criterion, depth=2).to_dict()["tree"]
    tree = learner(criterion, max_depth=2).fit(xs, ys).tree_

    def compare(node, index):
        assert node["records"] == tree.n_node_samples[index]
        assert ("split" in node) == (tree.children_left[index] > 0)
        if "split" in node:
            (rule, left), (_, right) = node["branches"].items()
            assert (node["split"], float(rule[2:])) == (
                "abc"[tree.feature[index]],
                tree.threshold[index],
            )
            compare(left, tree.children_left[index])
            compare(right, tree.children_right[index])

    compare(ours, 0)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("seed", range(4))
def test_pruning_paths(criterion, seed):
    xs, ys = simulated(seed, criterion)
    model = learner(criterion, max_depth=3)
    tree = model.fit(xs, ys).tree_

    def subtree(i):
        counts = tuple(round(p * tree.n_node_samples[i]) for p in tree.value[i][0])
        below = (tree.children_left[i], tree.children_right[i]) if tree.children_left[i] > 0 else ()
        return Subtree(f"t{i}", 0, counts, tuple(map(subtree, below)))

    problem = PruneProblem(tree=subtree(0), alpha="0", subtrees=((),), criterion_id=criterion)
    ours = [solution.values[f"{cut[0]}.link"] for solution, cut in problem.path()]
    assert ours == pytest.approx(list(model.cost_complexity_pruning_path(xs, ys).ccp_alphas[1:]))


def test_regression_problems():
    for problem in Dealer(KINDS, 3).version(1, [Recipe(kind="regression", criterion="rss")] * 20):
        xs, ys = matrix(problem.records)
        tree = learner("rss", max_depth=1).fit(xs >= problem.cuts[0], ys).tree_
        steps = ("parent", "A.child1", "A.child2", "mean", "A.mean1", "A.mean2")
        ours = [Solution(problem).fraction(step) for step in steps]
        theirs = [*(tree.impurity * tree.n_node_samples), *tree.value.ravel()]
        assert all(isinstance(value, Fraction) for value in ours)
        assert list(map(float, ours)) == pytest.approx(theirs)
