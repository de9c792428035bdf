"""Split a page into phrases: runs of words with no punctuation between them."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sitemine_analysis.pages import Page
from sitemine_analysis.text.fields import Field, field_texts
from sitemine_analysis.text.words import is_unspaced, words_by_line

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
        marked = text.replace("\n", " ") if field == Field.KEYWORDS else _BREAK.sub("\n", text)
        for words in filter(None, words_by_line(marked.lower())):
            yield Phrase(tuple(words), field)


def join_words(words: Sequence[str]) -> str:
    """With no space between the words of a script that has none."""
    text = ""
    for word in words:
        is_joined = not text or (is_unspaced(text[-1]) and is_unspaced(word))
        text += word if is_joined else f" {word}"
    return text
