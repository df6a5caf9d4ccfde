"""Reads scans on all cores, and only once: what was read is kept beside their copies."""

from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec import structs

from generator.answer_sheet import AnswerSheet
from generator.assignment import Assignment
from grader.intake.scanned import handed_in
from grader.intake.submissions import Intake, ScanFile
from grader.intake.uploads import with_upload
from grader.scans.readings import OtherPage, ReadPage
from splitgain.runtime.checksums import READINGS
from splitgain.runtime.progress import metered
from splitgain.runtime.workers import Workers

_FEW_PAGES, _LONG_PILE = 3, 60

type _Readings = dict[str, list[ReadPage | OtherPage]]  # by a file's key


def with_scans(intake: Intake, assignment: Assignment, folder: Path, new: Path | None) -> Intake:
    """The intake with its scans read. Given `new`, the readings are stored there."""
    sheet = assignment.scanned_sheet
    if sheet is None:
        return intake
    files = {f"{sheet.tag} {file.digest} {file.name}": file for file in intake.scans}
    readings = {key: pages for key, pages in _stored(folder).items() if key in files}
    if unread := {key: files[key] for key in files if key not in readings}:
        readings |= _read(unread, assignment, sheet)
    if new:
        (new / READINGS).write_bytes(msgspec.msgpack.encode(readings))
    found = handed_in((page for key in files for page in readings[key]), assignment, sheet)
    found.submissions = [with_upload(each, each.source) for each in found.submissions]
    whole = structs.replace(intake, scans=[])
    whole.add(found)
    return whole


def _stored(folder: Path) -> _Readings:
    """They can always be read again."""
    with suppress(OSError, ValueError, msgspec.MsgspecError):
        return msgspec.msgpack.decode((folder / READINGS).read_bytes(), type=_Readings)
    return {}


def _read(files: dict[str, ScanFile], assignment: Assignment, sheet: AnswerSheet) -> _Readings:
    total = sum(file.pages for file in files.values())
    readings: _Readings = {key: [] for key in files}
    with Workers("grader.scans.reader", wanted=total > _FEW_PAGES) as workers:
        from grader.scans.pages import pages_of
        from grader.scans.reader import form_of, read_page

        pages = (page for f in files.values() for page in pages_of(f.name, f.load(), f.pages))
        read = workers.map(partial(read_page, form_of(sheet, assignment.versions)), pages)
        keys = (key for key, file in files.items() for _ in range(file.pages))
        shown = metered(read, total, "Reading scans", long=total > _LONG_PILE)
        for key, page in zip(keys, shown, strict=True):
            readings[key].append(page)
    return readings
