"""The gradebook and the report of a whole term."""

import os
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from generator.catalogue import CATALOGUE
from generator.engine.precision import tidy
from grader.classwork.summary.term import Record, Term
from splitgain.outputs.tables import Cell, write_csv
from templates import render


def write_term(term: Term, folder: Path, home: Path) -> None:
    """`home` is where `folder` will be moved to, from which the report's links lead."""
    titles = [f"{week.label} (out of {week.out_of:g})" for week in term.weeks]
    header = ["student", "name", *titles, "score", "out_of", "percent", "repeated", "status"]
    rows = [_row(term, each) for each in term.students]
    write_csv(folder / "gradebook.csv", [header, *rows], for_excel=True)
    made = Counter(name for w in term.weeks for each in w.results for name in each.mistakes or ())
    page = render(
        "html/term.html.j2",
        term=term,
        catalogue=CATALOGUE,
        courses={name: term.course_of(name) for name, _ in made.most_common()},
        links={week.label: _link(week.folder / "graded/report.html", home) for week in term.weeks},
    )
    (folder / "report.html").write_bytes(page.encode())


def _link(page: Path, home: Path) -> str:
    on_one_drive = page.anchor == home.anchor
    return quote(Path(os.path.relpath(page, home)).as_posix()) if on_one_drive else page.as_uri()


def _row(term: Term, record: Record) -> list[Cell]:
    scores: list[Cell] = []
    remarks = []
    for week in term.weeks:
        result = record.results.get(week.label)
        scores.append(tidy(result.points[0]) if result and result.points else None)
        if result is None or result.status:
            remarks.append(f"{week.label}: {result.status if result else 'no work'}")
        elif result.points and result.points[1] != week.out_of:
            remarks.append(f"{week.label}: out of {result.points[1]:g}")
    total = record.score, record.out_of, record.percent
    last = " ".join(record.repeated), "; ".join(remarks)
    return [record.student, record.person.name, *scores, *total, *last]
