"""Canvas QTI 1.2: pools of numeric or multiple-choice items, one answer each."""

import zipfile
from collections.abc import Collection, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from hashlib import sha256
from pathlib import Path

from markupsafe import Markup
from msgspec import Struct, structs

from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.errors import InputError
from generator.figures.blocks import Drawing
from generator.kinds.shared.scored import ScoredProblem
from generator.settings import Marking
from splitgain.outputs.lms.replies import Entry, Pool, as_xml, number_key, replies, wrong_numbers
from splitgain.outputs.pdf import typeset
from splitgain.outputs.questions import Question
from templates import render

_FOUR_PLACES = Decimal("0.0001")
_PICTURE = Markup('<img src="%24IMS-CC-FILEBASE%24/{}" alt="{}" width="{}">')


class Packed(Struct, frozen=True):
    xml: str
    pictures: dict[str, bytes]


def _ident(*parts: object) -> str:
    # Hexadecimal, since Canvas gives a meaning to words such as "correct" in an id.
    return "g" + sha256(repr(parts).encode()).hexdigest()[:32]


def item(entry: Entry, marking: Marking, formulas: bool) -> Packed:
    step = entry.problem.sole_step()  # an item has one blank
    problem = structs.replace(entry.problem, asked=(step,))
    question = Question(problem, marking, single=True, formulas=formulas)
    pictures: dict[str, bytes] = {}

    def picture(drawing: Drawing) -> Markup:
        """Canvas strips inline SVG, so a picture is a file."""
        source = render(
            "pdf/picture.typ.j2", drawing=structs.replace(drawing, caption=""), title="", paper="a4"
        )
        file = f"images/{_ident(source)}.png"
        pictures[file] = typeset(source, "png").data
        return _PICTURE.format(file, drawing.description, round(drawing.width * 1.5))

    options = None if question.is_written else replies(question, step)
    typed = not (options or question.is_written)
    key, margin = _key_and_margin(question, step) if typed else (Decimal(), Decimal())
    # Canvas takes every listed number as right, so the mistakes go in the feedback only.
    mistakes = list(wrong_numbers(question, step, float(margin))) if typed else []
    xml = render(
        "lms/canvas-item.xml.j2",
        ident=_ident(entry.name, question.problem),
        name=entry.name,
        text=render("lms/question.html.j2", question=question, gaps=(), picture=picture),
        solution=render("lms/solution.html.j2", question=question, tex=False, picture=picture),
        mistakes=render("lms/mistakes.html.j2", mistakes=mistakes),
        options=options,
        written=question.is_written,
        points=entry.pool.points,
        key=f"{key:f}",
        low=f"{key - margin:f}",
        high=f"{key + margin:f}",
    )
    return Packed(xml, pictures)


def _key_and_margin(question: Question, step: str) -> tuple[Decimal, Decimal]:
    key, margin = map(Decimal, number_key(question, step))
    # Some releases round what is typed to four places, so the range must hold what that gives.
    ends = (end.quantize(_FOUR_PLACES, ROUND_HALF_UP) for end in (key - margin, key + margin))
    return key, max(margin, *(abs(end - key) for end in ends))


def write(pools: Mapping[Pool, Sequence[Packed]], path: Path, title: str) -> None:
    items = [each for pool in pools.values() for each in pool]
    pictures = {file: data for each in items for file, data in each.pictures.items()}
    quiz = _ident(*(each.xml for each in items))
    context = {
        "quiz": quiz,
        "title": title,
        "pools": {pool: [Markup(each.xml) for each in found] for pool, found in pools.items()},
        "pictures": list(pictures),
    }
    files = {
        "imsmanifest.xml": as_xml("lms/canvas-manifest.xml.j2", **context).encode(),
        f"{quiz}/{quiz}.xml": as_xml("lms/canvas-quiz.xml.j2", **context).encode(),
        f"{quiz}/assessment_meta.xml": as_xml("lms/canvas-meta.xml.j2", **context).encode(),
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (files | pictures).items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)


def needs_choices(question: Recipe | Drawable) -> bool:
    return False  # it asks for one number in any case


def refuse_unfit(question: Recipe | Drawable, settings: Collection[str]) -> None:
    if "ask" in settings:
        raise InputError("A Canvas item has one answer, so it takes no `ask`.")
    if isinstance(question, Recipe | ScoredProblem) and question.criteria[1:]:
        raise InputError(
            f"Canvas can't carry the kind {question.kind} under several criteria: an item has "
            "one answer. Export each criterion by itself."
        )
