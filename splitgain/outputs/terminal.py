"""Working, marks and summaries as plain text."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from generator.engine.problem import Problem
from generator.engine.solution import Solution
from generator.figures.blocks import Block, Drawing, Gallery, Printout, Table
from generator.text.wording import counted

if TYPE_CHECKING:
    from grader.classwork.summary.results import Results
    from grader.marking.marker import Mark

_WIDTH = 96
_ITEMS_SHOWN = 8


def _printable(text: str) -> str:
    """A student's text must not steer the terminal."""
    return "".join(c if c.isprintable() else " " for c in text)


def _wrapped(text: str, indent: int = 0) -> str:
    margin = " " * indent
    return textwrap.fill(_printable(text), _WIDTH, initial_indent=margin, subsequent_indent=margin)


def blocks_text(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Gallery():
                yield from blocks_text(block.figures)
            case Drawing():
                yield f"{block.caption}\n{block.description}".strip()
            case Table():
                rows = [block.header, *block.rows]
                widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
                lines = (
                    "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows
                )
                yield "\n".join((block.caption, *lines)).strip()
            case Printout():
                yield "\n".join(map(_printable, block.splitlines()))
            case _:
                yield _wrapped(block)


def problem_text(problem: Problem) -> str:
    """What a problem of any kind was read as."""
    blocks = dict.fromkeys(blocks_text([*problem.preface(), *problem.recap()]))
    return "\n\n".join([f"Read as: {problem.topic}.", *blocks])


def reading_text(clauses: Sequence[str]) -> str:
    return _printable(f"Read as: {'; '.join(clauses)}.")


def working_text(solution: Solution, read: str) -> str:
    problem = solution.problem
    rules = " ".join([*problem.formulas(), *problem.conventions()])
    recap = [text for text in blocks_text(problem.recap()) if text not in read]
    parts = [read, *filter(None, [_wrapped(rules)]), *recap]
    width = max((len(line.step.id) for line in solution.lines), default=0)
    for section, lines in groupby(solution.lines, lambda line: line.step.section):
        rows = [section] if section else []
        for line in lines:
            sides = ["" if line.equation is None else str(line.equation), line.conclusion]
            note = f"   [{line.step.note}]" if line.step.note else ""
            rows.append(f"  {line.step.id:<{width}}  {', so '.join(filter(None, sides))}{note}")
        parts.append("\n".join(map(_printable, rows)))
    return "\n\n".join([*parts, *blocks_text(problem.remarks(solution))])


def marks_text(marks: Mapping[str, Mark], score: float, out_of: float) -> str:
    lines = []
    for step, mark in marks.items():
        named = (
            f" ({', '.join(mark.mistakes)}{'' if mark.certain else '?'})" if mark.mistakes else ""
        )
        lines.append(_printable(f"{step} = {mark.answer[:60]}: {mark.verdict}{named}"))
        if mark.verdict != "correct":
            lines.append(_wrapped(mark.feedback, 4))
    return "\n".join([*lines, f"Score: {score} out of {out_of}"])


def class_text(results: Results) -> str:
    from grader.classwork.summary.statistics import class_scores

    papers = results.papers
    lines = [f"Marked {counted(len(papers), 'student')}."]
    if (scores := class_scores(papers)).values:
        without = "".join(f", without Q{number}" for number in scores.waiting)
        lines[0] += f" Mean score: {scores.mean} out of {scores.out_of}{without}."
    made = Counter(mistake for paper in papers for mistake in paper.mistakes)
    lines += [f"  {name}: {counted(n, 'student')}" for name, n in made.most_common(5)]
    for heading, items in (("To review", results.review), ("For the record", results.notes)):
        if items:
            lines.append(f"{heading}: {counted(len(items), 'item')}")
        for item in items[:_ITEMS_SHOWN]:
            about = ", ".join(filter(None, (item.student, item.step)))
            lines.append(_printable(f"  {about}: {item.reason}"))
        if len(items) > _ITEMS_SHOWN:
            lines.append(f"  and {len(items) - _ITEMS_SHOWN:,} more, in report.html")
    if results.pending:
        waiting = counted(len(results.pending), "student")
        lines.append(f"Left empty in the files for Canvas and Moodle until settled: {waiting}.")
    return "\n".join(lines)


def moves_text(moves: Iterable[tuple[str, str, tuple[float, float], tuple[float, float]]]) -> str:
    """Each is a student's key and name, and their score and its total before and after."""
    lines = [
        _printable(f"  {' '.join(dict.fromkeys((key, name))).strip()}: {a} of {b} -> {c} of {d}")
        for key, name, (a, b), (c, d) in moves
    ]
    return "\n".join([f"Marks that move: {len(lines) or 'none'}", *lines])
