"""The learner's history, in SQLite. Later releases must open it whole."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

import msgspec
from fsrs import Card
from msgspec import Struct

from generator.dealing.drawable import Drawable
from generator.errors import InputError
from generator.kinds import AnyProblem
from grader.marking.causes import counted_cause
from grader.marking.marker import Mark

# The schema's version is the number of these that have run. Add to the list; never edit it.
_MIGRATIONS = (
    """
    CREATE TABLE exams (
        id INTEGER PRIMARY KEY, conventions TEXT NOT NULL, started REAL NOT NULL,
        deadline REAL NOT NULL, finished REAL
    );
    CREATE TABLE exercises (
        id INTEGER PRIMARY KEY, problem TEXT NOT NULL, skill TEXT NOT NULL, topic TEXT NOT NULL,
        stepwise INTEGER NOT NULL, aim TEXT NOT NULL, exam INTEGER REFERENCES exams,
        letter TEXT NOT NULL DEFAULT '', turns INTEGER NOT NULL DEFAULT 0,
        shown INTEGER NOT NULL DEFAULT 0, finished INTEGER NOT NULL DEFAULT 0,
        rating INTEGER, next INTEGER
    );
    CREATE INDEX exercises_by_exam ON exercises (exam) WHERE exam IS NOT NULL;
    CREATE INDEX exercises_by_skill ON exercises (skill);
    CREATE TABLE answers (
        exercise INTEGER NOT NULL REFERENCES exercises, turn INTEGER NOT NULL, step TEXT NOT NULL,
        typed TEXT NOT NULL, verdict TEXT NOT NULL, mistake TEXT, time REAL NOT NULL,
        PRIMARY KEY (exercise, turn, step)
    );
    CREATE TABLE skills (skill TEXT PRIMARY KEY, card TEXT NOT NULL);
    CREATE TABLE follow_ups (
        skill TEXT NOT NULL, mistake TEXT NOT NULL, PRIMARY KEY (skill, mistake)
    )
    """,
)
_PROBLEM = msgspec.json.Decoder(AnyProblem)


class Exercise(Struct, frozen=True):
    """A problem as it was set, and how far the learner has got."""

    id: int
    problem: Drawable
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
        if version > len(_MIGRATIONS):
            raise InputError(f"{path} is from a newer splitgain. Upgrade to open it.")
        if history.db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it is damaged")
        for number, script in enumerate(_MIGRATIONS[version:], version + 1):
            for statement in script.split(";"):
                history.db.execute(statement)
            history.db.execute(f"PRAGMA user_version = {number}")
        history.cards()  # what the first page reads, so that damage shows before it is served
        history.latest()


@contextmanager
def opened(path: Path) -> Iterator["History"]:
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
            (msgspec.json.encode(problem).decode(), skill, topic, stepwise, mistake, exam),
        )
        return cursor.lastrowid or 0

    def _exercises(self, where: str, *values: object) -> list[Exercise]:
        rows = self.db.execute(f"SELECT * FROM exercises WHERE {where}", values)
        return [Exercise(row[0], _PROBLEM.decode(row[1]), *row[2:]) for row in rows]

    def exercise(self, number: int) -> Exercise | None:
        return next(iter(self._exercises("id = ? AND exam IS NULL", number)), None)

    def latest(self) -> Exercise | None:
        return next(iter(self._exercises("exam IS NULL ORDER BY id DESC LIMIT 1")), None)

    def questions(self, exam: int) -> list[Exercise]:
        return self._exercises("exam = ? ORDER BY id", exam)

    def update(self, exercise: Exercise, **changes: object) -> None:
        columns = ", ".join(f"{column} = ?" for column in changes)
        self.db.execute(
            f"UPDATE exercises SET {columns} WHERE id = ?", (*changes.values(), exercise.id)
        )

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
                "INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)",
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

    def take_follow_up(self, skill: str) -> tuple[str, str] | None:
        """The newest (skill, mistake) that awaits one, within a skill if one is given."""
        row = self.db.execute(
            "SELECT rowid, skill, mistake FROM follow_ups WHERE ? IN ('', skill) "
            "ORDER BY rowid DESC",
            (skill,),
        ).fetchone()
        if row is None:
            return None
        self.db.execute("DELETE FROM follow_ups WHERE rowid = ?", row[:1])
        return row[1], row[2]

    def cards(self) -> dict[str, Card]:
        rows = self.db.execute("SELECT skill, card FROM skills")
        try:
            return {skill: Card.from_dict(msgspec.json.decode(card)) for skill, card in rows}
        except (LookupError, TypeError, ValueError):
            raise sqlite3.DatabaseError("a skill's schedule is damaged") from None

    def save_card(self, skill: str, card: Card) -> None:
        stored = msgspec.json.encode(card.to_dict()).decode()
        self.db.execute("INSERT OR REPLACE INTO skills VALUES (?, ?)", (skill, stored))

    def add_exam(self, conventions: str, started: float, deadline: float) -> int:
        query = "INSERT INTO exams (conventions, started, deadline) VALUES (?, ?, ?)"
        return self.db.execute(query, (conventions, started, deadline)).lastrowid or 0

    def exams(self) -> list[Exam]:
        return [Exam(*row) for row in self.db.execute("SELECT * FROM exams ORDER BY id DESC")]

    def finish_exam(self, exam: Exam, when: float) -> None:
        self.db.execute("UPDATE exams SET finished = ? WHERE id = ?", (when, exam.id))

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
