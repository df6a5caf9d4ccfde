"""The desk's record, through its forms."""

import html
import re
from pathlib import Path

import pytest

import splitgain
from generator.kinds import KINDS
from splitgain.web.server import create_desk
from tests.by_hand import read_rows, sheet, versions, write_rows
from tests.splitgain.test_adjustments import ESSAY, FIXED, book, issue, two_papers


def opened():
    return create_desk(Path("a")).test_client()


def post(client, address, **form):
    return client.post(address, data=form, follow_redirects=True)


def field(response, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', response.text)[1])


def settle(client, choice=0, **form):
    return post(client, "/settle", item=field(client.get("/"), "item"), choice=choice, **form)


def undo(client):
    return post(client, "/undo", decision=field(client.get("/"), "decision"))


def score():
    return splitgain.grade("a").papers[0].score


def test_two_papers_of_one_stranger_can_both_be_left_as_they_are():
    version = issue()[0]
    rows = [{"student": "Zed", **sheet(version, habit)} for habit in (None, "averages")]
    splitgain.grade("a", write_rows("s.csv", [{"student": "007", **sheet(version)}, *rows]))
    client = opened()
    for _ in rows:
        settle(
            client, max(map(int, re.findall(r'name="choice" value="(\d+)"', client.get("/").text)))
        )
    assert not any(item.step == "student" for item in splitgain.grade("a").review)


@pytest.mark.parametrize(
    ("encoding", "delimiter"),
    [("utf-8", ","), ("utf-8-sig", ";"), ("cp1252", ";"), ("utf-16", "\t")],
)
def test_a_file_that_excel_saved_is_added_to_and_loses_nothing(encoding, delimiter):
    two_papers()
    note = "Très bien, élève; voilà une méthode\ndéjà vue à l'école"
    rows = [
        ["My decisions"],
        ["Note", "Credit", "Step", "Student"],
        [note, "0,5", "q2 a gain", "Lee, Ann"],
    ]
    path = Path(write_rows("a/overrides.csv", rows, encoding, delimiter=delimiter))
    path.write_bytes(typed := path.read_bytes().removesuffix(b"\r\n"))
    client = opened()
    changed = post(client, "/decide", student="007", step="Q2.A.gain", points="2", note="Łukasz")
    assert ("8 → 9 of 9" in changed.text, score()) == (True, 9)
    assert Path("a/replaced-1/overrides.csv").read_bytes() == typed
    widened = path.read_bytes()
    undo(opened())
    assert path.read_bytes().startswith(widened)
    paper = splitgain.grade("a").papers[0]
    assert paper.score == 8
    assert note in paper.to_dict()["steps"]["Q2.A.gain"]["feedback"]


def test_undo_goes_back_through_changes_and_never_twice_for_one_press():
    two_papers()
    client = opened()
    for points in ("1", "2", "3"):
        post(client, "/decide", student="007", step="Q2", points=points)
    number = field(client.get("/"), "decision")
    assert [post(client, "/undo", decision=number).status_code for _ in "12"] == [200, 409]
    scores = [score()]
    for _ in range(2):
        undo(client)
        scores.append(score())
    assert scores == [5, 4, 7]


def test_a_hand_edit_is_honoured_while_the_desk_is_open():
    two_papers()
    client = opened()
    post(client, "/decide", student="008", step="late", read_as="10")
    with Path("a/overrides.csv").open("a") as file:
        file.write("007,Q2,,,,,99")
    broken = Path("a/overrides.csv").read_bytes()
    assert (
        "row 3: Points must be from 0 to 6"
        in post(client, "/decide", student="009", step="absent", points="0").text
    )
    assert Path("a/overrides.csv").read_bytes() == broken
    Path("a/overrides.csv").write_bytes(broken.replace(b"99", b"1"))
    assert "4 of 9" in client.get("/paper?student=Ann Lee").text
    settle(client, 1)
    post(client, "/publish")
    assert book() == ["4", "8.1", "0"]


def test_a_bad_decision_or_a_stale_tab_writes_nothing():
    two_papers()
    client = opened()
    assert "from 0 to 6" in post(client, "/decide", student="007", step="Q2", points="7").text
    assert not Path("a/overrides.csv").exists()
    item = field(client.get("/"), "item")
    settle(client, 0)
    assert "settled elsewhere" in post(client, "/settle", item=item, choice=1).text
    assert len(read_rows("a/overrides.csv")) == 1


def test_the_desk_has_the_guards_of_practice():
    two_papers()
    client = opened()
    assert client.post("/publish", headers={"Origin": "http://example.org"}).status_code == 403
    assert client.get("/", headers={"Host": "example.org"}).status_code == 400
    assert client.get("/graded/../assignment.json").status_code == 404
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]


def test_text_stays_text_in_the_pages_and_the_file():
    version = issue()[0]
    odd = "=1+<img src=x>"
    splitgain.grade(
        "a", write_rows("s.csv", [{"student": "007", **sheet(version), "Q1.parent": odd}])
    )
    client = opened()
    assert "<img" not in client.get("/").text + client.get("/paper?student=007").text
    assert "<img" not in settle(client, text="12/25", note="@<img>").text
    (line,) = read_rows("a/overrides.csv")
    assert (line["read_as"], line["answer"], line["note"]) == ("'12/25", f"'{odd}", "'@<img>")
    assert score() == 9


def test_written_answers_are_marked_in_points_across_the_class():
    right = sheet({"problems": issue(questions=[*FIXED, ESSAY, ESSAY])[0]["problems"][:2]})
    rows = [{"student": s, **right, "Q3.text": f"By {s}", "Q4.text": ""} for s in ("007", "008")]
    splitgain.grade("a", write_rows("s.csv", rows))
    client = opened()
    assert all(text in client.get("/").text for text in ("By 007", "Sizes differ.", "out of 5"))
    assert "By 008" in settle(client, text="1", note="Say more").text
    settle(client, text="4,5")
    settle(client, text="0", all="1")
    post(client, "/publish")
    assert book() == ["10", "13.5", ""]
    splitgain.amend("a", points={"Q3": 10})
    assert "11 of 24" in client.get("/students").text


def test_a_written_mark_lapses_if_only_the_end_of_a_long_answer_changes():
    issue(questions=[ESSAY])
    essay = {"student": "007", "Q1.text": "Weights matter.\n" * 100}
    splitgain.grade("a", write_rows("s.csv", [essay]))
    settle(opened(), text="2")
    assert score() == 2
    essay["Q1.text"] += "On second thoughts, no."
    assert splitgain.grade("a", write_rows("s.csv", [essay])).pending == ["007"]


def test_attempts_versions_and_lapsed_rows_are_settled_from_the_queue():
    first, second, third = issue(count=1)
    rows = [
        {"student": "007", "version": "", **sheet(first)},
        {"student": "007", "version": "", **sheet(first), "Q1.best": ""},
        {"student": "008", "version": third["id"], **sheet(third)},
        {"student": "009", "version": "", **sheet(third)},
    ]
    old = {"student": "Cy Wu", "step": "Q1.parent", "answer": "old", "credit": "0"}
    write_rows("a/overrides.csv", [old])
    splitgain.grade("a", write_rows("s.csv", rows))
    client = opened()
    assert second["id"] in client.get("/").text
    assert "They differ in 1 answer" in settle(client, 1).text
    settle(client, 1)
    assert "Nothing needs a person" in settle(client).text
    post(client, "/publish")
    assert book() == ["6", "6", "6"]


@pytest.mark.parametrize(
    "settings", [{"ask": "all"}, {"choices": True}, {"accept": "fraction"}, {"places": 2}]
)
def test_as_the_key_earns_full_marks_on_every_kind(settings):
    issue(kinds=list(KINDS), count=len(KINDS), **settings)
    client = opened()
    for version in versions("a"):
        boxes = re.findall(
            r'name="(Q[^"]+)"[^>]*data-right="([^"]*)"',
            client.get(f"/enter?student={version['id']}").text,
        )
        answers = {name: html.unescape(key) for name, key in boxes}
        post(client, "/enter", student=version["student"], version=version["id"], **answers)
    assert [paper.percent for paper in splitgain.grade("a").papers] == [100] * 3


def test_a_typed_paper_is_replaced_only_knowingly_and_can_be_withdrawn():
    splitgain.worksheet("a", questions=FIXED, formats=["html"])
    (version,) = versions("a")
    client, paper = opened(), {"student": "Ann", "version": version["id"], **sheet(version)}
    post(client, "/enter", **paper)
    assert "already typed in" in post(client, "/enter", **paper | {"Q1.parent": ""}).text
    paper["replaces"] = field(client.get("/enter?student=Ann"), "replaces")
    post(client, "/enter", **paper | {"Q1.parent": ""})
    assert score() == 8
    post(client, "/enter", **paper, do="withdrawn")
    assert "would drop Ann" in post(client, "/publish").text
    post(client, "/publish", force="1")
    assert (book(), len(read_rows("a/entered.csv"))) == ([], 3)


def test_decisions_that_an_editor_saves_over_are_kept():
    two_papers()
    client = opened()
    post(client, "/decide", student="*", step="bonus", points="1")
    older = Path("a/overrides.csv").read_bytes()
    post(client, "/decide", student="007", step="Q1.parent", verdict="wrong")
    newer = Path("a/overrides.csv").read_bytes()
    Path("a/overrides.csv").write_bytes(older)
    assert "without 1 decision" in client.get("/").text
    splitgain.grade("a")
    assert [path.read_bytes() for path in Path("a/kept").glob("overrides*")] == [newer]
