"""Runs of words in prose, in a form that their inflections share."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sitemine_analysis.pages import Block, Kind, Page
from sitemine_analysis.text.languages import Language
from sitemine_analysis.text.words import Located, count_words, locate_words

LONGEST = 10
"""In words."""

_PLAIN_WORD = re.compile(r"\w+(?:['’]\w+)*")
_BEYOND_ALPHABETS = re.compile("[\u0300-\u036f\u0590-\u1fff\u2e80-\U0010ffff]")
_TRAIL = re.compile(r"^[^.]{1,60}\s[>›»]\s[^.]{1,60}\s[>›»]\s")
_FEWEST_WORDS = 7
_MOST_LINKED = 0.6

Key = tuple[str, ...]


class Words(NamedTuple):
    located: list[Located]
    stems: Key
    is_empty: tuple[bool, ...]
    """Whether each is a stop word or a number."""


def read(text: str, language: Language) -> Words:
    if _BEYOND_ALPHABETS.search(text):
        located = locate_words(text)
    else:
        located = [Located(word[0], *word.span()) for word in _PLAIN_WORD.finditer(text)]
    forms = [_stem(word.word, language) for word in located]
    return Words(located, tuple(stem for stem, _ in forms), tuple(empty for _, empty in forms))


@lru_cache(maxsize=1 << 17)
def _stem(word: str, language: Language) -> tuple[str, bool]:
    term = language.term(lower := word.lower().replace("’", "'"))
    return term or lower, term is None


def prose(page: Page) -> Iterator[tuple[int, Block]]:
    """The blocks of the main text that are sentences, with their indexes."""
    blocks = page.blocks[:]
    for at in page.main_indexes:
        block = blocks[at]
        if (
            block.kind not in Kind.HEADINGS
            and block.kind not in (Kind.CODE, Kind.TERM)
            and block.link_chars <= _MOST_LINKED * len(block.text)
            and not _TRAIL.search(block.text)
            and count_words(block.text) >= _FEWEST_WORDS
        ):
            yield at, block
