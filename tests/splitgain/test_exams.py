"""Sheets fit for an exam, in the instructor's own words and data."""

import html
import re
import zipfile
from fractions import Fraction
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

import splitgain
from tests.by_hand import (
    impurity,
    read_rows,
    shares_of,
    sheet,
    typed,
    versions,
    work,
    write_loans,
    write_rows,
)
from tests.conftest import ROOT

STORY = {
    "text": "Which trips end **late**?",
    "unit": "trips",
    "classes": ["late", "on time"],
    "attributes": {"Bike": ["Classic", "Electric", "Cargo"], "Dock": ["Park", "Station"]},
}
LOANS = {"table": "loans.csv", "target": "Outcome"}


def made(*questions, folder="a", **settings):
    settings = {"versions": 8, "seed": 1, "formats": ["html"]} | settings
    splitgain.worksheet(folder, questions=questions, **settings)
    return [version["problems"] for version in versions(folder)]


def first_handout(folder="a"):
    return min(Path(folder, "handouts").glob("*.html")).read_text()


def rows_of(problem):
    columns = [*problem["records"]["attributes"], problem["records"]["target"]]
    cells = zip(*(column["cells"] for column in columns), strict=True)
    return [dict(zip([column["name"] for column in columns], row, strict=True)) for row in cells]


def split_by(problem, column, rows):
    target = problem["records"]["target"]
    return [
        [
            sum(row[column["name"]] == value and row[target["name"]] == kind for row in rows)
            for kind in target["values"]
        ]
        for value in column["values"]
    ]


def table_answers(problem):
    splits = [split_by(problem, c, rows_of(problem)) for c in problem["records"]["attributes"]]
    return typed(work(splits)) | {
        f"{name}.n{child}_{kind}": str(count)
        for name, split in zip("ABCD", splits, strict=False)
        for child, counts in enumerate(split, 1)
        for kind, count in enumerate(counts, 1)
    }


def tree_answers(problem, order=lambda column: 0):
    """`order` sorts the attributes that are left below the root."""
    columns = dict(zip("ABCD", problem["records"]["attributes"], strict=False))
    rows = rows_of(problem)
    answers = typed(work([split_by(problem, column, rows) for column in columns.values()]))
    root = columns.pop(answers["best"])
    rest = sorted(columns, key=lambda letter: order(columns[letter]))
    for node, value in zip("LR", root["values"], strict=True):
        here = [row for row in rows if row[root["name"]] == value]
        for step, text in typed(work([split_by(problem, columns[x], here) for x in rest])).items():
            step = step.replace("A.", "first.").replace("B.", "second.")
            answers[f"{node}.{step}"] = rest["AB".index(text)] if step == "best" else text
    return answers


def numbered(number, problem, answers):
    return {f"Q{number}.{step}": answers[step] for step in problem["asked"]}


def test_the_manuals_midterm_is_graded_to_the_right_totals(pdf_text):
    config, *_ = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/exams.md").read_text(), re.S)
    Path("m.toml").write_text(config)
    write_loans()
    write_rows("roster.csv", [["ID", "Name"], ["1", "Student A"], ["2", "Student B"]])
    splitgain.worksheet("a", config="m.toml")
    cover = pdf_text(min(Path("a/handouts").glob("*.pdf")))[0]
    assert "Total: 100 points" in cover
    assert "Question 1" not in cover

    rows = []
    for version in versions("a"):
        compare, missing, _, table, tree, _, _ = version["problems"]
        count = missing["candidates"][0][missing["gap"][0]][missing["gap"][1]]
        rows.append(
            {"student": version["student"]}
            | numbered(1, compare, typed(work(compare["candidates"])))
            | numbered(2, missing, typed(work(missing["candidates"])) | {"count": count})
            | {"Q3.line": "", "Q3.corrected": "", "Q6.best_score": ""}
            | numbered(4, table, table_answers(table))
            | numbered(5, tree, tree_answers(tree))
        )
    results = splitgain.grade("a", write_rows("s.csv", rows))
    assert [(p.score, p.out_of) for p in results.papers] == [(18 + 12 + 22 + 20, 100)] * 2
    assert [item.step for item in results.review] == ["Q7.text"] * 2
    assert results.pending == ["1", "2"]
    decided = [["student", "step", "credit"], ["1", "Q7.text", "12/15"], ["2", "Q7.text", "0"]]
    write_rows("a/overrides.csv", decided)
    assert not splitgain.grade("a", "s.csv").review
    assert [row["score"] for row in read_rows("a/graded/gradebook.csv")] == ["84", "72"]


def test_formulas_are_printed_only_on_request():
    for folder, formulas in ("a", None), ("b", True):
        made({"kind": "spot-error", "criterion": "entropy"}, folder=folder, formulas=formulas)
        assert "base-2" in first_handout(folder)
        assert ("its share of the records" in first_handout(folder)) == bool(formulas)


def test_all_versions_of_a_question_set_the_same_task():
    kinds = "missing", "split", "compare", "table", "threshold", "tree", "predict"
    papers = made(*({"kind": kind} for kind in kinds), {"kind": "node", "form": "largest"})

    def task(problem):
        records = problem.get("records", {"target": {"cells": ()}})
        counts = [list(map(len, split)) for split in problem.get("candidates", ())]
        return problem.get("form"), problem.get("layout"), len(records["target"]["cells"]), counts

    assert all(list(map(task, paper)) == list(map(task, papers[0])) for paper in papers)


@pytest.mark.parametrize("kind", ["node", "split", "compare", "missing", "spot-error"])
def test_the_presentation_is_set(kind):
    for name, drawings in ("prose", False), ("diagram", True):
        made({"kind": kind, "presentation": name}, folder=name, versions=1)
        assert ("<svg" in first_handout(name)) == drawings
        assert ("<table" in first_handout(name)) == (kind == "spot-error")


def test_the_key_has_a_students_answers_beside_their_name(pdf_text):
    roster = write_rows("r.csv", [["ID", "Name"], *([n, f"Student {n}"] for n in range(10, 22))])
    splitgain.worksheet("a", roster=roster, count=3)
    (text,) = pdf_text("a/key.pdf")
    for version in versions("a"):
        assert version["person"]["name"] in text
        assert " · ".join(list(sheet(version).values())[:6]) in text
    rows = list(openpyxl.load_workbook("a/answers.xlsx").active.values)
    assert (rows[0][2], rows[1][2]) == ("name", "Student 10")


def test_an_issued_tree_may_be_worked_in_the_order_of_its_names():
    made({"kind": "tree"}, versions=1)
    record = Path("a/assignment.json")
    text = record.read_text()
    for column, name in zip(
        versions("a")[0]["problems"][0]["records"]["attributes"], "ZYX", strict=True
    ):
        text = text.replace(f'"name":"{column["name"]}"', f'"name":"{name}"')
    record.write_text(text)
    (tree,) = versions("a")[0]["problems"]
    rows = [
        {"student": student} | numbered(1, tree, tree_answers(tree, order))
        for student, order in (("a", lambda column: 0), ("b", lambda column: column["name"]))
    ]
    assert rows[0]["Q1.L.first.gain"] != rows[1]["Q1.L.first.gain"]
    assert [p.percent for p in splitgain.grade("a", write_rows("s.csv", rows)).papers] == [100, 100]


def test_a_trees_letters_and_names_run_in_one_order_even_at_two_places():
    for (tree,) in made({"kind": "tree", "level": "easy"}, places=2, versions=3):
        names = [column["name"] for column in tree["records"]["attributes"]]
        assert names == sorted(names)


def test_no_unlisted_subtree_is_cheaper():
    def cheapest(node, alpha):
        below = sum(cheapest(child, alpha) for child in node.get("children", ())) or 10**9
        return min(node["rss"] + alpha, below)

    def cost(node, alpha, cut):
        if node["name"] in cut or "children" not in node:
            return node["rss"] + alpha
        return sum(cost(child, alpha, cut) for child in node["children"])

    for (prune,) in made({"kind": "prune", "level": "hard"}, versions=40):
        tree, alpha = prune["tree"], Fraction(prune["alpha"])
        assert min(cost(tree, alpha, cut) for cut in prune["subtrees"]) == cheapest(tree, alpha)


def test_a_count_from_an_impurity_has_its_working():
    ((problem,),) = made({"kind": "missing", "form": "from-impurity"}, versions=1)
    child, kind = problem["gap"]
    counts = list(problem["candidates"][0][child])
    counts[kind] += 1
    assert f"= {float(impurity(shares_of(counts))):.4f}" in Path("a/solutions.html").read_text()


def test_a_story_keeps_its_words_and_every_value_while_the_numbers_change():
    papers = made({"kind": "compare", "story": STORY}, {"kind": "table", "story": STORY})
    assert len({str(compare["candidates"]) for compare, _ in papers}) == len(papers)
    for compare, table in papers:
        assert list(map(len, compare["candidates"])) == [3, 2]
        assert {row["Bike"] for row in rows_of(table)} == set(STORY["attributes"]["Bike"])
    assert "Which trips end <strong>late</strong>?" in first_handout()
    splitgain.add_students("a", versions=1)
    assert versions("a")[-1]["problems"][0]["story"]["unit"] == "trips"


@pytest.mark.parametrize("kind", ["table", "threshold", "tree"])
def test_each_student_gets_a_fair_sample_of_the_real_rows(kind):
    source = write_loans()
    names = {"threshold": ["Income"]}.get(kind, ["Housing", "Purpose", "Work"])
    made({"kind": kind, "rows": 12, "attributes": names} | LOANS)
    splitgain.add_students("a", versions=1)
    problems = [version["problems"][0] for version in versions("a")]
    assert len({str(rows_of(problem)) for problem in problems}) == 9
    assert len({tuple(problem["asked"]) for problem in problems}) == 1
    assert "The target is “Outcome”" in first_handout()
    shown = [name for name in (*names, "Outcome") if (kind, name) != ("tree", "Purpose")]
    for problem in problems:
        rows = [[row[name] for name in shown] for row in rows_of(problem)]
        every = [[row[name] for name in shown] for row in source]
        assert len(rows) == 12
        assert all(rows.count(row) <= every.count(row) for row in rows)
        if kind != "threshold":
            columns = problem["records"]["attributes"]
            splits = [split_by(problem, column, rows_of(problem)) for column in columns]
            right, wrong = work(splits), work(splits, "averages")
            (second, _), (best, step) = sorted((right[f"{x}.gain"], f"{x}.gain") for x in "ABC")[1:]
            assert best - second >= 0.005
            assert abs(wrong[step] - best) >= 0.002


def test_a_threshold_on_iris_is_scikit_learns():
    iris = load_iris()
    rows = [[*x, iris.target_names[y]] for x, y in zip(iris.data, iris.target, strict=True)]
    write_rows("iris.csv", [[*iris.feature_names, "species"], *rows])
    own = {"table": "iris.csv", "target": "species", "attributes": "sepal length (cm)"}
    made({"kind": "threshold", "ask": "all"} | own)
    answers = []
    for version in versions("a"):
        lengths, species = zip(*map(dict.values, rows_of(version["problems"][0])), strict=True)
        tree = DecisionTreeClassifier(max_depth=1).fit([[float(x)] for x in lengths], species).tree_
        answers.append({"version": version["id"], "Q1.threshold": f"{tree.threshold[0]:.3f}"})
    for paper in splitgain.grade("a", write_rows("s.csv", answers)).papers:
        assert paper.to_dict()["steps"]["Q1.threshold"]["verdict"] == "correct"


def test_a_table_of_frequencies_is_sampled_by_its_counts():
    rows = [["x", "p", "yes", 900], ["x", "q", "no", 300], ["y", "p", "no", 500]]
    write_rows("f.csv", [["U", "V", "Buys", "N"], *rows, ["y", "q", "yes", 200]])
    for (table,) in made({"table": "f.csv", "target": "Buys", "weight": "N", "rows": 10}):
        assert len(rows_of(table)) == 10


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"kind": "tree", "story": STORY}, "3 attributes with 2 values"),
        ({"kind": "threshold", "story": STORY}, "give the story its ranges"),
        ({"story": STORY | {"classes": ["a", "A"]}}, "names that differ"),
        ({"story": STORY | {"clases": ["a"]}}, "Did you mean 'classes'"),
        ({"story": STORY, "classes": 3}, "needs 3 classes"),
        ({"story": STORY, "attributes": ["Dok"]}, "Did you mean 'Dock'"),
        ({"story": "bikes"}, r"\[stories"),
        (LOANS | {"kind": "prune"}, "table, threshold or tree"),
        (LOANS | {"kind": "threshold", "attributes": ["Work"]}, "one numeric attribute"),
        (LOANS | {"kind": "tree", "attributes": ["Work"]}, "3 or 4 attributes"),
        (LOANS | {"rows": 5}, "Purpose has 3 values"),
        (LOANS | {"rows": 500}, "rows must be from 5 to 30"),
        ({"kind": "written"}, "needs its text"),
        ({"kind": "written", "text": "Why?", "level": "easy"}, "goes only with a drawn"),
        ({"kind": "table", "presentation": "prose"}, "needs kind node"),
    ],
)
def test_a_question_that_cant_be_set_is_refused_by_its_number(question, message):
    write_loans()
    with pytest.raises(splitgain.InputError, match=f"number 2: .*{message}"):
        made({}, question)
    assert not Path("a").exists()


def test_markdown_has_lists_and_emphasis_and_all_else_stays_text(pdf_text):
    literal = '<script>x</script> #panic() $a$ [a](http://b) `c` 2*3*4 a_1_b "q" ![i](x)'
    text = f"**Bold** and *slanted*\n\n3. three\n4. four\n   - inner\n\n# {literal}"
    made({"kind": "written", "text": text}, instructions=text, formats=["pdf", "html"], versions=1)
    page = first_handout()
    assert page.count("<strong>Bold</strong> and <em>slanted</em>") == 2
    assert page.count('<ol start="3">') == 2
    assert html.unescape(page).count(literal) == 2
    assert "<script>x" not in page
    printed = " ".join(pdf_text("a/all-versions.pdf")[0].split())
    assert printed.count("Bold and slanted 3. three 4. four • inner") == printed.count(literal) == 2


def test_a_long_written_answer_is_kept_whole_and_cant_be_passed_over(refused):
    made({"kind": "written", "text": "Why?", "points": 5}, versions=1)
    essay = "Because 1/8 of it is noise. " * 100
    results = splitgain.grade("a", write_rows("s.csv", [{"student": "x", "Q1.text": essay}]))
    assert results.papers[0].to_dict()["steps"]["Q1.text"]["answer"].strip() == essay.strip()
    write_rows("a/overrides.csv", [["student", "step", "verdict"], ["x", "Q1.text", "seen"]])
    assert "needs points" in refused("grade", "a", "s.csv")


@pytest.fixture
def config():
    write_loans()
    Path("c.toml").write_text("""
        title = "Midterm"
        seed = 4
        [[questions]]
        points = 6
        story = { text = "Gap {1:NUMERICAL:=5}", classes = ["a", "b"], attributes = { X = ["p", "q"], Y = ["r", "s"] } }
        [[questions]]
        kind = "tree"
        table = "loans.csv"
        target = "Outcome"
        attributes = ["Housing", "Work", "Income"]
        [[questions]]
        splits = ["(3,1) (1,5)"]
        [[questions]]
        kind = "written"
        text = "Why *weight*?"
        answer = "Sizes differ."
        points = 4
    """)  # noqa: E501
    return "c.toml"


def test_a_moodle_bank_has_a_pool_for_each_question_and_not_the_sheets_numbers(config):
    written = splitgain.export("moodle", "m.xml", config=config, count=3)
    assert "Q2 is multiple choice" in " ".join(written.warnings)
    questions = ElementTree.parse("m.xml").findall("question")
    pools = [["category", *["cloze"] * 3]] * 2 + [["category", "cloze"], ["category", "essay"]]
    assert [each.get("type") for each in questions] == list(chain(*pools))
    assert questions[0].findtext("category/text") == "$course$/top/Midterm/Q1 compare"
    text = questions[1].findtext("questiontext/text")
    assert text.count("{") == 6
    assert not re.search("<t[dh](?! style=.padding)[ >]", text)
    assert questions[-1].findtext("defaultgrade") == "4"

    splitgain.worksheet("a", config=config, formats=["html"])
    key = sheet({"problems": versions("a")[0]["problems"][:1]})
    assert not all(f"={key[f'Q1.{x}.gain']}:" in text for x in "AB")


def test_a_canvas_quiz_has_the_sheets_points(config):
    splitgain.export("canvas", "c.zip", config=config, count=2)
    with zipfile.ZipFile("c.zip") as archive:
        quiz = ElementTree.fromstring(archive.read(archive.namelist()[1]))
    assert [each.text for each in quiz.iterfind(".//{*}points_per_item")][::3] == ["6", "4"]
    essay = quiz.findall(".//{*}item")[-1]
    assert essay.findtext(".//{*}fieldentry") == "essay_question"
    assert essay.find(".//{*}setvar") is None


@pytest.mark.parametrize("ending", ["tsv", "pdf"])
def test_a_deck_has_cards_for_each_question(config, ending, pdf_text):
    splitgain.deck(path := f"d.{ending}", config=config, count=6)
    text = Path(path).read_text() if ending == "tsv" else " ".join(pdf_text(path))
    for words in "Gap {1:NUMERICAL", "Outcome", "49/300", "Sizes differ.":
        assert words in text


def test_where_only_fractions_are_accepted_the_key_gives_them(pdf_text):
    splitgain.worksheet(
        "a", questions=[{"splits": ["(1,2) (6)"], "criterion": "rss"}], accept="fraction"
    )
    assert "14 · 1/2 · 27/2" in pdf_text("a/key.pdf")[0].replace("3/2 · 6 · ", "")


def test_a_plain_deck_has_the_instructors_words_without_their_markdown():
    Path("a.toml").write_text('[[questions]]\nkind = "node"\ntext = "Trips end **late**: 2*3 < 7."')
    splitgain.deck("d.tsv", config="a.toml", count=4)
    assert "Trips end late: 2*3 < 7." in Path("d.tsv").read_text()
