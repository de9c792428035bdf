"""Split prose into sentences, and tell a whole sentence from a scrap or a piece of code."""

import re

from sentencex import segment

from sitemine_analysis.text.detection import primary
from sitemine_analysis.text.words import count_words

_CLOSERS = "\"'”’»)\\]」』）"
_ENDING = re.compile(rf"(?<![.\s])[.!?।؟。！？][{_CLOSERS}]*$")
_CODE = re.compile(r"[{}]|[=!<>+-]=|=>|::=|\);|&&|\|\||</|/>|\$\(|\\[a-z(\[]|>>>|\w=\S.*\w=\S|://")
_SYMBOL = re.compile(r"[\d=<>\[\]|*\\/_#$%@+~^]")


def split_sentences(text: str, lang: str = "") -> list[str]:
    """By the abbreviations and the punctuation of that language, or else of English."""
    sentences = segment(primary(lang) or "en", text)
    return list(filter(None, map(str.strip, sentences)))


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
