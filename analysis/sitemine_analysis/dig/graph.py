"""The Document Index Graph.

Nodes are words. A directed edge joins two words that are adjacent in a phrase, and remembers
each place where they are, so that the phrases which two pages share can be read off the graph.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import networkx as nx

from sitemine_analysis.text.phrases import Phrase


class Occurrence(NamedTuple):
    url: str
    phrase: int
    """The phrase's number in its page."""
    word: int
    """Where the edge's first word stands in the phrase."""


class Edge(NamedTuple):
    source: str
    target: str
    occurrences: tuple[Occurrence, ...]


class Match(NamedTuple):
    """A run of words in a phrase of each of two pages, which cannot be extended either way."""

    words: tuple[str, ...]
    first: Occurrence
    second: Occurrence


class DocumentIndexGraph:
    """With one page added it is that page's graph, and with more, their cumulative one."""

    def __init__(self) -> None:
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.phrases: dict[str, tuple[Phrase, ...]] = {}

    def add(self, url: str, phrases: Iterable[Phrase]) -> None:
        if url in self.phrases:
            raise ValueError(f"{url} is in the graph already")
        self.phrases[url] = tuple(phrases)
        positions: dict[tuple[str, str], list[tuple[int, int]]] = {}
        for number, (words, _) in enumerate(self.phrases[url]):
            for position in range(len(words) - 1):
                positions.setdefault((words[position], words[position + 1]), []).append(
                    (number, position)
                )
        for (source, target), found in positions.items():
            if (edge := self.graph.get_edge_data(source, target)) is None:
                self.graph.add_edge(source, target, positions={url: found})
            else:
                edge["positions"][url] = found

    def matches(self, first: str, second: str) -> Iterator[Match]:
        """Every shared run of two or more words. A phrase that a page repeats is matched once."""
        theirs = self.phrases[second]
        distinct = set(_first_uses(theirs))
        for number in _first_uses(self.phrases[first]):
            words = self.phrases[first][number].words
            for start in range(len(words) - 1):
                for other, at in self.graph[words[start]][words[start + 1]]["positions"].get(
                    second, ()
                ):
                    rest = theirs[other].words
                    if other not in distinct or (start and at and words[start - 1] == rest[at - 1]):
                        continue
                    length, most = 2, min(len(words) - start, len(rest) - at)
                    while length < most and words[start + length] == rest[at + length]:
                        length += 1
                    yield Match(
                        words[start : start + length],
                        Occurrence(first, number, start),
                        Occurrence(second, other, at),
                    )


def _first_uses(phrases: tuple[Phrase, ...]) -> list[int]:
    first: dict[Phrase, int] = {}
    for number, phrase in enumerate(phrases):
        first.setdefault(phrase, number)
    return list(first.values())
