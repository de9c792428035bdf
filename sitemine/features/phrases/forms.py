"""A Document Index Graph in each of its formats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import networkx as nx
from rich.text import Text

from sitemine.features.phrases.picture import commonest_edges, draw_dig
from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, shortened
from sitemine.output.terminal import counted
from sitemine_analysis.dig.build import CountedEdge, Dig
from sitemine_analysis.dig.graph import Edge

_LISTED = 25


class DigReport(Tabular):
    def __init__(self, dig: Dig) -> None:
        self._dig = dig
        self.nodes = dig.nodes
        self.phrases = tuple(text for text, _ in dig.phrases)

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(self._dig.edges)

    def to_dict(self) -> dict[str, Any]:
        whole = self.__json__()
        return whole | {"edges": [make() for make in whole["edges"]]}

    def __json__(self) -> dict[str, Any]:
        """For `json_pieces`. All the occurrences at once would be most of the memory used."""
        as_dict = self._edge_as_dict
        return {
            "pages": list(self._dig.pages),
            "nodes": list(self.nodes),
            "edges": [partial(as_dict, at) for at in range(len(self._dig.counted_edges))],
            "phrases": list(self.phrases),
        }

    def _edge_as_dict(self, number: int) -> dict[str, Any]:
        source, target, found = self._dig.edge(number)
        occurrences = [occurrence._asdict() for occurrence in found]
        return {"source": source, "target": target, "count": len(found), "occurrences": occurrences}

    def to_networkx(self) -> "nx.DiGraph[str]":
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from((word, {"label": word}) for word in self.nodes)
        for source, target, count, pages in map(_row, self._dig.edges):
            graph.add_edge(source, target, count=count, pages=pages)
        return graph

    def to_graphml(self) -> str:
        return "\n".join(nx.generate_graphml(self.to_networkx(), named_key_ids=True)) + "\n"

    def table(self) -> Table:
        return Table(("source", "target", "count", "pages"), map(_row, self._dig.edges))

    def to_svg(self) -> str:
        return draw_dig(self._dig.counted_edges, self.nodes)

    def lines(self, width: int) -> Iterator[Text]:
        dig, every = self._dig, self._dig.counted_edges
        sizes = {"page": dig.pages, "phrase": dig.phrases, "node": dig.nodes, "edge": every}
        yield Text(", ".join(counted(len(part), noun) for noun, part in sizes.items()) + ".")
        edges = commonest_edges(every, _LISTED)
        yield Text(
            "\nEdges" if len(edges) == len(every) else "\nCommonest edges, less stop words", "bold"
        )
        for source, target, count, pages in (_row(dig.edge(every.index(e))) for e in edges):
            yield line(
                (f"{count:7,}  ", "cyan"),
                (f"{source} > {target}", ""),
                (f"  in {counted(pages, 'page')}", "dim"),
            )
        phrases = dig.phrases
        if len(phrases) > _LISTED:
            phrases = _without_single_words(phrases)[:_LISTED]
        yield Text("\nPhrases" if phrases == dig.phrases else "\nCommonest phrases", "bold")
        for text, count in phrases:
            yield line((f"{count:7,}  ", "cyan"), (shortened(text, width - 9), ""))


@dataclass(frozen=True, slots=True, kw_only=True)
class DigSummary:
    """What the report shows of a site's graph: the counts, without each occurrence."""

    edges: Sequence[CountedEdge]
    phrases: Sequence[tuple[str, int]]

    def commonest_phrases(self, most: int) -> Sequence[tuple[str, int]]:
        return (_without_single_words(self.phrases) or self.phrases)[:most]

    def to_svg(self) -> str:
        return draw_dig(self.edges)


def _row(edge: Edge) -> tuple[str, str, int, int]:
    source, target, found = edge
    return source, target, len(found), len({occurrence.url for occurrence in found})


def _without_single_words(phrases: Sequence[tuple[str, int]]) -> tuple[tuple[str, int], ...]:
    # Text that is not ASCII may be in a script that puts no spaces between words.
    return tuple(pair for pair in phrases if " " in pair[0] or not pair[0].isascii())
