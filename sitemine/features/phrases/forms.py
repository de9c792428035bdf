"""A Document Index Graph in each of its formats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import networkx as nx
from rich.text import Text

from sitemine.features.phrases.groups import PhraseGroup
from sitemine.features.phrases.picture import commonest_edges, draw_dig
from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import line, shortened
from sitemine.output.terminal import counted
from sitemine_analysis.dig.build import CountedEdge, Dig
from sitemine_analysis.dig.graph import Edge

_LISTED = 25
_LISTED_IN_PART = 5


class DigReport(Tabular):
    def __init__(self, dig: Dig, groups: Sequence[PhraseGroup]) -> None:
        self._dig, self._groups = dig, groups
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
            "shared": [
                group._asdict() | {"phrases": [phrase._asdict() for phrase in group.phrases]}
                for group in self._groups
            ],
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
        site, *parts = self._groups
        if site.phrases:
            yield Text("\nPhrases that the most pages share", "bold")
            yield from _bars(site.phrases[:_LISTED], width)
        for group in parts:
            yield Text()
            yield line((f"In the {group.kind} {group.name}", "bold"))
            yield from _bars(group.phrases[:_LISTED_IN_PART], width)
        if parts:
            return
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
        if len(dig.phrases) <= _LISTED:
            yield Text("\nPhrases", "bold")
            yield from _bars(dig.phrases, width)


@dataclass(frozen=True, slots=True, kw_only=True)
class DigSummary:
    """What the report shows of a site's graph: the counts, without each occurrence."""

    edges: Sequence[CountedEdge]
    groups: Sequence[PhraseGroup]

    def to_svg(self) -> str:
        return draw_dig(self.edges)


def _row(edge: Edge) -> tuple[str, str, int, int]:
    source, target, found = edge
    return source, target, len(found), len({occurrence.url for occurrence in found})


def _bars(phrases: Sequence[tuple[str, int]], width: int) -> Iterator[Text]:
    for text, count in phrases:
        yield line((f"{count:7,}  ", "cyan"), (shortened(text, width - 9), ""))
