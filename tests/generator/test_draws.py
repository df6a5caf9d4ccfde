from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import pytest

from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer
from generator.engine.precision import Precision
from generator.engine.solution import Solution
from generator.errors import InputError
from generator.kinds import KINDS
from generator.trees.records import Column, Records
from tests.by_hand import habits, shares_of, work


def draw(count, seed=1, places=4, **recipe):
    return Dealer(KINDS, seed, Precision(places=places)).version(1, [Recipe(**recipe)] * count)


def gains(problem, habit=None, criterion="gini"):
    return [v for step, v in work(problem.candidates, habit, criterion).items() if "gain" in step]


def shape(candidates):
    orders = permutations(range(len(candidates[0][0])))
    return min(
        tuple(sorted(tuple(sorted(tuple(c[k] for k in order) for c in s)) for s in candidates))
        for order in orders
    )


@pytest.mark.parametrize(
    "recipe",
    [
        *({"level": level} for level in ("easy", "medium", "hard")),
        *(
            {"classes": k, "children": c, "candidates": n}
            for k, c, n in product((2, 5), (2, 4), (2, 4))
        ),
        {"kind": "split", "classes": 3, "children": 3},
        {"level": "easy", "children": 3},
        {"criterion": "entropy"},
        {"criterion": "error"},
    ],
    ids=str,
)
def test_every_draw_is_fair(recipe):
    criterion = recipe.get("criterion", "gini")
    for problem in draw(25, **recipe):
        splits = problem.candidates
        assert len({tuple(map(sum, zip(*split, strict=True))) for split in splits}) == 1
        assert all(any(child) and min(child) >= 0 for split in splits for child in split)
        assert sum(map(sum, splits[0])) <= 30
        key, averaged = work(splits, None, criterion), work(splits, "averages", criterion)
        assert all(v.denominator <= 1000 for v in key.values() if isinstance(v, Fraction))
        for name, habit, used in habits(len(splits[0][0]), len(splits[0]), criterion):
            for step, value in work(splits, habit, used).items():
                untouched = (habit and step == "parent") or (
                    habit in ("stops", "reverses") and "gain" not in step
                )
                assert untouched or abs(value - key[step]) >= 0.002, (splits, name, step)
                if not untouched and habit != "averages" and step != "parent":
                    assert abs(value - averaged[step]) >= 0.002, (splits, name, step)
        ranked = sorted([0, *gains(problem, None, criterion)])
        assert ranked[1] >= 0.005
        assert ranked[-1] - ranked[-2] >= 0.005


def test_two_places_keep_the_trap_and_the_runner_up_two_units_away():
    for problem in draw(30, places=2):
        true, averaged = gains(problem), gains(problem, "averages")
        assert abs(true[0] - true[1]) >= 0.02
        assert all(abs(a - b) >= 0.02 for a, b in zip(true, averaged, strict=True))


def test_no_twins_in_a_large_assignment():
    dealer = Dealer(KINDS, 7)
    problems = [p for number in range(150) for p in dealer.version(number, [Recipe()] * 10)]
    assert len({shape(p.candidates) for p in problems}) == 1500
    assert not dealer.warnings
    winners = Counter(gains(p).index(max(gains(p))) for p in problems)
    assert min(winners.values()) > 650
    assert {p.layout for p in problems} == {"table", "diagram", "prose"}


def test_a_small_pool_is_used_up_and_then_reused_evenly():
    dealer = Dealer(KINDS, 7)
    versions = [dealer.version(number, [Recipe(kind="node")] * 10) for number in range(50)]
    shapes = [[shape(p.candidates) for p in version] for version in versions]
    assert all(len(set(version)) == 10 for version in shapes)
    assert len({each for version in shapes[:19] for each in version}) == 190
    uses = Counter(each for version in shapes for each in version)
    assert max(uses.values()) - min(uses.values()) <= 1
    assert "reuse" in dealer.warnings[0]


def test_a_version_larger_than_the_pool_is_refused():
    with pytest.raises(InputError, match=r"Only .* different node problems"):
        draw(60, kind="node", level="easy")


def has_pure_child(split):
    return any(max(child) == sum(child) for child in split)


TWISTS = {
    "no-gain": lambda p: sorted(gains(p))[0] == 0 < sorted(gains(p))[1],
    "equal-sizes": lambda p: all(len(set(map(sum, split))) == 1 for split in p.candidates),
    "tie": lambda p: gains(p).count(max(gains(p))) == 2,
    "pure-child-loses": lambda p: (
        not has_pure_child(p.candidates[gains(p).index(max(gains(p)))])
        and any(map(has_pure_child, p.candidates))
    ),
    "trap-picks-wrong": lambda p: (
        gains(p).index(max(gains(p))) != gains(p, "averages").index(max(gains(p, "averages")))
    ),
}


@pytest.mark.parametrize("twist", TWISTS)
@pytest.mark.parametrize("size", [{}, {"classes": 3, "children": 3, "candidates": 3}], ids=str)
def test_twists(twist, size):
    assert all(map(TWISTS[twist], draw(10, twist=twist, **size)))


def test_criteria_can_be_made_to_disagree():
    for problem in draw(5, criterion="gini+entropy", twist="criteria-disagree"):
        gini, entropy = gains(problem), gains(problem, None, "entropy")
        assert gini.index(max(gini)) != entropy.index(max(entropy))
        assert {"gini.best", "entropy.best"} <= set(problem.asked)


def test_forms():
    for problem in draw(5, kind="split", form="equal-weights"):
        assert Solution(problem).fraction("A.equal_gain") == gains(problem, "averages")[0]
        assert {"A.gain", "A.equal_gain"} <= set(problem.asked)
    for problem in draw(5, kind="node", form="largest"):
        assert Solution(problem).fraction("largest") == 1 - Fraction(1, len(problem.parent))
    for problem in draw(5, kind="node", form="proportions"):
        assert f"{float(shares_of(problem.parent)[0]):g}" in str(problem.statement())


@pytest.mark.parametrize("criterion", ["gini", "entropy", "error"])
@pytest.mark.parametrize("size", [{}, {"level": "hard"}, {"classes": 3, "candidates": 4}], ids=str)
def test_a_tree_has_a_clear_winner_at_each_node_and_pure_leaves(criterion, size):
    def check(problem, node, rows, columns):
        cells = problem.records.target.cells
        present = {cells[row] for row in rows}

        def counts(rows):
            return [sum(cells[row] == name for row in rows) for name in present]

        if node not in problem.nodes:
            assert len(present) == 1
            return
        sides = [[[r for r in rows if c.cells[r] == v] for v in c.values] for c in columns]
        splits = [list(map(counts, each)) for each in sides]
        scores = [work([split], None, criterion)["A.gain"] for split in splits]
        best = scores.index(max(scores))
        assert scores[best] - sorted(scores)[-2] >= 0.005
        if not node:
            assert present == set(problem.records.target.values)
            assert (
                abs(work([splits[best]], "averages", criterion)["A.gain"] - scores[best]) >= 0.002
            )
        for turn, side in zip("LR", sides[best], strict=True):
            check(problem, node + turn, side, columns[:best] + columns[best + 1 :])

    for problem in draw(15, kind="tree", criterion=criterion, **size):
        check(problem, "", problem.records.rows, problem.records.attributes)


def test_a_table_is_refused_if_the_gain_ratio_leads_to_a_pure_node():
    # By gain its tree is sound. By ratio the root is A, whose left child is two records of class 0.
    bits = "0111110111111111 1101111111110110 1111100000000101 0000000001010001 0111100001011101"
    *columns, target = map(Column, "ABCDY", map(tuple, bits.split()), [("0", "1")] * 5, strict=True)
    recipe = Recipe(kind="tree", criterion="gain-ratio", level="hard")
    problem = KINDS["tree"].of(Records(tuple(columns), target), recipe)
    assert not problem.is_fair_sample(recipe, Precision())
    with pytest.raises(InputError, match="is pure"):
        problem.check_whole(Precision())


@pytest.mark.parametrize("kind", ["threshold", "predict"])
def test_among_few_keys_each_is_as_likely_and_no_option_stands_out(kind):
    keys, dealer = Counter(), Dealer(KINDS, 2)
    for place in range(150):
        problem = dealer.deal(Recipe(kind=kind, criterion="error", choices=True), str(place))
        # Both ask for a number of records out of ten.
        assert problem.options == ("0.1000", "0.2000", "0.3000", "0.4000", "0.5000")
        keys[Solution(problem).typed(problem.asked[0])] += 1
    assert max(keys.values()) <= 0.42 * keys.total()


@pytest.mark.parametrize("kind", ["table", "threshold"])
def test_a_class_does_not_share_one_key_under_classification_error(kind):
    def errors(classes):
        return len(classes) - max(Counter(classes).values())

    def best_gain(records):
        classes, children = records.target.cells, []
        for column in records.attributes:
            if column.values:
                children.append(column.cells)
            else:
                children += [[n < cut for n in column.numbers] for cut in set(column.numbers)]
        rows = range(len(classes))
        after = min(
            sum(errors([classes[row] for row in rows if each[row] == child]) for child in set(each))
            for each in children
        )
        return Fraction(errors(classes) - after, len(classes))

    problems = draw(40, kind=kind, criterion="error", level="easy")
    assert max(Counter(best_gain(problem.records) for problem in problems).values()) <= 30
