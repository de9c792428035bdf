"""The graph of one page, of what a base page reaches, or of a whole site."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from sitemine_analysis.dig.graph import DocumentIndexGraph, Edge
from sitemine_analysis.pages import Page
from sitemine_analysis.text.fields import DIG_FIELDS, Field
from sitemine_analysis.text.languages import language_of
from sitemine_analysis.text.phrases import join_words, page_phrases
from sitemine_analysis.text.titles import short_titles

_WORDS_FOR_LANGUAGE = 300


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
    edges: tuple[Edge, ...]
    """The commonest first."""
    phrases: tuple[tuple[str, int], ...]
    """Each distinct phrase and how often it occurs, the commonest first."""
    stop_words: frozenset[str]
    """The nodes that are stop words or numbers."""

    def counted_edges(self) -> list[CountedEdge]:
        return [
            CountedEdge(
                source, target, len(found), not self.stop_words.isdisjoint((source, target))
            )
            for source, target, found in self.edges
        ]


def build_dig(
    pages: Iterable[Page],
    *,
    only: Collection[str] | None = None,
    fields: Collection[Field] = DIG_FIELDS,
) -> Dig:
    """`only` names the pages to add. The others still show which part of a title is the site's."""
    ordered = sorted(pages, key=lambda page: page.url)
    index = DocumentIndexGraph()
    languages = set()
    for page, title in zip(ordered, short_titles(ordered).pages, strict=True):
        if only is None or page.url in only:
            index.add(page.url, page_phrases(page, title if page.title else "", fields))
            opening = index.phrases[page.url][:_WORDS_FOR_LANGUAGE]
            languages.add(
                language_of(page.lang, [word for phrase in opening for word in phrase.words])
            )
    counts = ((join_words(words), count) for words, count in index.phrase_counts().items())
    return Dig(
        pages=tuple(index.phrases),
        nodes=tuple(sorted(index.graph)),
        edges=tuple(sorted(index.edges(), key=lambda edge: (-len(edge.occurrences), edge[:2]))),
        phrases=tuple(sorted(counts, key=lambda pair: (-pair[1], pair[0]))),
        stop_words=frozenset(
            word
            for word in index.graph
            if any(language.term(word) is None for language in languages)
        ),
    )


def reachable(pages: Iterable[Page], base: str) -> set[str]:
    """The base page, the pages that it links to, and theirs in turn."""
    links: nx.DiGraph[str] = nx.DiGraph()
    links.add_node(base)
    links.add_edges_from(
        (page.url, target) for page in pages for target in {a.target for a in page.links}
    )
    return {base, *nx.descendants(links, base)}
