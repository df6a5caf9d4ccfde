"""What an LMS says of an upload in the name that it gives the file."""

import re
from contextlib import suppress
from typing import NamedTuple
from unicodedata import normalize

from msgspec import structs

from generator.assignment import CanvasUser, Person
from grader.intake.submissions import Slot, Submission
from grader.intake.tables import TABLE_SUFFIXES, suffix_of

_MOODLE = re.compile(r"(?:^|/)([^/]+?)_(\d+)_assignsubmission_")
# name_[LATE_]user_attachment_file, or under anonymous grading [LATE_]anon_code_attachment_file.
_CANVAS = re.compile(r"(?:^|/)([^/]*?)_((?i:late)_)?([1-9]\d*)_[1-9]\d+_([^/]+)$")
_CANVAS_ANONYMOUS = re.compile(r"(?:^|/)(((?i:late)_)?anon_[^_/]+_\d+_)[^/]+$")
_DATED = re.compile(r"_20\d\d(_\d\d?_\d\d?(?!\d)|\d{4}_\d{4,6}_)|_\d\d?_\d\d?_20\d\d(?!\d)")


class Upload(NamedTuple):
    """What a file's name says of its `Submission`."""

    uploader: Person | None = None
    hearsay: bool = False
    late: bool = False
    slot: Slot | None = None


def with_upload(submission: Submission, name: str) -> Submission:
    return structs.replace(submission, **upload_of(name)._asdict())


def _respelt(part: str) -> str:
    """macOS parts accents from their letters, and doesn't tell a zip that its names are UTF-8."""
    with suppress(UnicodeError):
        part = part.encode("cp437").decode()
    return normalize("NFC", part)


def upload_of(name: str) -> Upload:
    name = "/".join(map(_respelt, re.split(r"[/\\]", name)))  # a zip from Windows may have either
    if moodle := _MOODLE.search(name):
        # Under blind marking the name is one word, "Participant" in the site's language.
        # Moodle finds the number after the first underscore.
        slot = Slot("moodle", f"{moodle[1].replace('_', ' ')}_{moodle[2]}_assignsubmission_file_")
        return Upload(Person(name=moodle[1]), hearsay=" " not in moodle[1], slot=slot)
    if anonymous := _CANVAS_ANONYMOUS.search(name):
        return Upload(late=bool(anonymous[2]), slot=Slot("canvas", anonymous[1]))
    canvas = _CANVAS.search(name)
    if canvas and canvas[1] != "anon" and (canvas[2] or not _DATED.match(name, canvas.end(1))):
        person, late = Person(name=canvas[1], canvas=CanvasUser(canvas[3])), bool(canvas[2])
        # Outside a zip, a sheet with numbers in its name may well be the instructor's.
        loose = ".zip/" not in name.lower() and suffix_of(name) in TABLE_SUFFIXES
        prefix = name[canvas.start(1) : canvas.start(4)]
        return Upload(person, loose and not late, late, None if loose else Slot("canvas", prefix))
    return Upload()
