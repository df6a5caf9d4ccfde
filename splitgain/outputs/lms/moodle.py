"""Moodle XML: a Cloze question for each problem, with a gap for each asked step."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.errors import InputError
from generator.kinds import kind_of
from generator.settings import Marking
from splitgain.outputs.lms.replies import Entry, Pool, as_xml, number_key, replies, wrong_numbers
from splitgain.outputs.questions import Question
from templates import CONTROLS, render

# A bare } or ~ would end the gap or the answer in silence, and Moodle unescapes the text twice.
_IN_A_GAP = str.maketrans(
    {"}": r"\}", "#": r"\#", "~": "&#126;", "<": "&amp;lt;", ">": "&amp;gt;", "&": "&amp;amp;"}
    | {"\\": "&#92;"}
)


@lru_cache(maxsize=1024)
def _in_a_gap(text: str) -> str:
    return text.translate(_IN_A_GAP)


def _gap(question: Question, step: str) -> Markup:
    if (options := replies(question, step)) is not None:
        kind = "MULTICHOICE_V" if question.options else "MULTICHOICE"
        answers = [
            f"{'=' if reply.right else '%0%'}{_in_a_gap(reply.text)}"
            + (f"#{_in_a_gap(reply.feedback)}" if reply.feedback else "")
            for reply in options
        ]
    else:
        # The first answer that matches wins, so the key comes first and * last.
        kind, (key, margin) = "NUMERICAL", number_key(question, step)
        answers = [
            f"={key}:{margin}#Correct.",
            *(
                f"%0%{reply.text}:{margin}#{_in_a_gap(reply.feedback)}"
                for reply in wrong_numbers(question, step, float(margin))
            ),
            "*#See the worked solution.",
        ]
    return Markup(f"{{1:{kind}:{'~'.join(answers)}}}")


def item(entry: Entry, marking: Marking, formulas: bool) -> Markup:
    """One question's XML. Its HTML goes in as text, and so is escaped."""
    question = Question(entry.problem, marking, formulas=formulas)
    gaps = [(box.label, _gap(question, box.step)) for box in question.boxes if not box.lines]
    return as_xml(
        "lms/moodle-essay.xml.j2" if question.is_written else "lms/moodle-question.xml.j2",
        name=entry.name,
        points=entry.pool.points,
        text=render("lms/question.html.j2", question=question, gaps=gaps, picture=None),
        solution=render("lms/solution.html.j2", question=question, tex=True, picture=None),
    )


def write(pools: Mapping[Pool, Sequence[Markup]], path: Path, title: str) -> None:
    named = {pool.name: items for pool, items in pools.items()}
    top = CONTROLS.sub("", title).replace("/", "//")
    path.write_bytes(render("lms/moodle.xml.j2", pools=named, top=top).encode())


def needs_choices(question: Recipe | Drawable) -> bool:
    return kind_of(question).branches and not question.choices


def refuse_unfit(question: Recipe | Drawable, settings: Collection[str]) -> None:
    if needs_choices(question):
        raise InputError(
            f"Moodle can't carry the kind {question.kind}: its gaps can't follow a student down "
            "the branch that they chose. Export it with `choices`, or set it on a worksheet."
        )
