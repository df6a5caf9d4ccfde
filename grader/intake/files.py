"""Collects answers from any mix of files, folders and zips. One bad file stops no other."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import partial
from hashlib import file_digest
from pathlib import Path

from generator.assignment import MOST_STUDENTS, Assignment, is_version_id
from generator.errors import InputError, at_place
from grader.intake.columns import squeezed
from grader.intake.handouts import NoAnswers, read_filled_pdf, read_saved
from grader.intake.sheets import read_answer_sheet
from grader.intake.submissions import Intake, Item, ScanFile, Submission
from grader.intake.tables import (
    MOST_FILE_BYTES,
    MOST_UNZIPPED_BYTES,
    TABLE_SUFFIXES,
    check_size,
    check_unzipped,
    is_text,
    read_bytes,
    read_sheets,
    suffix_of,
)
from grader.intake.uploads import upload_of, with_upload
from grader.scans.readings import SUFFIXES

# A file on disk is left there until it is needed, since a scan can be very large.
type Loader = Callable[[], bytes | Path]

MOST_SCAN_BYTES = 4 * 2**30
_MOST_FILES = 3 * MOST_STUDENTS
_FEW = 2
_DEEPEST_ZIP = 2  # an LMS's zip may hold a student's own
# What the product itself writes in an assignment's folder, which holds no student's answers.
_OWN = re.compile(
    r"(handouts|graded|kept|replaced-\d+)/.*|solutions\.\w+|(assignment|checksums)\.json"
    r"|(overrides|entered|mail-merge)\.csv|form-questions\.txt|(all-versions|key)\.pdf"
)
_CLUTTER = re.compile(
    r"(?:^|[/\\])(?:\.[^./\\]|~\$|__MACOSX[/\\]|Icon\r$|(?i:thumbs\.db|desktop\.ini)$)"
)


def collect(
    files: Iterable[tuple[str, Loader]], assignment: Assignment, encoding: str | None
) -> Intake:
    """Each file is a name and a way to load it. Raises `InputError` if none could be read."""
    collector = _Collector(assignment, encoding)
    for name, load in files:
        collector.take(name, load)
    # In a large class a few ids recur by chance, so those that fit prove nothing against the rest.
    if sum(collector.foreign.values()) > len(collector.intake.submissions):
        raise InputError(next(iter(collector.foreign)))
    if not collector.sound:
        raise InputError(collector.failures[0] if collector.failures else "No files were found.")
    return collector.intake


def is_scan(name: str, assignment: Assignment) -> bool:
    return bool(assignment.answer_sheet) and name.lower().endswith(SUFFIXES)


def read_answer_file(path: Path) -> bytes:
    return read_bytes(
        path, MOST_UNZIPPED_BYTES if path.suffix.lower() == ".zip" else MOST_FILE_BYTES
    )


def named_files(paths: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Each file once, named the same from whatever folder the command is run."""
    seen: set[Path] = set()
    names: set[str] = set()
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: There is no such file or folder.")
        # The order can decide which attempt counts, and Windows would sort paths without case.
        inside = sorted(path.rglob("*"), key=lambda file: file.parts) if path.is_dir() else [path]
        with at_place(path):
            _check_count(inside)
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
    def __init__(self, assignment: Assignment, encoding: str | None) -> None:
        self.steps = {squeezed(step): step for step in assignment.asked}
        self.intake = Intake()
        self.sound = 0
        self.failures: list[str] = []
        self.foreign: dict[str, int] = {}  # each such file's refusal, and its submissions
        self._versions = {squeezed(version.id) for version in assignment.versions}
        self._assignment, self._encoding = assignment, encoding
        self._unzipped = 0

    def take(self, name: str, load: Loader, depth: int = 0) -> None:
        upload = upload_of(name)
        try:
            if name.lower().endswith(".zip"):
                self._unzip(name, _contents(load), depth)
                return
            if is_scan(name, self._assignment):
                self.intake.scans.append(_scan_file(name, load))
                self.sound += 1
                return
            found = self._read(name, partial(_contents, load))
            self._refuse_foreign(name, found.submissions)
        except InputError as error:
            self.sound += isinstance(error, NoAnswers)
            self.failures.append(f"{name}: {error}")
            owners = () if upload.uploader is None else (upload.uploader,)
            who = upload.uploader.name if upload.uploader and not upload.hearsay else ""
            self.intake.review.append(Item(who, f"file {name}", str(error), "", name, owners))
            return
        self.sound += 1
        # A table of many students is the instructor's, whatever its name looks like.
        if len({each.person for each in found.submissions}) <= _FEW:
            found.submissions = [with_upload(each, name) for each in found.submissions]
        self.intake.add(found)

    def _refuse_foreign(self, name: str, submissions: Sequence[Submission]) -> None:
        typed = [each.version for each in submissions]
        foreign = [v for v in typed if is_version_id(v) and squeezed(v) not in self._versions]
        if 2 * len(foreign) > len(typed):
            reason = (
                f"It answers {'versions such as' if foreign[1:] else 'version'} {foreign[0]}, "
                "which no sheet here has, so it was not marked. Is it another assignment's?"
            )
            self.foreign[f"{name}: {reason}"] = len(foreign)
            raise InputError(reason)

    def _read(self, name: str, load: Callable[[], bytes]) -> Intake:
        suffix = suffix_of(name)
        if suffix == ".json":
            return Intake([read_saved(name, load(), self.steps)])
        if suffix == ".pdf":
            check_size(len(data := load()))
            return Intake([read_filled_pdf(name, data, self.steps)])
        if suffix in SUFFIXES:
            raise InputError("It is a picture, but these sheets were not issued for scanning.")
        if suffix not in TABLE_SUFFIXES:
            raise InputError("It is not a spreadsheet, a saved answers file, a PDF or a zip.")
        text = is_text(name, data := load())
        sheets = read_sheets(name, data, self._encoding)
        intake, unread = Intake(), []
        for title, rows in sheets.items():
            source = f"{name}, sheet {title}" if len(sheets) > 1 else name
            if found := read_answer_sheet(source, rows, self.steps, shiftable=text):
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
        members = [m for m in archive.infolist() if not m.filename.endswith(("/", "\\"))]
        _check_count(members)
        self._unzipped += sum(member.file_size for member in members) * depth
        check_size(self._unzipped, MOST_UNZIPPED_BYTES, "With the other inner zips, it is")
        for member in sorted(members, key=lambda member: member.filename):
            if not _CLUTTER.search(member.filename):
                self.take(f"{name}/{member.filename}", partial(_unpack, archive, member), depth + 1)


def _check_count(files: Sized) -> None:
    if len(files) > _MOST_FILES:
        raise InputError(f"It holds more than the limit of {_MOST_FILES:,} files.")


def _contents(load: Loader) -> bytes:
    found = load()
    return read_answer_file(found) if isinstance(found, Path) else found


def _scan_file(name: str, load: Loader) -> ScanFile:
    from grader.scans.pages import page_count

    found = load()
    try:
        pages = page_count(name, found)
    except InputError as error:
        raise InputError(str(error).removeprefix(f"{name}: ")) from None
    with found.open("rb") if isinstance(found, Path) else io.BytesIO(found) as data:
        return ScanFile(name, load, pages, file_digest(data, "sha256").hexdigest())


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    scan = member.filename.lower().endswith(SUFFIXES)
    check_size(member.file_size, MOST_UNZIPPED_BYTES if scan else MOST_FILE_BYTES)
    try:
        return archive.read(member)
    except Exception as error:  # encrypted, corrupt, or compressed in a way that Python lacks
        raise InputError(f"It can't be unzipped: {error}.") from None
