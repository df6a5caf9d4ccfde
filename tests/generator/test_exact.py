"""Keys, winners and ties where floats would get them wrong."""

from fractions import Fraction
from random import Random

import pytest

import splitgain
from tests.by_hand import half_up, write_rows


def rss(values):
    return sum((y - Fraction(sum(values), len(values))) ** 2 for y in values)


def printed(value):
    whole, part = divmod(int(half_up(value) * 10_000), 10_000)
    return f"{whole}.{part:04d}"


def houses(seed, unit):
    """Rows of a table, and the exact value of each number that a sheet asks about it."""
    rng = Random(seed)
    rows = [[side, rng.choice("ab"), unit * rng.randint(90, 990) + 1] for side in "xy" * 9]
    rows[0][1], rows[1][1] = "a", "b"
    key = {"parent": rss([row[2] for row in rows])}
    for name, column in (("A", 0), ("B", 1)):
        groups = [[r[2] for r in rows if r[column] == v] for v in ("xy", "ab")[column]]
        key[f"{name}.after"] = sum(map(rss, groups))
        key[f"{name}.gain"] = key["parent"] - key[f"{name}.after"]
    return [["Side", "Type", "Price"], *rows], key


@pytest.mark.parametrize("unit", [1, 1003, 1_000_003])
@pytest.mark.parametrize("seed", range(4))
def test_house_prices_are_marked_to_the_last_place(seed, unit):
    rows, key = houses(seed, unit)
    question = {"table": write_rows("t.csv", rows), "target": "Price", "criterion": "rss"}
    splitgain.worksheet("a", questions=[question], formats=["html"])
    best = max("AB", key=lambda name: key[f"{name}.gain"])
    slip = Fraction("3.5791")
    students = {
        "right": key,
        "near": key | {"A.gain": key["A.gain"] + Fraction(1357, 1000)},
        "slip": key | {"A.after": key["A.after"] - slip, "A.gain": key["A.gain"] + slip},
    }
    answers = [
        {"student": name, **{f"Q1.{s}": printed(v) for s, v in values.items()}, "Q1.best": best}
        for name, values in students.items()
    ]
    papers = splitgain.grade("a", write_rows("in.csv", answers)).to_dict()["students"]
    assert [
        {step: m["verdict"] for step, m in paper["steps"].items() if m["verdict"] != "correct"}
        for paper in papers
    ] == [{}, {"Q1.A.gain": "wrong"}, {"Q1.A.after": "wrong", "Q1.A.gain": "carried"}]


def test_the_best_cut_is_found_where_floats_see_a_tie():
    # The cut at 3.5 leaves an RSS that is less than that of 1.5 by a part in 10**17.
    prices = [-(10**17), 0, 0, 10**17 + 1]
    rows = [["x", "y"], *zip((1, 2, 3, 4), prices, strict=True)]
    assert rss(prices[:3]) < rss(prices[1:])
    steps = splitgain.solve_table(write_rows("t.csv", rows), "y", criterion="rss", keep=["x"])
    assert steps.to_dict()["steps"]["x.threshold"]["exact"] == "7/2"
    assert printed(rss(prices[:3])) in str(steps)


def test_a_large_threshold_prints_as_it_is():
    rows = [["Income", "Cheat"], [95_000, "yes"], [95_000, "yes"], [100_000, "no"], [1234567, "no"]]
    text = str(splitgain.solve_table(write_rows("t.csv", rows), "Cheat"))
    assert " 97500\n" in text


def test_a_near_tie_is_printed_as_the_key_decides_it():
    splits = ["(500000001,499999999) (499999999,500000001)", "(1,1) (999999999,999999999)"]
    for criterion in ("gini", "entropy"):
        assert "0.0000 (A) > 0.0000 (B), so A" in str(splitgain.solve(splits, criterion=criterion))


@pytest.mark.parametrize(
    ("text", "settings", "verdict"),
    [
        ("49/300 = 0.1634", {}, "correct"),
        ("49/300 = 0.1634", {"places": 6}, "unreadable"),
        ("49/300 = 0.163334", {"places": 6}, "correct"),
        ("49/300 = 0.1641", {}, "unreadable"),
        ("49/300 = 0.1641", {"tolerance": 0.001}, "correct"),
    ],
)
def test_the_links_of_a_chain_agree_to_the_places_asked(text, settings, verdict):
    checked = splitgain.check("(3,1) (1,5)", {"A.gain": text}, **settings)
    assert checked.steps["A.gain"].verdict == verdict
