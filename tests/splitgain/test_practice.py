import json
import re
import socket
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from io import BytesIO
from pathlib import Path

import pytest

from splitgain.web.practice.skills import SKILLS
from splitgain.web.server import create_app
from tests.by_hand import typed, work


def query(sql):
    with closing(sqlite3.connect("data/history.sqlite3")) as db, db:
        return db.execute(sql).fetchall()


def answers(habit=None):
    """For the newest problem."""
    ((problem,),) = query("SELECT problem FROM exercises ORDER BY id DESC LIMIT 1")
    return typed(work(json.loads(problem)["candidates"], habit))


@pytest.fixture
def clock():
    return [datetime(2027, 1, 4, 9, tzinfo=UTC)]


@pytest.fixture
def client(clock):
    return create_app(Path("data").resolve(), lambda: clock[0]).test_client()


def post(client, path, **form):
    return client.post(path, data=form, follow_redirects=True).text


def test_an_unreadable_answer_costs_no_attempt_and_the_reading_is_shown(client):
    post(client, "/problems", topic="split/gini")
    text = post(client, "/problems/1", turn=0, **{"A.gain": "0.1 or 0.2"})
    assert "cost no attempt. Attempts left: 3" in text
    assert query("SELECT * FROM answers") == []
    text = post(client, "/problems/1", turn=0, **{"A.gain": "49,9 %"})
    assert "read as 0.499" in text
    assert "Attempts left: 2" in text
    assert answers()["A.gain"] not in text


def test_a_resent_form_counts_once(client):
    post(client, "/problems", topic="split/gini")
    for text in ("0.499", "0.499", "0.498"):
        last = post(client, "/problems/1", turn=0, **{"A.gain": text})
    assert query("SELECT typed FROM answers") == [("0.499",)]
    assert "out of date" in last
    for _ in range(2):
        post(client, "/problems/1", do="next")
    assert query("SELECT count(*) FROM exercises") == [(2,)]


def test_hints_open_a_step_at_a_time_and_the_solution_comes_last(client):
    post(client, "/problems", topic="split/gini")
    for turn in range(4):
        text = post(client, "/problems/1", turn=turn, do="hint")
        assert (text.count("<dt>"), "Worked solution" in text) == (turn + 1, False)
    assert "Worked solution" in post(client, "/problems/1", turn=4, do="hint")


@pytest.mark.parametrize("skill", SKILLS)
def test_every_skill_can_be_worked_step_by_step(client, skill):
    from splitgain.web.practice.history import opened
    from splitgain.web.practice.tutor import Sitting

    text = post(client, "/problems", topic=skill, stepwise="1")
    with opened(Path("data/history.sqlite3")) as history:
        solution = Sitting(history, history.exercise(1)).solution
    for turn, line in enumerate(solution.lines):
        assert f'<input name="{line.step.id}"' in text
        text = post(
            client, "/problems/1", turn=turn, **{line.step.id: solution.typed(line.step.id)}
        )
    assert "Worked solution" in text
    assert query("SELECT DISTINCT verdict FROM answers") == [("correct",)]


def test_skills_come_back_when_due_with_new_numbers(client, clock):
    post(client, "/problems")
    post(client, "/problems/1", turn=0, parent=answers()["parent"])
    post(client, "/problems")
    clock[0] += timedelta(days=1)
    assert "Due for review: Impurity of a node" in client.get("/").text
    post(client, "/problems")
    rows = query("SELECT skill, problem FROM exercises")
    assert [skill for skill, _ in rows] == ["node/gini", "split/gini", "node/gini"]
    assert rows[0][1] != rows[2][1]


def test_an_exam_closes_at_its_deadline(client, clock):
    text = post(client, "/exams", questions=15, minutes=10, conventions="srm")
    assert "natural logarithms" in text
    assert "Worked solution" not in text
    first, second = list(dict.fromkeys(re.findall(r'type="radio" name="([^"]+)"', text)))[:2]
    assert client.post("/exams/1", data={first: "A"}).status_code == 204
    assert client.get("/problems/1").status_code == 404
    assert query("SELECT * FROM answers") == []
    clock[0] += timedelta(minutes=11)
    assert "out of 15" in post(client, "/exams/1", **{second: "B"})
    assert query("SELECT typed FROM answers") == [("A",)]


def test_progress_offers_a_deck_and_a_worksheet_for_weak_spots(client):
    assert client.get("/weak-spots.pdf").status_code == 404
    post(client, "/problems", topic="compare/gini")
    post(client, "/problems/1", turn=0, **answers("averages"))
    assert "Averaged without weights" in client.get("/progress").text
    assert client.get("/weak-spots.pdf").data.startswith(b"%PDF")
    assert (
        "collection.anki2"
        in zipfile.ZipFile(BytesIO(client.get("/weak-spots.apkg").data)).namelist()
    )


def test_checking_ones_own_problem(client):
    text = client.get(
        "/check", query_string={"splits": "(3,1) (1,5)", "step.A.gain": "0.1536"}
    ).text
    assert "the two impurities: (3/8 + 5/18)/2" in text
    text = client.get("/check", query_string={"splits": "(3,1) <b>"}).text
    assert "can&#39;t be read" in text
    assert "<b>" not in text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.org"}, 400),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 303),
    ],
)
def test_other_hosts_and_sites_are_refused(client, headers, status):
    assert client.post("/problems", headers=headers).status_code == status
    assert query("SELECT count(*) FROM exercises") == [(status == 303,)]


def test_a_busy_port_or_a_history_from_elsewhere_gets_a_message(client, refused):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port}" in refused(
            "practice", "--port", port, "--data", "data", "--no-browser"
        )
    query("PRAGMA user_version = 99")
    assert "newer splitgain" in refused("practice", "--port", 0, "--data", "data", "--no-browser")
    Path("data/history.sqlite3").write_text("not a database, whatever its name" * 9)
    assert "can't be opened" in refused("practice", "--port", 0, "--data", "data", "--no-browser")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE exercises SET problem = '{'",
        "UPDATE skills SET card = '{}'",
        "DROP TABLE exercises",
    ],
)
def test_a_damaged_history_gets_one_message_and_is_left_as_it_is(client, refused, damage):
    post(client, "/problems", topic="split/gini")
    post(client, "/problems/1", turn=0, do="hint")
    query(damage)
    before = Path("data/history.sqlite3").read_bytes()
    assert "move it aside" in client.get("/").text
    assert "move it aside" in refused("practice", "--port", 0, "--data", "data", "--no-browser")
    assert Path("data/history.sqlite3").read_bytes() == before


def test_a_session_in_the_browser_survives_a_killed_server(page, spawn):
    def start():
        server = spawn("practice", "--port", 0, "--data", "data", "--no-browser")
        return server, re.search(r"http://\S+", server.stdout.readline())[0]

    def enter(text=""):
        page.wait_for_selector(":focus")
        page.keyboard.type(text)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        return page.inner_text("main")

    server, address = start()
    page.goto(address)
    page.select_option("[name=topic]", "split/gini")
    enter()
    assert "✗ Mistake" in (told := enter(answers("averages")["A.gain"]))
    assert "the two impurities" in told
    page.reload()
    page.fill("[name='A.gain']", "")
    assert "✓ Correct" in enter(answers()["A.gain"])
    assert "another chance at: averaged without weights" in enter()
    assert answers("averages")["A.gain"] != answers()["A.gain"]

    page.click("text=Mock exam")
    page.fill("[name=questions]", "3")
    page.click("text=Start the exam")
    with page.expect_response("**/exams/1"):
        page.locator("[value=C]").first.check()
    page.reload()
    assert page.locator("[value=C]").first.is_checked()
    page.locator("[value=B]").last.check()
    page.click("text=Finish the exam")
    score = re.search(r"Score: \d out of 3", page.inner_text("main"))[0]

    server.kill()
    _, address = start()
    page.goto(f"{address}progress")
    assert "Answers recorded: 4" in page.inner_text("main")
    assert "Averaged without weights" in page.inner_text("main")
    page.goto(f"{address}exams/1")
    assert score in page.inner_text("main")


def test_changing_mode_gives_no_answer_away(client):
    post(client, "/problems", topic="split/gini")
    post(client, "/problems/1", turn=0, **answers("averages"))
    assert "The right answer" not in post(client, "/problems/1", turn=1, do="switch")


def test_an_unfinished_answer_is_free_and_a_hint_keeps_it(client):
    post(client, "/problems", topic="compare/gini")
    part = {"A.gain": answers()["A.gain"]}
    assert "Attempts left: 3" in post(client, "/problems/1", turn=0, **part)
    assert f'value="{part["A.gain"]}"' in post(client, "/problems/1", turn=0, do="hint", **part)


def test_a_topic_can_be_skipped(client):
    post(client, "/problems")
    for number in (1, 2):
        post(client, f"/problems/{number}", do="next")
    assert len(query("SELECT DISTINCT skill FROM exercises")) == 3
