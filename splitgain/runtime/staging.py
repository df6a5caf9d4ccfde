"""Changes a folder whole or not at all, one run at a time, and loses no file of the user's.

A run builds its files in a scratch folder. It then writes a journal, and moves them into place. The
next run finishes the moves of one that was killed.
"""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct

from generator.errors import InputError
from generator.text.wording import abridged

_LOCK = ".splitgain.lock"
_SCRATCH = ".splitgain-"
_JOURNAL = "journal.json"
_MOST_MINUTES = 30  # to wait for another run

type _Move = tuple[Path, Path]


class _Journal(Struct, frozen=True):
    ours: dict[str, str] = {}
    clear: list[str] = []


def checksum(path: Path) -> str:
    """Empty for anything but a plain file."""
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_in(folder: Path) -> list[str]:
    return sorted(
        Path(parent, name).relative_to(folder).as_posix()
        for parent, _, names in os.walk(folder)
        for name in names
    )


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Lock `folder`, and yield an empty one in which to build what `install` will move there."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            for stale in _scratch_folders(folder):
                _finish(stale)
            # Not by `tempfile`: on Windows, files from its folders are their maker's alone.
            scratch = folder / f"{_SCRATCH}{os.urandom(3).hex()}"
            scratch.mkdir()
            try:
                (scratch / "new").mkdir()
                yield scratch / "new"
            finally:
                if not (scratch / _JOURNAL).exists():  # else the moves are half made
                    shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise InputError(f"{folder}: It can't be written: {error.strerror or error}.") from None
    finally:
        for path in made:
            with suppress(OSError):
                path.rmdir()  # only if the run left it empty


def recover(folder: Path) -> None:
    """For a run that only reads the folder."""
    if _scratch_folders(folder):
        with staged(folder):
            pass


def install(new: Path, folder: Path, ours: Mapping[str, str], clear: Iterable[str]) -> list[str]:
    """Move the files of `new` into `folder`, and those to `clear` out of it. Returns warnings.

    An outgoing file is deleted only if it has the checksum in `ours`. Any other is set aside.
    """
    scratch = new.parent
    journal = _Journal(dict(ours), sorted(set(clear) - set(files_in(new))))
    (scratch / "draft").write_bytes(msgspec.json.encode(journal))
    (scratch / "draft").rename(scratch / _JOURNAL)
    moves = _remaining_moves(scratch, journal)
    try:
        _make(moves)
    except BaseException:
        _undo(moves)
        (scratch / _JOURNAL).unlink()
        raise
    (scratch / _JOURNAL).unlink()
    emptied = {parent for name in journal.clear for parent in Path(name).parents[:-1]}
    for parent in sorted(emptied, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()
    if (shelf := dict(moves).get(scratch / "old")) is None:
        return []
    names = abridged(files_in(shelf) or ["a folder"], 3)
    return [f"{shelf} keeps what was in the way and may hold your work: {names}."]


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    try:
        held = FileLock(folder / _LOCK).acquire(timeout=60 * _MOST_MINUTES)
    except Timeout:
        raise InputError(f"{folder} is still in use by another run of splitgain.") from None
    with held:
        try:
            yield
        finally:
            # A run that is waiting sees that the file is gone, and makes another.
            with suppress(OSError):
                (folder / _LOCK).unlink()


def _scratch_folders(folder: Path) -> list[Path]:
    """A folder of the user's could have such a name, but hardly such entries too."""
    entries = {"new", "old", "spent", "draft", _JOURNAL}
    return [
        path
        for path in folder.glob(f"{_SCRATCH}*")
        if path.is_dir() and {entry.name for entry in path.iterdir()} <= entries
    ]


def _finish(scratch: Path) -> None:
    """Complete the moves of a killed run, if it had begun them, and remove its scratch folder."""
    if (scratch / _JOURNAL).exists():
        journal = msgspec.json.decode((scratch / _JOURNAL).read_bytes(), type=_Journal)
        _make(_remaining_moves(scratch, journal))
    elif files_in(scratch / "old"):  # with no journal, whatever had been moved out is kept
        _make(_remaining_moves(scratch, _Journal()))
    shutil.rmtree(scratch)


def _remaining_moves(scratch: Path, journal: _Journal) -> list[_Move]:
    folder, new, old = scratch.parent, scratch / "new", scratch / "old"
    incoming = dict.fromkeys(files_in(new))
    moves, keeping = [], bool(files_in(old))
    for name in (*journal.clear, *incoming):
        if os.path.lexists(path := folder / name):
            spent = name in journal.ours and checksum(path) == journal.ours[name]
            moves.append((path, (scratch / "spent" if spent else old) / name))
            keeping |= not spent
        if name in incoming:
            moves.append((new / name, path))
    if keeping:
        shelves = (folder / f"replaced-{number}" for number in count(1))
        moves.append((old, next(shelf for shelf in shelves if not os.path.lexists(shelf))))
    return moves


def _make(moves: list[_Move]) -> None:
    for parent in {target.parent for _, target in moves}:
        parent.mkdir(parents=True, exist_ok=True)
    for source, target in moves:
        try:
            source.rename(target)
        except PermissionError as error:  # Windows moves no file that is open
            raise InputError(
                f"{source} can't be moved: {error.strerror}. If it is open in another program, "
                "such as Excel, close it, and try again."
            ) from None


def _undo(moves: list[_Move]) -> None:
    for source, target in reversed(moves):
        if os.path.lexists(target) and not os.path.lexists(source):
            target.rename(source)
