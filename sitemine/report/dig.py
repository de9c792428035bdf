"""A Document Index Graph in each of its formats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import networkx as nx
from rich.text import Text

from sitemine.report.dig_picture import commonest_edges, draw_dig
from sitemine.report.formats.table import Table, Tabular
from sitemine.report.lines import line, shortened
from sitemine.terminal import counted
from sitemine_analysis.dig.build import CountedEdge, Dig

_LISTED = 25


class DigReport(Tabular):
    def __init__(self, dig: Dig) -> None:
        self._dig = dig
        self.nodes = dig.nodes
        self.edges = dig.edges
        self.phrases = tuple(text for text, _ in dig.phrases)

    def to_dict(self) -> dict[str, Any]:
        return {
            "pages": list(self._dig.pages),
            "nodes": list(self.nodes),
            "edges": [
                {
                    "source": source,
                    "target": target,
                    "count": len(found),
                    "occurrences": [place._asdict() for place in found],
                }
                for source, target, found in self.edges
            ],
            "phrases": list(self.phrases),
        }

    def to_networkx(self) -> "nx.DiGraph[str]":
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from((word, {"label": word}) for word in self.nodes)
        for source, target, found in self.edges:
            graph.add_edge(
                source, target, count=len(found), pages=len({place.url for place in found})
            )
        return graph

    def to_graphml(self) -> str:
        return "\n".join(nx.generate_graphml(self.to_networkx(), named_key_ids=True)) + "\n"

    def table(self) -> Table:
        edges = self.to_networkx().edges
        rows = (
            (source, target, *edges[source, target].values()) for source, target, _ in self.edges
        )
        return Table(("source", "target", "count", "pages"), rows)

    def to_svg(self) -> str:
        return draw_dig(self._dig.counted_edges(), self.nodes)

    def lines(self, width: int) -> Iterator[Text]:
        dig = self._dig
        sizes = {"page": dig.pages, "phrase": dig.phrases, "node": dig.nodes, "edge": dig.edges}
        yield Text(", ".join(counted(len(part), noun) for noun, part in sizes.items()) + ".")
        listed = {edge[:2] for edge in commonest_edges(dig.counted_edges(), _LISTED)}
        edges = [edge for edge in dig.edges if edge[:2] in listed]
        yield Text(
            "\nEdges" if len(edges) == len(dig.edges) else "\nCommonest edges, less stop words",
            "bold",
        )
        for source, target, found in edges:
            pages = counted(len({place.url for place in found}), "page")
            yield line(
                (f"{len(found):7,}  ", "cyan"),
                (f"{source} > {target}", ""),
                (f"  in {pages}", "dim"),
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


def _without_single_words(phrases: Sequence[tuple[str, int]]) -> tuple[tuple[str, int], ...]:
    # Text that is not ASCII may be in a script that puts no spaces between words.
    return tuple(pair for pair in phrases if " " in pair[0] or not pair[0].isascii())
