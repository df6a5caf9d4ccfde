"""A deck as an Anki package, as tab-separated text, or as cards to print."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from splitgain.outputs.cards import Face, Note
from splitgain.outputs.tables import write_csv
from splitgain.outputs.terminal import blocks_text
from splitgain.parallel import batched, spread
from templates import render

# Stored in users' collections. With another id or other fields, a re-import would update nothing.
MODEL_ID = 1_730_915_542
FIELDS = ("Id", "Topic", "Front", "Back")
_PAGES_AT_A_TIME = 10
_CARDS_ON_A_PAGE = 8


def _deck_id(name: str) -> int:
    return (1 << 30) + int.from_bytes(sha256(name.encode()).digest()[:4]) % (1 << 30)


def write_apkg(notes: Sequence[Note], path: Path, title: str, paper: str) -> list[str]:
    import genanki
    from markupsafe import escape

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
        sides = [
            render("cards/side.html.j2", faces=note.faces, back=back) for back in (False, True)
        ]
        decks[name].add_note(
            genanki.Note(
                model,
                [str(escape(note.identity)), str(escape(note.topic)), *sides],
                tags=[f"splitgain::{tag}" for tag in note.tags],
                guid=genanki.guid_for("splitgain", note.identity),
                due=position,
            )
        )
    genanki.Package(list(decks.values())).write_to_file(path)
    return []


def _one_line(lines: Sequence[str]) -> str:
    return " | ".join(" ".join(line.split()) for line in lines if line.strip())


def _plain(face: Face) -> list[str]:
    paragraphs = [
        [block] if isinstance(block, str) else "\n".join(blocks_text([block])).splitlines()
        for block in face.front
    ]
    working = [
        f"{line.step.label}: {line.equation}" for line in face.working if line.equation is not None
    ]
    return [
        _one_line([line for lines in paragraphs for line in lines]),
        _one_line([*face.answers, *working, face.trap]),
    ]


def write_tsv(notes: Sequence[Note], path: Path, title: str, paper: str) -> list[str]:
    write_csv(path, (_plain(note.faces[0]) for note in notes), delimiter="\t")
    return []


def write_printed(notes: Sequence[Note], path: Path, title: str, paper: str) -> list[str]:
    from splitgain.outputs.pdf import Pdf, font_warnings, join, typeset

    def set_pages(some: Sequence[Sequence[Note]]) -> Pdf:
        return typeset(render("pdf/cards.typ.j2", pages=some, title=title, paper=paper))

    pages = batched(batched(notes, _CARDS_ON_A_PAGE), _PAGES_AT_A_TIME)
    parts = list(spread(set_pages, pages, "Typesetting"))
    join([part.data for part in parts], path)
    return font_warnings(frozenset().union(*(part.unprintable for part in parts)))


WRITERS = {".apkg": write_apkg, ".tsv": write_tsv, ".pdf": write_printed}
