"""Split prose into sentences, and tell a whole sentence from a scrap or a piece of code."""

import re

from sitemine_analysis.text.words import count_words

_CLOSERS = "\"'”’»)\\]」』）"
_BOUNDARY = re.compile(rf"[.!?।؟]+[{_CLOSERS}]*\s+|[。！？]+[{_CLOSERS}]*\s*")
_ENDING = re.compile(rf"(?<![.\s])[.!?।؟。！？][{_CLOSERS}]*$")
_ABBREVIATION = re.compile(
    r"(?:^|[\s(])(?:[A-Z]|(?:\w\.)+\w|(?i:approx|cf|ch|co|corp|dr|eq|fig|inc|jr|ltd|mr|mrs|ms|"
    r"prof|resp|sr|st|vol|vs|bzw|ca|ggf|nr|vgl)|No|pp?)\.$"
)
_CODE = re.compile(r"[{}]|[=!<>+-]=|=>|::=|\);|&&|\|\||</|/>|\$\(|\\[a-z(\[]|>>>|\w=\S.*\w=\S|://")
_SYMBOL = re.compile(r"[\d=<>\[\]|*\\/_#$%@+~^]")


def split_sentences(text: str) -> list[str]:
    sentences, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        end = boundary.end()
        candidate = text[start:end].rstrip()
        goes_on = text[end : end + 1].islower() and not _is_name(text[end : end + 40])
        # A bracket left open for this long was never going to be closed.
        in_brackets = len(candidate) < 400 and candidate.count("(") > candidate.count(")")
        if not (goes_on or in_brackets or _ABBREVIATION.search(candidate[-12:])):
            sentences.append(candidate)
            start = end
    return [*sentences, text[start:].strip()] if text[start:].strip() else sentences


def is_whole_prose(sentence: str) -> bool:
    """True if it ends as a sentence does, and reads as words and not as code."""
    return (
        _ENDING.search(sentence[-6:]) is not None
        and count_words(sentence) >= 4
        and (sentence[0].isalpha() or sentence[0] in '"“‘«¿¡「')
        and sentence.count("(") == sentence.count(")")
        and not _CODE.search(sentence)
        and len(_SYMBOL.findall(sentence)) * 7 < len(sentence)
    )


def _is_name(text: str) -> bool:
    """A name such as pg_dump or iPhone may open a sentence in lower case."""
    word = text.partition(" ")[0]
    return "_" in word or not word.islower()
