"""Rebuilds the manual's tables and pictures. It needs Chromium."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps

import splitgain
from generator.catalogue import CATALOGUE
from generator.kinds import KINDS
from generator.settings import Marking

DOCS = Path(__file__).parent
CASES = json.loads((DOCS.parent / "tests/cases/marking.json").read_bytes())
MISTAKES = tomllib.loads((DOCS.parent / "tests/cases/mistakes.toml").read_text(encoding="utf-8"))
VERDICTS = {
    "blank": "Nothing was given",
    "unreadable": "It is not one number or choice. It goes to review",
    "correct": "It matches the key, whatever came before",
    "carried": "It follows from the student's own earlier values, not all of them correct",
    "mistake": "A catalogued mistake or a slip gives it",
    "imprecise": "It is within 0.001, given to fewer places, rounded on the way, or part of a tie",
    "unsupported": "It is right, but could be a guess: the student's numbers don't bear it out",
    "wrong": "None of these. No cause is guessed",
}


def mistake_example(wanted):
    row = next(row for row in MISTAKES["rows"] if row["mistake"] == wanted)
    given = ", ".join(f"`{step}={text}`" for step, text in row["answers"].items())
    return f"{MISTAKES['problems'][row['on']]['about']}: {given}"


def example(wanted):
    """The shortest case that expects this verdict."""
    found = []
    for case in CASES:
        for step, expected in case["expect"].items():
            if expected.partition(":")[0] == wanted:
                steps = [*case["answers"]]
                given = (f"`{s}={case['answers'][s]}`" for s in steps[: steps.index(step) + 1])
                splits = (
                    " ".join(str(tuple(c)).replace(" ", "") for c in s) for s in case["candidates"]
                )
                under = "".join(f", {value}" for value in case.get("options", {}).values())
                found.append(f"{' or '.join(splits)}{under}: {', '.join(given)}")
    return min(found, key=len, default="")


def with_tables(text):
    tables = {
        "verdicts": [
            ("verdict", "when", "credit", "example"),
            *(
                (f"`{v}`", when, f"{Marking().credit_for(v):g}", example(v))
                for v, when in VERDICTS.items()
            ),
        ],
        "mistakes": [
            ("id", "what the student did", "example"),
            *(
                (f"`{name}`", mistake.summary, mistake_example(name))
                for name, mistake in CATALOGUE.items()
                if "/" not in name  # one for each of the concepts' facts
            ),
        ],
    }
    for name, (header, *rows) in tables.items():
        lines = "".join(
            f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows)
        )
        start = f"<!-- {name} -->\n"
        before, _, rest = text.partition(start)
        text = before + start + lines + rest[rest.index("<!-- end -->") :] if rest else text
    return text


def page_image(pdf, top, bottom):
    """A band of a PDF's first page, in points from the top, trimmed to what is printed."""
    page = pypdfium2.PdfDocument(pdf.read_bytes())[0].render(scale=1.5).to_pil().convert("RGB")
    band = page.crop((0, int(1.5 * top), page.width, int(1.5 * bottom)))
    return ImageOps.expand(band.crop(ImageOps.invert(band).getbbox()), 16, "white")


def save(name, *images):
    """Side by side."""
    size = sum(each.width for each in images), max(each.height for each in images)
    whole, left = Image.new("RGB", size, "white"), 0
    for each in images:
        whole.paste(each, (left, 0))
        left += each.width
    whole.quantize(200, dither=Image.Dither.NONE).save(DOCS / "images" / name, optimize=True)


def sheets(scratch):
    # The samples leave out the room to work.
    own = scratch / "own/pdf"
    own.mkdir(parents=True)
    handout = (DOCS.parent / "templates/pdf/handout.typ.j2").read_text()
    (own / "handout.typ.j2").write_text(
        re.sub(r"#v\(1fr\)|v\(\{\{ question.room \}\}pt\)", "", handout)
    )
    for kind in KINDS:
        splitgain.worksheet(scratch / kind, kinds=[kind], count=1, seed=4, templates=own.parent)
        save(f"{kind}.png", page_image(next((scratch / kind / "handouts").glob("V*")), 96, 780))
    splitgain.worksheet(scratch / "a", count=10, seed=5, title="Gini split gain")
    handout = page_image(next((scratch / "a/handouts").glob("V*")), 0, 442)
    save("sheet.png", handout, page_image(scratch / "a/solutions.pdf", 0, 570))


@contextmanager
def served(*arguments):
    command = [sys.executable, "-m", "splitgain", *arguments, "--no-browser", "--port", "0"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        yield re.search(r"http://\S+", server.stdout.readline())[0]
    finally:
        server.terminate()


def practice(scratch):
    from playwright.sync_api import sync_playwright

    from generator.engine.solution import Solution
    from splitgain.web.practice.history import opened

    with served("practice", "--data", scratch) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 800, "height": 400})
        page.goto(address)
        page.click("[value='split/gini']")
        with opened(scratch / "history.sqlite3") as history:
            solution = Solution(history.latest().problem)
        averaged = solution.mistaken(CATALOGUE["unweighted-average"].variants[0])
        page.fill("[name='A.gain']", solution.typed("A.gain", averaged["A.gain"]))
        page.click("[value=check]")
        page.screenshot(path=scratch / "practice.png", full_page=True)
    save("practice.png", Image.open(scratch / "practice.png"))


def desk(scratch):
    from playwright.sync_api import sync_playwright

    from splitgain.commands.demo import demo

    demo(scratch / "demo")
    with served("review", scratch / "demo") as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 620})
        page.goto(address)
        page.screenshot(path=scratch / "review.png")
    save("review.png", Image.open(scratch / "review.png"))
    save("answer-sheet.png", page_image(scratch / "demo/simulated-scan.pdf", 20, 440))


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    for page in (DOCS / "marking.md", DOCS / "mistakes.md"):
        page.write_text(with_tables(page.read_text(encoding="utf-8")), encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        sheets(Path(folder))
        practice(Path(folder))
        desk(Path(folder))
