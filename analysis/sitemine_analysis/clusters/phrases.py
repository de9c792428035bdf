"""The phrases that could name a group of pages. Each is a path in their Document Index Graph."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from sitemine_analysis.pages import Kind, Page
from sitemine_analysis.text.fields import PROSE, Field, field_texts
from sitemine_analysis.text.keywords import ABOUT_DOCUMENTS
from sitemine_analysis.text.phrases import join_words, page_phrases
from sitemine_analysis.text.vectors import PageVectors

LONGEST_PHRASE = 4
_PHRASES_READ = 90
_WORDS_READ = 60
_CHARACTERS_READ = 4000
_JOINERS = frozenset("and of de du des und von y e et".split())

Key = tuple[int, ...]
"""A phrase's terms."""


class Ending(IntEnum):
    """What comes after a path."""

    TERM = 0
    STOP_WORD = 1
    PUNCTUATION = 2


class Path(NamedTuple):
    key: Key
    words: tuple[str, ...]
    in_title: bool
    before: int | None
    """The term before it, if a term comes directly before."""
    after: int | None
    ending: Ending


class PhraseReader:
    def __init__(self, vectors: PageVectors) -> None:
        self._vectors = vectors
        self._vocabulary = vectors.terms.vocabulary
        self._paths: dict[int, list[Path]] = {}

    def paths(self, page: int) -> list[Path]:
        """Those in the title and the opening of a page."""
        if page not in self._paths:
            self._paths[page] = list(dict.fromkeys(self._read(page)))
        return self._paths[page]

    def as_written(self, words: Sequence[str], pages: Sequence[int]) -> str:
        """With the capitals and hyphens that these pages give it, in mid-sentence if they can."""
        loosely = "[ ‐-]".join(map(re.escape, words)).replace("'", "['’]")
        pattern = re.compile(rf"\b{loosely}\b", re.I)
        in_prose, elsewhere = Counter[str](), Counter[str]()
        for page in pages:
            for field, text in self._texts(page):
                for found in pattern.finditer(text):
                    before = text[max(0, found.start() - 2) : found.start()].strip()
                    is_plain = field in PROSE and (before.isalnum() or before == ",")
                    (in_prose if is_plain else elsewhere)[found[0]] += 1
        forms = in_prose or elsewhere
        return min(forms, key=lambda form: (-forms[form], form), default=join_words(words))

    def _texts(self, page: int) -> Iterator[tuple[Field, str]]:
        vectors, left = self._vectors, _CHARACTERS_READ
        for field, text in field_texts(
            _prose(vectors.pages[page]), vectors.own_titles[page], vectors.fields
        ):
            yield field, text[:left]
            if (left := left - len(text)) <= 0:
                return

    def _read(self, page: int) -> Iterator[Path]:
        vectors, language = self._vectors, self._vectors.terms.languages[page]
        prose, title = _prose(vectors.pages[page]), vectors.own_titles[page]
        phrases = page_phrases(prose, title, vectors.fields, vectors.terms.stock)
        for words, field in islice(phrases, _PHRASES_READ):
            in_title = field in (Field.TITLE, Field.KEYWORDS)
            terms = [self._vocabulary.term_of(word, language) for word in words[:_WORDS_READ]]
            for path in _paths(words, terms, in_title=in_title):
                # "Notes" names no topic, and "release notes" does.
                if ABOUT_DOCUMENTS.isdisjoint(
                    path.words[: -1 if in_title and path.words[1:] else None]
                ):
                    yield path


def _prose(page: Page) -> Page:
    prose = [b for b in page.content if b.kind != Kind.CODE and 2 * b.link_chars <= len(b.text)]
    return replace(page, blocks=tuple(prose or page.content), template=frozenset(), main=None)


def _paths(words: tuple[str, ...], terms: list[int | None], *, in_title: bool) -> Iterator[Path]:
    """Runs that start and end with a term, and have no stop word but one such as "of"."""
    padded = [*terms, None]
    for start in (at for at, term in enumerate(terms) if term is not None):
        key: Key = ()
        for end in range(start, min(start + LONGEST_PHRASE, len(terms))):
            if (term := terms[end]) is not None and term not in key:
                key += (term,)
                after, is_last = padded[end + 1], end + 1 == len(words)
                ending = (
                    Ending.TERM
                    if after is not None
                    else Ending.PUNCTUATION
                    if is_last
                    else Ending.STOP_WORD
                )
                yield Path(key, words[start : end + 1], in_title, padded[start - 1], after, ending)
            elif words[end] not in _JOINERS:
                break
