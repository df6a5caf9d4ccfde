"""Typst source to PDF, and PDFs to one."""

import io
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Literal

import typst
from msgspec import Struct

from generator.errors import InputError
from grader.scans.pdfium import PDFIUM
from splitgain.runtime.workers import cores
from templates import typst_string

# Beyond these, a character may need one of the system's fonts, or have no font at all.
_UNUSUAL = re.compile(r"[^\x00-\xff“”‘’–—…−≤≥α]")
_THIS_THREAD = threading.local()  # a compiler serves one thread


class Pdf(Struct, frozen=True):
    data: bytes
    unprintable: frozenset[str] = frozenset()


type Press = Callable[[str], Future[Pdf]]


@cache
def _fonts(of_the_system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=of_the_system)


@cache
def _first_process() -> int:
    return os.getpid()


def _compiler(system_fonts: bool, root: str | None = None) -> typst.Compiler:
    if _first_process() != os.getpid():  # it would wait for ever on threads that a fork leaves out
        raise InputError(
            "This process was forked from one that had made a PDF, and so can't make any. Start "
            "it with multiprocessing's spawn method."
        )
    if not hasattr(_THIS_THREAD, "compilers"):
        _THIS_THREAD.compilers = {}
    compilers: dict[object, typst.Compiler] = _THIS_THREAD.compilers
    if (system_fonts, root) not in compilers:
        compilers[system_fonts, root] = typst.Compiler(root=root, font_paths=_fonts(system_fonts))
    return compilers[system_fonts, root]


@cache
def _has_glyph(character: str) -> bool:
    # Typst draws a box in silence, except under PDF/A, where a missing glyph is an error.
    probe = f"#set document(date: datetime.today())\n#{typst_string('x' + character)}"
    try:
        _compiler(True).compile(probe.encode(), pdf_standards="a-2b")
    except typst.TypstError:
        return False
    return True


def typeset(source: str, form: Literal["pdf", "png"] = "pdf", own_folder: str | None = None) -> Pdf:
    """A character that no font has is printed as its code point.

    Templates from an instructor's `own_folder` may use its files, and the system's fonts.
    """
    unusual = set(_UNUSUAL.findall(source))
    missing = frozenset(character for character in unusual if not _has_glyph(character))
    if missing:
        source = source.translate({ord(c): f"[U+{ord(c):04X}]" for c in missing})
    compiler = _compiler(bool(unusual or own_folder), own_folder)
    # Typst reuses a layout only for content from the same place in the source. What it evaluates
    # from a string all has one place, so each sheet reuses what it shares with those before.
    program = f'#eval({typst_string(source)}, mode: "markup")'
    try:
        data = compiler.compile(program.encode(), format=form, pdf_tags=False)
    except typst.TypstError as error:
        raise InputError(f"A PDF template can't be typeset: {error.message}.") from None
    assert isinstance(data, bytes)
    return Pdf(data, missing)


@contextmanager
def printing_press(own_folder: str | None = None) -> Iterator[Press]:
    """Typesets on every core, while the caller writes the next source: Typst releases the GIL."""
    threads = ThreadPoolExecutor(cores())
    try:
        yield lambda source: threads.submit(typeset, source, "pdf", own_folder)
    finally:
        threads.shutdown(cancel_futures=True)


def font_warnings(unprintable: Iterable[str]) -> list[str]:
    if not (characters := sorted(unprintable)):
        return []
    return [
        f"No installed font has {' '.join(characters[:20])}, so the PDF shows code points such as "
        f"[U+{ord(characters[0]):04X}] instead. Install a font that has them (Noto covers most) "
        "and run this again, or use HTML."
    ]


def join(parts: list[bytes], target: Path, *, fresh_leaves: bool = False) -> None:
    target.write_bytes(joined(parts, fresh_leaves=fresh_leaves))


def joined(parts: list[bytes], *, fresh_leaves: bool = False) -> bytes:
    """With `fresh_leaves`, each part starts on a front side when printed on both."""
    if len(parts) == 1:
        return parts[0]
    import pypdfium2

    with PDFIUM, closing(pypdfium2.PdfDocument.new()) as whole:
        for part in parts:
            if fresh_leaves and len(whole) % 2:
                whole.new_page(*whole.get_page_size(0)).close()
            with closing(pypdfium2.PdfDocument(part)) as pages:
                whole.import_pages(pages)
        whole.save(data := io.BytesIO())  # pdfium would pass over a failed write to a file
    return data.getvalue()
