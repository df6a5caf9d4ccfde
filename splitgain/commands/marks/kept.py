"""`kept/`: copies of the files of answers that were last named, which are all that is marked."""

import os
import shutil
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from generator.assignment import Assignment
from generator.errors import InputError, at_place
from generator.text.wording import abridged
from grader.intake.entered import ENTERED
from grader.intake.files import MOST_SCAN_BYTES, collect, is_scan, named_files, read_answer_file
from grader.intake.submissions import Intake
from grader.intake.tables import check_size, read_bytes
from splitgain.commands.marks.scanning import with_scans
from splitgain.runtime.checksums import KEPT_INDEX, OVERRIDES
from splitgain.runtime.staging import checksum
from splitgain.runtime.written import file_stem


class KeptFile(Struct, frozen=True, omit_defaults=True):
    name: str  # as the review list and overrides.csv call it
    copy: str = ""  # these two are paths from the assignment's folder, or from the root
    original: str = ""
    failure: str = ""  # why there is no copy


class Kept(Struct, frozen=True):
    """Users store this, so a new field needs a default."""

    files: tuple[KeptFile, ...] = ()
    encoding: str | None = None
    graded_with: str = ""  # the fingerprint of the `Records` that gave `graded/`

    @property
    def copies(self) -> list[str]:
        return [file.copy for file in self.files if file.copy]


class Records(Struct, frozen=True):
    """The two files that the desk adds to."""

    decisions: bytes
    entered: bytes

    @property
    def fingerprint(self) -> str:
        return sha256(msgspec.msgpack.encode(self)).hexdigest()


def contents(path: Path) -> bytes:
    with at_place(path.name):
        return read_bytes(path) if path.exists() else b""


def load_records(folder: Path) -> Records:
    return Records(contents(folder / OVERRIDES), contents(folder / ENTERED))


def load_kept(folder: Path) -> Kept:
    try:
        return msgspec.json.decode(contents(folder / KEPT_INDEX) or b"{}", type=Kept)
    except ValueError, msgspec.MsgspecError:
        raise InputError(
            f"{folder / KEPT_INDEX} is damaged. Grade again, naming the files of answers."
        ) from None


def keep(
    paths: Sequence[Path], assignment: Assignment, encoding: str | None, folder: Path, new: Path
) -> Kept:
    """Copy the files into `new`, which is to become part of `folder`."""
    (new / KEPT_INDEX).parent.mkdir()
    home, files = folder.resolve(), list[KeptFile]()
    for name, path in named_files(paths):
        if (original := path.resolve()) == home / ENTERED:  # it is always read
            continue
        scan = is_scan(name, assignment) and path.is_file() and os.access(path, os.R_OK)
        try:
            check_size(path.stat().st_size if scan else 0, MOST_SCAN_BYTES)
            data = b"" if scan else read_answer_file(path)
        except InputError as error:
            files.append(KeptFile(name, failure=str(error)))
            continue
        copy = f"kept/{len(files) + 1}-{file_stem(path.stem)}.{file_stem(path.suffix)[:8] or 'txt'}"
        if scan:
            shutil.copyfile(path, new / copy)
        else:
            (new / copy).write_bytes(data)
        original = original.relative_to(home) if original.is_relative_to(home) else original
        files.append(KeptFile(_storable(name), copy, _storable(original.as_posix())))
    if not files:
        raise InputError("No files were found.")
    return Kept(tuple(files), encoding)


def _storable(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return name.encode(errors="replace").decode()


def read_kept(kept: Kept, folder: Path, assignment: Assignment, new: Path | None = None) -> Intake:
    """The copies are in `new`, if they were made just now."""
    home = new or folder

    def load(file: KeptFile) -> Path:
        if file.failure:
            raise InputError(file.failure)
        return home / file.copy

    for copy in kept.copies:
        if not (home / copy).is_file():
            raise InputError(f"{home / copy} is missing. Grade again, naming the files of answers.")
    files = [(file.name, partial(load, file)) for file in kept.files]
    intake = collect(files, assignment, kept.encoding) if files else Intake()
    return with_scans(intake, assignment, folder, new)


def changed_since(kept: Kept, folder: Path) -> list[str]:
    """A warning, if someone went on typing into a file whose older copy is the one marked."""
    changed = [
        file.name
        for file in kept.files
        if file.copy and checksum(folder / file.original) not in ("", checksum(folder / file.copy))
    ]
    advice = "changed after being graded. To mark what is new, grade again, naming every file."
    return [f"{abridged(changed)} {advice}"] if changed else []


def earlier_kept(folder: Path) -> Kept:
    """Naming the files anew is the cure for a damaged index, so that is no error here."""
    try:
        return load_kept(folder)
    except InputError:
        return Kept()


def last_copies(folder: Path, kept: Kept, new: Path) -> list[str]:
    """Those that this run replaces, though neither it nor the user has their files any more."""
    orphans = [
        file.copy
        for file in earlier_kept(folder).files
        if file.copy and not (folder / file.original).exists()
    ]
    again = {checksum(new / copy) for copy in kept.copies} if orphans else set()
    return [copy for copy in orphans if checksum(folder / copy) not in again]
