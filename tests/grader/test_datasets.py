"""Tables to solve, as people type, paste and download them."""

import io
from fractions import Fraction
from pathlib import Path

import pytest

import splitgain
from tests.by_hand import versions, work, write_rows

SKY = ["sun", "sun", "rain", "rain", "rain", "sun"]
PLAY = ["no", "no", "yes", "yes", "no", "no"]
GAIN = str(work([[(3, 0), (1, 2)]])["A.gain"])


def solved(rows, target="Play", **options):
    return splitgain.solve_table(write_rows("t.csv", rows), target, **options).to_dict()["steps"]


def with_column(title, cells):
    return [[title, "Sky", "Play"], *zip(cells, SKY, PLAY, strict=True)]


@pytest.mark.parametrize(
    ("title", "cells"),
    [
        ("Tid", range(1, 7)),
        ("", range(6)),
        ("No.", [3, 1, 2, 6, 5, 4]),
        ("PassengerId", [17, 5, 230, 8, 99, 4]),
        ("Name", "abcdef"),
    ],
)
def test_a_column_that_says_it_names_the_rows_is_left_out_unless_kept(title, cells):
    rows, name = with_column(title, cells), title or "Column 1"
    assert f"{name}.gain" not in solved(rows)
    assert "left out" in splitgain.solve_table("t.csv", "Play").warnings[0]
    assert f"{name}.gain" in solved(rows, keep=[name])
    assert f"{name}.gain" in solved(rows, ignore=["Sky"])


@pytest.mark.parametrize("cells", [range(1, 7), [f"D{n}" for n in range(1, 7)], "abcdef"])
def test_a_column_that_may_name_the_rows_is_asked_about(cells):
    with pytest.raises(splitgain.InputError, match=r'`ignore` "Day".*`keep` "Day"'):
        solved(with_column("Day", cells))
    assert solved(with_column("Day", cells), ignore=["day"])["Sky.gain"]["exact"] == GAIN


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        ("95K", "125k", 110_000),
        ("950K", "1.2M", 1_075_000),
        ("$950", "$1,200", 1075),
        ("950", "1 200", 1075),
        ("950,5", "1.199,5", 1075),
        ("950.5", "1,199.50", 1075),
        ("1,200", "1,200,000", 600_600),
        ("1.125", "2", Fraction(25, 16)),
        ("0,125", "1,125", Fraction(5, 8)),
        ("160 cm", "170cm", 165),
        ("−5", "1e1", Fraction(5, 2)),
        ("950", "1.200", None),
        ("950", "1,200", None),
    ],
)
def test_amounts(low, high, threshold):
    rows = with_column("X", [high if play == "yes" else low for play in PLAY])
    if threshold is None:
        with pytest.raises(splitgain.InputError, match="thousands or a decimal"):
            solved(rows)
    else:
        assert Fraction(solved(rows)["X.threshold"]["exact"]) == threshold


def test_one_value_however_it_is_spelt():
    rows = with_column("X", ["sun", "Sun.", "rain", "**rain**", "ｒａｉｎ", "SUN"])
    assert solved(rows)["X.gain"]["exact"] == GAIN


def test_bands_are_categories_and_na_can_be_a_place():
    assert "X.threshold" not in solved(with_column("X", ["1", "2", "1", "2", "1", "3+"]))
    rows = with_column("X", ["NA" if sky == "sun" else "EU" for sky in SKY])
    assert solved(rows, keep=["X"])["X.gain"]["exact"] == GAIN


@pytest.mark.parametrize("options", [{}, {"criterion": "gain-ratio"}, {"criterion": "rss"}])
def test_a_weight_is_that_many_rows(options):
    lines = [["a", 5, 1, 3], ["a", 7, 0, 14], ["b", 5, 0, 2], ["b", 9, 1, 6], ["c", 6, 1, 0]]
    header = ["P", "X", "Y", "n"]
    spelt_out = [header[:3], *(line[:3] for line in lines for _ in range(line[3]))]
    expected = solved(spelt_out, "Y", tree=True, **options)
    assert solved([header, *lines], "Y", weight="n", tree=True, **options) == expected


def test_counts_for_each_class_with_their_totals():
    rows = [["Sky", "no", "yes", "Total"], ["sun", "300,000", 0, 3], ["rain", 100_000, 200_000, 3]]
    rows += [["fog", 0, 0, 0], ["Total", 4, 2, 6]]
    with pytest.raises(splitgain.InputError, match="Does Total count"):
        solved(rows, None, counts=["no", "yes"])
    assert solved(rows, None, counts=["no", "yes"], ignore=["Total"])["Sky.gain"]["exact"] == GAIN


def test_a_count_under_another_title_is_asked_about_but_a_body_weight_is_not():
    rows = [["Sky", "Play", "Veces"], ["sun", "no", 3], ["rain", "no", 1], ["rain", "yes", 7]]
    with pytest.raises(splitgain.InputError, match='`weight` "Veces"'):
        solved(rows)
    assert "Weight.threshold" in solved(with_column("Weight", [60, 72, 80, 65, 91, 72]))


def test_a_table_of_counts_goes_on_a_sheet_and_is_marked():
    write_rows("t.csv", [["Sky", "no", "yes"], ["sun", 30, 0], ["rain", 10, 20]])
    question = {"table": "t.csv", "counts": ["no", "yes"]}
    splitgain.worksheet("a", questions=[question], formats=["html"])
    assert "60 records" in next(Path("a/handouts").iterdir()).read_text()
    answers = {"student": "x", "Q1.A.n1_1": "30", "Q1.A.gain": GAIN}
    assert "A.n1_1" in versions("a")[0]["problems"][0]["asked"]
    assert splitgain.grade("a", write_rows("s.csv", [answers])).papers[0].score == 2


RECORDS = list(zip(SKY, PLAY, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "Sky  Play\n" + "".join(f"{a} {b}\n" for a, b in RECORDS),
        "Some data, for you:\n\n**Sky** | Play\n:--|--:\n"
        + "".join(f"{a} | {b}\n" for a, b in RECORDS),
        "% Weather\n@RELATION w\n@attribute Sky {0, 1}\n@attribute 'Play' {no, yes}\n@data\n"
        + "".join(f"{int(a == 'sun')}, '{b}'\n" for a, b in RECORDS),
        "Sky,Play\n" + "".join(f"{a},{'play' if b == 'yes' else 'stay'}\n" for a, b in RECORDS),
    ],
)
def test_standard_input(cli, monkeypatch, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    steps = cli("solve", "--table", "-", "--target", "Play", "--json").json()["steps"]
    assert (steps["Sky.gain"]["exact"], "Sky.threshold" in steps) == (GAIN, False)


@pytest.mark.parametrize("target", ["no", "yes", "class"])
def test_a_file_with_no_header_takes_a_columns_number(cli, refused, target):
    write_rows("t.data", RECORDS)
    assert "no header" in refused("solve", "--table", "t.data", "--target", target)
    steps = cli("solve", "--table", "t.data", "--target", 2, "--json").json()["steps"]
    assert steps["Column 1.gain"]["exact"] == GAIN
