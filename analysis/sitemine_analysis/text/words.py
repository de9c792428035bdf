"""Split text into words, in any script.

Where a script has no spaces, the analyses take the words of ICU's dictionaries. Search takes each
character, with its marks, as a word, and finds a longer word as a phrase, so it misses none.
The report's search runs `SEARCH_WORD` too, so it keeps to the syntax that JavaScript shares.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from icu4py.breakers import WordBreaker

from sitemine_analysis.text.spelling import beyond_ascii, compiled, fold, tidy, trace

_HAN = r"\p{sc=Han}〆"
_KATAKANA = r"\p{sc=Katakana}ー"
_CJK = rf"{_HAN}\p{{sc=Hiragana}}{_KATAKANA}"
_SOUTHEAST_ASIAN = r"\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}"
_UNSPACED = _CJK + _SOUTHEAST_ASIAN
# Their particles stick to foreign words too, as in "Python을".
_WITH_PARTICLES = (r"\p{sc=Hangul}", r"\p{sc=Arabic}", r"\p{sc=Hebrew}", r"\p{sc=Tibetan}")
_NEEDS_OWN_RULES = f"[{_UNSPACED}{''.join(_WITH_PARTICLES)}\\p{{M}}]"

_CJK_CHARACTER = rf"[{_CJK}]\p{{M}}*"
# No word ends after a vowel that is written first or a Khmer subscript sign, or before a vowel.
_CLUSTER = rf"[เ-ไເ-ໄ]?(?=\p{{L}})[{_SOUTHEAST_ASIAN}](?:\u17d2\p{{L}}|[\p{{M}}ะาๅະາ])*"
_CHARACTER = f"{_CJK_CHARACTER}|{_CLUSTER}"
_OTHER_LETTER = rf"[^\p{{P}}\p{{S}}\p{{Z}}\p{{C}}\p{{M}}{_UNSPACED}{''.join(_WITH_PARTICLES)}]"
_SPACED = "|".join(
    [
        rf"(?:{_OTHER_LETTER}+\p{{M}}*)+",
        *(rf"(?:(?=[\p{{L}}\p{{N}}]){script}\p{{M}}*)+" for script in _WITH_PARTICLES),
        r"\p{Nd}+",
    ]
)
_WORD = (
    rf"(?:{_SPACED})(?:['_]+(?:{_SPACED}))*|[{_KATAKANA}]+"
    rf"|((?:[{_HAN}]\p{{M}}*)+|(?:{_CLUSTER})+)"
)
_GAP = r"[^\p{L}\p{N}\p{M}]"
_PUNCTUATION_IN_UNSPACED = rf"(?<=[{_UNSPACED}]) *(?! ){_GAP}+(?=\p{{L}})(?=[{_UNSPACED}])"
SEARCH_WORD = f"({_SPACED}|{_CHARACTER})|{_PUNCTUATION_IN_UNSPACED}"
BREAK = "_"
"""Among search words, punctuation that keeps two unspaced characters from being one word."""

_ZERO_WIDTH_SPACE = "[\u200b\u200c]"
_PART = rf"(?:(?![{_UNSPACED}])[\p{{L}}\p{{N}}\p{{M}}])"
_COMPOUND = f"(?<!{_PART}){_PART}++(?:{_ZERO_WIDTH_SPACE}++{_PART}++)+"

_SPACE_OR_PART = bytes(b if bytes([b]).isalnum() or b in b"'_\n" else 32 for b in range(256))
_LOOSE_JOINERS = re.compile(r"['_](?:(?<!\S.)['_]*|(?<!['_].)['_]*+(?!\S))")
_SPACE_OR_X = b"".join(b" " if bytes([byte]).isspace() else b"x" for byte in range(256))
_SPACE_OR_LOWER = bytes(byte if bytes([byte]).isalnum() else 32 for byte in range(256)).lower()


class Located(NamedTuple):
    """A word, and where the text has it in its own spelling."""

    word: str
    start: int
    end: int


def split_words(text: str) -> list[str]:
    """The words that the analyses count, tidied, with their capitals and accents.

    Runs of katakana stay whole, and hiragana, which is mostly grammar, is passed over.
    """
    if spaced := _spaced_ascii(text):
        return spaced.split()
    return [word for word, _, _ in _words(tidy(text))]


def words_by_line(text: str) -> Iterator[list[str]]:
    """What `split_words` gives for each line."""
    if spaced := _spaced_ascii(text):
        return map(str.split, spaced.split("\n"))
    return map(split_words, text.split("\n"))


def locate_words(text: str) -> list[Located]:
    """What `split_words` gives, with their places."""
    tidied, starts, ends = trace(tidy, text)
    return [Located(word, starts[start], ends[end - 1]) for word, start, end in _words(tidied)]


def search_words(text: str) -> list[str]:
    """The words that search compares, folded. Apostrophes and underscores part them too."""
    if plain := _in_ascii(text, folded=True):
        return _ascii_search_words(plain)
    words = []
    # One foreign name should not send a whole English page the slow way.
    for _, lines in groupby(text.split("\n"), lambda line: line.isascii() and line[:1].isalnum()):
        if plain := _in_ascii(passage := "\n".join(lines), folded=True):
            words += _ascii_search_words(plain)
        else:
            words += [word or BREAK for word in compiled(SEARCH_WORD).findall(fold(passage))]
    return words


def findable_words(text: str) -> list[str]:
    """A page's search words, and then the parts of those that a zero-width space divides."""
    words = search_words(text)
    for _, parts in _compounds(text):
        words += [BREAK, *search_words(parts)]
    return words


def locate_findable_words(text: str) -> list[Located]:
    """What `findable_words` gives, with their places."""
    located = list(_locate_search_words(text, 0))
    for start, parts in _compounds(text):
        located += [Located(BREAK, start, start), *_locate_search_words(parts, start)]
    return located


def characters(word: str) -> list[str]:
    """The characters of an unspaced word, each with its marks."""
    return compiled(_CHARACTER).findall(word)


def is_unspaced(word: str) -> bool:
    return not word.isascii() and compiled(f"[{_UNSPACED}]").match(word) is not None


def needs_own_rules(character: str) -> bool:
    """True if what stands around it decides how it is read."""
    return compiled(_NEEDS_OWN_RULES).match(character) is not None


def count_words(text: str) -> int:
    """Words between spaces.

    A Chinese or Japanese character or a Tibetan syllable counts as one, and a Thai, Lao, Khmer or
    Myanmar character, with its marks, as half.
    """
    utf8 = text.encode(errors="replace")
    if text.isascii() or not _may_be_unspaced(utf8):
        # Counts where words begin, in half the time that making a string of each would take.
        return (b" " + utf8.replace(b"\xc2\xa0", b" ").translate(_SPACE_OR_X)).count(b" x")
    text, whole = compiled(_CJK_CHARACTER).subn(" ", text.replace("\u200b", ""))
    text, halves = compiled(_CLUSTER).subn(" ", text)
    return len(compiled("[་།]").sub(" ", text).split()) + whole + (halves + 1) // 2


def _may_be_unspaced(utf8: bytes) -> bool:
    """Their characters begin with these bytes, which are far quicker to look for."""
    return any(byte in utf8 for byte in b"\xe0\xe1\xe3\xe4\xe5\xe6\xe7\xe8\xe9\xef")


def _in_ascii(text: str, *, folded: bool) -> str | None:
    """The text in ASCII, if that gives the same words, as it does for most English."""
    if not text.isascii():
        for character in beyond_ascii(text):
            if (plain := _ascii_for(character, folded)) is None:
                return None
            text = text.replace(character, plain)
    return text if text.isascii() else None


@lru_cache(maxsize=1 << 12)
def _ascii_for(character: str, folded: bool) -> str | None:
    if needs_own_rules(character):
        return None
    plain = compiled(rf"(?!'){_GAP}").sub(" ", fold(character) if folded else tidy(character))
    return plain if plain.isascii() else None


def _spaced_ascii(text: str) -> str | None:
    """With only white space between the words. A pattern for them would take longer."""
    if not (plain := _in_ascii(text, folded=False)):
        return None
    spaced = plain.encode().translate(_SPACE_OR_PART).decode()
    return _LOOSE_JOINERS.sub("", spaced) if "'" in spaced or "_" in spaced else spaced


def _ascii_search_words(text: str) -> list[str]:
    return text.encode().translate(_SPACE_OR_LOWER).decode().split()


def _words(tidied: str) -> Iterator[tuple[str, int, int]]:
    for match in compiled(_WORD).finditer(tidied):
        start, end = match.span()
        if match[1]:
            for word in WordBreaker(match[1], "und"):
                yield word, start, (start := start + len(word))
        else:
            yield match[0], start, end


def _locate_search_words(text: str, offset: int) -> Iterator[Located]:
    folded, starts, ends = trace(fold, text)
    for match in compiled(SEARCH_WORD).finditer(folded):
        start, end = match.span()
        yield Located(match[1] or BREAK, offset + starts[start], offset + ends[end - 1])


def _compounds(text: str) -> Iterator[tuple[int, str]]:
    """Such a space may join the parts of one word, as in Persian, or stand between two."""
    if "\u200b" in text or "\u200c" in text:
        for match in compiled(_COMPOUND).finditer(text):
            yield match.start(), re.sub(_ZERO_WIDTH_SPACE, " ", match[0])
