import csv
import re
import time
from collections import Counter
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import pytest
from anki.collection import Collection, ImportAnkiPackageRequest

import splitgain
from generator.kinds import KINDS
from splitgain.commands.course import course
from splitgain.commands.exams import EXAMS
from tests.by_hand import sheet, typed, versions, write_rows


@pytest.fixture
def anki(tmp_path):
    collection = Collection(str(tmp_path / "collection.anki2"))
    yield collection
    collection.close()


def import_deck(anki, path="d.apkg"):
    anki.import_anki_package(ImportAnkiPackageRequest(package_path=str(Path(path).resolve())))
    return [anki.get_note(note) for note in anki.find_notes("")]


def test_a_reimport_updates_notes_and_keeps_their_history(anki, monkeypatch):
    splitgain.deck("d.apkg", count=30)
    before = {note.guid: note["Front"] for note in import_deck(anki)}
    assert len(before) == 30
    card = anki.get_card(anki.find_cards("tag:splitgain::split")[0])
    card.start_timer()
    anki.sched.answerCard(card, 3)

    later = time.time() + 10
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(KINDS["split"], "topic", "Reworded")
    splitgain.deck("d.apkg", count=40, force=True)
    assert len(import_deck(anki)) == 40
    card.load()
    note = card.note(reload=True)
    assert (card.reps, len(anki.get_review_logs(card.id)), note["Topic"][:8]) == (1, 1, "Reworded")
    assert note["Front"] != before[note.guid]


def test_stored_identities_and_fields_stay_as_they_are(anki):
    splitgain.deck("d.apkg", count=4, kinds=["split"])
    notes = import_deck(anki)
    assert (notes[0].mid, notes[0].keys()) == (1_730_915_542, ["Id", "Topic", "Front", "Back"])
    assert {note["Id"]: note.guid for note in notes} == {
        "idea/why-weights": "z;?(Xw=1f2",
        "split/gini/easy/A.child1/1": "Di?iAZw{j>",
        "split/gini/easy/A.after/1": "q|-)sHGjS$",
        "split/gini/easy/A.gain/1": "AuOzY1l<me",
    }


def test_a_deck_covers_every_kind_from_easy_to_hard(anki):
    splitgain.deck("d.apkg")
    notes = sorted(import_deck(anki), key=lambda note: note.cards()[0].due)
    assert {f"splitgain::{kind}" for kind in KINDS} <= {tag for note in notes for tag in note.tags}
    decks = [anki.decks.name(note.cards()[0].did) for note in notes]
    assert decks == sorted(decks)
    assert len(set(decks)) == 3


def test_a_single_step_card_has_the_right_answer_and_the_trap():
    splitgain.deck("d.tsv", kinds=["split"], count=40)
    with Path("d.tsv").open(encoding="utf-8", newline="") as file:
        cards = [
            card for card in csv.reader(file, delimiter="\t") if "Child Records Gini" in card[0]
        ]
    assert cards
    for front, back in cards:
        (n, a), (m, b) = (
            (int(n), Fraction(i)) for n, i in re.findall(r"\| \d (\d+) ([\d/]+)", front)
        )
        after = (n * a + m * b) / (n + m)
        assert back.startswith(f"{after} = {typed({'x': after})['x']}")
        assert f"If you got {typed({'x': (a + b) / 2})['x']}, you took the plain mean" in back


def test_printed_backs_lie_behind_their_fronts():
    import pypdfium2

    splitgain.deck("d.pdf", kinds=["prune"], count=9)
    front, back, *_ = pages = list(pypdfium2.PdfDocument("d.pdf"))
    width, height = front.get_size()

    def corner(page, left):
        return page.get_textpage().get_text_bounded(left, 0.75 * height, left + width / 2, height)

    assert len(pages) == 4
    assert "What does cost-complexity pruning minimise" in corner(front, 0)
    assert "total cost plus" in corner(back, width / 2)


def test_a_personal_deck_aims_at_the_students_mistakes(anki, cli, refused):
    splitgain.worksheet("a", count=2, formats=["html"])
    (version,) = versions("a")
    rows = [{"student": "Ann", **sheet(version, "swaps")}, {"student": "Bo", **sheet(version)}]
    splitgain.grade("a", write_rows("s.csv", rows))
    assert cli("deck", "d.apkg", "--assignment", "a", "--student", "ann").status == 0
    notes = import_deck(anki)
    assert [note["Back"].count("the other&#39;s weight") for note in notes] == [5] * 4
    assert "lost no marks" in refused("deck", "e.apkg", "--assignment", "a", "--student", "Bo")


def show(page, html, head=""):
    Path("card.html").write_text(f'<meta charset="utf-8">{head}<body class="card">{html}')
    page.goto(Path("card.html").resolve().as_uri())
    return page.locator(".variant:visible").all_inner_texts()


def test_variants_change_by_day_and_the_back_keeps_the_fronts(anki, page, browser):
    splitgain.deck("d.apkg", kinds=["split"], count=3)
    card = import_deck(anki)[1].cards()[0]
    fronts = []
    for day in range(1, 6):
        page.clock.set_fixed_time(datetime(2027, 3, day, 23, 59))
        fronts += show(page, card.question())
        page.clock.set_fixed_time(datetime(2027, 3, day + 1, 0, 1))
        page.set_content(card.answer())  # Anki turns a card within one page
        assert page.locator(".variant:visible").first.inner_text() == fronts[-1]
    assert len(set(fronts)) == 5
    with browser.new_context(java_script_enabled=False) as context:
        assert len(show(context.new_page(), card.answer())) == 2


@pytest.mark.parametrize(
    "colours", ["color: #000; background: #fff", "color: #eee; background: #222"]
)
def test_cards_fit_a_phone_with_their_maths_typeset(anki, page, mathjax, colours):
    splitgain.deck("d.apkg", count=22, seed=1)
    head = f'<script src="{mathjax.as_uri()}?config=TeX-AMS_SVG"></script>'
    head += f"<style>body {{{colours}}}</style>"
    typeset = 0
    for note in import_deck(anki)[5:]:
        show(page, note.cards()[0].answer(), head)
        page.evaluate("new Promise(done => MathJax.Hub.Queue(done))")
        assert not re.search(r"\\[(a-z]", page.inner_text("body"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        ink = page.evaluate("getComputedStyle(document.body).color")
        fills = page.evaluate(
            "[...document.querySelectorAll('figure text')].map(t => getComputedStyle(t).fill)"
        )
        assert set(fills) <= {ink}
        typeset += page.locator(".MathJax_SVG").count()
    assert typeset > 50


def test_a_cards_trap_keeps_to_what_its_front_gives():
    splitgain.deck("d.tsv", kinds=["tree"], count=20)
    backs = re.findall(
        r"\| Gini of node L: .* = ([\d.]+) \| If you got ([\d.]+), you gave the sum",
        Path("d.tsv").read_text(),
    )
    assert backs
    assert all(float(key) + float(trap) == pytest.approx(1, abs=2e-4) for key, trap in backs)


def cards(**settings):
    splitgain.deck("d.tsv", force=True, seed=1, **settings)
    with Path("d.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))


def test_an_exams_deck_has_its_topics_and_conventions(anki):
    splitgain.deck("d.apkg", exam="srm", count=60)
    notes = import_deck(anki)
    kinds = Counter(note["Id"].split("/")[0] for note in notes)
    assert kinds.keys() == {"idea", *(topic.kind for topic in EXAMS["srm"].mix)}
    assert kinds["concept"] > kinds["bagging"] > kinds["compare"]
    assert "gain ratio" not in "".join(note["Front"] for note in notes if "idea" in note["Id"])
    entropy = [note["Front"] for note in notes if note["Id"].startswith("node/entropy/e/")]
    assert entropy
    assert all(front.count("natural logarithms") == 5 for front in entropy)


@pytest.mark.parametrize("settings", [{}, {"exam": "mas2"}, {"criterion": "entropy"}])
def test_a_larger_course_holds_all_of_a_smaller_one(settings):
    before = Counter()
    for notes in range(1, 170, 7):
        ideas, drills = course(settings, notes)
        now = Counter([*(id for id, _ in ideas), *(drill.identity for drill in drills)])
        assert (now.total(), before - now) == (notes, Counter())
        before = now


def test_the_usual_deck_is_varied_and_each_card_keeps_to_its_question():
    deck = cards()
    one_node = r"the (Gini|entropy|error rate|deviance) of (the node|node L|[AB], child 1)\.$"
    assert sum(bool(re.search(one_node, front)) for front, _ in deck) < len(deck) / 6
    assert any(front.endswith("Find the best threshold.") for front, _ in deck)
    assert not any("the gain is 0" in back for _, back in deck)
    judged = [back for front, back in deck if front.endswith("statements are true?")]
    assert len(judged) > 10
    assert all(len(re.findall(r"\| I+ is (true|false)\. \w", back)) == 3 for back in judged)


def test_a_printed_card_with_a_tall_figure_can_be_read():
    import pypdfium2

    splitgain.deck("d.pdf", kinds=["prune", "threshold", "predict"], count=16, seed=1)
    sizes = [
        text.get_font_size() * text.get_matrix().a
        for page in list(pypdfium2.PdfDocument("d.pdf"))[::2]
        for text in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT])
    ]
    assert min(sizes) > 6.5  # a figure's labels; the text is larger


def test_a_deck_leaves_no_copy_in_the_temporary_folder(spawn):
    Path("tmp").mkdir()
    run = spawn("deck", "d.apkg", "--count", 4, TMPDIR=str(Path("tmp").resolve()))
    assert (run.wait(), list(Path("tmp").iterdir())) == (0, [])
