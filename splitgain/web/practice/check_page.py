"""Checking one's own problem. Nothing is recorded, so the address holds it all."""

import re
from collections.abc import Mapping
from hashlib import sha256
from itertools import groupby
from pathlib import Path

from flask import Blueprint, request

from generator.catalogue import CATALOGUE
from generator.errors import InputError
from generator.settings import Marking
from generator.trees.criteria import CRITERIA, LOG_BASES, joined
from grader.marking.marker import mark_problem
from splitgain.commands.own.problems import Growing, Own, own_counts, own_table
from splitgain.commands.own.solving import own_question, question_keys
from splitgain.outputs.questions import Question
from splitgain.web.practice.boxes import Boxes, summary
from splitgain.web.practice.frame import answer_to, one_of, page

check_page = Blueprint("check", __name__)
_PREFIX = "Q1."  # tells the answer for a step called parent from the setting
_MOST_BOXES = 150  # past this, only the final values have boxes
# What the page calls each setting that a message may name.
_FIELDS = {
    "parent": "Parent",
    "criterion": "Criterion",
    "target": "Column to predict",
    "counts": "Columns of class counts",
    "weight": "Column of weights",
    "thresholds": "Stated thresholds",
    "root": "Split first on",
    "depth": "Levels",
    "ignore": "Leave out",
    "keep": "Keep as attributes",
    "categorical": "Numbers that are categories",
}
_CRITERIA = [(name, name.replace("-", " ")) for name in CRITERIA]
_LISTS = ("counts", "thresholds", "ignore", "keep", "categorical")


def _number(values: Mapping[str, str], name: str, usual: int) -> int:
    text = values.get(name) or str(usual)
    if not re.fullmatch(r"[0-9]{1,3}", text):
        raise InputError(f"{name.capitalize()} must be a whole number, not {text!r}.")
    return int(text)


def _own(values: Mapping[str, str], source: str, places: int) -> Own:
    chosen = one_of("criterion", CRITERIA, "gini"), one_of("second", CRITERIA)
    log = one_of("log", LOG_BASES, "2")
    if source == "splits":
        lines = [line for line in values["splits"].splitlines() if line.strip()]
        criterion = joined(list(dict.fromkeys(filter(None, chosen))))
        return own_counts(lines, values.get("parent", "").strip() or None, criterion, log)
    if source == "problem":
        if "table" in (keys := question_keys(values["problem"])):
            raise InputError("This page opens no file. Paste the table under “A table”.")
        return own_question(keys, Path(), None, places)
    columns: dict[str, object] = {key: values.get(key) or None for key in ("target", "weight")}
    for key in _LISTS:
        columns[key] = [each.strip() for each in values.get(key, "").split(";") if each.strip()]
    growing = Growing(
        criterion=chosen[0],
        log=log,
        binary="binary" in values,
        depth=_number(values, "depth", 1),
        root=values.get("root") or None,
    )
    return own_table(values["table"].encode(), columns, "utf-8", growing)


def _in_page_words(message: str) -> str:
    return re.sub(r"`(\w+)`", lambda key: f"“{_FIELDS.get(key[1], key[1])}”", message)


@check_page.get("/check")
def own_problem() -> str:
    values, source = request.args, one_of("source", ("table", "problem"), "splits")
    typed = {
        name.removeprefix(_PREFIX): text
        for name in values
        if name.startswith(_PREFIX) and "clear" not in values and (text := answer_to(name)).strip()
    }
    context: dict[str, object] = {
        "values": values,
        "source": source,
        "typed": typed,
        "prefix": _PREFIX,
    }
    context |= {"criteria": _CRITERIA, "fields": _FIELDS, "error": "", "question": None}
    if not values.get(source, "").strip():
        return page("check", **context)
    try:
        marking = Marking(places=_number(values, "places", 4))
        own = _own(values, source, marking.places)
        question = Question(own.problem.asking("all"), marking)
        steps = [question.solution.steps[step] for step in question.problem.asked]
    except InputError as error:
        return page("check", **context | {"error": _in_page_words(str(error))})
    steps = [step for step in steps if len(steps) <= _MOST_BOXES or step.is_asked("final")]
    typed = {step.id: typed[step.id] for step in steps if step.id in typed}
    # Answers are marked only against the problem that they were typed under.
    fingerprint = sha256(repr(own.problem).encode()).hexdigest()[:16]
    changed = bool(typed) and values.get("for", fingerprint) != fingerprint
    marks = {} if changed or not typed else mark_problem(question.solution, typed, marking)
    return page(
        "check",
        **context | {"question": question},
        read=own.read.partition("\n")[0],
        notes=list(map(_in_page_words, own.warnings)),
        sections=[
            Boxes([*run], name, 1) for name, run in groupby(steps, lambda step: step.section)
        ],
        fingerprint=fingerprint,
        changed=changed,
        marks=marks,
        summary=summary(marks),
        titles=CATALOGUE,
    )
