"""How well handwritten sheets are marked: real characters, set on simulated scans.

python -m benchmarks.scans DATA_FOLDER [--students N] [--seed N] [--kinds KIND...] [--neat]

The hands are those that training left out. Time and memory are those of the whole `grade` command.
"""

import argparse
import shutil
import statistics
import tempfile
from collections import Counter
from fractions import Fraction
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random

import cv2
import msgspec
import numpy as np
import pypdfium2
from PIL import Image

import splitgain
from benchmarks.paper import WAYS, Writer, turned
from benchmarks.students import Pick, Student, typed
from benchmarks.timing import COMMAND, cold_sympy, peak_memory, seconds
from generator.answer_sheet import asked_on_paper
from generator.engine.solution import Solution
from grader.marking.marker import mark_problem
from grader.scans.pile import sorted_pile
from grader.scans.readings import BoxReading, OtherPage, ReadPage, stands_alone
from splitgain.commands.folder import load_assignment
from splitgain.outputs.simulated.scans import blank_sheet, pdf_of, printed
from splitgain.outputs.tables import write_csv
from splitgain.runtime.checksums import READINGS
from training.hands import load

MISTAKEN, FRACTIONS, UNEXPLAINED = 0.2, 0.25, 0.06
BLANK, CORRECTED = 0.02, 0.01  # of the answers


def marks_for(assignment, version, texts):
    marks = {}
    for number, problem in enumerate(version.problems, 1):
        answers = {step: texts.get(f"Q{number}.{step}", "") for step in problem.asked}
        found = mark_problem(Solution(problem), answers, assignment.marking)
        marks |= {f"Q{number}.{step}": mark for step, mark in found.items()}
    return marks


def another(text, names, rng):
    """A wrong answer: another bubble, one digit changed, or any number."""
    if names:
        return rng.choice([name for name in names if name != text])
    if len(text) > 2 and rng.random() < 0.5:
        return f"0.{rng.randrange(10_000):04d}"
    at = rng.choice([n for n, character in enumerate(text) if character.isdigit()])
    return text[:at] + rng.choice("123456789".replace(text[at], "")) + text[at + 1 :]


def answers_of(version, boxes, names, neat, rng):
    mistaken, fractions, answers = rng.random() < MISTAKEN, rng.random() < FRACTIONS, {}
    for number, problem in enumerate(version.problems, 1):
        stored = msgspec.json.decode(msgspec.json.encode(problem))
        right = Student(stored).answers()
        planted = [m for m in problem.mistakes() if not all(way.rare for way in m.variants)]
        habits = [Student(stored, mistake.id).answers() for mistake in planted]
        habits = [each for each in habits if each != right]
        for step, value in (rng.choice(habits) if mistaken and habits else right).items():
            step, text = f"Q{number}.{step}", typed(value)
            exact = fractions and not isinstance(value, Pick | float)
            if exact and len(str(Fraction(value))) <= len(boxes[step].cells):
                text = str(Fraction(value))
            if rng.random() < UNEXPLAINED:
                text = another(text, names[step], rng)
            answers[step] = "" if rng.random() < BLANK and not neat else text
    return answers


def sit(assignment, sheet, hands, folder, neat, rng):
    """Writes the class's files. Returns what each student meant, and each page's owner and way."""
    boxes, meant, owners, changed = {box.step: box for box in sheet.boxes}, {}, {}, {}
    signs = {sign: hands["symbols"][sign] for sign in "./-"}
    ways = cycle(WAYS)
    for number, version in enumerate(assignment.versions):
        names = {str(asked.id): asked.names for asked in asked_on_paper(version.problems)}
        answers = meant[version.id] = answers_of(version, boxes, names, neat, rng)
        source = rng.choice([*hands, "mnist"])
        writer = Writer((signs if number % 2 else {}) | hands[source], rng)
        for at, page in enumerate(printed(blank_sheet(assignment, version, sheet)), 1):
            ink = np.zeros_like(page)
            for step, text in answers.items():
                if boxes[step].page != at or not text:
                    continue
                if rng.random() < CORRECTED and not neat:
                    old = another(text, names[step], rng)
                    how = writer.correct(ink, boxes[step], names[step], old, text)
                    changed[version.id, step] = how
                    answers[step] = "" if how == "only struck out" else text
                else:
                    writer.write(ink, boxes[step], names[step], text)
            way = next(ways)
            scan, ending = WAYS[way]
            name = f"{rng.getrandbits(48):012x}.{ending}"  # so the pile is in no order
            save(turned(scan(writer.finished(page, ink), rng), rng), folder / name)
            owners[name] = version.id, way, source
    return meant, owners, changed


def save(pixels, path):
    if path.suffix == ".pdf":
        path.write_bytes(pdf_of([pixels]))
    elif path.suffix == ".tif":
        Image.fromarray(pixels > 127).save(path, compression="group4")
    else:
        cv2.imwrite(path, pixels, [cv2.IMWRITE_JPEG_QUALITY, 80] * (path.suffix == ".jpg"))


def reviewed(folder, files, meant):
    """`grade`, with a person who says what was meant wherever asked. Returns those steps too."""
    results, asked = splitgain.grade(folder, files), set()
    while fresh := {
        (i.student, i.step) for i in results.review if i.step in meant.get(i.student, ())
    }:
        asked |= fresh
        rows = [
            (who, step, meant[who][step], "" if meant[who][step] else "blank")
            for who, step in asked
        ]
        write_csv(folder / "overrides.csv", [("student", "step", "read_as", "verdict"), *rows])
        results = splitgain.grade(folder)
    return asked, {paper.student: paper.to_dict()["steps"] for paper in results.papers}


def outcome(mark):
    return mark["credit"], mark["verdict"], mark["mistakes"][:1] if mark["certain"] else ()


def report(folder, files, meant, owners, changed):
    assignment = load_assignment(folder)
    asked, final = reviewed(folder, files, {v.student: meant[v.id] for v in assignment.versions})
    stored = msgspec.msgpack.decode(
        (folder / READINGS).read_bytes(), type=dict[str, list[ReadPage | OtherPage]]
    )
    pile = sorted_pile(chain(*stored.values()), assignment.scanned_sheet)
    versions, tally, doubts = {v.id: v for v in assignment.versions}, Counter(), Counter()
    for script in pile.scripts:
        version, own = versions[script.version], meant[script.version]
        true = marks_for(assignment, version, own)
        for page in script.pages:
            owner, way, source = owners[page.source.partition(",")[0]]
            tally["misowned"] += owner != version.id
            for step, box in page.boxes.items():
                how = changed.get((version.id, step))
                seen, mark = (version.student, step) in asked, final[version.student][step]
                wrong = not seen and outcome(mark) != outcome(true[step].to_dict())
                perfect = stands_alone(BoxReading(own[step], "", b""), true[step])
                for group in ("all", way, source, how or "not corrected"):
                    tally[group, "boxes"] += 1
                    tally[group, "asked"] += seen
                    tally[group, "unsure"] += not box.sure
                    tally[group, "misread"] += box.sure and box.text != own[step]
                    tally[group, "wrong"] += wrong
                tally["unavoidable"] += not perfect
                doubts[box.doubt] += not box.sure
                if wrong:
                    print(f"Wrong: {way}, {source}, {how}: {own[step]!r} read as {box.text!r}")
    print(f"{'':26}{'boxes':>7}{'to a person':>13}{'unsure':>8}{'sure, misread':>15}{'wrong':>7}")
    sources = sorted({source for *_, source in owners.values()})
    for group in (*WAYS, *sources, *sorted(set(changed.values())), "not corrected", "all"):
        if boxes := tally[group, "boxes"]:
            sent, unsure, misread = (
                tally[group, n] / boxes for n in ("asked", "unsure", "misread")
            )
            wrong = tally[group, "wrong"]
            print(f"{group:26}{boxes:7}{sent:13.1%}{unsure:8.1%}{misread:15.2%}{wrong:7}")
    print(f"A perfect reader would send {tally['unavoidable'] / boxes:.1%} to a person.")
    print(*(f"{count:6} {doubt}" for doubt, count in doubts.most_common() if count), sep="\n")
    read = sum(len(script.pages) for script in pile.scripts)
    print(f"Pages read: {read} of {len(owners)}. Given to the wrong student: {tally['misowned']}.")
    print(f"Passed over: {pile.passed_over}.")
    for page in pile.troubles:
        print(owners[page.source.partition(",")[0]][1], page.reason, sep=": ")


def long_pile(files, pages, path):
    """One PDF of the class's PDF pages over and over, with the other files in their share."""
    chosen, whole = list(islice(cycle(files), pages)), pypdfium2.PdfDocument.new()
    for file in chosen:
        if file.suffix == ".pdf":
            whole.import_pages(pypdfium2.PdfDocument(file.read_bytes()))
    path.mkdir()
    whole.save(path / "pile.pdf")
    for number, file in enumerate(chosen):
        if file.suffix != ".pdf":
            (path / f"{number}{file.suffix}").hardlink_to(file)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--students", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kinds", nargs="+", default=["compare"])
    parser.add_argument("--pages", type=int, default=1200, help="for the memory; 0 skips it")
    parser.add_argument("--neat", action="store_true", help="no blanks and no corrections")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder, scans, roster = (Path(scratch, name) for name in ("class", "scans", "roster.csv"))
        scans.mkdir()
        rows = (f"{1000 + n},Simulated student {n}\n" for n in range(options.students))
        roster.write_text("ID,Name\n" + "".join(rows))
        settings = {"kinds": options.kinds, "count": 4, "seed": options.seed, "scan": True}
        splitgain.worksheet(folder, roster=roster, **settings)
        assignment = load_assignment(folder)
        hands = load(options.data, held_out=True)
        truth = sit(
            assignment, assignment.scanned_sheet, hands, scans, options.neat, Random(options.seed)
        )
        files = sorted(scans.iterdir())
        cold = statistics.median(cold_sympy() for _ in range(7))
        each = seconds([*COMMAND, "grade", shutil.copytree(folder, f"{folder}1"), scans]) / len(
            files
        )
        print(f"A page: {1000 * each:.0f} ms, or {each / cold:.2f} U (U is {cold:.2f} s).")
        if options.pages:
            long = long_pile(files, options.pages, Path(scratch, "pile"))
            peak = peak_memory([*COMMAND, "grade", shutil.copytree(folder, f"{folder}2"), long])
            print(f"Memory at {options.pages:,} pages: {peak:.0f} MB.")
        report(folder, files, *truth)


if __name__ == "__main__":
    main()
