import json
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import splitgain
from generator.engine.solution import Solution
from generator.kinds.parts.pruning import Subtree
from generator.kinds.parts.regions import Fork
from generator.kinds.predict import PredictProblem
from generator.kinds.prune import PruneProblem
from generator.trees.records import Column, Records
from tests.by_hand import write_rows

CASES = {
    c["id"]: c
    for c in json.loads((Path(__file__).parents[1] / "cases/published.json").read_bytes())
}
CRITERIA = {
    "gini": {},
    "error": {"criterion": "error"},
    "entropy2": {"criterion": "entropy"},
    "entropy_e": {"criterion": "entropy", "log": "e"},
    "gain_ratio": {"criterion": "gain-ratio"},
    "rss": {"criterion": "rss"},
}


def agrees(entry, expected):
    if "." not in expected:
        return entry["exact"] == expected
    return float(sympy.sympify(entry["exact"])) == pytest.approx(float(expected), abs=1e-11)


def facts(*families):
    return [
        pytest.param(case["data"], key.split("."), value, id=f"{name}-{key}")
        for name, case in CASES.items()
        for key, value in case["exact"].items()
        if case["family"] in families and name != "negative-gain" and key.split(".")[0] in CRITERIA
    ]


@pytest.mark.parametrize(("data", "key", "expected"), facts("node"))
def test_nodes(data, key, expected):
    steps = splitgain.solve([[data["nodes"][int(key[2])]]], **CRITERIA[key[0]]).to_dict()["steps"]
    assert agrees(steps["parent"], expected)


@pytest.mark.parametrize(("data", "key", "expected"), facts("split", "compare"))
def test_splits(data, key, expected):
    criterion, quantity, *which = key
    solved = splitgain.solve(data["candidates"], parent=data["parent"], **CRITERIA[criterion])
    steps, letters = solved.to_dict()["steps"], dict(zip(data["names"], "ABCD", strict=False))
    if quantity == "best":
        assert steps["best"]["choice"] == [letters[expected]]
    elif quantity in ("count", "relative"):
        after = Fraction(steps[f"{letters[which[0]]}.after"]["exact"])
        scale = (
            sum(data["parent"]) if quantity == "count" else 1 / Fraction(steps["parent"]["exact"])
        )
        assert after * scale == Fraction(expected)
    else:
        step = f"child{int(which[1]) + 1}" if quantity == "child" else quantity
        assert agrees(steps[f"{letters[which[0]]}.{step}" if which else step], expected)


def test_children_that_miss_the_parent_are_refused():
    data = CASES["negative-gain"]["data"]
    with pytest.raises(splitgain.InputError, match=r"\(67, 44\).*\(69, 42\)"):
        splitgain.solve(data["candidates"], parent=data["parent"])


def solve_table(name, criterion, rows=None, **options):
    data = CASES[name]["data"]
    path = write_rows("table.csv", [data["columns"], *(rows or data["rows"])])
    return splitgain.solve_table(path, data["target"], **CRITERIA[criterion], **options).to_dict()


@pytest.mark.parametrize(("key", "expected"), CASES["weather-gain-ratio"]["exact"].items())
def test_the_weather_table(key, expected):
    criterion, step, column = key.split(".")
    assert agrees(
        solve_table("weather-gain-ratio", criterion)["steps"][f"{column}.{step}"], expected
    )


def test_the_weather_tree():
    def spelt(node):
        if "predict" in node:
            return node["predict"]
        branches = ",".join(f"{v}:{spelt(child)}" for v, child in sorted(node["branches"].items()))
        return f"{node['split']}({branches})"

    solved, exact = solve_table("weather-id3", "entropy2", tree=True), CASES["weather-id3"]["exact"]
    assert spelt(solved["tree"]) == exact["entropy2.tree"]
    for column in ("Temperature", "Humidity", "Wind"):
        gain = solved["steps"][f"Outlook=sunny.{column}.gain"]
        assert agrees(gain, exact[f"entropy2.sunny_gain.{column}"])


def test_two_subset_splits():
    exact = CASES["han-allelectronics"]["exact"]
    solved = solve_table("han-allelectronics", "gini", binary=True)["steps"]
    assert (solved["best"], solved["age.subset"]) == ({"choice": ["age"]}, {"choice": ["middle"]})
    for column, key in (("age", "age:middle"), ("student", "student"), ("credit", "credit")):
        assert agrees(solved[f"{column}.after"], exact[f"gini.after.{key}"])
    for value in ("medium", "low"):
        rows = [[r[0], r[1] == value, *r[2:]] for r in CASES["han-allelectronics"]["data"]["rows"]]
        after = solve_table("han-allelectronics", "gini", rows)["steps"]["income.after"]
        assert agrees(after, exact[f"gini.after.income:{value}"])
    steps = solve_table("han-allelectronics", "gain_ratio")["steps"]
    assert agrees(steps["income.ratio"], exact["gain_ratio.ratio.income"])
    assert agrees(steps["income.split_info"], exact["gain_ratio.split_info.income"])


@pytest.mark.parametrize(
    ("name", "criterion", "best"),
    [
        ("tan-income", "gini", "195/2"),
        ("c45-humidity", "gain_ratio", "165/2"),
        ("lihang-8-2", "rss", "13/2"),
    ],
)
def test_thresholds(name, criterion, best):
    data, exact = CASES[name]["data"], CASES[name]["exact"]
    column = data["columns"][0]
    assert solve_table(name, criterion)["steps"][f"{column}.threshold"]["exact"] == best
    for key, expected in exact.items():
        _, step, *cut = key.split(".")
        if cut and cut != ["55"]:  # that cut leaves one side empty
            rows = [[int(x > float(cut[0].replace("_", "."))), y] for x, y in data["rows"]]
            step = {"left": "mean1", "right": "mean2"}.get(step, step)
            assert agrees(solve_table(name, criterion, rows)["steps"][f"{column}.{step}"], expected)


def test_leaf_means():
    case = CASES["srm-q57"]
    rows = case["data"]["rows"]
    second = [int(y in "CD") if z <= 3 else int(x == "M") for x, y, z, _ in rows]
    columns = Column("Z", tuple(str(row[2]) for row in rows)), Column("S", tuple(map(str, second)))
    problem = PredictProblem(
        records=Records(columns, Column("R", tuple(row[3] for row in rows))),
        tree=Fork(0, 4, Fork(1, 1, "T1", "T2"), Fork(1, 1, "T3", "T4")),
        queries=((1, 1),),
        pictures=(0, 1, 2, 3),
        criterion_id="rss",
    )
    solution = Solution(problem, places=2)
    for key, expected in case["exact"].items():
        assert solution.fraction(f"{key[-2:]}.value") == Fraction(expected)
    assert solution.typed("T3.value") == "4.29"  # 4.285, half up


def subtree(node):
    children = tuple(map(subtree, node.get("children", ())))
    return Subtree(node["name"], node["cost"], tuple(node.get("counts", ())), children)


def test_cost_complexity():
    case = CASES["masii-2018f-q38"]
    data, subtrees = case["data"], tuple(map(tuple, case["data"]["prune_at"].values()))
    problem = PruneProblem(
        tree=subtree(data["tree"]), alpha="9", subtrees=subtrees, criterion_id="rss"
    )
    solution, letters = Solution(problem), dict(zip(data["prune_at"], "ABCDE", strict=True))
    for numeral, letter in letters.items():
        assert solution.fraction(f"{letter}.total") == int(
            case["exact"][f"rss.cost_complexity.{numeral}"]
        )
    assert solution.key("best") == {letters[case["exact"]["rss.best"]]}


def pruning_rounds(name):
    tree = subtree(CASES[name]["data"]["tree"])
    return list(PruneProblem(tree=tree, alpha="0", subtrees=((),), criterion_id="error").path())


def test_weakest_links():
    (first, cut), (last, _) = pruning_rounds("mlwiki-prune")
    exact = CASES["mlwiki-prune"]["exact"]
    for node in ("t1", "t2", "t3"):
        assert first.fraction(f"{node}.link") == Fraction(exact[f"error.g1.{node}"])
    assert cut == ["t2", "t3"]
    assert last.fraction("t1.link") == Fraction(exact["error.g3.t1"])
    # The source cuts tied links one at a time.
    second = Solution(
        PruneProblem(
            tree=first.problem.tree.without({"t3"}), alpha="0", subtrees=((),), criterion_id="error"
        )
    )
    for node in ("t1", "t2"):
        assert second.fraction(f"{node}.link") == Fraction(exact[f"error.g2.{node}"])


def test_the_kyphosis_path():
    exact = CASES["rpart-kyphosis"]["exact"]
    alphas = [
        solution.fraction(f"{cut[0]}.link") for solution, cut in pruning_rounds("rpart-kyphosis")
    ]
    assert alphas == [Fraction(exact[f"error.cp.{n}"]) * Fraction(17, 81) for n in (0, 1)]


@pytest.mark.parametrize("log", [2, "e"])
def test_deviance_as_rs_tree_package_gives_it(log):
    def steps(split):
        solved = splitgain.solve(split, criterion="deviance", log=log).to_dict()["steps"]
        return {step: float(entry["decimal"]) for step, entry in solved.items()}

    assert steps("(10,10)") == {"parent": 27.7259}
    assert steps("(1,9) (1,4)") == pytest.approx(
        {
            "parent": 11.780,
            "A.child1": 6.502,
            "A.child2": 5.004,
            "A.after": 11.506,
            "A.gain": 0.275,
        },
        abs=0.0006,
    )


@pytest.mark.parametrize(
    "text",
    [
        "-2(7 log(7/30) + 23 log(23/30))",  # a bare log is natural here
        f"{-2 * (7 * -1.4553 + 23 * -0.2657):.4f}",  # from four-place logarithms
        f"{-2 * (7 * -1.4554 + 23 * -0.2657):.4f}",  # and four-place proportions
    ],
)
def test_honest_working_of_a_deviance(text):
    assert splitgain.check("(7,23)", {"parent": text}, criterion="deviance").score == 1


def test_proportions_give_no_deviance():
    with pytest.raises(splitgain.InputError, match="give its counts"):
        splitgain.solve("(0.3,0.7)", criterion="deviance")
