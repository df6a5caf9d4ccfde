"""Each export is read back with a parser of its own, and marked by its importer's rules."""

import html
import re
import zipfile
from fractions import Fraction
from xml.etree import ElementTree

import pytest

import splitgain
from generator.kinds import KINDS
from tests.by_hand import habits, half_up, impurity, shares_of, typed, versions, work

GAP = re.compile(r"\{1:([A-Z_]+):(.*?)(?<!\\)\}")


def problems(count, **options):
    """A seed gives a bank the problems of a worksheet's first version."""
    splitgain.worksheet("same", count=count, seed=5, formats=["html"], **options)
    return versions("same")[0]["problems"]


def cloze(path):
    """Each question's gaps, as (type, [(percent, answer, feedback)])."""
    for question in ElementTree.parse(path).iterfind("question[@type='cloze']"):
        text = question.findtext("questiontext/text")
        assert text.count("{1:") == len(GAP.findall(text))
        assert re.search(r"\\\(|I is (true|false)", question.findtext("generalfeedback/text"))
        yield [
            (
                kind,
                [re.fullmatch(r"(=|%0%|)([^#]*)#?(.*)", each).groups() for each in body.split("~")],
            )
            for kind, body in GAP.findall(text)
        ]


def moodle_marks(gap, response):
    """The first answer that matches wins; a tolerance is absolute and inclusive."""
    kind, answers = gap
    for grade, answer, feedback in answers:
        if kind == "NUMERICAL" and answer != "*":
            value, tolerance = map(Fraction, answer.split(":"))
            matches = abs(Fraction(response) - value) <= tolerance
        else:
            matches = answer in ("*", response)
        if matches:
            return grade == "=", feedback
    raise AssertionError(f"{response} is no option")


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_moodle_gives_the_key_full_marks_and_no_mistake_any(criterion):
    splitgain.export("moodle", "m.xml", count=20, seed=5, criterion=criterion)
    for gaps, problem in zip(cloze("m.xml"), problems(20, criterion=criterion), strict=True):
        gaps = dict(zip(problem["asked"], gaps, strict=True))
        key = typed(work(problem["candidates"], None, criterion))
        assert all(moodle_marks(gaps[step], key[step])[0] for step in gaps)
        for name, habit, measure in habits(2, 2, criterion):
            right, feedback = moodle_marks(
                gaps["B.gain"], typed(work(problem["candidates"], habit, measure))["B.gain"]
            )
            assert not right
            assert feedback.startswith("You ")
            assert ("plain mean" in feedback) == (name == "unweighted-average")
            assert not re.search(r"[\\<{]", feedback)


@pytest.mark.parametrize("choices", [False, True])
def test_moodle_has_a_category_for_each_kind_and_a_key_in_each_gap(choices):
    kinds = [kind for kind in KINDS if choices or kind != "tree"]
    splitgain.export("moodle", "m.xml", kinds=kinds, count=2 * len(kinds), choices=choices)
    categories = [
        each.text for each in ElementTree.parse("m.xml").iterfind("question/category/text")
    ]
    pools = [kind + " (multiple choice)" * (choices or kind == "concept") for kind in kinds]
    assert categories == [f"$course$/top/splitgain/{pool}" for pool in pools]
    names = ElementTree.parse("m.xml").iterfind("question/name/text")
    assert {name.text.rpartition(" ")[0] for name in names} == set(pools)
    for gaps in cloze("m.xml"):
        assert gaps
        assert all([grade for grade, _, _ in answers].count("=") == 1 for _, answers in gaps)


def test_what_a_format_cannot_carry_is_refused_by_name(refused):
    assert "can't carry the kind tree" in refused("export", "moodle", "m.xml", "--kind", "tree")
    assert "kind compare" in refused("export", "canvas", "c.zip", "--criterion", "gini,error")


def qti(path):
    with zipfile.ZipFile(path) as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        files = [file.get("href") for file in manifest.iterfind(".//{*}file")]
        assert set(files) == set(archive.namelist()) - {"imsmanifest.xml"}
        ElementTree.fromstring(archive.read(files[1]))
        return ElementTree.fromstring(archive.read(files[0])), files


def canvas_accepts(item, response):
    """Any number that is listed at all is fully right."""
    ranges = [[Fraction(end.text) for end in each] for each in item.iterfind(".//{*}and")]
    exact = [Fraction(each.text) for each in item.iterfind(".//{*}varequal")]
    return Fraction(response) in exact or any(
        low <= Fraction(response) <= high for low, high in ranges
    )


def test_canvas_lists_only_the_key_and_explains_the_mistakes():
    splitgain.export("canvas", "c.zip", kinds=["split"], count=20, seed=5)
    items = list(qti("c.zip")[0].iterfind(".//{*}item"))
    for item, problem in zip(items, problems(20, kinds=["split"]), strict=True):
        assert canvas_accepts(item, typed(work(problem["candidates"]))["A.gain"])
        for _, habit, measure in habits(2, 2):
            assert not canvas_accepts(
                item, typed(work(problem["candidates"], habit, measure))["A.gain"]
            )
        trap = typed(work(problem["candidates"], "averages"))["A.gain"]
        told = item.findtext("{*}itemfeedback[@ident='general_incorrect_fb']//{*}mattext")
        assert f"If you got {trap}: You took the plain mean" in told


def test_canvas_pools_choices_and_pictures():
    splitgain.export("canvas", "c.zip", kinds=list(KINDS), count=22, exam="srm", title="<A & B>")
    quiz, files = qti("c.zip")
    assert quiz.find("{*}assessment").get("title") == "<A & B>"
    pools = quiz.findall(".//{*}section/{*}section")
    assert [(p.get("title"), p.findtext(".//{*}selection_number")) for p in pools] == [
        (f"{k} (multiple choice)", "1") for k in KINDS
    ]
    for item in quiz.iterfind(".//{*}item"):
        labels = [label.get("ident") for label in item.iterfind(".//{*}response_label")]
        (scoring,) = item.findall(".//{*}respcondition[{*}setvar]")
        assert len(set(labels)) == 5
        assert scoring.findtext(".//{*}varequal") in labels
        for feedback in item.iterfind("{*}itemfeedback"):
            ident = feedback.get("ident")
            assert ident == "general_fb" or not re.search(
                "wrong|correct|general_|_all|_I?C$", ident
            )
    text = html.unescape(ElementTree.tostring(quiz, "unicode"))
    pictures = set(re.findall(r'src="%24IMS-CC-FILEBASE%24/([^"]+)"', text))
    assert pictures == set(files[2:]) != set()
    assert "<svg" not in text


def test_four_place_working_earns_a_gain_ratio_and_the_plain_average_does_not():
    splitgain.export("moodle", "m.xml", count=60, seed=5, criterion="gain-ratio", log="e")
    for gaps, problem in zip(
        cloze("m.xml"), problems(60, criterion="gain-ratio", log="e"), strict=True
    ):
        gap, splits = gaps[problem["asked"].index("A.ratio")], problem["candidates"]
        information = half_up(impurity(shares_of([sum(child) for child in splits[0]]), "ln"))
        for habit in (None, "averages"):
            ratio = half_up(work(splits, habit, "ln", half_up)["A.gain"] / information)
            assert moodle_marks(gap, str(ratio))[0] == (habit is None)


@pytest.mark.parametrize("places", [5, 8])
def test_canvas_accepts_the_key_even_if_it_rounds_it_to_four_places(places):
    splitgain.export("canvas", "c.zip", kinds=["split"], count=20, seed=5, places=places)
    items = qti("c.zip")[0].iterfind(".//{*}item")
    for item, problem in zip(items, problems(20, kinds=["split"], places=places), strict=True):
        key = work(problem["candidates"])["A.gain"]
        assert canvas_accepts(item, half_up(half_up(key, places)))
        assert canvas_accepts(item, half_up(key, places))
        assert not canvas_accepts(item, key + Fraction(2, 10_000))


def test_questions_ask_for_a_decimal_point_and_no_title_breaks_the_xml():
    title = "Week\x0b 3\x00\ufffe"
    splitgain.export("moodle", "m.xml", count=1, title=title)
    bank = ElementTree.parse("m.xml")
    assert bank.findtext("question/category/text") == "$course$/top/Week 3/compare"
    assert "decimal point" in bank.findtext("question/questiontext/text")
    splitgain.export("canvas", "c.zip", count=1, title=title)
    assert qti("c.zip")[0].find("{*}assessment").get("title") == "Week 3"
