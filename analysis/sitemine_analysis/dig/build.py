"""The graph of one page, of what a base page reaches, or of a whole site."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from sitemine_analysis.dig.graph import Edge, Occurrence
from sitemine_analysis.dig.shared import SharedPhrases
from sitemine_analysis.pages import Page
from sitemine_analysis.progress import tracked
from sitemine_analysis.shards import for_each
from sitemine_analysis.text.fields import DIG_FIELDS, Field
from sitemine_analysis.text.languages import Language, language_of
from sitemine_analysis.text.phrases import Phrase, join_words, page_phrases
from sitemine_analysis.text.titles import short_titles

_PHRASES_FOR_LANGUAGE = 300


class CountedEdge(NamedTuple):
    source: str
    target: str
    times: int
    stop_words: bool
    """True if either end is a stop word or a number."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Dig:
    pages: tuple[str, ...]
    nodes: tuple[str, ...]
    counted_edges: list[CountedEdge]
    """The commonest first."""
    phrases: tuple[tuple[str, int], ...]
    """Each distinct phrase and how often it occurs, the commonest first."""
    shared: SharedPhrases
    positions: np.ndarray
    """A row of page, phrase and word for each occurrence, edge after edge."""
    starts: np.ndarray
    """The first row of each edge."""

    def edge(self, number: int) -> Edge:
        source, target, times, _ = self.counted_edges[number]
        rows = self.positions[self.starts[number] :][:times].tolist()
        return Edge(source, target, tuple(Occurrence(self.pages[p], at, w) for p, at, w in rows))

    @property
    def edges(self) -> Iterator[Edge]:
        return map(self.edge, range(len(self.counted_edges)))


def build_dig(
    pages: Iterable[Page],
    *,
    only: Collection[str] | None = None,
    fields: Collection[Field] = DIG_FIELDS,
) -> Dig:
    """`only` names the pages to add. The others still show which part of a title is the site's."""
    ordered = sorted(pages, key=lambda page: page.url)
    calls = [
        (page, title, fields)
        for page, title in zip(ordered, short_titles(ordered).pages, strict=True)
        if only is None or page.url in only
    ]
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    rows, languages, counts = array("i"), set(), Counter[str]()
    found = tracked("reading pages", for_each(_read, calls), len(calls))
    shared = SharedPhrases()
    for page, (own, language) in enumerate(found):
        shared.add(calls[page][0].url, own, language)
        phrases = [words for words, _ in own]
        languages.add(language)
        counts.update(map(join_words, phrases))
        for phrase, words in enumerate(phrases):
            for at, ends in enumerate(pairwise([numbers[word] for word in words])):
                rows.extend((*ends, page, phrase, at))
    nodes = sorted(numbers)
    ranks = np.argsort([numbers[word] for word in nodes])
    occurrences = np.frombuffer(rows, np.intc).reshape(-1, 5)
    keys = ranks[occurrences[:, 0]] * len(nodes) + ranks[occurrences[:, 1]]
    distinct, times = np.unique(keys, return_counts=True)
    commonest = np.argsort(-times, kind="stable")
    is_stop = [any(language.term(word) is None for language in languages) for word in nodes]
    return Dig(
        pages=tuple(page.url for page, _, _ in calls),
        nodes=tuple(nodes),
        counted_edges=list(_counted(nodes, is_stop, distinct[commonest], times[commonest])),
        phrases=tuple(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))),
        shared=shared,
        positions=occurrences[np.argsort(keys, kind="stable"), 2:],
        starts=(times.cumsum() - times)[commonest],
    )


def _read(page: Page, title: str, fields: Collection[Field]) -> tuple[list[Phrase], Language]:
    phrases = list(page_phrases(page, title if page.title else "", fields))
    opening = [word for words, _ in phrases[:_PHRASES_FOR_LANGUAGE] for word in words]
    return phrases, language_of(page.written_in, opening)


def _counted(
    nodes: Sequence[str], is_stop: Sequence[bool], keys: np.ndarray, times: np.ndarray
) -> Iterator[CountedEdge]:
    for key, found in zip(map(int, keys), times.tolist(), strict=True):
        source, target = divmod(key, len(nodes))
        yield CountedEdge(nodes[source], nodes[target], found, is_stop[source] or is_stop[target])


def reachable(pages: Iterable[Page], base: str) -> set[str]:
    """The base page, the pages that it links to, and theirs in turn."""
    links = {page.url: page.links for page in pages}
    found, waiting = {base}, [base]
    while waiting:
        new = {link.target for link in links.get(waiting.pop(), ())} - found
        found |= new
        waiting += new
    return found
