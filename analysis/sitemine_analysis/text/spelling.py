"""Bring the spellings of a word to one.

The report's search runs the same patterns, so they keep to the syntax that JavaScript shares.
The search index stores what `fold` gives, so a change to it needs a migration that indexes again.
"""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

if TYPE_CHECKING:
    from regex import Pattern

INVISIBLE = r"\p{Default_Ignorable_Code_Point}"
APOSTROPHE = "[’ʼʻ]"
# NFKC spells these out, and would join "Acme™" or "1½" into another word.
TRADE_MARK = "[™℠]"
SIGN = r"[\p{So}¼-¾⅐-⅞]"
# Read after NFKC, which has made one letter of й, ї or ؤ.
OPTIONAL_MARK = (
    r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"  # Stress and the like
    r"\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Niqqud and cantillation
    r"\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed]"  # Harakat and tatweel
)
ACCENT = r"(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+"

_ZEROS = "٠۰०০੦૦୦௦౦೦൦๐໐༠၀០"
SAME_LETTERS = {
    **dict(zip("ßıς", ("ss", "i", "σ"), strict=True)),  # What a trip through capitals loses
    **dict(zip("æœøłđħ", ("ae", "oe", "o", "l", "d", "h"), strict=True)),
    **dict(zip("ёѐѝ", "ееи", strict=True)),
    **dict.fromkeys("أإآٱ", "ا"),
    **dict.fromkeys("یى", "ي"),
    **dict.fromkeys("ةۀ", "ه"),
    "ک": "ك",
    **{chr(ord(zero) + digit): str(digit) for zero in _ZEROS for digit in range(10)},
}
_SAME_LETTER = f"[{''.join(SAME_LETTERS)}]"
# A run of ASCII that no mark follows, or else a character with its marks.
_PIECE = r"[\x00-\x7f]+(?![^\x00-\x7f])|\X"
_ASCII = bytes(range(128))


@cache
def compiled(pattern: str) -> "Pattern[str]":
    import regex  # Slow to import, and ASCII text does without it.

    return regex.compile(pattern)


def beyond_ascii(text: str) -> set[str]:
    """The text's other characters, found far more quickly than a pattern would."""
    return set(text.encode(errors="replace").translate(None, _ASCII).decode())


def tidy(text: str) -> str:
    """Without invisible characters, compatibility forms and optional marks. Accents stay."""
    if text.isascii():
        return text
    text = compiled(TRADE_MARK).sub(" ", compiled(INVISIBLE).sub("", text))
    text = normalize("NFKC", compiled(SIGN).sub(r" \g<0> ", text))
    return compiled(APOSTROPHE).sub("'", compiled(OPTIONAL_MARK).sub("", text))


def fold(text: str) -> str:
    """Tidy, in lower case and without accents. It is for comparing, and not for showing."""
    text = tidy(text).lower()
    if text.isascii():
        return text
    text = normalize("NFC", compiled(ACCENT).sub("", normalize("NFD", text)))
    return compiled(_SAME_LETTER).sub(lambda letter: SAME_LETTERS[letter[0]], text)


class Traced(NamedTuple):
    """A changed text, and where in the original each of its characters starts and ends."""

    text: str
    starts: list[int]
    ends: list[int]


def trace(change: Callable[[str], str], text: str) -> Traced:
    """Apply `tidy` or `fold` so that a place in the result leads back to the page's spelling."""
    change = cache(change)
    pieces = []
    starts: list[int] = []
    ends: list[int] = []
    for match in compiled(_PIECE).finditer(text):
        pieces.append(piece := change(match[0]))
        start, end = match.span()
        if match[0].isascii():
            starts += range(start, end)
            ends += range(start + 1, end + 1)
        else:
            starts += [start] * len(piece)
            ends += [end] * len(piece)
    return Traced("".join(pieces), starts, ends)
