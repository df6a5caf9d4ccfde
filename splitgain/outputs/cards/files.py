"""A deck as an Anki package, as tab-separated text, or as cards to print."""

import re
import time
import zipfile
from collections.abc import Callable, Sequence
from contextlib import closing
from hashlib import sha256
from itertools import batched, count
from pathlib import Path

from markupsafe import Markup, escape
from msgspec import Struct

from generator.figures.blocks import Block, Drawing, Gallery, Markdown, Table
from splitgain.outputs.cards.faces import Face, Note
from splitgain.outputs.pdf import font_warnings, join, printing_press
from splitgain.outputs.tables import write_csv
from splitgain.outputs.terminal import blocks_text
from splitgain.runtime.progress import metered
from templates import as_plain, render

# Stored in users' collections. With another id or other fields, a re-import would update nothing.
MODEL_ID = 1_730_915_542
FIELDS = ("Id", "Topic", "Front", "Back")
_INDENT = re.compile(r"(?:^|(?<=^  )|(?<=^    ))  ")  # a level of a tree's outline
_PAGES_AT_A_TIME = 2
_CARDS_ON_A_PAGE = 8


def _deck_id(name: str) -> int:
    return (1 << 30) + int.from_bytes(sha256(name.encode()).digest()[:4]) % (1 << 30)


def anki_sides(faces: Sequence[Face], topic: str) -> tuple[str, str]:
    front, back = (render("cards/side.html.j2", faces=faces, back=back) for back in (False, True))
    return front, back


def write_apkg(notes: Sequence[Note], path: Path, title: str, paper: str) -> list[str]:
    import sqlite3

    import genanki

    card = {
        "name": "Card",
        "qfmt": render("cards/anki.html.j2", back=False),
        "afmt": render("cards/anki.html.j2", back=True),
    }
    fields = [{"name": name} for name in FIELDS]
    model = genanki.Model(MODEL_ID, "splitgain", fields, [card], render("cards/anki.css"))
    decks: dict[str, genanki.Deck] = {}
    for position, note in enumerate(notes):
        name = f"{title}::{note.subdeck}"
        if name not in decks:
            decks[name] = genanki.Deck(_deck_id(name), name)
        decks[name].add_note(
            genanki.Note(
                model,
                [str(escape(note.identity)), str(escape(note.topic)), *note.sides],
                tags=[f"splitgain::{tag}" for tag in note.tags],
                guid=genanki.guid_for("splitgain", note.identity),
                due=position,
            )
        )
    # Not by `write_to_file`, which leaves a copy of the deck in the temporary folder.
    with closing(sqlite3.connect(":memory:")) as database, zipfile.ZipFile(path, "w") as package:
        now = time.time()
        genanki.Package([*decks.values()]).write_to_db(
            database.cursor(), now, count(int(now * 1000))
        )
        database.commit()
        package.writestr("collection.anki2", database.serialize())
        package.writestr("media", "{}")
    return []


def _one_line(lines: Sequence[str]) -> str:
    return " | ".join(" ".join(_INDENT.sub(">", line).split()) for line in lines if line.strip())


def _plain_lines(block: Block) -> list[str]:
    if isinstance(block, str):
        return [as_plain(block) if isinstance(block, Markdown) else block]
    return "\n".join(blocks_text([block])).splitlines()


def plain_sides(faces: Sequence[Face], topic: str) -> tuple[str, str]:
    face = faces[0]
    working = [
        f"{line.step.label}: {line.equation}" + f", so {line.conclusion}" * bool(line.conclusion)
        for line in face.working
        if line.equation is not None
    ]
    return (
        _one_line([line for block in face.front for line in _plain_lines(block)]),
        _one_line([*face.answers, *working, *face.reasons, face.warning]),
    )


def write_tsv(notes: Sequence[Note], path: Path, title: str, paper: str) -> list[str]:
    write_csv(path, (note.sides for note in notes), delimiter="\t")
    return []


def _tallest(front: Sequence[Block]) -> tuple[Table | Drawing | None, list[Block]]:
    """The figure that leaves more room with the text beside it, and the rest of the front."""
    blocks = list(map(_rejoined, front))
    drawings = [block for block in blocks if isinstance(block, Drawing)]
    tables = [block for block in blocks if isinstance(block, Table)]
    figure = drawings[0] if drawings else max(tables, key=lambda t: len(t.rows), default=None)
    return figure, [block for block in blocks if block is not figure]


def _rejoined(block: Block) -> Block:
    """A long table comes in halves, for a page."""
    halves = block.figures if isinstance(block, Gallery) else ()
    match halves:
        case (Table(caption="") as one, Table(caption="") as other) if one.header == other.header:
            return Table(one.header, one.rows + other.rows)
    return block


def printed_sides(faces: Sequence[Face], topic: str) -> tuple[str, str]:
    figure, rest = _tallest(faces[0].front)
    shown = {"face": faces[0], "topic": topic, "figure": figure, "rest": rest}
    front, back = (Markup(render("pdf/card.typ.j2", back=back, **shown)) for back in (False, True))
    return front, back


def write_printed(notes: Sequence[Note], path: Path, title: str, paper: str) -> list[str]:
    pages = list(batched(batched(notes, _CARDS_ON_A_PAGE), _PAGES_AT_A_TIME))
    with printing_press() as press:
        due = [press(render("pdf/cards.typ.j2", pages=p, title=title, paper=paper)) for p in pages]
        parts = [pdf.result() for pdf in metered(due, len(due), "Typesetting", long=len(due) > 30)]
    join([part.data for part in parts], path)
    return font_warnings(frozenset().union(*(part.unprintable for part in parts)))


class Format(Struct, frozen=True):
    sides: Callable[[Sequence[Face], str], tuple[str, str]]
    write: Callable[[Sequence[Note], Path, str, str], list[str]]
    variants: int = 1


FORMATS = {
    # A prime number of variants, so that few review intervals bring the same numbers round again.
    "apkg": Format(anki_sides, write_apkg, 5),
    "tsv": Format(plain_sides, write_tsv),
    "pdf": Format(printed_sides, write_printed),
}
