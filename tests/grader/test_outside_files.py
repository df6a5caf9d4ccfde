"""Each row of `cases/files/expected.json`, through the command line."""

import json

import pytest

from tests.by_hand import versions
from tests.conftest import ROOT

FILES = ROOT / "tests/cases/files"
CASES = json.loads((FILES / "expected.json").read_bytes())
# The cases that are asked about, and the option that the question names.
ASKED = {
    **dict.fromkeys(("two-emails.csv", "no-header-roles.csv", "uz.csv", "ssn.csv"), "--column"),
    **dict.fromkeys(("thousands-dots.csv", "na.csv"), "--ignore"),
    "no-header.csv": "--target 3",
    "frequencies.csv": "--weight",
}


def cases(sort):
    found = [case for case in CASES if sort in case]
    return pytest.mark.parametrize("case", found, ids=lambda c: c.get("answers", c[sort]))


@cases("roster")
def test_rosters_and_hand_ins(cli, refused, case):
    command = "worksheet", "a", "--config", FILES / "one-split.toml"
    command += "--roster", FILES / case["roster"]
    if case["roster"] in ASKED:
        assert ASKED[case["roster"]] in refused(*command)
        return
    assert cli(*command).status == 0
    if "people" in case:
        for version, expected in zip(versions("a"), case["people"], strict=True):
            assert {key: version["person"].get(key, "") for key in expected} == expected
    if "answers" in case:
        results = cli("grade", "a", FILES / case["answers"], "--json").json()
        assert [student["score"] for student in results["students"]] == [1] * case["marked"]
        review = [item["reason"] for item in results["review"] if item["step"] != "absent"]
        assert ["after the due time" in each for each in review] == [True] * case.get("late", 0)


@cases("table")
def test_tables(cli, refused, case):
    command = ["solve", "--table", FILES / case["table"], *case.get("options", ())]
    command += ["--target", case["target"]] if "target" in case else []
    if case.get("must_ask") or case.get("may_ask"):
        assert ASKED[case["table"]] in refused(*command)
        return
    steps = cli(*command, "--json").json()["steps"]
    assert {step: steps[step]["exact"] for step in case.get("exact", ())} == case.get("exact", {})
    assert set(steps["best"]["choice"]) <= set(case.get("best", steps["best"]["choice"]))
    assert case.get("has", "best") in steps
    assert case.get("printed", "") in cli(*command).out
