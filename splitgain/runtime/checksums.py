"""Which files in an assignment's folder are still as we wrote them, and so ours to replace."""

import re
from collections.abc import Collection
from pathlib import Path

import msgspec
from msgspec import Struct

from splitgain.runtime.staging import checksum, files_in, install

CHECKSUMS = "checksums.json"
RECORD = "assignment.json"
ANSWERS = "answers.xlsx"
OVERRIDES = "overrides.csv"
READINGS = "kept/readings.msgpack"
KEPT_INDEX = "kept/index.json"

_PAGE = r"V\d+[A-Z]{2}(-[\w-]+)?(\.\d+)?"
# The names that `worksheet` and `grade` write. A folder may have no checksums to tell them by.
_ISSUED = re.compile(
    r"assignment\.json|answers\.xlsx|solutions\.(pdf|html)|form-questions\.txt|mail-merge\.csv"
    rf"|key\.pdf|(handouts/)?all-versions\.pdf|handouts/{_PAGE}\.(pdf|html)"
)
_GRADED = re.compile(
    r"graded/(results\.json|report\.html|gradebook\.xlsx|(canvas|moodle)-feedback\.zip"
    rf"|(gradebook|canvas|moodle|review|mail-merge)\.csv|feedback/{_PAGE}\.html)"
)
_KEPT = re.compile(r"kept/(index\.json|readings\.msgpack|\d+-[\w-]*\.[\w-]+)")
_RECORDS = re.compile(r"(overrides|entered)\.csv")


class _Checksums(Struct, forbid_unknown_fields=True):
    sha256: dict[str, str]


def _checksums(folder: Path) -> dict[str, str]:
    """By path, as each file was written. With none to go by, every file counts as the user's."""
    try:
        stored = msgspec.json.decode((folder / CHECKSUMS).read_bytes(), type=_Checksums).sha256
    except OSError, ValueError, msgspec.MsgspecError:
        return {}
    return stored | {CHECKSUMS: checksum(folder / CHECKSUMS)}


def _is_changed(folder: Path, name: str, written: dict[str, str]) -> bool:
    return (folder / name).exists() and checksum(folder / name) != written.get(name)


def _present(folder: Path, names: re.Pattern[str]) -> list[str]:
    paths = (
        path.relative_to(folder).as_posix()
        for place in ("", "handouts", "graded", "graded/feedback", "kept")
        for path in (folder / place).glob("*")
    )
    return sorted(filter(names.fullmatch, paths))


def issued_files(folder: Path) -> list[str]:
    return _present(folder, _ISSUED)


def publish_additions(new: Path, folder: Path) -> list[str]:
    """Install more sheets. An answers sheet that carries typing over stays the user's."""
    ours = _checksums(folder)
    return _publish(new, folder, ours, (), [ANSWERS] * _is_changed(folder, ANSWERS, ours))


def publish_files(new: Path, folder: Path) -> list[str]:
    return _publish(new, folder, _checksums(folder), ())


def publish_marks(
    new: Path, folder: Path, copies: Collection[str], spared: Collection[str] = ()
) -> list[str]:
    """Install a new `graded/`. Nothing of an earlier run may linger, but the `copies` in use.

    Those that are `spared` are set aside, and not deleted.
    """
    ours = _checksums(folder)
    graded = [name for name in _present(folder, _GRADED) if name in ours or not ours]
    spent = (ours.keys() & _present(folder, _KEPT)) - {*copies, READINGS}
    ours = {name: ours[name] for name in ours.keys() - spared}
    return _publish(new, folder, ours, [*graded, *spent])


def publish_assignment(new: Path, folder: Path) -> list[str]:
    """Install a new assignment. Work on an old one is neither lost nor applied to the new one."""
    ours, issued = _checksums(folder), issued_files(folder)
    marking = []
    if RECORD in issued:
        marking = [name for each in (_GRADED, _KEPT, _RECORDS) for name in _present(folder, each)]
    if marking or any(_is_changed(folder, name, ours) for name in issued):
        # Answers and marks mean nothing without their problems.
        ours = {name: ours[name] for name in ours.keys() - {RECORD, ANSWERS, *marking}}
    return _publish(new, folder, ours, [*issued, *marking])


def _publish(
    new: Path,
    folder: Path,
    ours: dict[str, str],
    clear: Collection[str],
    theirs: Collection[str] = (),
) -> list[str]:
    sums = {name: ours[name] for name in ours.keys() - clear}
    sums |= {name: checksum(new / name) for name in files_in(new)}
    record = _Checksums({name: sums[name] for name in sorted(sums.keys() - {CHECKSUMS, *theirs})})
    (new / CHECKSUMS).write_bytes(msgspec.json.encode(record) + b"\n")
    return install(new, folder, ours, clear)
