"""What a command wrote, and the writing of a single file."""

import os
import re
import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from generator.errors import InputError
from generator.text.wording import listed
from splitgain.runtime.staging import checksum, install, staged


class Written(Struct, frozen=True):
    """What a command wrote."""

    path: Path
    seed: int
    count: int  # of versions, notes or questions
    warnings: list[str]
    notes: list[str] = []  # how the input was read


def refuse_to_replace(paths: Iterable[Path], force: bool) -> None:
    for path in paths:
        if not force and os.path.lexists(path):
            raise InputError(f"{path} already exists. Use `force` to replace it.")


@contextmanager
def staged_file(path: Path, force: bool, warnings: list[str]) -> Iterator[Path]:
    """Yield where to write a file that is to become `path`."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    with staged(path.parent) as new:
        refuse_to_replace([path], force)
        yield new / path.name
        before = checksum(path)
        ours = {path.name: before} if before and os.path.lexists(_receipt(before)) else {}
        warnings += install(new, path.parent, ours, ())
        # With no receipt the file is only set aside next time, so this may fail.
        with suppress(OSError):
            receipt = _receipt(checksum(path))
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.touch()


def _receipt(contents: str) -> Path:
    """A lone file has no folder of ours around it, so the cache remembers that we wrote it."""
    import platformdirs

    return platformdirs.user_cache_path("splitgain", appauthor=False) / "written" / contents


def file_stem(*parts: str) -> str:
    """A name that is safe on any system, whatever the text."""
    text = unicodedata.normalize("NFC", " ".join(parts))
    stem = "-".join(re.findall(r"\w+", text.replace("'", "")))
    encoding = sys.getfilesystemencoding()
    return stem.encode(encoding, "ignore")[:100].decode(encoding, "ignore")


def format_of(path: Path, formats: Collection[str]) -> str:
    """The one of `formats` that a file's ending names."""
    if (ending := path.suffix.lower()[1:]) not in formats:
        raise InputError(
            f"{path.name}: The name must end in {listed((f'.{e}' for e in formats), 'or')}."
        )
    return ending
