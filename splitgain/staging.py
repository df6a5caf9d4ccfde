"""Output is built beside its place and moved in whole, so that a failed run harms nothing."""

import os
import re
import shutil
import sys
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from generator.errors import InputError


class Written(Struct, frozen=True):
    """What a command wrote."""

    path: Path
    seed: int
    count: int  # of versions, notes or questions
    warnings: list[str]


def refuse_to_replace(paths: Iterable[Path], force: bool) -> None:
    for path in paths:
        if not force and os.path.lexists(path):
            raise InputError(f"{path} already exists. Use --force to replace it.")


@contextmanager
def staged(folder: Path, remove: Iterable[str] = ()) -> Iterator[Path]:
    """Yield an empty folder. On success its entries replace their namesakes in `folder`."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".splitgain-", dir=folder) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            new.mkdir()
            old.mkdir()
            yield new
            names = sorted(entry.name for entry in new.iterdir())
            outgoing = [n for n in dict.fromkeys((*names, *remove)) if os.path.lexists(folder / n)]
            move_all(
                [(folder / name, old / name) for name in outgoing]
                + [(new / name, folder / name) for name in names]
            )
    except OSError as error:
        raise InputError(f"{folder}: It can't be written: {error.strerror or error}.") from None
    finally:
        for path in made:
            with suppress(OSError):
                path.rmdir()  # only if the run left it empty


def move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move, or none."""
    try:
        for source, target in moves:
            source.rename(target)
    except BaseException:
        for source, target in reversed(moves):
            if os.path.lexists(target) and not os.path.lexists(source):
                target.rename(source)
        raise


@contextmanager
def staged_file(path: Path, force: bool) -> Iterator[Path]:
    """Yield where to write a file that is to become `path`."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    refuse_to_replace([path], force)
    with staged(path.parent) as folder:
        yield folder / path.name


def keep(source: Path, target: Path) -> None:
    """Carry an existing file or folder over into staged output, unchanged."""
    target.parent.mkdir(exist_ok=True)
    (shutil.copytree if source.is_dir() else shutil.copy2)(source, target)


def file_stem(*parts: str) -> str:
    """A name that is safe on any system, whatever the text."""
    text = unicodedata.normalize("NFC", " ".join(parts))
    stem = "-".join(re.findall(r"\w+", text.replace("'", "")))
    encoding = sys.getfilesystemencoding()
    return stem.encode(encoding, "ignore")[:100].decode(encoding, "ignore")
