from collections import Counter
from fractions import Fraction
from itertools import compress

import msgspec
import pytest

from generator.assignment import validate_problem
from generator.catalogue import CATALOGUE
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer
from generator.engine.precision import decimal, differs
from generator.engine.solution import Solution
from generator.kinds import KINDS, AnyProblem
from generator.kinds.outcomes import OutcomesProblem
from generator.settings import Marking
from generator.text.stories import Attribute
from generator.trees.criteria import CRITERIA
from grader.marking.marker import mark_problem
from tests.by_hand import impurity, shares_of, work

RECIPES = [
    Recipe(kind=name, criterion=criterion, form=form, ask="all")
    for name, kind in KINDS.items()
    for criterion in ("", *CRITERIA)
    for form in (None, *kind.forms)
    if kind.in_form(form).takes("criterion", criterion)
    if (form, criterion) != ("frequencies", "rss")
]


def draw(count=6, seed=1, **recipe):
    recipe.setdefault("criterion", KINDS[recipe["kind"]].usual_criterion)
    return Dealer(KINDS, seed).version(1, [Recipe(**recipe)] * count)


def mark(problem, answers):
    return mark_problem(
        Solution(problem), {step: str(text) for step, text in answers.items()}, Marking()
    )


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda r: f"{r.kind}-{r.criterion}-{r.form}")
def test_a_perfect_student_gets_full_marks_and_each_mistake_is_named(recipe):
    problems = Dealer(KINDS, 1).version(1, [recipe] * 3)
    assert len({problem.asked for problem in problems}) == 1
    named = set()
    for problem in problems:
        validate_problem(problem)
        assert msgspec.json.decode(msgspec.json.encode(problem), type=AnyProblem) == problem
        solution = Solution(problem)
        key = {step: solution.typed(step) for step in problem.asked}
        assert {m.verdict for m in mark(problem, key).values()} == {"correct"}
        for mistake in problem.mistakes():
            for variant in mistake.variants:
                named |= plant(solution, mistake, variant)
    assert named
    assert named <= set(CATALOGUE)


def plant(solution, mistake, variant):
    """Work the problem with one mistake. The first step that it plainly changes must name it.

    This checks the way from a value to its name. `test_mistakes.py` checks the values.
    """
    values, answers = solution.mistaken(variant), {}
    for step in solution.problem.asked:
        try:
            value, key = values[step], solution.values[step]
        except ArithmeticError, ValueError:
            break
        answers[step] = solution.typed(step, value)
        if differs(value, key):
            plain = not value >= key if isinstance(key, frozenset) else abs(value - key) > 0.001
            if plain:
                named = mark(solution.problem, answers)[step].mistakes
                assert mistake.id in named, (solution.problem, step)
            return {mistake.id} if plain else set()
    return set()


def counts(problem, rows):
    target = problem.records.target
    return [sum(target.cells[row] == name for row in rows) for name in target.values]


def split_on(problem, column, rows):
    return [counts(problem, [row for row in rows if column.cells[row] == v]) for v in column.values]


@pytest.mark.parametrize("moved", [False, True])
def test_one_miscount_is_carried(moved):
    for problem in draw(kind="table"):
        rows = problem.records.rows
        splits = [split_on(problem, column, rows) for column in problem.records.attributes]
        parent = work(splits)["parent"]
        taken = int(splits[0][1][1] > 0)
        splits[0][0][0] += 1
        splits[0][1][taken] -= moved
        answers = {"parent": parent}
        for name, split in zip("ABC", splits, strict=True):
            answers |= {
                f"{name}.n{i + 1}_{k + 1}": n for i, c in enumerate(split) for k, n in enumerate(c)
            }
            after = work([split])["A.after"]
            answers |= {f"{name}.after": after, f"{name}.gain": parent - after}
        lost = [step for step, m in mark(problem, answers).items() if m.credit < 1]
        assert lost == ["A.n1_1", f"A.n2_{taken + 1}"][: 1 + moved]
        # Weighted by the stated number of records, and not by the miscounted total.
        after = sum(Fraction(sum(c), len(rows)) * impurity(shares_of(c)) for c in splits[0])
        assert (
            mark(problem, answers | {"A.after": after, "A.gain": parent - after})["A.after"].credit
            == 1
        )


def test_marking_follows_a_student_down_their_own_branch():
    for problem in draw(12, kind="tree"):
        columns, rows = (
            dict(zip("ABC", problem.records.attributes, strict=True)),
            problem.records.rows,
        )
        root = work([split_on(problem, column, rows) for column in columns.values()])
        worst = min("ABC", key=lambda name: root[f"{name}.gain"])
        answers = root | {"best": columns[worst].name}
        others = [name for name in columns if name != worst]
        for side, value in zip("LR", columns[worst].values, strict=True):
            branch = [row for row in rows if columns[worst].cells[row] == value]
            splits = [[c for c in split_on(problem, columns[n], branch) if any(c)] for n in others]
            present = counts(problem, branch)  # a wrong root may leave a class out of a branch
            below = work([[list(compress(c, present)) for c in split] for split in splits])
            answers[f"{side}.parent"] = below["parent"]
            for slot, name in (("first", "A"), ("second", "B")):
                answers |= {f"{side}.{slot}.{s}": below[f"{name}.{s}"] for s in ("after", "gain")}
            top = max(below["A.gain"], below["B.gain"])
            winners = [
                n for n, slot in zip(others, "AB", strict=True) if below[f"{slot}.gain"] == top
            ]
            answers[f"{side}.best"] = " and ".join(winners)
        assert [step for step, m in mark(problem, answers).items() if m.credit < 1] == ["best"]


def test_an_old_parent_below_the_root_is_named():
    for problem in draw(kind="tree"):
        root = impurity(shares_of(counts(problem, problem.records.rows)))
        found = mark(problem, {"L.parent": root})["L.parent"]
        assert found.verdict == "correct" or "stale-parent" in found.mistakes


def test_any_cut_in_the_gap_is_the_same_threshold():
    for problem in draw(kind="threshold"):
        xs, cut = problem.records.attributes[0].floats, Solution(problem).values["threshold"]
        below, above = max(x for x in xs if x < cut), min(x for x in xs if x > cut)
        right = [
            below + 0.1,
            above,
            f"Age < {cut}",
            f"x <= {below}",
            f"x ≥ {above}",
            f"x > {below}",
        ]
        right += [f"between {below} and {above}", min(Solution(problem).key("best"))]
        wrong = [below, above + 0.1, f"Age <= {above}", f"Age < {below}"]
        credits = [mark(problem, {"threshold": text})["threshold"].credit for text in right + wrong]
        assert credits == [1] * len(right) + [0] * len(wrong)


def test_any_cut_can_win():
    assert {min(Solution(p).key("best")) for p in draw(80, kind="threshold")} == set("ABCD")


def test_zeros_earn_nothing_on_a_tree_that_the_key_doesnt_give():
    for problem in draw(30, kind="tree", ask="final"):
        marks = mark(problem, {step: "A" if "best" in step else 0 for step in problem.asked})
        assert "carried" not in {m.verdict for m in marks.values()}


def test_an_option_is_chosen_by_letter_or_value_and_the_two_must_agree():
    (problem,) = draw(1, kind="split", choices=True)
    key = work(problem.candidates)["A.gain"]
    index = problem.options.index(decimal(key, 4))
    letter, other = "ABCDE"[index], "ABCDE"[index - 1]
    texts = [f"({letter})", key, f"{letter}. {decimal(key, 4)}", f"{other} {key}", "A or B", " "]
    verdicts = [mark(problem, {"A.gain": text})["A.gain"].verdict for text in texts]
    assert verdicts == ["correct"] * 3 + ["unreadable"] * 2 + ["blank"]


def test_either_side_names_a_two_way_grouping():
    for problem in draw(kind="table", form="binary"):
        column, rows = problem.records.attributes[0], problem.records.rows

        def after(value, column=column, problem=problem, rows=rows):
            sides = [[r for r in rows if (column.cells[r] == value) == s] for s in (True, False)]
            return work([[counts(problem, side) for side in sides]])["A.after"]

        best, *others = sorted(column.values, key=after)
        texts = [best, f"{{{others[0]}, {others[1]}}}", others[0]]
        assert [mark(problem, {"A.subset": t})["A.subset"].credit for t in texts] == [1, 1, 0]


def test_regression_mistakes_from_the_rss_alone():
    for problem in draw(kind="regression"):
        xs, ys = problem.records.attributes[0].floats, problem.records.target.numbers
        sides = [
            [y for x, y in zip(xs, ys, strict=True) if (x < problem.cuts[0]) == s] for s in (1, 0)
        ]
        rss = [sum((y - sum(side) / len(side)) ** 2 for y in side) for side in sides]
        mse = sum(each / len(side) for each, side in zip(rss, sides, strict=True))
        for value, mistakes in (
            (sum(rss), ()),
            (mse, ("mse-for-rss",)),
            (sum(rss) / 2, ("averaged-rss",)),
        ):
            assert mark(problem, {"A.after": value})["A.after"].mistakes[:1] == mistakes


def test_counting_splits_for_leaves_is_named():
    for problem in draw(kind="prune"):
        leaves = [node for node in problem.tree.nodes() if not node.children]
        cost = sum(leaf.rss for leaf in leaves) + int(problem.alpha) * (len(leaves) - 1)
        assert mark(problem, {"A.total": cost})["A.total"].mistakes == ("splits-for-leaves",)


def test_a_large_alpha_makes_a_large_cost_complexity_possible():
    tree = {"children": [{"counts": [8, 2]}, {"counts": [1, 9]}]}
    problem = KINDS["prune"].given({"tree": tree, "alpha": 6, "criterion": "error"}).asking("key")
    assert mark(problem, {"A.total": Fraction(3, 20) + 2 * 6})["A.total"].verdict == "correct"
    assert Solution(problem).steps["A.total"].answer.possible(12.15)


def test_a_missing_count_is_the_only_one_that_fits():
    for problem in draw(10, kind="missing", form="from-impurity"):
        child = problem.candidates[0][problem.gap[0]]
        count, other = child[problem.gap[1]], child[1 - problem.gap[1]]
        shown = decimal(impurity(shares_of(child)), 4)
        side = range(other + 1, 200) if count > other else range(other)
        assert [n for n in side if decimal(impurity(shares_of((n, other))), 4) == shown] == [count]
        assert shown in problem.statement()[0]
        assert Solution(problem).fraction("count") == count


def test_the_faulty_line_is_the_first_that_differs_from_the_truth():
    faulty = Counter()
    for problem in draw(60, kind="spot-error"):
        (split,), key = problem.candidates, work(problem.candidates)
        truth = [
            key["parent"],
            *(impurity(shares_of(c)) for c in split),
            key["A.after"],
            key["A.gain"],
        ]
        shown = [float(row[2].split("=")[-1]) for row in problem.statement()[-1].rows]
        line = next(
            i
            for i, pair in enumerate(zip(truth, shown, strict=True))
            if abs(pair[0] - pair[1]) > 1e-4
        )
        marks = mark(problem, {"line": f"line {line + 1}", "corrected": truth[line]})
        assert [m.verdict for m in marks.values()] == ["correct"] * 2
        faulty[line] += 1
    assert len(faulty) == 5


def test_the_right_picture_holds_each_new_record_in_its_leaf():
    for problem in draw(10, kind="predict"):
        solution = Solution(problem)
        picture = next(
            f for f in problem.statement()[-1].figures if {f.caption} == solution.key("picture")
        )
        for number, (x, y) in enumerate(problem.queries, 1):
            line = next(
                t
                for t in picture.description.splitlines()
                if {t[:2]} == solution.key(f"new{number}.leaf")
            )
            a, b, c, d = (
                int(word.rstrip(",")) for word in line.split() if word.rstrip(",").isdigit()
            )
            assert a <= x < b
            assert c <= y < d


@pytest.mark.parametrize("kind", KINDS)
def test_options_are_distinct_and_only_the_key_earns_credit(kind):
    for problem in draw(12, kind=kind, choices=True):
        assert len(set(problem.options)) == 5
        marks = [mark(problem, {problem.asked[0]: letter})[problem.asked[0]] for letter in "ABCDE"]
        assert sorted(m.credit for m in marks) == [0, 0, 0, 0, 1]


def test_the_keys_rank_gives_nothing_away_and_the_trap_is_offered():
    ranks = Counter()
    for problem in draw(200, kind="split", choices=True) + draw(200, 2, kind="split", choices=True):
        values = list(map(float, problem.options))
        assert values == sorted(values)
        ranks[problem.options.index(decimal(work(problem.candidates)["A.gain"], 4))] += 1
        trap = work(problem.candidates, "averages")["A.gain"]
        if trap >= 0:
            letter = "ABCDE"[problem.options.index(decimal(trap, 4))]
            assert mark(problem, {"A.gain": letter.lower()})["A.gain"].mistakes == (
                "unweighted-average",
            )
    assert all(55 <= ranks[rank] <= 105 for rank in range(5)), ranks


def test_children_of_the_same_name_all_count():
    split = ("1", "3"), ("5", "7"), ("12", "20")
    problem = OutcomesProblem(candidates=(split,), attributes=(Attribute("x", ("a", "a", "b")),))
    assert Solution(problem).fraction("A.after") == 2 + 2 + 32
