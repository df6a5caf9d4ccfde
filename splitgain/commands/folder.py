"""An assignment's folder."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from generator.assignment import Assignment, decode
from generator.errors import InputError, at_place
from grader.intake.tables import MOST_UNZIPPED_BYTES, read_bytes
from splitgain.runtime.checksums import RECORD


def load_assignment(folder: Path) -> Assignment:
    path = folder / RECORD
    if not path.exists():
        raise InputError(f"{folder} holds no {RECORD}. Name the folder of an assignment.")
    with at_place(path):
        return decode(read_bytes(path, MOST_UNZIPPED_BYTES).removeprefix(b"\xef\xbb\xbf"))


class Graded(Struct):
    student: str
    name: str = ""
    score: float = 0
    out_of: float = 0
    mistakes: list[str] = []  # those that the paper bears out
    steps: Raw = Raw(b"{}")  # read only for the one student who needs it


class Stored(Struct):
    students: list[Graded]
    absent: list[str] = []
    zeroed: list[str] = []
    voided: list[str] = []
    pending: list[str] = []


def load_results(folder: Path) -> Stored:
    """`graded/results.json`, or no students if there is none."""
    path = folder / "graded" / "results.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=Stored) if path.exists() else Stored([])
    except OSError, ValueError, msgspec.MsgspecError:
        raise InputError(f"{path} is damaged. Grade again with `force` to replace it.") from None


type Folders = str | PathLike[str] | Iterable[str | PathLike[str]]


def paths_of(named: Folders) -> list[Path]:
    return list(map(Path, [named] if isinstance(named, str | PathLike) else named))
