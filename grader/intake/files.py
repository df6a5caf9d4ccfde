"""Collects answers from any mix of files, folders and zips. One bad file stops no other."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from msgspec import structs

from generator.assignment import MOST_STUDENTS, CanvasUser, Person
from generator.errors import InputError
from grader.intake.columns import squeezed
from grader.intake.handouts import NoAnswers, read_filled_pdf, read_saved
from grader.intake.sheets import read_answer_sheet
from grader.intake.submissions import Intake, Item
from grader.intake.tables import (
    MOST_FILE_BYTES,
    MOST_UNZIPPED_BYTES,
    TABLE_SUFFIXES,
    check_size,
    check_unzipped,
    is_text,
    read_bytes,
    read_sheets,
)

MOST_FILES = 3 * MOST_STUDENTS
_FEW = 2
_DEEPEST_ZIP = 2  # an LMS's zip may hold a student's own
_MOODLE = re.compile(r"(?:^|/)([^/]+?)_\d+_assignsubmission_")
_CANVAS = re.compile(r"(?:^|/)([^\W\d_]{4,})_(LATE_)?(\d+)_\d\d+_[^/]+$", re.I)
# What the product itself writes in an assignment's folder, which holds no student's answers.
_OWN = re.compile(
    r"(handouts|graded|replaced-\d+)/.*|solutions\.\w+|assignment\.json|overrides\.csv"
    r"|mail-merge\.csv|form-questions\.txt"
)
_CLUTTER = re.compile(r"(?:^|/)(?:\.[^./]|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")


def collect(paths: Sequence[Path], asked: Sequence[str]) -> Intake:
    """Raises `InputError` if a path is missing, or if no file at all could be read."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: There is no such file or folder.")
    collector = _Collector({squeezed(step): step for step in asked})
    for name, path in _files(paths):
        limit = MOST_UNZIPPED_BYTES if path.suffix.lower() == ".zip" else MOST_FILE_BYTES
        collector.take(name, partial(read_bytes, path, limit))
    if not collector.sound:
        raise InputError(collector.failures[0] if collector.failures else "No files were found.")
    return collector.intake


def _files(paths: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Each file once, named the same from whatever folder the command is run."""
    seen: set[Path] = set()
    names: set[str] = set()
    for path in paths:
        inside = sorted(path.rglob("*")) if path.is_dir() else [path]
        if len(inside) > MOST_FILES:
            raise InputError(f"{path}: It holds more than the limit of {MOST_FILES:,} files.")
        for file in inside:
            name = file.relative_to(path).as_posix() if path.is_dir() else file.name
            if file.is_dir() or file.resolve() in seen or (path.is_dir() and _CLUTTER.search(name)):
                continue
            if (path / "assignment.json").exists() and _OWN.fullmatch(name):
                continue
            name = file.as_posix() if name in names else name
            seen.add(file.resolve())
            names.add(name)
            yield name, file


class _Collector:
    def __init__(self, steps: Mapping[str, str]) -> None:
        self.steps = steps
        self.intake = Intake()
        self.sound = 0
        self.failures: list[str] = []
        self._unzipped = 0

    def take(self, name: str, load: Callable[[], bytes], depth: int = 0) -> None:
        uploader, late = _uploader(name)
        try:
            if name.lower().endswith(".zip"):
                self._unzip(name, load(), depth)
                return
            found = self._read(name, load)
        except InputError as error:
            self.sound += isinstance(error, NoAnswers)
            self.failures.append(f"{name}: {error}")
            self.intake.review.append(
                Item(uploader.name if uploader else "", f"file {name}", str(error), source=name)
            )
            return
        self.sound += 1
        # A table of many students is the instructor's, whatever its name looks like.
        if uploader and len({each.person for each in found.submissions}) <= _FEW:
            found.submissions = [
                structs.replace(each, uploader=uploader, late=late) for each in found.submissions
            ]
        self.intake.add(found)

    def _read(self, name: str, load: Callable[[], bytes]) -> Intake:
        suffix = PurePosixPath(name).suffix.lower()
        if suffix == ".json":
            return Intake([read_saved(name, load(), self.steps)])
        if suffix == ".pdf":
            return Intake([read_filled_pdf(name, load(), self.steps)])
        if suffix not in TABLE_SUFFIXES:
            raise InputError("It is not a spreadsheet, a saved answers file, a PDF or a zip.")
        sheets = {title: rows for title, rows in read_sheets(name, load()).items() if rows}
        intake, unread = Intake(), []
        for title, rows in sheets.items():
            source = f"{name}, sheet {title}" if len(sheets) > 1 else name
            if found := read_answer_sheet(source, rows, self.steps, shiftable=is_text(name)):
                intake.add(found)
            else:
                reason = "This sheet has no column for an asked step, so it was not marked."
                unread.append(Item("", f"file {source}", reason, source=source))
        if len(unread) == len(sheets):
            example = next(iter(self.steps.values()))
            raise InputError(
                f"No column is titled with an asked step, such as {example} or [{example}]."
                if sheets
                else "It is empty."
            )
        intake.review += unread
        return intake

    def _unzip(self, name: str, data: bytes, depth: int) -> None:
        if depth >= _DEEPEST_ZIP:
            raise InputError("It is a zip inside a zip inside a zip.")
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise InputError(f"It is damaged, or not a zip: {error}.") from None
        check_unzipped(archive)
        members = [m for m in archive.infolist() if not m.is_dir()]
        if len(members) > MOST_FILES:
            raise InputError(f"It holds more than the limit of {MOST_FILES:,} files.")
        self._unzipped += sum(member.file_size for member in members) * depth
        check_size(self._unzipped, MOST_UNZIPPED_BYTES, "With the other inner zips, it is")
        for member in sorted(members, key=lambda member: member.filename):
            if not _CLUTTER.search(member.filename):
                self.take(f"{name}/{member.filename}", partial(_unpack, archive, member), depth + 1)


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    check_size(member.file_size)
    try:
        return archive.read(member)
    except Exception as error:  # encrypted, corrupt, or compressed in a way that Python lacks
        raise InputError(f"It can't be unzipped: {error}.") from None


def _uploader(name: str) -> tuple[Person | None, bool]:
    if moodle := _MOODLE.search(name):
        return Person(name=moodle[1]), False
    if canvas := _CANVAS.search(name):
        return Person(name=canvas[1], canvas=CanvasUser(canvas[3])), bool(canvas[2])
    return None, False
