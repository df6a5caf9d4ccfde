"""Where things stand on a PDF's pages."""

import re
import subprocess
from pathlib import Path

import pytest

import splitgain
from tests.by_hand import write_rows
from tests.conftest import needs

RIGHT_MARGIN = 595.3 - 56.7  # of A4, in points


def poppler(path, mode):
    command = [needs("pdftotext"), mode, path, "-"]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


def lines_of(path):
    return [" ".join(line.split()) for line in poppler(path, "-layout").splitlines()]


def rightmost(path):
    return max(map(float, re.findall(r'xMax="([\d.]+)"', poppler(path, "-bbox"))))


def test_long_working_is_on_the_line_and_stays_beside_its_labels():
    splits = [[(3, 1), (1, 5)], *([(n, 1), (2, 2), (2 - n, 3)] for n in (0, 1, 2))] * 5
    splitgain.solve(splits).write("s.pdf")
    rows = [line for line in lines_of("s.pdf") if line.startswith(("Gini", "Gain"))]
    assert len(rows) == 1 + 5 * (4 + 3 * 5)
    assert all(re.search(r"= [\d.]+$", row) for row in rows)
    assert "Gini of A, child 1 (3, 1) 1 − (3/4)² − (1/4)² = 3/8 = 0.3750" in rows


@pytest.mark.parametrize(
    "titles",
    [
        ["HOME OWNERSHIP", "EMPLOYMENT MODE", "WAREHOUSE NAME", "PAYMENT METHOD"],
        ["住宅の所有", "雇用の形態", "倉庫の名前", "支払い方法"],
    ],
    ids=["capitals", "Japanese"],
)
def test_a_table_of_wide_titles_stays_within_the_margins(titles):
    rows = [[*f"{n:04b}".replace("0", "p").replace("1", "q"), "ny"[n > 4]] for n in range(3, 11)]
    write_rows("t.csv", [[*titles, "OUTCOME"], *rows])
    splitgain.solve_table("t.csv", "OUTCOME").write("s.pdf")
    assert rightmost("s.pdf") <= RIGHT_MARGIN + 1


def test_a_line_break_in_a_name_moves_no_count_to_another_row():
    Path("c.toml").write_text(
        '[[questions]]\nkind = "split"\npresentation = "table"\n'
        'story = { classes = ["la\\nte", "early"], attributes = { Mode = ["Bus", "Car"] } }'
    )
    splitgain.worksheet("a", config="c.toml")
    rows = [line for line in lines_of("a/all-versions.pdf") if re.match(r"\d\. ", line)]
    assert [bool(re.fullmatch(r"\d\. (Bus|Car) \d+ \d+", row)) for row in rows] == [True, True]


def test_the_mean_of_many_terms_wraps():
    splitgain.worksheet("a", kinds=["bagging"], form="out-of-bag", level="hard", seed=1)
    assert rightmost("a/solutions.pdf") <= RIGHT_MARGIN + 1
