"""What Moodle and Canvas questions share: wrong values to explain, and options to choose from."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from markupsafe import Markup
from msgspec import Struct

from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.engine.answers import Cut, Members
from generator.engine.precision import decimal, rounded, short_decimal
from generator.engine.problem import Problem
from generator.engine.steps import Mistake
from generator.settings import Marking
from generator.text.wording import lowered
from splitgain.outputs.questions import Question
from templates import CONTROLS, render


def as_xml(template: str, **context: object) -> Markup:
    return Markup(CONTROLS.sub("", render(template, **context)))


class Pool(Struct, frozen=True):
    """Questions of which a quiz draws one."""

    name: str
    points: float = 1


class Entry(Struct, frozen=True):
    """One question of a bank."""

    problem: Problem
    name: str
    pool: Pool


class Lms[T](Protocol):
    """A module that writes one program's banks. Its items can be made in any process."""

    __name__: str

    def item(self, entry: Entry, marking: Marking, formulas: bool) -> T: ...
    def write(self, pools: Mapping[Pool, Sequence[T]], path: Path, title: str) -> None: ...
    def needs_choices(self, question: Recipe | Drawable) -> bool: ...
    def refuse_unfit(self, question: Recipe | Drawable, settings: Collection[str]) -> None: ...


def items[T](
    item: Callable[[Entry, Marking, bool], T],
    marking: Marking,
    formulas: bool,
    some: Iterable[Entry],
) -> list[T]:
    return [item(entry, marking, formulas) for entry in some]


class Reply(Struct, frozen=True, gc=False):
    text: str
    right: bool = False
    feedback: str = ""


def _told(mistake: Mistake) -> str:
    return f"You {lowered(mistake.summary)}"


def number_key(question: Question, step: str) -> tuple[str, str]:
    """A numeric step's key as a decimal, and the margin about it."""
    solution, marking = question.solution, question.marking
    answer, key = solution.steps[step].answer, float(solution.values[step])
    text = decimal(key, marking.working_places)
    if isinstance(answer, Cut):  # anywhere between the neighbours, but not on the lower one
        margin = min(abs(key - value) for value in answer.values) - 1e-6
    else:  # wider only where honest rounded working would fall outside, as in a gain ratio
        drift = max(abs(work[step] - float(text)) for work in solution.by_hand)
        margin = max(marking.margin, rounded(drift, marking.working_places))
    return text, short_decimal(margin, 12)


def wrong_numbers(question: Question, step: str, margin: float) -> Iterator[Reply]:
    """Each mistake's value that can be told from the key and from those before it."""
    solution = question.solution
    if solution.steps[step].answer.decides:
        return
    seen = [solution.values[step]]
    for mistake, _, value in solution.mistakes_at(step):
        for other in seen:
            if abs(value - other) <= 2 * margin:
                break
        else:
            seen.append(value)
            yield Reply(
                decimal(float(value), question.marking.working_places), False, _told(mistake)
            )


def replies(question: Question, step: str) -> list[Reply] | None:
    """The options of a step that is chosen and not typed, in order."""
    solution, answer = question.solution, question.solution.steps[step].answer
    if question.options:
        causes: dict[str, str] = {}
        for mistake, _, value in solution.mistakes_at(step):
            causes.setdefault(solution.typed(step, value), _told(mistake))
        key = solution.typed(step)
        return [
            Reply(text, text == key, "" if text == key else causes.get(text, ""))
            for text in question.problem.options
        ]
    if not isinstance(answer, Members):
        return None
    key = solution.key(step)
    return [Reply(answer.show(each), answer.agree(each, key)) for each in answer.alternatives(key)]
