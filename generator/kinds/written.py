"""`written`: the instructor's own question, answered in words and marked by a person."""

from collections.abc import Hashable
from typing import ClassVar

from generator.dealing.drawable import Drawable
from generator.engine.answers import Prose
from generator.engine.key import Key
from generator.engine.steps import Step
from generator.errors import InputError
from generator.figures.blocks import Block, Markdown

MOST_LINES = 30


class WrittenProblem(Drawable, frozen=True, kw_only=True, tag="written"):
    answer: str = ""  # a model answer, in Markdown
    lines: int = 6  # of room to write in

    topic: ClassVar[str] = "A written answer"
    is_written: ClassVar[bool] = True

    def validate(self) -> None:
        if not self.text.strip():
            raise InputError("A written question needs its text.")
        if not 1 <= self.lines <= MOST_LINES:
            raise InputError(f"lines must be from 1 to {MOST_LINES}, not {self.lines}.")

    def twin(self) -> Hashable:
        return self.text

    def sole_step(self) -> str:
        return "text"

    def steps(self) -> list[Step]:
        prose = Prose(lines=self.lines)
        return [Step("text", "Written answer", prose, lambda w: frozenset(), "final")]

    def statement(self) -> list[Block]:
        return []

    def task(self) -> str:
        return ""

    def task_for(self, step: Step) -> str:
        return ""

    def recap(self) -> list[Block]:
        return self.preface()

    def remarks(self, key: Key) -> list[Block]:
        return [Markdown(self.answer)] if self.answer else []
