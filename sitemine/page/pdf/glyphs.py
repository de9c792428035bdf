"""Mend a line's characters by where they are drawn: their height, their gaps and their order."""

import ctypes
import math
import re
from collections.abc import Iterator

import pypdfium2.raw as pdfium

_MARK_OF_ACCENT = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{''.join(_MARK_OF_ACCENT)}]")
_BESIDE_DIGIT = re.compile(r"(?<=\d)[^\W_]|(?<=[^\W_]|[.,)])\d")
_RIGHT_TO_LEFT = re.compile(
    "[\u05d0-\u05f2\u0621-\u065f\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]{2,}"
)
# As shares of the type's size.
_LEAST_SHIFT = 0.12
_WIDEST_ADVANCE = 1.5


def mended(handle: object, text: str, start: int) -> str:
    """`text` is a line of the page's characters, from the index `start`."""
    letters = list(text)
    for at, joint in _joints(handle, text, start):
        letters[at] = joint + letters[at]
    if not text.isascii() or "`" in text:
        for accent in _ACCENT.finditer(text):
            _attach(handle, letters, accent.start(), start)
        for word in _RIGHT_TO_LEFT.finditer(text):
            first, end = word.span()
            if _step(handle, start + first, start + end - 1)[0] > 0:
                letters[first:end] = letters[first:end][::-1]
    return "".join(letters)


def origin(handle: object, at: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(handle, at, x, y)
    return x.value, y.value


def shift_joint(left: str, right: str, rise: float) -> str:
    """What stands between two characters on different baselines, as it would in HTML's text.

    `rise` is a share of the type's size. The second is raised if that is positive.
    """
    if abs(rise) < _LEAST_SHIFT or not (left[-1].isdigit() or right[0].isdigit()):
        return ""
    if rise > 0:
        return "^" if right[0].isdigit() else ""
    return "_" if left[-1].isdigit() and right[0].isdigit() else ""


def _joints(handle: object, text: str, start: int) -> Iterator[tuple[int, str]]:
    """Figures must not run together across a change of height, or across two cells."""
    for match in _BESIDE_DIGIT.finditer(text):
        at = match.start()
        advance, rise, growth = _step(handle, start + at - 1, start + at)
        if abs(advance) > _WIDEST_ADVANCE:
            yield at, " "
        elif growth > 1 and abs(rise) >= _LEAST_SHIFT:
            # Back on the line. PDFium drops the space after a small character.
            is_formula = rise > 0 and match[0].isupper()
            yield at, "" if is_formula else " "
        elif growth < 1:
            yield at, shift_joint(text[at - 1], text[at:], rise)


def _step(handle: object, first: int, second: int) -> tuple[float, float, float]:
    """How far on and up the second character is, in type sizes, and how much larger."""
    (x, y), (next_x, next_y) = origin(handle, first), origin(handle, second)
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(handle, first, matrix)
    scale, angle = math.hypot(matrix.c, matrix.d), math.atan2(matrix.b, matrix.a)
    size = abs(pdfium.FPDFText_GetFontSize(handle, first)) * scale or 1
    cos, sin, right, up = math.cos(angle), math.sin(angle), next_x - x, next_y - y
    advance, rise = right * cos + up * sin, up * cos - right * sin
    next_size = size
    if abs(rise) > _LEAST_SHIFT * size / 2:
        pdfium.FPDFText_GetMatrix(handle, second, matrix)
        next_size = abs(pdfium.FPDFText_GetFontSize(handle, second)) * math.hypot(
            matrix.c, matrix.d
        )
    larger = max(size, next_size)
    return advance / larger, rise / larger, next_size / size


def _attach(handle: object, letters: list[str], at: int, start: int) -> None:
    """Put an accent on the neighbour that it is drawn over."""
    left, right = _extent(handle, start + at)
    for other in (at + 1, at - 1):
        if 0 <= other < len(letters) and letters[other].isalpha():
            low, high = _extent(handle, start + other)
            if low - (right - left) / 4 < (left + right) / 2 < high + (right - left) / 4:
                base = letters[other].replace("ı", "i")
                letters[other], letters[at] = base + _MARK_OF_ACCENT[letters[at][-1]], ""
                return


def _extent(handle: object, at: int) -> tuple[float, float]:
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    pdfium.FPDFText_GetCharBox(handle, at, left, right, bottom, top)
    return left.value, right.value
