"""The practice pages as a learner meets them, at a desk and on a phone."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.practising import Site, answers, column, query, solution

LOANS = "Income 60 70 75 85 90 95 100 120 125 220\nDefaulted No No No Yes Yes Yes No No No No"


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture(params=[1100, 375], ids=["desk", "phone"])
def tab(request, page, site):
    page.set_viewport_size({"width": request.param, "height": 700})
    page.set_default_timeout(8000)
    page.goto(site.at())
    return page


def press(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("button", name=name, exact=True).click()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def start(tab, skill, stepwise=False):
    tab.get_by_label("Step by step" if stepwise else "The final value").check()
    with tab.expect_navigation():
        tab.click(f"[name=topic][value='{skill}']")


def box(tab, step):
    return tab.locator(f"[name='{step}']")


def fill(tab, typed):
    for step, text in typed.items():
        if box(tab, step).first.get_attribute("type") == "radio":
            tab.check(f"[name='{step}'][value='{text}']")
        else:
            box(tab, step).fill(text)


def key():
    found = solution()
    return {step: found.typed(step) for step in found.problem.asked}


def test_the_map_tells_giving_up_from_a_slip_put_right(tab, site):
    start(tab, "node/gini")
    press(tab, "Show the solution")
    expect(tab.locator(".summary")).to_contain_text("counts as not solved")
    tab.goto(site.at())
    start(tab, "split/gini")
    for text in ("0.4987", answers()["A.gain"]):
        fill(tab, {"A.gain": text})
        press(tab, "Check")
    tab.goto(site.at())
    expect(tab.locator("li:has([value='node/gini'])")).to_contain_text(" 0% · due tomorrow")
    expect(tab.locator("li:has([value='split/gini'])")).to_contain_text("50%")


def test_a_double_click_on_start_keeps_the_follow_up(tab, site):
    start(tab, "compare/gini")
    wrong = answers("averages")
    fill(tab, {step: wrong[step] for step in ("A.gain", "B.gain")})
    press(tab, "Check")
    expect(tab.locator(".result").first).to_contain_text("Averaged without weights")
    tab.goto(site.at())
    tab.request.post(site.at("problems"))  # the first click, whose page is never shown
    press(tab, "Start today's work")
    expect(tab.locator("main")).to_contain_text("another chance at: averaged without weights")
    assert column("SELECT rating FROM exercises") == [1, None]


def test_what_is_typed_outlasts_a_switch_a_free_check_leaving_and_back(tab, site):
    start(tab, "compare/gini")
    typed = {"A.gain": answers()["A.gain"], "B.gain": "0.1 or 0.2"}
    fill(tab, typed)
    press(tab, "Step by step")
    with tab.expect_response("**/problems/1"):
        fill(tab, {"parent": "1 - "})
    tab.goto(site.at("progress"))
    tab.go_back()
    expect(box(tab, "parent")).to_have_value("1 - ")
    press(tab, "Final value only")
    press(tab, "Check")
    tab.goto(site.at("progress"))
    tab.go_back()
    expect(tab.locator(".summary")).to_contain_text("cost no attempt. Attempts left: 3")
    expect(tab.locator(".amiss")).to_contain_text("Unreadable")
    assert {step: box(tab, step).input_value() for step in typed} == typed


def test_a_tree_opens_at_its_data_and_shows_its_one_wrong_box(tab):
    start(tab, "tree/gini")
    assert tab.evaluate("scrollY") == 0
    expect(tab.locator("main")).to_contain_text("keep 4 decimal places")
    right = key()
    first, second, *_ = right
    tab.keyboard.type(right[first])
    tab.keyboard.press("Enter")
    expect(box(tab, second)).to_be_focused()
    assert query("SELECT turns FROM exercises") == [(0,)]

    for attempt in range(3):
        fill(tab, ({} if attempt else right) | {second: f"0.4{attempt}71"})
        press(tab, "Check")
        expect(tab.locator(f".slot:has([name='{second}']) .verdict")).to_be_in_viewport()
        expect(tab.locator(".amiss .verdict").first).to_contain_text("✗")
        expect(tab.locator(".summary")).to_be_in_viewport()
        expect(tab.locator(".summary")).to_contain_text("not right")
        if attempt == 0:
            press(tab, "Hint")
            expect(tab.locator("#hint")).to_be_in_viewport()
            expect(tab.locator("#hint")).to_contain_text("Gini of B, child 1")
    expect(tab.get_by_role("heading", name="Worked solution")).to_be_visible()


def test_step_by_step_names_the_attribute_and_offers_a_choice_as_options(tab):
    start(tab, "tree/gini", stepwise=True)
    found = solution()
    steps = [line.step.id for line in found.lines]
    query(f"UPDATE exercises SET shown = {steps.index('best')}")
    tab.reload()
    assert "decimal" not in tab.inner_text("form")
    fill(tab, {"best": found.typed("best")})
    press(tab, "Check")
    press(tab, "Show this step")
    left = next(name for name in "ABC" if name != found.typed("best"))
    name = found.problem.records.attributes["ABC".index(left)].name
    expect(tab.locator("#answers")).to_contain_text(f"Node L, split on {left}: {name}")
    expect(tab.locator("#answers")).to_be_in_viewport()
    assert "first attribute" not in tab.inner_text("form")


def sit(tab, site):
    tab.goto(site.at("exams"))
    tab.fill("[name=questions]", "3")
    press(tab, "Start the exam")


def option(tab, question, letter):
    return tab.locator("section").nth(question - 1).locator(f"[value={letter}]")


def choose(tab, question, letter):
    with tab.expect_response(lambda r: f'["{letter}"' in (r.request.post_data or "")):
        option(tab, question, letter).check()


def marked():
    return column("SELECT typed FROM answers ORDER BY exercise")


@pytest.mark.parametrize("then", ["reload", "time runs out", "time runs out unseen"])
def test_choices_made_while_the_server_is_stopped_are_marked(tab, site, then):
    tab.clock.install()
    sit(tab, site)
    choose(tab, 1, "A")
    site.stop()
    option(tab, 1, "B").check()
    option(tab, 2, "A").check()
    expect(tab.locator("#saving")).to_contain_text("splitgain has stopped")
    if then != "reload":
        site.ahead = timedelta(hours=2)
        tab.clock.fast_forward("02:00:00")
        expect(option(tab, 3, "A")).to_be_disabled()
    if then != "time runs out":
        tab.goto("about:blank")
    site.start()
    if then != "time runs out":
        tab.goto(site.at("exams/1"))
    if then == "reload":
        expect(option(tab, 1, "B")).to_be_checked()
        tab.once("dialog", lambda dialog: dialog.accept())
        press(tab, "Finish the exam")
    else:
        tab.clock.run_for(2000)
        expect(tab.get_by_text("The choices that you had made")).to_be_in_viewport()
    expect(tab.locator("main")).to_contain_text("with 1 unanswered")
    assert marked() == ["B", "A"]


def test_every_tab_shows_what_will_be_marked(tab, site):
    sit(tab, site)
    choose(tab, 1, "A")
    other = tab.context.new_page()
    other.goto(site.at("exams/1"))
    tab.goto(site.at("progress"))
    choose(other, 1, "B")
    tab.go_back()
    expect(option(tab, 1, "B")).to_be_checked()
    choose(tab, 2, "A")
    expect(option(other, 2, "A")).to_be_checked()

    option(tab, 3, "B").press("Enter")
    expect(tab.get_by_role("button", name="Finish the exam")).to_be_focused()
    expect(option(tab, 3, "B")).to_be_in_viewport()
    press(tab, "Finish the exam")
    expect(other.locator("h1")).to_have_text("Exam review")
    assert marked() == ["B", "A", "B"]


def test_finishing_counts_what_is_unanswered(tab, site):
    sit(tab, site)
    choose(tab, 2, "A")
    expect(tab.locator(".clock")).to_contain_text("Unanswered: 2 of 3")
    asked = []
    tab.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    with tab.expect_event("dialog"):
        tab.get_by_role("button", name="Finish the exam").click()
    assert asked == ["Unanswered: 2 of 3 (question 1, 3). Finish anyway?"]
    assert column("SELECT finished FROM exams") == [None]


def test_ones_own_answers_are_kept_but_not_marked_against_another_problem(tab, site):
    tab.goto(site.at("check"))
    fill(tab, {"splits": "(3,1) (1,5)"})
    press(tab, "Go on")
    expect(tab.get_by_text("Read as: 1 split of 2 children; parent (4, 6)")).to_be_in_viewport()
    fill(tab, {"Q1.A.gain": "0.1536", "parent": "4 and 6 or so"})
    press(tab, "Check")
    expect(tab.get_by_role("alert")).to_contain_text("The parent can't be read")
    fill(tab, {"parent": "(4,6)"})
    press(tab, "Go on")
    expect(tab.get_by_text("the two impurities: (3/8 + 5/18)/2")).to_be_in_viewport()

    fill(tab, {"splits": "(4,1) (0,5)"})
    press(tab, "Check")
    expect(tab.get_by_role("alert")).to_contain_text("The problem has changed")
    assert (box(tab, "Q1.A.gain").input_value(), tab.locator(".verdict").count()) == ("0.1536", 0)
    press(tab, "Clear the answers")
    assert box(tab, "Q1.A.gain").input_value() == ""


def test_a_pasted_table_is_checked(tab, site):
    tab.goto(site.at("check"))
    tab.get_by_label("A table", exact=True).check()
    fill(tab, {"table": LOANS})
    press(tab, "Go on")
    expect(tab.get_by_role("alert")).to_contain_text("with “Column to predict”")
    fill(tab, {"target": "defaulted"})
    press(tab, "Go on")
    expect(tab.locator("main")).to_contain_text("10 records; target Defaulted (No, Yes)")
    fill(tab, {"Q1.Income.threshold": "97", "Q1.Income.after": "0.3"})
    press(tab, "Check")
    expect(tab.locator(".summary")).to_have_text("2 right.")
