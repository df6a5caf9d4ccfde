"""The learner's history, in SQLite. Later releases must open it whole."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from fsrs import Card
from msgspec import Struct, structs

from generator.dealing.drawable import Drawable
from generator.errors import InputError
from generator.kinds import AnyProblem
from grader.marking.causes import counted_cause
from grader.marking.marker import Mark
from splitgain.web.practice.schema import MIGRATIONS

_RECENT = 200  # problems


class Check(Struct, frozen=True):
    """What was typed at a check, by step."""

    typed: dict[str, str]
    stepwise: bool


class Exercise(Struct, frozen=True):
    """A problem as it was set, and how far the learner has got."""

    id: int
    problem: AnyProblem
    skill: str
    topic: str  # the skill that the learner chose, or empty if the tutor chooses
    stepwise: bool
    mistake: str  # which it was drawn to expose; its column is `aim`
    exam: int | None
    letter: str  # the option chosen so far, in an exam
    turns: int  # checks and hints; a form carries it, so that none is taken twice
    shown: int  # lines of the working that are open
    finished: bool
    rating: int | None
    next: int | None
    helped: int  # how many of the open lines were given, and not found
    drafts: dict[str, str]  # what is in the boxes, by step
    checked: Check | None  # the last check, whether or not it cost an attempt
    chosen: float  # when the letter was


class Exam(Struct, frozen=True):
    id: int
    conventions: str
    started: float
    deadline: float
    finished: float | None


def prepare(path: Path) -> None:
    """Create the history, or bring it up to this release's schema."""
    with opened(path) as history:
        (version,) = history.db.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise InputError(f"{path} is from a newer splitgain. Upgrade to open it.")
        if history.db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it is damaged")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            for statement in script.split(";"):
                history.db.execute(statement)
            history.db.execute(f"PRAGMA user_version = {number}")
        history.cards()  # what the first page reads, so that damage shows before it is served
        history.latest()


@contextmanager
def opened(path: Path) -> Iterator[History]:
    """One transaction: a request is recorded whole or not at all, and one at a time."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
            db.execute("BEGIN IMMEDIATE")
            yield History(db)
            db.execute("COMMIT")
    except (OSError, sqlite3.Error, msgspec.MsgspecError) as error:
        raise InputError(
            f"{path} can't be opened as a practice history: {error}. Nothing in it was changed. "
            "If it is damaged, move it aside to start afresh, or name another folder with `data`."
        ) from None


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _exercise(row: Sequence[Any]) -> Exercise:
    fields = dict(zip(Exercise.__struct_fields__, row, strict=True))
    for name in ("problem", "drafts", "checked"):
        fields[name] = msgspec.json.decode(fields[name])
    return msgspec.convert(fields, Exercise, strict=False)


def _card(stored: str) -> Card:
    try:
        return Card.from_dict(msgspec.json.decode(stored))
    except LookupError, TypeError, ValueError:
        raise sqlite3.DatabaseError("a skill's schedule is damaged") from None


class History:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def add_exercise(
        self,
        problem: Drawable,
        skill: str,
        *,
        topic: str = "",
        stepwise: bool = False,
        mistake: str = "",
        exam: int | None = None,
    ) -> int:
        cursor = self.db.execute(
            "INSERT INTO exercises (problem, skill, topic, stepwise, aim, exam) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            (_json(problem), skill, topic, stepwise, mistake, exam),
        )
        return cursor.lastrowid or 0

    def _exercises(self, where: str, *values: object) -> list[Exercise]:
        rows = self.db.execute(f"SELECT * FROM exercises WHERE {where}", values)
        return list(map(_exercise, rows))

    def exercise(self, number: int) -> Exercise | None:
        return next(iter(self._exercises("id = ? AND exam IS NULL", number)), None)

    def latest(self) -> Exercise | None:
        return next(iter(self._exercises("exam IS NULL ORDER BY id DESC LIMIT 1")), None)

    def left_open(self) -> list[Exercise]:
        """The recent problems that hold work, and were neither finished nor given up."""
        recent = self._exercises(
            "id > (SELECT max(id) FROM exercises) - ? AND exam IS NULL AND NOT finished "
            "AND next IS NULL ORDER BY id DESC",
            _RECENT,
        )
        return [each for each in recent if each.turns or any(each.drafts.values())]

    def questions(self, exam: int) -> list[Exercise]:
        return self._exercises("exam = ? ORDER BY id", exam)

    def update(self, exercise: Exercise, **changes: object) -> Exercise:
        columns = ", ".join(f"{column} = ?" for column in changes)
        values = [_json(v) if isinstance(v, dict | Check) else v for v in changes.values()]
        self.db.execute(f"UPDATE exercises SET {columns} WHERE id = ?", (*values, exercise.id))
        return structs.replace(exercise, **changes)

    def record(
        self,
        exercise: Exercise,
        marks: Mapping[str, Mark],
        now: datetime,
        habits: Collection[str] = (),
    ) -> None:
        """Keep one turn's answers, and queue a follow-up for each mistake that is borne out.

        A doubtful one is borne out by the learner's earlier answers, or by being among `habits`.
        """
        if any(mark.mistakes and not mark.certain for mark in marks.values()):
            earlier = self.db.execute("SELECT DISTINCT mistake FROM answers WHERE mistake NOT NULL")
            habits = {*habits, *(name for (name,) in earlier)}
        for step, mark in marks.items():
            mistake = counted_cause(mark, habits) or None
            self.db.execute(
                "INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    exercise.id,
                    exercise.turns,
                    step,
                    mark.answer,
                    mark.verdict,
                    mistake,
                    now.timestamp(),
                ),
            )
            if mistake and mark.verdict == "mistake":
                self.db.execute(
                    "INSERT OR IGNORE INTO follow_ups VALUES (?, ?)", (exercise.skill, mistake)
                )

    def attempts(self, exercise: Exercise) -> list[dict[str, str]]:
        """What was typed at each check, oldest first."""
        turns: dict[int, dict[str, str]] = {}
        query = "SELECT turn, step, typed FROM answers WHERE exercise = ? ORDER BY turn"
        for turn, step, typed in self.db.execute(query, (exercise.id,)):
            turns.setdefault(turn, {})[step] = typed
        return list(turns.values())

    def has_missed(self, exercise: Exercise) -> bool:
        query = "SELECT 1 FROM answers WHERE exercise = ? AND verdict != 'correct'"
        return bool(self.db.execute(query, (exercise.id,)).fetchone())

    def follow_ups(self) -> list[tuple[str, str]]:
        """Each (skill, mistake) that awaits one, newest first."""
        query = "SELECT skill, mistake FROM follow_ups ORDER BY rowid DESC"
        return self.db.execute(query).fetchall()

    def drop_follow_up(self, skill: str, mistake: str) -> None:
        self.db.execute("DELETE FROM follow_ups WHERE skill = ? AND mistake = ?", (skill, mistake))

    def cards(self) -> dict[str, Card]:
        rows = self.db.execute("SELECT skill, card FROM skills")
        return {skill: _card(card) for skill, card in rows}

    def review(
        self, exercise: Exercise, reviewed: Callable[[Card | None], Card], now: datetime
    ) -> None:
        """Reschedule a skill. A problem counts once, so a later review replaces its earlier one."""
        query = "SELECT card, since, exercise, earlier FROM skills WHERE skill = ?"
        row = self.db.execute(query, (exercise.skill,)).fetchone()
        card, since, latest, earlier = row or (None, now.timestamp(), None, None)
        if exercise.rating is None:
            earlier = card
        elif latest != exercise.id:  # other problems have moved the schedule on
            return
        card = _json(reviewed(earlier and _card(earlier)).to_dict())
        self.db.execute(
            "INSERT OR REPLACE INTO skills VALUES (?, ?, ?, ?, ?)",
            (exercise.skill, card, since, exercise.id, earlier),
        )

    def begun_since(self, time: datetime) -> int:
        """How many skills were first practised since then."""
        query = "SELECT count(*) FROM skills WHERE since >= ?"
        return int(self.db.execute(query, (time.timestamp(),)).fetchone()[0])

    def settings(self) -> dict[str, str]:
        return dict(self.db.execute("SELECT name, value FROM settings"))

    def choose(self, name: str, value: str) -> None:
        self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def add_exam(self, conventions: str, started: float, deadline: float) -> int:
        query = "INSERT INTO exams (conventions, started, deadline) VALUES (?, ?, ?)"
        return self.db.execute(query, (conventions, started, deadline)).lastrowid or 0

    def exams(self) -> list[Exam]:
        return [Exam(*row) for row in self.db.execute("SELECT * FROM exams ORDER BY id DESC")]

    def finish_exam(self, exam: Exam, when: float) -> None:
        self.db.execute("UPDATE exams SET finished = ? WHERE id = ?", (when, exam.id))

    def scores(self) -> dict[int, tuple[int, int]]:
        """For each exam, its right answers and its questions."""
        rows = self.db.execute(
            "SELECT exam, count(verdict), count(*) FROM exercises LEFT JOIN answers "
            "ON exercise = id AND verdict = 'correct' WHERE exam IS NOT NULL GROUP BY exam"
        )
        return {exam: (right, questions) for exam, right, questions in rows}

    def answer_count(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM answers").fetchone()[0])

    def ratings(self, skill: str, most: int) -> list[int]:
        """Those of the skill's latest problems."""
        query = "SELECT rating FROM exercises WHERE skill = ? AND rating ORDER BY id DESC LIMIT ?"
        return [rating for (rating,) in self.db.execute(query, (skill, most))]

    def mistakes_by_week(self, now: datetime, weeks: int) -> list[tuple[str, str, int, int]]:
        """(skill, mistake, weeks ago, problems on which it was made)."""
        return self.db.execute(
            "SELECT skill, mistake, CAST(max(0, ? - time) / 604800 AS INTEGER) AS ago, "
            "count(DISTINCT exercise) FROM answers JOIN exercises ON id = exercise "
            "WHERE mistake IS NOT NULL AND ago < ? GROUP BY skill, mistake, ago",
            (now.timestamp(), weeks),
        ).fetchall()
