"""Split a page into phrases: runs of words with no punctuation between them."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sitemine_analysis.pages import Page
from sitemine_analysis.text.fields import Field, field_texts
from sitemine_analysis.text.words import characters, is_unspaced, split_words

_BREAK = re.compile(
    r"[,;:!?()\[\]{}<>\"“”«»|•·—–=…\t\n\u3001-\u3003\u3008-\u3011\u3041-\u309f，；：！？（）،؛؟।།។။]|\.(?!\w)|\s[-/]\s"
)


class Phrase(NamedTuple):
    words: tuple[str, ...]
    """In lower case, and not stemmed."""
    field: Field


def page_phrases(
    page: Page, title: str, fields: Collection[Field], stock: frozenset[str] = frozenset()
) -> Iterator[Phrase]:
    for field, text in field_texts(page, title, fields, stock):
        # A keyword is a phrase already.
        for part in [text] if field == Field.KEYWORDS else _BREAK.split(text):
            if words := split_words(part.lower()):
                yield Phrase(tuple(words), field)


def join_words(words: Sequence[str]) -> str:
    """Undo `split_words`, which gives overlapping pairs for scripts without spaces."""
    text = ""
    for word in words:
        if text and is_unspaced(text[-1]) and is_unspaced(word):
            pair = characters(word)
            text += pair[1] if len(pair) == 2 and text.endswith(pair[0]) else word
        else:
            text += f" {word}" if text else word
    return text
