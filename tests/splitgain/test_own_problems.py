"""Questions typed as they are printed. The values are their sources', or were worked by hand."""

import json
from pathlib import Path

import pytest

import splitgain
from tests.by_hand import versions, write_rows
from tests.generator.test_published import CASES

GOLF = CASES["weather-id3"]["data"]
# Tan, Steinbach and Kumar, "Introduction to Data Mining": the loan data, and an exercise.
LOANS = "Income 60 70 75 85 90 95 100 120 125 220\nDefaulted No No No Yes Yes Yes No No No No"
XYZ = (
    "X,Y,Z,C1,C2\n0,0,0,5,40\n0,0,1,0,15\n0,1,0,10,5\n0,1,1,45,0\n"
    "1,0,0,10,5\n1,0,1,25,0\n1,1,0,5,20\n1,1,1,0,15"
)


def exact(solved, step):
    return solved.to_dict()["steps"][step]["exact"]


def saved(text, name="t.txt"):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.mark.parametrize(
    "text",
    [
        "5/0 4/6",
        "5/0, 4/6",
        "(5/0) (4/6)",
        "A: (5,0) and (4,6)",
        "A: 5/0 and 4/6",
        "[5+,0-] [4+,6−]",
        "[5+, 0-] vs. [6-, 4+]",
        "[5+] [4+ 6-]",
        "[+5,-0] [+4,-6]",
        "Wind: Weak [5+,0-], Strong [4+,6-]",
        "x < 2.5: left = (5, 0); right = (4, 6).",
        "(5 yes, 0 no) (6 No, 4 Yes)",
        "Split 1: 5+ and 0-, 4+ and 6-",
        "5 yes and 0 no; 4 yes, and 6 no.",
        "{C0: 5, C1: 0} {C0: 4, C1: 6}",
    ],
)
def test_counts_as_books_print_them(text):
    solved = splitgain.solve(text)
    assert exact(solved, "A.gain") == "4/25"  # 12/25 - 10/15 * 12/25
    assert solved.read.startswith("Read as: 1 split of 2 children; parent (9, 6)")
    assert str(solved).startswith(solved.read)


@pytest.mark.parametrize(
    ("text", "gini"),
    [
        ("(90%,10%)", "9/50"),
        ("(1/3,2/3)", "4/9"),
        ("[9+,5-]", "45/98"),
        ("9+, 5-", "45/98"),
        ("9+ and 5-", "45/98"),
        ("[20+,32-,12*]", "79/128"),
    ],
)
def test_a_lone_node(text, gini):
    assert exact(splitgain.solve(text), "parent") == gini


def test_proportions_that_are_no_decimals_are_worked_as_fractions():
    assert "1 - (1/3)² - (2/3)² = 4/9" in str(splitgain.solve("(1/3,2/3)"))


def test_a_parent_gives_the_last_child():
    # Mitchell, "Machine Learning": Humidity gains 0.151 (0.1518 unrounded), and Wind 0.048.
    splits = ["Humidity: [3+,4-]", "Wind: [2-,6+]", "Outlook: [2+,3-] [4+,0-]"]
    solved = splitgain.solve(splits, parent="[9+,5-]", criterion="entropy")
    gains = [solved.to_dict()["steps"][f"{name}.gain"]["decimal"] for name in "ABC"]
    assert gains == ["0.1518", "0.0481", "0.2467"]
    assert "the last child of C, (3, 2), is the rest" in solved.read
    assert solved.check({"best": "outlook"}).score == 1


def test_lettered_splits_keep_their_letters():
    assert exact(splitgain.solve(["B: (6,1) (3,5)", "A: (5,0) (4,6)"]), "A.gain") == "4/25"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["(9,6) (5,0) (4,6)"], "Is (9, 6) the parent? The other nodes add up to it"),
        (["(5,0) (4,6) (9,6)"], '--parent "(18, 12)"'),
        (["(1,3,5) (1) (3,5)", "--criterion", "rss"], "Is (1, 3, 5) the parent?"),
        (["1/3 2/3"], '"(1/3, 2/3)" or "(1,3) (2,3)"'),
        (["A: (5,0) (4,6) B: (6,1) (3,5)"], "one split or several"),
        (["B: (5,0) (4,6)", "C: (6,1) (3,5)"], "can't be B"),
        (["(1,200, 300) (5, 5)"], "is 1,200 one number or two"),
        (["(1,5; 2,5)", "--criterion", "rss"], "is 1,5 one number or two"),
        (["1, 3 and 5", "--criterion", "rss"], "one leaf or two"),
        (["5+, 4+ and 6-"], "where does each child end"),
        (["10 (1,1) 20 (1,3)"], "can't be read"),
        (["[5+,0-] [6-,4+] (1,1)"], "name them in every node"),
        (["(5,7)", "--parent", "(9,6)"], "the parent is (9, 6)"),
        (["(1,4)", "--parent", "(1,3,5)", "--criterion", "rss"], "that the parent"),
        (["(1,3) (5)", "(1) (3,6)", "--criterion", "rss"], "same outcomes"),
        (["(1,1)", "--problem", "p.toml"], "only one of them"),
        (["(1,1)", "--threshold", "x<1"], "--threshold needs --table"),
    ],
)
def test_what_is_in_doubt_is_asked(refused, arguments, message):
    assert message in refused("solve", *arguments)
    assert message in refused("check", *arguments, "--answer", "parent=0")


def test_a_child_may_be_the_sum_of_the_rest():
    assert exact(splitgain.solve("(9,6) (5,0) (4,6)", parent="(18,12)"), "A.gain") == "2/25"
    assert exact(splitgain.solve([[(9, 6), (5, 0), (4, 6)]]), "A.gain") == "2/25"


@pytest.mark.parametrize(
    "leaf", ["6, 10, 11, 13, 20", r"$\{6,10,11,13,20\}$", [[6, 10, 11, 13, 20.0]]]
)
def test_the_rss_of_a_leaf(leaf):
    assert exact(splitgain.solve([leaf], criterion="rss"), "parent") == "106"


def test_lists_of_outcomes_are_diagnosed(cli):
    # The children's RSS are 2 and 26, and under B 8 and 12.5.
    splits = ["(1,3) (5,7,12)", "(1,3,5) (12,7)", "--criterion", "rss"]
    answers = ["--answer", "A.after=14", "--answer", "B.after=20.5"]
    steps = cli("check", *splits, *answers, "--json").json()["steps"]
    assert steps["A.after"]["mistakes"][0] == "averaged-rss"
    assert steps["B.after"]["verdict"] == "correct"


def test_the_same_notations_go_on_a_sheet():
    questions = (
        '[[questions]]\nsplits = ["(1,3)"]\nparent = "(1,3,5,7,12)"\ncriterion = "rss"\n'
        '[[questions]]\nsplits = ["(1/3, 2/3)"]\n'
        '[[questions]]\nsplits = ["Wind: weak [5+,0-], strong [4+,6-]"]\n'
    )
    splitgain.worksheet("a", config=saved(questions, "a.toml"), formats=["html"])
    answers = {"Q1.A.after": "28", "Q2.parent": "4/9", "Q3.A.gain": "0.16"}
    row = {"student": "x", "version": versions("a")[0]["id"], **answers}
    assert splitgain.grade("a", write_rows("s.csv", [row])).papers[0].score == 3


def test_a_table_is_checked(cli):
    table = write_rows("golf.csv", [GOLF["columns"], *GOLF["rows"]])
    options = ["--table", table, "--target", "Play", "--criterion", "entropy", "--tree"]
    # Unweighted, Outlook's children average (0.9710 + 0 + 0.9710) / 3, against 0.9403.
    answers = ["outlook.gain=0.2930", "Outlook=sunny.Humidity.gain = gain = 0.9710"]
    lines = cli("check", *options, *(f"--answer={each}" for each in answers)).out.splitlines()
    assert lines[0].startswith("Read as: 14 records; target Play")
    assert "unweighted-average" in lines[2]
    assert lines[-1] == "Score: 1 out of 2"


@pytest.mark.parametrize("text", [LOANS, "\n".join(reversed(LOANS.splitlines()))])
def test_a_record_to_a_column(text):
    solved = splitgain.solve_table(saved(text), "Defaulted")
    assert (exact(solved, "Income.threshold"), exact(solved, "Income.after")) == ("195/2", "3/10")
    assert "a record to a column" in solved.warnings[0]


def test_a_title_of_two_words_among_spaces():
    # Tan's exercise on A and B: the Gini gains are 0.1371 and 0.1633.
    rows = "A B Class Label\nT F +\nT T +\nT T +\nT F −\nT T +\nF F −\nF F −\nF F −\nT T −\nT F −"
    assert exact(splitgain.solve_table(saved(rows), "class label"), "B.gain") == "49/300"


def test_stated_thresholds(refused):
    def solved(*rules):
        return splitgain.solve_table(saved(LOANS), "Defaulted", thresholds=rules)

    assert exact(solved("Income <= 95"), "Income.after") == "3/10"
    assert exact(solved("income<95"), "Income.after") == "2/5"
    answers = ["Income<=80.after=0.3429", "income < 97.after=0.3", "best=Income<97"]
    assert solved("Income <= 80", "Income=97").check(answers).score == 3
    for rule, message in {"Income=95": "Which side", "Income<1": "empty", "80": "a rule"}.items():
        options = ["--table", "t.txt", "--target", "Defaulted", "--threshold", rule]
        assert message in refused("solve", *options)


@pytest.mark.parametrize(("root", "errors"), [(None, 60), ("x", 20)])
def test_a_forced_root(root, errors):
    solved = splitgain.solve_table(
        saved(XYZ), counts=["C1", "C2"], criterion="error", depth=2, root=root
    )
    assert f"misclassifies {errors} of the 200 records" in str(solved)


@pytest.mark.parametrize(
    ("keys", "answer"),
    [
        ('splits = ["5/0 4/6"]\ntext = "From *the* book"', "A.gain=4/25"),
        ('[[questions]]\nsplits = ["5/0 4/6"]\nexam = "srm"', "A.gain=4/25"),
        ('table = "t.txt"\ntarget = "Defaulted"\nthresholds = "Income<95"', "Income.after=0.4"),
        ('kind = "threshold"\ntable = "t.txt"\ntarget = "Defaulted"', "threshold=97.5"),
    ],
)
def test_a_problem_file(cli, keys, answer):
    saved(LOANS)
    assert cli("solve", "--problem", saved(keys, "p.toml")).out.startswith("Read as: ")
    checked = json.loads(cli("check", "--problem", "p.toml", "--answer", answer, "--json").out)
    assert (checked["score"], checked["read"][:7]) == (1, "Read as")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('kind = "split"', "gives none to solve"),
        ("[[questions]]\n[[questions]]", "2 questions"),
        ("splits = [", "not valid TOML"),
        pytest.param("splits = " + "[" * 2000 + "]" * 2000, "nested", id="deep lists"),
        pytest.param(f'kind = "predict"\n[tree{".yes" * 300}]', "nested", id="deep tables"),
        ('table = "t.txt"\ntarget = "y"\ndeth = 2', "Did you mean 'depth'"),
    ],
)
def test_a_bad_problem_file(refused, keys, message):
    assert message in refused("solve", "--problem", saved(keys, "p.toml"))
