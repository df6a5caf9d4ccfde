"""The edges of each marking rule: just inside, and just outside."""

from types import SimpleNamespace

import pytest

import splitgain
from grader.marking.causes import borne_out
from grader.marking.marker import mark_problem
from grader.marking.verdicts import Ruling
from tests.grader.test_diagnosis import PAIR, SPLIT, Marking, drawn, last, marked, right

TIED = ["(2,0) (3,3)", "(3,3) (2,0)", "(3,1) (2,2)"]  # gains of 3/32, 3/32 and 1/32


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("0.16433", "imprecise"),
        ("0.16444", "wrong"),
        ("0.16234", "imprecise"),
        ("0.16224", "wrong"),
    ],
)
def test_near_is_a_thousandth(text, verdict):
    assert last(SPLIT, {"A.gain": text}).verdict == verdict


def test_four_place_working_may_drift_far_in_a_ratio_of_small_numbers():
    splits = "(1,0) (1,498)"
    ratio = splitgain.solve(splits, criterion="gain-ratio").to_dict()["steps"]["A.ratio"]["decimal"]
    parent = round(0.004 * 7.9658, 4) + round(0.996 * 0.0058, 4)
    child = information = round(0.002 * 8.9658, 4) + round(0.998 * 0.0029, 4)
    by_hand = (parent - round(0.998 * child, 4)) / information
    assert abs(by_hand - float(ratio)) > 0.001
    assert last(splits, {"A.ratio": f"{by_hand:.4f}"}, criterion="gain-ratio").verdict == "correct"


@pytest.mark.parametrize(
    ("gains", "choice", "verdict", "words"),
    [
        (("3/32", "3/32", "1/32"), "tie", "correct", "Correct"),
        (("3/32", "3/32", "1/32"), "B", "imprecise", "only part of it"),
        (("", "", ""), "B", "unsupported", "missing"),
        (("3/32", "0.0217", "1/32"), "B", "unsupported", "these don't"),
        (("3/32", "3/32", "0.09375"), "C", "imprecise", "Your own numbers tie"),
        (("3/32", "3/32", "0.2171"), "C", "carried", "0.2171 (C) > 0.0938 (A)"),
        (("0.0217", "0.0171", "0.2171"), "C", "wrong", "more than one of your numbers"),
        (("0.0217", "0.2171", "0.0171"), "C", "wrong", "not right"),
        (("3/32", "3/32", "1/32"), "C", "mistake", "You chose the smallest gain"),
    ],
)
def test_a_choice_among_ties(gains, choice, verdict, words):
    mark = last(
        TIED, dict(zip(("A.gain", "B.gain", "C.gain"), gains, strict=True)) | {"best": choice}
    )
    assert (mark.verdict, words in mark.feedback) == (verdict, True), mark


@pytest.mark.parametrize(
    ("typed", "ruling", "verdict", "credit", "then"),
    [
        ("0.2171", Ruling(credit=1), "correct", 1, "carried"),
        ("0.2171", Ruling(credit=0.25), "imprecise", 0.25, "carried"),
        ("0.2171", Ruling(credit=0), "wrong", 0, "carried"),
        ("0.2171", Ruling(note="See me."), "wrong", 0, "carried"),
        ("?", Ruling(answer="0.2171"), "wrong", 0, "carried"),
        ("?", Ruling(verdict="correct"), "correct", 1, "wrong"),
    ],
)
def test_a_ruling_and_the_step_after_it(typed, ruling, verdict, credit, then):
    answers = {"A.after": typed, "A.gain": "0.2629"}
    marks = mark_problem(splitgain.solve(SPLIT).solution, answers, Marking(), {"A.after": ruling})
    assert (marks["A.after"].verdict, marks["A.after"].credit) == (verdict, credit)
    assert marks["A.gain"].verdict == then


def test_a_mistake_keeps_its_name_when_its_credit_is_changed():
    rulings = {"A.after": Ruling(credit=0.5)}
    marks = mark_problem(splitgain.solve(SPLIT).solution, {"A.after": "0.3264"}, Marking(), rulings)
    assert (marks["A.after"].mistakes, marks["A.after"].credit) == (("unweighted-average",), 0.5)


@pytest.mark.parametrize(
    ("questions", "counted"),
    [
        ("! x x x", True),  # asserted, doubted, wrong and right are !, ?, x and .
        ("? . . .", False),
        ("? ? x x . .", True),
        ("? ? x x x", False),
        ("? ? ? x x x", True),
    ],
)
def test_when_a_cause_is_borne_out(questions, counted):
    def mark(sign):
        named = ("purity",) if sign in "!?" else ()
        return SimpleNamespace(mistakes=named, certain=sign == "!", credit=float(sign == "."))

    assert borne_out([mark(sign)] for sign in questions.split()) == (
        {"purity"} if counted else set()
    )


def test_a_right_zero_needs_some_work_beside_it():
    def verdicts(answers):
        marking = Marking(corroborate=True)
        marks = mark_problem(splitgain.solve("(4,0) (0,6)").solution, answers, marking)
        return [mark.verdict for mark in marks.values()]

    assert verdicts({"parent": "0.2171", "A.after": "0"}) == ["wrong", "unsupported"]
    assert verdicts({"parent": "0.48", "A.after": "0", "A.gain": ""})[:2] == ["correct"] * 2
    assert last(PAIR, {"A.child1": "0", "A.after": "0.2171"}).verdict == "wrong"


@pytest.mark.parametrize(("wrong", "credit"), [(1, 1), (2, 0)])
def test_three_of_four_tallies_stand_by_themselves(wrong, credit):
    (problem,) = drawn("table", level="easy")
    key = right(problem)
    tallies = [step for step in key if step.startswith("A.n")]
    answers = dict.fromkeys(key, "") | {s: key[s] for s in tallies[wrong:]}
    assert len(tallies) == 4
    assert marked(problem, answers, corroborate=True)[tallies[-1]].credit == credit
