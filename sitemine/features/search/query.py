"""Read a query in the light of the site: which of its words count, and in which forms."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sitemine.snapshot.reader import SnapshotReader
from sitemine.store.pages.stored_pages import beginnings
from sitemine.store.search.full_text import Index
from sitemine_analysis.text.distance import edit_distance
from sitemine_analysis.text.languages import Language
from sitemine_analysis.text.search_phrases import ADVERBS, SearchPhrase, read_phrases
from sitemine_analysis.text.spelling import fold
from sitemine_analysis.text.words import is_unspaced, split_words

_LETTERS_FOR_WORDS = 3_000_000
_SHORTEST_STEM = 4
_SHORTEST_TO_CORRECT = 4
_LETTERS_PER_SLIP = 4
_MOST_SLIPS = 2


class Query(NamedTuple):
    phrases: list[SearchPhrase]
    """Those that count."""
    suggestion: str | None
    """The query with the site's own words for those that it lacks, if there are close ones."""


class QueryReader:
    def __init__(self, reader: SnapshotReader, index: Index, language: Language) -> None:
        self._reader, self._index, self._language = reader, index, language

    def read(self, text: str) -> Query:
        typed = read_phrases(text)
        # Signs count only in a query that has no words, and stop words in one that has no others.
        typed = [phrase for phrase in typed if phrase.words] or typed
        typed = [*map(self._with_compound, typed, typed[1:]), *typed[-1:]]
        parts = list(dict.fromkeys(part for phrase in typed for part in self._parts(phrase)))
        counted = [part for part in parts if not self._is_stop_word(part)] or parts
        phrases = list(map(self._with_inflections, counted))
        suggestion = text
        for phrase in phrases:
            if len(phrase.words) == 1 and not self._index.pages_with(phrase):
                word = next(iter(split_words(phrase.typed)), "")
                suggestion = re.sub(rf"\b{re.escape(word)}\b", self._corrected(word), suggestion)
        return Query(phrases, None if suggestion == text else suggestion)

    def _with_compound(self, verb: SearchPhrase, after: SearchPhrase) -> SearchPhrase:
        if verb.is_quoted or len(verb.words) != 1 or " ".join(after.words) not in ADVERBS:
            return verb
        whole = SearchPhrase.exactly(verb.words[0] + after.words[0])
        if self._language.code != "en" or not self._index.pages_with(whole):
            return verb
        return (
            whole if self._is_stop_word(verb) else verb._replace(inflections=frozenset(whole.words))
        )

    def _parts(self, phrase: SearchPhrase) -> Iterator[SearchPhrase]:
        """`select_related` stays whole if the site has it, and a Japanese question falls apart."""
        words = [] if phrase.is_quoted else split_words(phrase.typed)
        if len(words) > 1 and not self._index.pages_with(phrase):
            yield from filter(lambda part: part.words, map(SearchPhrase.loosely, words))
        else:
            yield phrase

    def _is_stop_word(self, phrase: SearchPhrase) -> bool:
        words = split_words(phrase.typed)
        # "IT" and "WHO" are names, and "ALL" and "BETWEEN" are SQL.
        is_name = phrase.is_quoted or len(words) != 1 or (words[0].isupper() and words[0][1:])
        return not is_name and words[0].lower() in self._language.stop_words

    def _with_inflections(self, phrase: SearchPhrase) -> SearchPhrase:
        """The index stems only English. Other languages' forms are looked up among the site's."""
        language = self._language
        if language.code == "en" or phrase.is_quoted or len(phrase.words) != 1:
            return phrase
        stem = language.term(next(iter(split_words(phrase.typed)), "").lower()) or ""
        if len(stem) < _SHORTEST_STEM or is_unspaced(stem):
            return phrase
        forms = (word for word, folded in self._folded.items() if folded.startswith(stem[:-1]))
        own = (SearchPhrase.exactly(word).words for word in forms if language.term(word) == stem)
        return phrase._replace(inflections=frozenset(words[0] for words in own if len(words) == 1))

    def _corrected(self, word: str) -> str:
        """The nearest of the site's words, and of those the commonest."""
        folded = fold(word)
        if len(word) < _SHORTEST_TO_CORRECT or not word.isalpha() or is_unspaced(word):
            return word
        most = min(_MOST_SLIPS, len(word) // _LETTERS_PER_SLIP)
        near = (
            (distance, -self._words[own], own)
            for own, other in self._folded.items()
            if abs(len(other) - len(folded)) <= most and other[:1] == folded[:1]
            if 0 < (distance := edit_distance(folded, other)) <= most
        )
        return min(near, default=(0, 0, word))[2]

    @cached_property
    def _words(self) -> Counter[str]:
        """Of a large site, those of the titles and of the start of each page."""
        reader = self._reader
        letters = _LETTERS_FOR_WORDS // max(1, len(reader.originals))
        pages = beginnings(reader.connection, reader.crawl.id, letters)
        # The last word may be cut short.
        texts = (
            f"{title} {text.rpartition(' ')[0] if len(text) >= letters else text}"
            for _, title, _, text in pages
        )
        return Counter(word for text in texts for word in set(split_words(text.lower())))

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {word: fold(word) for word in self._words}
