"""The lines of text on a PDF's page, with their places, type and links, as PDFium gives them."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from sitemine.page.decoding import one_line
from sitemine.page.pdf.glyphs import mended, origin, shift_joint

# PDFium puts \x02 in the place of a hyphen and the line break after it.
_LINE = re.compile(r"[^\s\x00][^\r\n\x02]*\x02?")
_PLAIN = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN |= {0x02: "-", 0x2010: "-", 0xFFFD: "", 0xFFFE: "", 0xFFFF: ""}
_BOLD = re.compile(rb"bold|black|demi|-medi\b|bx\d", re.I)
_MONOSPACED = re.compile(rb"mono(?!type)|monl|courier|consol|tt\d\d?$", re.I)
_LONGEST_ADDRESS = 8192


class Style(NamedTuple):
    size: float
    is_bold: bool
    is_monospaced: bool


class Anchor(NamedTuple):
    address: str
    text: str


@dataclass(slots=True, kw_only=True)
class Line:
    """Distances are in points, along and across the text, however the page is turned."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    """Greater is higher."""
    margin: float
    """How far it is from the page's top or foot, as a share of the page's height."""
    style: Style
    anchors: list[Anchor] = field(default_factory=list)


def read_lines(page: pypdfium2.PdfPage, number: int) -> list[Line]:
    """In the order in which they were written, which is nearly always that of reading."""
    text_page = page.get_textpage()
    handle, box = text_page.raw, page.get_bbox()
    # One by one, because the positions in PDFium's whole text are not those of its characters.
    codes = (pdfium.FPDFText_GetUnicode(handle, at) for at in range(text_page.count_chars()))
    characters = "".join([chr(code) if code <= 0x10FFFF else "\0" for code in codes])
    lines: list[Line] = []
    starts: list[int] = []
    end = 0
    for match in _LINE.finditer(characters):
        if text := plain(mended(handle, match[0], match.start())):
            first = match.start()
            line = _line(handle, text, first, first + len(match[0].rstrip()) - 1, number, box)
            if lines and _is_same_line(lines[-1], line):
                gap = characters[end:first].replace("\r\n", "")
                _extend(lines[-1], line, has_space=" " in gap)
            else:
                lines.append(line)
                starts.append(first)
            end = first + len(match[0].rstrip())
    for address, (left, bottom, right, top) in _links(page) if lines else ():
        middle = (bottom + top) / 2
        at = text_page.get_index(min(left + 5, right), middle, 50, 50) or 0
        # A link's box often touches the lines next to it.
        inset = (top - bottom) / 5
        label = plain(text_page.get_text_bounded(left + 1, bottom + inset, right - 1, top - inset))
        holder = lines[max(0, bisect_right(starts, at) - 1)]
        holder.anchors.append(Anchor(address, label))
    return lines


def plain(text: str) -> str:
    """One line, with ligatures spelled out. A soft hyphen stays only at its end."""
    if text.isascii():
        return one_line(text.replace("\x02", "-"))
    paired = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    line = one_line(unicodedata.normalize("NFC", paired.translate(_PLAIN)))
    return line[:-1].replace("\xad", "") + line[-1:]


def _line(
    handle: object, text: str, first: int, last: int, page: int, box: tuple[float, ...]
) -> Line:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(handle, first, matrix)
    angle = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) * math.pi / 2
    cos, sin = round(math.cos(angle)), round(math.sin(angle))

    def turned(x: float, y: float) -> tuple[float, float]:
        return x * cos + y * sin, y * cos - x * sin

    # A bullet, a large initial or a footnote's mark must not speak for the line.
    samples = (first, (2 * first + last) // 3, (first + 2 * last) // 3, last)
    styles = [style for at in samples if (style := _style(handle, at))] or [Style(1, False, False)]
    size = sorted(style.size for style in styles)[len(styles) // 2]
    (start, start_height), (end, end_height) = (turned(*origin(handle, at)) for at in (first, last))
    baseline = start_height if abs(styles[0].size - size) < 1 else end_height
    foot, top = sorted((turned(*box[:2])[1], turned(*box[2:])[1]))
    return Line(
        text=text,
        page=page,
        left=min(start, end),
        right=max(start, end) + size / 2,
        baseline=baseline,
        margin=min(top - baseline, baseline - foot) / (top - foot or 1),
        style=Style(size, all(s.is_bold for s in styles), all(s.is_monospaced for s in styles)),
    )


def _style(handle: object, at: int) -> Style | None:
    """None of a space that PDFium has put between two words."""
    name, matrix = ctypes.create_string_buffer(128), pdfium.FS_MATRIX()
    if pdfium.FPDFText_IsGenerated(handle, at):
        return None
    pdfium.FPDFText_GetFontInfo(handle, at, name, len(name), None)
    pdfium.FPDFText_GetMatrix(handle, at, matrix)
    size = abs(pdfium.FPDFText_GetFontSize(handle, at)) * math.hypot(matrix.c, matrix.d)
    return Style(
        max(1, round(size, 1)),
        bool(_BOLD.search(name.value)),
        bool(_MONOSPACED.search(name.value)),
    )


def _is_same_line(line: Line, piece: Line) -> bool:
    """PDFium breaks a line at a raised or lowered character."""
    size = max(line.style.size, piece.style.size)
    return abs(line.baseline - piece.baseline) < 0.6 * size and piece.left > line.right - size


def _extend(line: Line, piece: Line, *, has_space: bool) -> None:
    size, joint = line.style.size, ""
    if has_space or piece.left - line.right > 0.15 * piece.style.size:
        joint = " "
    elif piece.style.size < size:
        joint = shift_joint(line.text, piece.text, (piece.baseline - line.baseline) / size)
    elif line.text[-1].isdigit() and piece.text[0].isdigit():
        joint = " "
    if len(piece.text) > len(line.text):
        line.style, line.baseline = piece.style, piece.baseline
    line.text += joint + piece.text
    line.right = piece.right


def _links(page: pypdfium2.PdfPage) -> Iterator[tuple[str, tuple[float, float, float, float]]]:
    """The address and the box of each link that leads out of the file."""
    position, link, box = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    buffer = ctypes.create_string_buffer(_LONGEST_ADDRESS)
    while pdfium.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        action = pdfium.FPDFLink_GetAction(link)
        size = action and pdfium.FPDFAction_GetURIPath(page.pdf, action, buffer, len(buffer))
        if size and 1 < size <= len(buffer) and pdfium.FPDFLink_GetAnnotRect(link, box):
            (left, right), (bottom, top) = (
                sorted((box.left, box.right)),
                sorted((box.bottom, box.top)),
            )
            yield buffer.value.decode(errors="replace").strip(), (left, bottom, right, top)
