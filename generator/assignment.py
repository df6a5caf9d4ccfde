"""The record of what was handed out: `assignment.json`. Later releases must open it whole."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import datetime
from random import Random
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct, field, structs

from generator.answer_sheet import AnswerBox, AnswerSheet
from generator.dealing.drawable import Drawable
from generator.dealing.recipe import Recipe
from generator.engine.problem import OPTION_LETTERS
from generator.engine.solution import Solution
from generator.engine.steps import StepId
from generator.errors import InputError
from generator.kinds import AnyProblem
from generator.settings import Marking

FORMAT = 2  # every earlier one can be read as it is
UNTITLED = "Decision trees"
MOST_STUDENTS = 20_000
MOST_QUESTIONS = 200
# No vowels, so no words; nothing that passes for a digit in handwriting.
_CHECK_LETTERS = "CDFHJKMNPRTWX"

type PaperSize = Literal["a4", "letter"]
SHEET_FORMATS = ("pdf", "html")


class CanvasUser(Struct, frozen=True, forbid_unknown_fields=True):
    """The columns that a Canvas gradebook wants back."""

    id: str = ""  # Canvas's own number, not the student's
    login: str = ""
    section: str = ""


class Person(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    id: str = ""
    name: str = ""
    email: str = ""
    username: str = ""
    canvas: CanvasUser | None = None

    @property
    def key(self) -> str:
        """What the gradebook calls this student."""
        canvas = self.canvas or CanvasUser()
        return self.id or self.email or canvas.id or self.username or self.name


class Sheets(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How the handouts were made, so that a late student's match them."""

    formats: tuple[str, ...] = ("pdf",)
    paper: PaperSize = "a4"
    fillable: bool = False
    formulas: bool = True  # new assignments say which
    cover: bool = False
    scan: bool = False
    templates: str | None = None


class Version(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: str
    student: str | None = None
    person: Person | None = None
    problems: tuple[AnyProblem, ...]

    @property
    def owner(self) -> Person | None:
        return self.person or (Person(id=self.student) if self.student else None)


def asked_steps(problems: Iterable[Drawable]) -> list[StepId]:
    return [StepId(n, step) for n, problem in enumerate(problems, 1) for step in problem.asked]


class Assignment(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: int = FORMAT
    title: str = UNTITLED
    instructions: str = ""
    seed: int | None = None
    marking: Marking = field(default_factory=Marking)
    due: datetime | None = None
    # The percentage of the points that late work loses for each day begun.
    late_penalty: Annotated[float, Meta(ge=0, le=100)] = 0
    attempt: Literal["latest", "first"] = "latest"
    sheets: Sheets = field(default_factory=Sheets)
    # How each question was drawn. None stands for a fixed problem, the same in every version.
    recipes: tuple[Recipe | None, ...] = ()
    # Where the boxes lie on the paper that is scanned, and what its QR codes call the assignment.
    answer_sheet: tuple[AnswerBox, ...] = ()
    answer_sheet_tag: str = ""
    versions: tuple[Version, ...]

    @property
    def scanned_sheet(self) -> AnswerSheet | None:
        if not self.answer_sheet:
            return None
        return AnswerSheet(self.answer_sheet_tag, self.sheets.paper, self.answer_sheet)

    @property
    def has_roster(self) -> bool:
        return any(version.student for version in self.versions)

    @property
    def steps(self) -> list[StepId]:
        """Those that are asked, which are the same in all versions."""
        return asked_steps(self.versions[0].problems)

    @property
    def asked(self) -> list[str]:
        """The steps as a sheet names them."""
        return list(map(str, self.steps))

    @property
    def written(self) -> list[str]:
        """Those of them that a person marks."""
        problems = self.versions[0].problems
        return [str(s) for s in self.steps if problems[s.question - 1].is_written]


def version_id(seed: int, number: int) -> str:
    """Such as V07KT. The letters make a mistyped id, or another assignment's, an unknown one."""
    return f"V{number:02d}{''.join(Random(f'{seed}/id/{number}').sample(_CHECK_LETTERS, 2))}"


def is_version_id(text: str) -> bool:
    """Whether it is the id of some assignment's version."""
    return bool(re.fullmatch(rf"V\d{{2,}}[{_CHECK_LETTERS}]{{2}}", text.strip(), re.IGNORECASE))


def encode(assignment: Assignment) -> bytes:
    return msgspec.json.encode(assignment) + b"\n"


class _Header(Struct):
    format: int


def decode(stored: bytes) -> Assignment:
    """Read an assignment, or raise `InputError` saying what is wrong with it."""
    try:
        found = msgspec.json.decode(stored, type=_Header).format
        if found > FORMAT:
            raise InputError(
                f"It has format {found}, from a newer splitgain; this one reads up to {FORMAT}. "
                "Upgrade splitgain."
            )
        if found < 1:
            raise InputError(f"It is damaged: there is no format {found}.")
        fields = msgspec.json.decode(stored, type=dict[str, Raw])
        listed = msgspec.json.decode(fields.get("versions", b"[]"), type=list[Raw])
        fields["versions"] = Raw(b"[]")
        assignment = msgspec.json.decode(msgspec.json.encode(fields), type=Assignment)
        versions = tuple(_versions(listed))
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"It is damaged: {error}.") from None
    _validate(versions)
    assignment = structs.replace(assignment, format=FORMAT, versions=versions)
    if [box.step for box in assignment.answer_sheet] not in ([], assignment.asked):
        raise InputError("It is damaged: its answer sheet has other steps than its problems.")
    return assignment


def _versions(listed: Sequence[Raw]) -> Iterator[Version]:
    """One at a time, keeping one copy of each story, which a large class repeats many times."""
    decoder, kept = msgspec.json.Decoder(Version), dict[Hashable, Any]()

    def lean(problem: Drawable) -> Drawable:
        fields = structs.asdict(problem).items()
        return type(problem)(**{k: kept.setdefault((k, v), v) for k, v in fields})

    for raw in listed:
        version = decoder.decode(raw)
        yield structs.replace(version, problems=tuple(map(lean, version.problems)))


def _validate(versions: Sequence[Version]) -> None:
    if not versions or not versions[0].problems:
        raise InputError("It is damaged: it holds no problems.")
    if len({version.id.casefold() for version in versions}) < len(versions):
        raise InputError("It is damaged: two versions have the same id.")
    asked = [problem.asked for problem in versions[0].problems]
    for version in versions:
        for number, problem in enumerate(version.problems, 1):
            try:
                validate_problem(problem)
                if version is versions[0]:  # the rest ask the same, and are checked when solved
                    Solution(problem)
            except InputError as error:
                raise InputError(f"It is damaged at {version.id}, Q{number}: {error}") from None
        if [problem.asked for problem in version.problems] != asked:
            raise InputError(f"It is damaged: {version.id} asks other steps than the first.")


def validate_problem(problem: Drawable) -> None:
    if not problem.takes("criterion", problem.criterion_id):
        raise InputError(
            f"A {problem.kind} problem can't use the criterion {problem.criterion_id}."
        )
    if problem.options and (problem.options[len(OPTION_LETTERS) :] or len(problem.asked) != 1):
        raise InputError("A multiple-choice problem has up to five options for one step.")
    problem.validate()
    if not problem.asked or len(set(problem.asked)) < len(problem.asked):
        raise InputError("A problem must ask for at least one step, and for each only once.")
