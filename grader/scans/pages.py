"""Splits a scanner's or a phone's file into pages, one at a time, and decodes them."""

import io
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
from msgspec import Struct
from PIL import Image

from generator.errors import InputError
from grader.scans.network import Pixels
from grader.scans.pdfium import PDFIUM

MOST_PAGES = 5_000  # in one file
MOST_PIXELS = 70_000_000  # in one page: A4 at 600 dpi has 35 million
# A page is read at this many pixels along its longer side: from 140 to 205 dpi on A4.
_FEWEST, _MOST, _RENDERED = 1640, 2400, 1900
_REOPEN = 16  # pages, since pdfium keeps what it has loaded until the file is closed
# What the decoders raise on a damaged file.
_DAMAGE = (
    OSError,
    LookupError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    TypeError,
    struct.error,
)


class ScannedPage(Struct, frozen=True):
    source: str  # such as "scans.pdf, page 3"
    image: bytes  # a file of one picture, left for `decoded`. Empty if the page is damaged


def page_count(name: str, file: bytes | Path) -> int:
    """Raises `InputError` for a file that is no scan, or that is beyond the limits."""
    with _refusing(name), _stream(file) as data:
        if _is_pdf(data):
            from pypdfium2 import PdfDocument

            with PDFIUM, closing(PdfDocument(file)) as document:
                count = len(document)
        else:
            with _opened(data) as image:
                _check_pixels(image.size)
                count = _frames(image) if image.format == "TIFF" else 1
        if count > MOST_PAGES:
            raise InputError(f"It has more than the limit of {MOST_PAGES:,} pages. Split it.")
        return count


def pages_of(name: str, file: bytes | Path, count: int) -> Iterator[ScannedPage]:
    """Just so many pages, damaged if need be. Given a path, it holds little in memory."""
    given = 0
    with suppress(*_DAMAGE, Image.DecompressionBombError):
        for page in _pages(name, file, count):
            given += 1
            yield page
    for index in range(given, count):
        yield ScannedPage(f"{name}, page {index + 1}" if count > 1 else name, b"")


def _pages(name: str, file: bytes | Path, count: int) -> Iterator[ScannedPage]:
    with _stream(file) as data:
        if _is_pdf(data):
            yield from _pdf_pages(name, file, count)
            return
        with _opened(data) as image:
            if image.format == "TIFF":
                yield from _tiff_pages(name, image, count)
            else:
                data.seek(0)
                yield ScannedPage(name, data.read())


def _stream(file: bytes | Path) -> BinaryIO:
    return io.BytesIO(file) if isinstance(file, bytes) else file.open("rb")


def _is_pdf(data: BinaryIO) -> bool:
    start = data.read(1024)
    data.seek(0)
    return b"%PDF-" in start


def decoded(page: ScannedPage) -> Pixels | None:
    """In grey, at the size at which it is read. None if it is damaged."""
    try:
        with _opened(io.BytesIO(page.image)) as image:
            return _grey(image)
    except (*_DAMAGE, Image.DecompressionBombError):
        return None


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name}: {_too_large()}") from None
    except _DAMAGE:
        raise InputError(
            f"{name}: It can't be opened as a PDF, TIFF, PNG, JPEG or HEIC. It may be damaged, or "
            "locked with a password."
        ) from None


def _too_large() -> str:
    return f"A page has more than the limit of {MOST_PIXELS:,} pixels. Scan at 300 dpi."


def _check_pixels(size: tuple[int, int]) -> None:
    if math.prod(size) > MOST_PIXELS:
        raise InputError(_too_large())


def _opened(data: Any) -> Image.Image:
    """Only its header is read."""
    formats = ["JPEG", "PNG", "TIFF"]
    if data.read(8)[4:] == b"ftyp":
        from pi_heif import register_heif_opener

        register_heif_opener()
        formats = ["HEIF"]
    data.seek(0)
    with warnings.catch_warnings(action="ignore"):  # of its size, which has a limit of ours
        return Image.open(data, formats=formats)


def _grey(image: Image.Image) -> Pixels:
    _check_pixels(image.size)
    share = min(1, _FEWEST / max(image.size))
    # A JPEG is far quicker to decode straight to grey and to a half or a quarter of its size.
    image.draft("L", (math.ceil(image.width * share), math.ceil(image.height * share)))
    if image.mode.startswith("I;16"):
        grey = (np.asarray(image) >> 8).astype(np.uint8)
    elif image.has_transparency_data:
        shade, cover = image.convert("LA").split()
        grey = np.asarray(Image.composite(shade, Image.new("L", image.size, 255), cover))
    else:
        grey = np.asarray(image if image.mode == "L" else image.convert("L"))
    return _reduced(grey)


def _reduced(grey: Pixels) -> Pixels:
    while (longest := max(grey.shape)) > _MOST and min(grey.shape) > 1:
        share = max(0.5, _FEWEST / longest)
        if share == 0.5:  # OpenCV is quick at halving even sides
            grey = grey[: len(grey) // 2 * 2, : grey.shape[1] // 2 * 2]
        grey = cv2.resize(grey, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
    return grey


def _packed(grey: Pixels) -> bytes:
    Image.fromarray(grey).save(data := io.BytesIO(), "TIFF")
    return data.getvalue()


def _frames(image: Any) -> int:
    count = 0
    with suppress(EOFError):
        while count <= MOST_PAGES:
            image.seek(count)
            _check_pixels(image.size)
            count += 1
    return count


def _tiff_pages(name: str, image: Any, count: int) -> Iterator[ScannedPage]:
    for index in range(count):
        try:
            image.seek(index)
            data = _packed(_grey(image))
        except _DAMAGE:
            data = b""
        yield ScannedPage(f"{name}, page {index + 1}" if image.is_animated else name, data)


def _pdf_pages(name: str, file: bytes | Path, count: int) -> Iterator[ScannedPage]:
    from pypdfium2 import PdfDocument, PdfiumError

    for start in range(0, count, _REOPEN):
        with PDFIUM:
            document = PdfDocument(file)
        try:
            for index in range(start, min(count, start + _REOPEN)):
                try:
                    with PDFIUM, closing(document[index]) as page:
                        data = _pdf_picture(page)
                except PdfiumError, InputError:  # one page too large stops no other
                    data = b""
                yield ScannedPage(f"{name}, page {index + 1}", data)
        finally:
            with PDFIUM:
                document.close()


def _pdf_picture(page: Any) -> bytes:
    from pypdfium2 import raw

    images = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    for image in images:
        _check_pixels(image.get_px_size())
    # Most scanners put one JPEG on a page. Anything drawn over it must be seen too.
    if images and raw.FPDFPage_CountObjects(page) == 1 and not raw.FPDFPage_GetAnnotCount(page):
        a, b, c, d, *_ = images[0].get_matrix().get()
        if images[0].level == 0 and images[0].get_filters() == ["DCTDecode"] and a * d > b * c:
            return bytes(images[0].get_data())
    bitmap = page.render(_RENDERED / max(1, *page.get_size()), grayscale=True)
    return _packed(bitmap.to_numpy().reshape(bitmap.height, bitmap.width))
