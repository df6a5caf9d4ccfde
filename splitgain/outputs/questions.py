"""A problem as every template sees it."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from itertools import batched, groupby

from generator.assignment import Assignment, Version
from generator.engine.answers import Quantity
from generator.engine.precision import tidy
from generator.engine.problem import OPTION_LETTERS, Problem
from generator.engine.solution import Line, Solution
from generator.engine.steps import Step, StepId
from generator.figures.blocks import Block, Drawing, Gallery, Markdown, Table
from generator.settings import Marking
from generator.text.wording import counted
from grader.marking.rules import GROUP_RULE, groups_of
from splitgain.outputs.boxes import Box, Panel, box_for, lines_of

_MOST_KEY_COLUMNS = 6
_MOST_SCORES = 12
_LONGEST_LABEL = 42
_ROWS_KEPT_TOGETHER, _LETTERS_IN_A_ROW = 14, 70
_PAGE_HEIGHT = 660  # points, with a little to spare on Letter


class Question:
    def __init__(
        self,
        problem: Problem,
        marking: Marking,
        number: int = 0,
        stated: Sequence[str] = (),
        *,
        single: bool = False,
        formulas: bool = False,
    ) -> None:
        """A question that stands alone has no number. `stated` are conventions given earlier.

        A `single` question asks for just one of its problem's steps.
        """
        self.problem, self.marking, self.number = problem, marking, number
        self._stated, self._single = stated, single or bool(problem.options)
        self._formulas = formulas

    @cached_property
    def solution(self) -> Solution:
        return Solution(self.problem, self.marking.places)

    @cached_property
    def boxes(self) -> list[Box]:
        if self.problem.options:
            label = f"Your choice, A to {self.options[-1][0]}"
            return [Box(StepId(self.number, self.problem.asked[0]), label, label)]
        return [self.box_for(self.solution.steps[step]) for step in self.problem.asked]

    def box_for(self, step: Step) -> Box:
        return box_for(self.number, step)

    @property
    def statement(self) -> list[Block]:
        return self.solution.statement

    @property
    def task(self) -> str:
        if not self._single:
            return self.problem.task()
        return self.problem.task_for(self.solution.steps[self.problem.asked[0]])

    @property
    def conventions(self) -> list[str]:
        return [rule for rule in rules_of(self.problem, self._formulas) if rule not in self._stated]

    @property
    def is_written(self) -> bool:
        return self.problem.is_written

    @property
    def options(self) -> list[tuple[str, str]]:
        return list(zip(OPTION_LETTERS, self.problem.options, strict=False))

    @property
    def heading(self) -> str:
        topic = self.problem.topic
        return f"Question {self.number}. {topic}" if self.number else topic

    @property
    def points(self) -> float:
        return sum(self.marking.points_for(StepId(self.number, s)) for s in self.problem.asked)

    @property
    def worth(self) -> str:
        return counted(tidy(self.points), "point")

    @cached_property
    def box_lines(self) -> list[list[Panel]]:
        return lines_of([(box, self.solution.steps[box.step]) for box in self.boxes])

    @property
    def columns(self) -> int:
        """Boxes in a row, for a template that sets them in even rows."""
        rows = -(-len(self.boxes) // 6)
        return max(4, -(-len(self.boxes) // rows))

    @cached_property
    def _spare_height(self) -> float:
        """What is left of a page that holds this question alone."""
        boxes = sum(9 + max(panel.height for panel in line) for line in self.box_lines)
        text = [*self.statement, self.task, " ".join(self.conventions)]
        return _PAGE_HEIGHT - 40 - boxes - sum(map(_height, text))

    @property
    def is_tall(self) -> bool:
        """Whether the question may need more than a page."""
        return self._spare_height < 0

    @property
    def room(self) -> int:
        """Height to work in, in points: by the length of the working, if the page allows."""
        wanted = 0 if self.is_written else min(6 * len(self.solution.steps), 260)
        return int(max(0, min(wanted, self._spare_height)))

    @property
    def recap(self) -> list[Block]:
        return self.problem.recap()

    @property
    def sections(self) -> list[tuple[str, list[Line]]]:
        grouped = groupby(self.solution.lines, lambda line: line.step.section)
        return [(section, list(lines)) for section, lines in grouped]

    @property
    def label_width(self) -> int:
        """Letters to set aside for the labels of the working; a longer one wraps."""
        steps = [line.step for line in self.solution.lines]
        return min(
            _LONGEST_LABEL,
            1 + max(len(step.brief or step.label) + len(step.note) for step in steps),
        )

    @cached_property
    def _working_rows(self) -> int:
        """Roughly, with the long formulas wrapped."""
        formulas = [line.equation.in_print if line.equation else "" for line in self.solution.lines]
        return sum(1 + len(formula) // _LETTERS_IN_A_ROW for formula in formulas)

    @property
    def has_long_working(self) -> bool:
        return self._working_rows > _ROWS_KEPT_TOGETHER

    @property
    def is_long(self) -> bool:
        """Whether the solution may need more than a page, and so must be allowed to break."""
        figures = sum(map(_height, (*self.recap, *self.remarks)))
        return self._working_rows + figures / 28 > _ROWS_KEPT_TOGETHER

    @cached_property
    def remarks(self) -> list[Block]:
        return self.problem.remarks(self.solution)

    def answer(self, step: str) -> str:
        """The key, with its letter if there are options."""
        letters = [a for a, option in self.options if option == self.solution.typed(step)]
        return "".join(f"{letter}: " for letter in letters) + self.solution.answer(step)

    @property
    def bare_key(self) -> list[str]:
        """Each box's answer, as briefly as it can be given."""
        if self.options:
            return [self.answer(self.problem.asked[0]).partition(":")[0]]
        return list(map(self._bare, self.problem.asked))

    def _bare(self, step: str) -> str:
        solution = self.solution
        worked = isinstance(solution.steps[step].answer, Quantity)
        exact = solution.fraction(step) if worked and self.marking.accept == "fraction" else None
        return solution.typed(step) if exact is None else str(exact)


def rules_of(problem: Problem, formulas: bool) -> list[str]:
    return [*(problem.formulas() if formulas else ()), *problem.conventions()]


def _height(block: Block) -> float:
    """Roughly, in points, on a page."""
    match block:
        case Table():
            return 14.5 * (len(block.rows) + 2)
        case Drawing():
            return block.height + 20
        case Gallery():
            return max(map(_height, block.figures)) * -(-len(block.figures) // 2)
    return sum(14 * (len(line) // 95 + 1) for line in block.splitlines()) + 6


class Sheet:
    """One version's questions."""

    def __init__(self, assignment: Assignment, version: Version) -> None:
        self._assignment = assignment
        owner = version.owner
        self.version = version.id
        self.student = version.student or ""
        self.name = owner.name or owner.email if owner else ""
        self.student_id = owner.id if owner else ""
        self.is_scanned = assignment.sheets.scan
        self.cover, formulas = assignment.sheets.cover, assignment.sheets.formulas
        # What holds for every calculation is said once, at the top.
        each = [rules_of(p, formulas) for p in version.problems if not p.is_written]
        self._common = [
            rule for rules in each[:1] for rule in rules if all(rule in r for r in each)
        ]
        self.questions = [
            Question(
                problem,
                assignment.marking,
                number if version.id else 0,
                self._common,
                formulas=formulas,
            )
            for number, problem in enumerate(version.problems, 1)
        ]

    @property
    def solutions(self) -> list[Solution]:
        return [question.solution for question in self.questions]

    @property
    def keyed(self) -> list[Question]:
        return [question for question in self.questions if not question.is_written]

    @property
    def worth(self) -> str:
        return f"Total: {counted(tidy(sum(each.points for each in self.questions)), 'point')}"

    @property
    def scores(self) -> list[Sequence[tuple[str, str]]]:
        """Each question's points and their total, in as many rows as a cover page needs."""
        points = {str(question.number): question.points for question in self.questions}
        points["Total"] = sum(points.values())
        rows = -(-len(points) // _MOST_SCORES)
        cells = [(name, str(tidy(worth))) for name, worth in points.items()]
        return list(batched(cells, -(-len(cells) // rows)))

    @property
    def preamble(self) -> list[str]:
        assignment = self._assignment
        typed = not all(question.options for question in self.keyed)
        grouped = assignment.marking.corroborate and any(
            groups_of(question.solution, question.problem.asked) for question in self.keyed
        )
        paragraphs = (
            Markdown(assignment.instructions.strip()),
            f"Due {assignment.due:%Y-%m-%d %H:%M %Z}".strip() + "." if assignment.due else "",
            " ".join(self._common),
            " ".join([assignment.marking.rule] * typed + [GROUP_RULE] * grouped),
        )
        return [paragraph for paragraph in paragraphs if paragraph]

    @property
    def fingerprint(self) -> str:
        """Tells this sheet's draft from that of any other, and gives nothing away."""
        shown = [self._assignment.title, self.version, self.student, self.preamble]
        shown += [
            repr((q.statement, q.task, q.conventions, q.options, q.boxes)) for q in self.questions
        ]
        return "splitgain-" + sha256(repr(shown).encode()).hexdigest()[:16]

    @property
    def key(self) -> list[Table]:
        """Tables of answers: one for each run of questions that ask the same steps."""
        tables: list[Table] = []
        for asked, run in groupby(self.keyed if self.version else (), lambda q: q.problem.asked):
            questions = list(run)
            width = -(-len(asked) // -(-len(asked) // _MOST_KEY_COLUMNS))
            for start in range(0, len(asked), width):
                steps = asked[start : start + width]
                rows = tuple((f"Q{q.number}", *map(q.answer, steps)) for q in questions)
                tables.append(Table(("Question", *steps), rows, "" if tables else "Key"))
        return tables
