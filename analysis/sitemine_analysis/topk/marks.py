"""The number that marks an item: "3.", "#3", "Tip 3:", "③", "Third,", "第3位"."""

import re
import unicodedata

from sitemine_analysis.topk.lexicon import ORDINALS
from sitemine_analysis.topk.numerals import spelled_numbers

_SPELLED = {word: n for word, n in spelled_numbers("en").items() if n <= 20} | ORDINALS | {"one": 1}
_IN_CHINESE = re.compile(
    r"第?([一二三四五六七八九十]{1,3})(?:[、，：:.．]|[名位招步点条][、，：:\s])"
)
_AFTER = r"[\s.:)\]|>»、．：）】/–—-]"
_BARE = re.compile(
    r"(?:[^\w\"“‘'$£€]|[Nn]o\.?\s?(?=\d)|[Nn]r\.\s?|第){0,5}(\d{1,4})(?:st|nd|rd|th|位|º|°|\ufe0f?\u20e3)?"
    r"(?:[.:]\D|[.:]$|[^\w.,:%'’+&/-]|\s*[-/]\s|$|(?<=[位\u20e3]))"
)
_NAMED = re.compile(
    r"(?:[^\W\d]{2,14}\s){1,3}?(?:(?:#|[Nn]o\.\s?|[Nn]r\.\s?)(\d{1,3})\b|(\d{1,3})(?=\s?[.:)–—-](?:\s|$)))"
)
_BADGE = re.compile(
    r"(?i)(?:step|tip|day|rule|reason|number|rank|place|platz|slide|pick|idea) (\d{1,3})"
)
_WORDED = re.compile(rf"(?:[A-Za-z]{{2,12}}\s)?({'|'.join(_SPELLED)})\s?[.:,–—-](?:\s|$)", re.I)
_ORNAMENT = re.compile(rf"(?:{_AFTER}|[^\w\"“‘'$£€(\[¿¡#@«「])*")
_HAS_DIGIT = re.compile(r"\d")
_STOP = re.compile("[.:,–—-]")
_LONGEST_MARK = 40
_LONGEST_WORDED = 25


def read_mark(text: str) -> tuple[int | None, str]:
    """The line's number, if it has one, and the rest of it."""
    first = text[:1]
    if (
        not first.isascii()
        and unicodedata.category(first or " ") == "No"
        and (value := unicodedata.numeric(first, 0)) >= 1
    ):
        return int(value), _trimmed(text[1:])
    if match := _IN_CHINESE.match(text):
        return spelled_numbers("zh").get(match[1], 1), _trimmed(text[match.end() :])
    if _HAS_DIGIT.search(text, 0, _LONGEST_MARK):
        if match := _BARE.match(text):
            rest = re.sub(r"^(?:st|nd|rd|th|位|º|°)(?![a-z])", "", text[match.end(1) :])
            return int(match[1]), _trimmed(rest)
        if match := _BADGE.fullmatch(text) or _NAMED.match(text):
            return int(match[1] or match[2]), _trimmed(text[match.end() :])
    if _STOP.search(text, 0, _LONGEST_WORDED) and (match := _WORDED.match(text)):
        return _SPELLED.get(match[1].lower()), _trimmed(text[match.end() :])
    return None, text


def _trimmed(rest: str) -> str:
    ornament = _ORNAMENT.match(rest)
    return rest[ornament.end() if ornament else 0 :]
