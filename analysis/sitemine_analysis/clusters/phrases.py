"""The phrases that could name a group of pages. Each is a path in their Document Index Graph."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from sitemine_analysis.pages import Kind, Page
from sitemine_analysis.text.fields import PROSE, Field, field_texts
from sitemine_analysis.text.keywords import ABOUT_DOCUMENTS
from sitemine_analysis.text.phrases import join_words, page_phrases
from sitemine_analysis.text.vectors import PageVectors

LONGEST_PHRASE = 4
_PAGES_KEPT = 256
_WORDS_KEPT = 1 << 16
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


class _Phrase(NamedTuple):
    words: tuple[str, ...]
    terms: list[int | None]
    """One for each word that is read, and then None."""
    in_title: bool


class PhraseReader:
    """Reads the title and the opening of each page."""

    def __init__(self, vectors: PageVectors) -> None:
        self._vectors = vectors
        term_of = vectors.terms.vocabulary.term_of
        self._term_finder = cache(
            lambda language: lru_cache(_WORDS_KEPT)(partial(term_of, language=language))
        )
        self._phrases = lru_cache(_PAGES_KEPT)(self._read_phrases)
        self._texts = lru_cache(_PAGES_KEPT)(lambda page: list(self._read_texts(page)))

    def shared_paths(
        self, pages: Sequence[int], wanted: set[int]
    ) -> dict[Key, list[tuple[int, Path]]]:
        """The uses of each path that has a wanted term, and that several of the pages have."""
        occurrences: defaultdict[Key, list[tuple[int, _Phrase, int, int]]] = defaultdict(list)
        for page in pages:
            for phrase in self._phrases(page):
                if not wanted.isdisjoint(phrase.terms):
                    for key, start, end in _runs(phrase, wanted):
                        occurrences[key].append((page, phrase, start, end))
        shared = {}
        for key, found in occurrences.items():
            if found[0][0] != found[-1][0] or len(pages) == 1:
                paths = dict.fromkeys((at[0], _path(key, *at[1:])) for at in found)
                uses = [(page, path) for page, path in paths if _names_topic(path)]
                if uses and (uses[0][0] != uses[-1][0] or len(pages) == 1):
                    shared[key] = uses
        return shared

    def as_written(self, words: Sequence[str], pages: Sequence[int]) -> str:
        """With the capitals and hyphens that these pages give it, in mid-sentence if they can."""
        loosely = "[ ‐-]".join(map(re.escape, words)).replace("'", "['’]")
        pattern = re.compile(rf"\b{loosely}\b", re.I)
        # Few texts have the phrase, and the pattern takes far longer to say so.
        needed = max((part for word in words for part in word.split("'")), key=len).casefold()
        in_prose, elsewhere = Counter[str](), Counter[str]()
        for page in pages:
            for field, text, caseless in self._texts(page):
                for found in pattern.finditer(text) if needed in caseless else ():
                    before = text[max(0, found.start() - 2) : found.start()].strip()
                    is_plain = field in PROSE and (before.isalnum() or before == ",")
                    (in_prose if is_plain else elsewhere)[found[0]] += 1
        forms = in_prose or elsewhere
        return min(forms, key=lambda form: (-forms[form], form), default=join_words(words))

    def _read_texts(self, page: int) -> Iterator[tuple[Field, str, str]]:
        vectors, left = self._vectors, _CHARACTERS_READ
        for field, text in field_texts(
            _prose(vectors.pages[page]), vectors.own_titles[page], vectors.fields
        ):
            yield field, text[:left], text[:left].casefold()
            if (left := left - len(text)) <= 0:
                return

    def _read_phrases(self, page: int) -> list[_Phrase]:
        vectors, term_of = self._vectors, self._term_finder(self._vectors.terms.languages[page])
        prose, title = _prose(vectors.pages[page]), vectors.own_titles[page]
        phrases = page_phrases(prose, title, vectors.fields, vectors.terms.stock)
        return [
            _Phrase(
                words,
                [*map(term_of, words[:_WORDS_READ]), None],
                field in (Field.TITLE, Field.KEYWORDS),
            )
            for words, field in islice(phrases, _PHRASES_READ)
        ]


def _prose(page: Page) -> Page:
    prose = [b for b in page.content if b.kind != Kind.CODE and 2 * b.link_chars <= len(b.text)]
    return replace(page, blocks=tuple(prose or page.content), template=frozenset(), main=None)


def _runs(phrase: _Phrase, wanted: set[int]) -> Iterator[tuple[Key, int, int]]:
    """Those that start and end with a term, and have no stop word but one such as "of"."""
    words, terms, _ = phrase
    earliest = 0
    for at in [at for at, term in enumerate(terms) if term in wanted]:
        for start in range(max(earliest, at - LONGEST_PHRASE + 1), at + 1):
            if terms[start] is None:
                continue
            key: Key = ()
            for end in range(start, min(start + LONGEST_PHRASE, len(terms) - 1)):
                if (term := terms[end]) is not None and term not in key:
                    key += (term,)
                    if end >= at:
                        yield key, start, end
                elif words[end] not in _JOINERS:
                    break
        earliest = at + 1


def _path(key: Key, phrase: _Phrase, start: int, end: int) -> Path:
    words, terms, in_title = phrase
    after, is_last = terms[end + 1], end + 1 == len(words)
    ending = (
        Ending.TERM if after is not None else Ending.PUNCTUATION if is_last else Ending.STOP_WORD
    )
    return Path(key, words[start : end + 1], in_title, terms[start - 1], after, ending)


def _names_topic(path: Path) -> bool:
    """False of "notes", and true of a title's "release notes"."""
    words = path.words
    return ABOUT_DOCUMENTS.isdisjoint(words[:-1] if path.in_title and words[1:] else words)
