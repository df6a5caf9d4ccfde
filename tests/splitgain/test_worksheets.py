import json
import re
import signal
import time
from pathlib import Path

import openpyxl
import pypdf
import pytest

import splitgain
from generator.kinds import KINDS
from tests.by_hand import sheet, typed, versions, work, write_rows
from tests.generator.test_published import CASES


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_seed_gives_the_same_problems_in_any_process_and_format(spawn):
    kinds = [word for kind in KINDS for word in ("--kind", kind)]
    common = "--count", 22, "--versions", 2, "--seed", 9, *kinds
    runs = [
        spawn("worksheet", "a", *common, PYTHONHASHSEED="1"),
        spawn("worksheet", "b", *common, "--format", "html", PYTHONHASHSEED="2"),
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert versions("a") == versions("b")


def test_a_seed_is_drawn_and_recorded():
    seed = splitgain.worksheet("a", formats=["html"]).seed
    assert json.loads(Path("a/assignment.json").read_bytes())["seed"] == seed
    splitgain.worksheet("b", formats=["html"], seed=seed)
    assert versions("a") == versions("b")


@pytest.mark.parametrize(("paper", "width"), [("a4", 595), ("letter", 612)])
def test_handouts_and_solutions(pdf_text, paper, width):
    splitgain.worksheet("a", versions=4, count=5, seed=2, paper=paper, title="Week 3")
    printed, solutions = (
        pdf_text("a/all-versions.pdf"),
        "".join(pdf_text("a/solutions.pdf")),
    )
    assert round(pypdf.PdfReader("a/solutions.pdf").pages[0].mediabox.width) == width
    for version in versions("a"):
        pages = pdf_text(f"a/handouts/{version['id']}.pdf")
        assert all(version["id"] in page for page in pages)
        assert "Week 3" in pages[0]
        assert "within 0.0002" in pages[0]
        assert printed.index(pages[0]) % 2 == 0
        for number, problem in enumerate(version["problems"], 1):
            (page,) = [page for page in pages if f"Question {number}\n" in page]
            assert all(f"Q{number}.{step}" in page for step in problem["asked"])
            for habit in (None, "averages"):
                gain = typed(work(problem["candidates"], habit))["A.gain"].lstrip("-")
                assert gain in solutions
                assert gain not in "".join(pages)


@pytest.mark.parametrize("level", ["easy", "hard"])
def test_every_kind_keeps_a_question_on_one_page(pdf_text, level):
    splitgain.worksheet(
        "a", kinds=list(KINDS), count=len(KINDS), level=level, paper="letter", seed=4
    )
    (version,) = versions("a")
    pages = pdf_text(f"a/handouts/{version['id']}.pdf")
    for number, problem in enumerate(version["problems"], 1):
        (page,) = [page for page in pages if f"Question {number}\n" in page]
        assert all(f"Q{number}.{step}" in page for step in problem["asked"])


def test_the_largest_comparison_loses_nothing_off_the_page(pdf_text):
    sizes = {"classes": 5, "children": 4, "candidates": 4}
    splitgain.worksheet("a", count=2, ask="all", criterion="entropy", paper="letter", **sizes)
    pages = pdf_text("a/all-versions.pdf")
    assert any("Question 1" in page and "Q1.best" in page for page in pages)
    splitgain.solve([[range(1, 21)] * 3 + [range(20, 0, -1)]], criterion="entropy").write("s.pdf")
    assert "The unweighted average" in "".join(pdf_text("s.pdf"))


def test_names_print_as_written(pdf_text):
    names = ["O'Neil_&_Co #1", "Łukasz", '$x$ "a" \\ #pagebreak() <b>', "Ab\U000e0100\U0010fffd"]
    Path("r.txt").write_text("\n".join(names))
    written = splitgain.worksheet("a", roster="r.txt", count=1, formats=["pdf", "html"])
    text = "".join(pdf_text("a/all-versions.pdf"))
    assert all(name in text for name in names[:3])
    assert "[U+10FFFD]" in text
    assert "No installed font" in written.warnings[0]
    assert not any("<b>" in page.read_text() for page in Path("a").rglob("*.html"))


def test_chinese_prints_or_is_reported(pdf_text):
    Path("r.txt").write_text("李明")
    written = splitgain.worksheet("a", roster="r.txt", count=1)
    assert ("[U+674E]" if written.warnings else "李明") in pdf_text("a/all-versions.pdf")[0]


def test_a_late_student_changes_nothing_issued(cli):
    roster = [["ID", "Name"], ["01", "Ann Lee"], ["02", "Bo Li"]]
    splitgain.worksheet("a", roster=write_rows("r.csv", roster), count=2)
    book = openpyxl.load_workbook("a/answers.xlsx")
    book.active["C2"] = "1/8"
    book.save("a/answers.xlsx")
    issued, before = snapshot("a/handouts"), versions("a")
    assert (
        cli("add", "a", "--roster", write_rows("r.csv", [*roster, ["03", "Ann Lee"]])).status == 0
    )
    assert cli("add", "a", "Cy Wu", "bo li").status == 0
    assert issued.items() <= snapshot("a/handouts").items()
    assert len(snapshot("a/handouts")) == len(issued) + 2
    assert versions("a")[:2] == before
    rows = list(openpyxl.load_workbook("a/answers.xlsx").active.values)
    assert [row[0] for row in rows[1:]] == ["01", "02", "03", "Cy Wu"]
    assert rows[1][2] == "1/8"
    late = write_rows("s.csv", [{"student": "Cy Wu", **sheet(versions("a")[3])}])
    assert splitgain.grade("a", late).papers[0].score == 12


def test_a_config_file(pdf_text):
    data = CASES["weather-id3"]["data"]
    Path("course").mkdir()
    write_rows("course/golf.csv", [data["columns"], *data["rows"]])
    Path("course/a.toml").write_text(
        'title = "Week 3"\ninstructions = "No calculators."\nversions = 2\ncriterion = "entropy"\n'
        "[marking]\ntolerance = 0.0005\npoints = { A.gain = 3 }\n"
        '[[questions]]\nkind = "node"\ncount = 2\nlevel = "easy"\n'
        '[[questions]]\nkind = "regression"\npoints = 5\n'
        '[[questions]]\nsplits = ["(3,1) (1,5)"]\ncriterion = "gini"\n'
        '[[questions]]\ntable = "golf.csv"\ntarget = "Play"\nask = "final"\n'
    )
    splitgain.worksheet("a", config="course/a.toml", title="Week 4")
    first, second = versions("a")
    assert [p["kind"] for p in first["problems"]] == [
        "node",
        "node",
        "regression",
        "split",
        "table",
    ]
    assert first["problems"][3:] == second["problems"][3:]
    text = "".join(pdf_text("a/all-versions.pdf"))
    assert all(each in text for each in ("Week 4", "No calculators.", "within 0.0005", "overcast"))
    answers = {"student": "x", "version": first["id"], "Q4.A.gain": "0.1637", "Q5.A.gain": "0.2467"}
    paper = splitgain.grade("a", write_rows("s.csv", [answers])).papers[0]
    assert (paper.score, paper.out_of) == (6, 2 + 5 + 5 + 7)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('titel = "x"', "Did you mean 'title'"),
        ("[marking]\ntolerence = 1", "Did you mean 'tolerance'"),
        ('[[questions]]\nlevle = "easy"', "number 1: Unknown key 'levle'. Did you mean 'level'"),
        ("[marking]\npoints = { gian = 2 }", "Did you mean 'gain'"),
        ('[[questions]]\nsplits = ["(3,1) (1,5)"]\nparent = "(4,7)"', "add up to (4, 6)"),
        ('twist = "tie"\n[[questions]]\nkind = "node"', "twist = tie can't apply"),
        ('level = "hard"\n[[questions]]\nsplits = ["(3,1) (1,5)"]', "level = hard can't apply"),
        ('[[questions]]\nkind = "node"\nchildren = 3', "number 1: The setting children"),
        ("versions = 'many'", "`versions`"),
        ("title = ", "not valid TOML"),
    ],
)
def test_a_bad_config_file(refused, config, message):
    Path("a.toml").write_text(config)
    assert message in refused("worksheet", "a", "--config", "a.toml")
    assert not Path("a").exists()


def test_own_templates(refused):
    Path("mine/html").mkdir(parents=True)
    Path("mine/html/style.css").write_text("body { color: teal }")
    splitgain.worksheet("a", templates="mine", formats=["html"])
    assert "teal" in next(Path("a/handouts").iterdir()).read_text()
    Path("broken/html").mkdir(parents=True)
    Path("broken/html/handout.html.j2").write_text("{% if %}")
    assert "line 1" in refused("worksheet", "b", "--templates", "broken", "--format", "html")
    assert not Path("b").exists()


def test_nothing_is_replaced_without_force_and_no_marking_is_lost_with_it(cli, refused):
    splitgain.worksheet("a", formats=["html"], count=1)
    splitgain.grade("a", write_rows("s.csv", [{"student": "x", **sheet(versions("a")[0])}]))
    Path("a/notes.txt").write_text("mine")
    before = snapshot("a")
    assert "--force" in refused("worksheet", "a")
    assert snapshot("a") == before
    assert cli("worksheet", "a", "--force").status == 0
    assert not Path("a/solutions.html").exists()
    assert not Path("a/graded").exists()
    assert (
        Path("a/replaced-1/graded/results.json").read_bytes()
        == before[Path("a/graded/results.json")]
    )
    assert Path("a/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_harms_nothing(spawn, stop):
    splitgain.worksheet("a", formats=["html"], count=1)
    before = snapshot("a")
    run = spawn("worksheet", "a", "--force", "--versions", 100)
    while run.poll() is None and not list(Path("a").glob(".*/new/handouts")):
        time.sleep(0.01)
    run.send_signal(stop)
    assert "Traceback" not in run.communicate()[1]
    assert (run.returncode, snapshot("a"), list(Path("a").glob(".*"))) == (130, before, [])


def test_a_filled_in_pdf_is_graded_and_a_flattened_one_goes_to_review():
    splitgain.worksheet("a", versions=2, count=3, fillable=True)
    version = versions("a")[1]
    writer = pypdf.PdfWriter(clone_from=f"a/handouts/{version['id']}.pdf")
    fields = {step.replace(".", "_"): text for step, text in sheet(version).items()}
    writer.update_page_form_field_values(None, fields | {"name": "Ann Lee"})
    writer.write("filled.pdf")
    writer.remove_annotations("/Widget")
    del writer.root_object["/AcroForm"]
    writer.write("flat.pdf")
    results = splitgain.grade("a", ["filled.pdf", "flat.pdf"])
    assert [(p.student, p.version, p.score) for p in results.papers] == [
        ("Ann Lee", version["id"], 18)
    ]
    assert "no form fields" in results.review[0].reason


def test_html_solutions_draw_their_maths_and_fit_a_phone(page):
    splitgain.worksheet("a", kinds=list(KINDS), criterion="entropy", formats=["html"], seed=1)
    page.goto(Path("a/solutions.html").resolve().as_uri())
    top, bottom = (part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all())
    assert top["y"] < bottom["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_an_own_template_finds_its_files_and_is_needed_for_a_late_student(cli, refused, pdf_text):
    Path("mine/pdf").mkdir(parents=True)
    Path("mine/motto.txt").write_text("Count twice")
    Path("mine/pdf/handout.typ.j2").write_text('#read("motto.txt")')
    splitgain.worksheet("a", templates="mine", count=1)
    (added,) = re.findall(r"To hand out: (.*)", cli("add", "a", "--versions", 1).out)
    assert pdf_text(added)[0].strip() == "Count twice"
    Path("mine/pdf/handout.typ.j2").write_text('{{ "a".index("b") }}')
    assert "substring not found" in refused("add", "a", "--versions", 1)
    Path("mine").rename("moved")
    assert "is gone" in refused("add", "a", "--versions", 1)


def test_bytes_that_are_no_text_get_one_message(refused):
    assert "encoding" in refused("worksheet", "a", "--title", "Pr\udcfcfung", "--format", "html")
