"""Read a query as phrases."""

import re
from typing import NamedTuple, Self

from sitemine_analysis.text.particles import with_particles, without_particle
from sitemine_analysis.text.spelling import fold
from sitemine_analysis.text.words import search_words

PHRASE = r'["“„«]([^"“”„«»]+)["”“»]|(\S+)'
ADVERBS = ("back", "down", "in", "off", "on", "out", "over", "up")
"""With the verb before it, each may be written as one word, as "back up" and "log in" are."""


class SearchPhrase(NamedTuple):
    """Words that must stand together. Signs on their own make a phrase with no words."""

    typed: str
    words: tuple[str, ...]
    is_quoted: bool = False
    """Whether a page must have it."""
    inflections: frozenset[str] = frozenset()
    """Other forms of its word, if it has only one."""

    @classmethod
    def exactly(cls, typed: str) -> Self:
        return cls(typed, tuple(search_words(typed)))

    @classmethod
    def loosely(cls, typed: str) -> Self:
        """Less any particle that an apostrophe sets off."""
        folded = fold(typed)
        return cls(typed, tuple(search_words(without_particle(folded) if "'" in folded else typed)))

    def forms(self) -> list[set[str]]:
        """For each word, those that a page may have in its place."""
        return [
            {word, *self.inflections}
            if word.isascii()
            else with_particles(word) | with_particles(without_particle(word)) | self.inflections
            for word in self.words
        ]


def read_phrases(query: str) -> list[SearchPhrase]:
    """One for each pair of quotes, and for each other run between spaces."""
    return [
        SearchPhrase.exactly(quoted)._replace(is_quoted=True)
        if quoted
        else SearchPhrase.loosely(run)
        for quoted, run in re.findall(PHRASE, query)
    ]
