"""What every problem provides. A problem is plain data, stored as it was handed out."""

from collections.abc import Sequence
from typing import ClassVar, Self

from msgspec import Struct, structs

from generator.engine.key import Key
from generator.engine.steps import Ask, Mistake, Step, Variant
from generator.figures.blocks import Block, Markdown
from generator.text.wording import lowered

OPTION_LETTERS = "ABCDE"


class Problem(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True):
    """Its fields are stored in `assignment.json`, so a new field needs a default."""

    asked: tuple[str, ...] = ()
    # Multiple choice: the options for the one step asked, as a student would type them.
    options: tuple[str, ...] = ()
    text: str = ""  # the instructor's own words, in Markdown, to stand before the statement

    topic: ClassVar[str]  # a few words, for menus, decks and reports
    own_mistakes: ClassVar[tuple[Mistake, ...]] = ()
    is_written: ClassVar[bool] = False  # it is answered in words, which a person marks

    def steps(self) -> Sequence[Step]:
        """Every step, each after those that it reads."""
        raise NotImplementedError

    def statement(self) -> list[Block]:
        """The setting and the data."""
        raise NotImplementedError

    def task(self) -> str:
        """What to find."""
        raise NotImplementedError

    def sole_step(self) -> str:
        """The step that stands for the whole problem where only one can be asked."""
        return "best_score"

    def task_for(self, step: Step) -> str:
        """What to find, where only one step is asked."""
        return f"Find the {lowered(step.label)}."

    def conventions(self) -> list[str]:
        """Sentences that fix what textbooks disagree on."""
        return []

    def formulas(self) -> list[str]:
        """Sentences that every textbook has, and that an exam leaves the student to know."""
        return []

    def other_reading(self) -> tuple[Problem, str] | None:
        """What a student could fairly have taken the question to be, and how that differs."""
        return None

    def mistakes(self) -> Sequence[Mistake]:
        return self.own_mistakes

    def sound_variants(self) -> Sequence[Variant]:
        """Other right rules, which part from the key's only after a slip in an earlier step."""
        return ()

    def recap(self) -> list[Block]:
        """The data again, at the head of a solution that is printed without its question."""
        return self.statement()

    def givens(self, step: str, key: Key) -> list[Block]:
        """All that one step needs if it is asked alone, where less than the statement will do."""
        return []

    def remarks(self, key: Key) -> list[Block]:
        """Checks, warnings and pictures that close the worked solution."""
        return []

    def preface(self) -> list[Block]:
        return [Markdown(self.text)] if self.text else []

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag).partition("/")[0]  # a form may follow

    @property
    def log_base(self) -> str:
        """What a bare "log" means in an answer."""
        return "e"

    def asking(self, ask: Ask) -> Self:
        return structs.replace(self, asked=tuple(s.id for s in self.steps() if s.is_asked(ask)))
