"""Draw the commonest edges of a Document Index Graph, with no word over another."""

from collections.abc import Sequence
from itertools import islice
from math import log

import networkx as nx
import numpy as np
from rich.cells import cell_len

from sitemine.output.html import render_fragment
from sitemine_analysis.dig.build import CountedEdge

_MOST_EDGES = 60
_WIDTH = 1000
_EDGE_LENGTH = 95
_HALF_HEIGHT = 11
_CLEARANCE = np.array([26.0, 20.0])
_GAP = 28


def commonest_edges(edges: Sequence[CountedEdge], most: int) -> list[CountedEdge]:
    """At most `most` edges. If some must go, those that touch a stop word go first."""
    if len(edges) <= most:
        return list(edges)
    return list(islice((edge for edge in edges if not edge.stop_words), most)) or list(edges[:most])


def draw_dig(all_edges: Sequence[CountedEdge], nodes: Sequence[str] = ()) -> str:
    edges = [edge for edge in commonest_edges(all_edges, _MOST_EDGES) if edge.source != edge.target]
    graph: nx.Graph[str] = nx.Graph(edge[:2] for edge in edges)
    if len(nodes) <= _MOST_EDGES or not edges:
        graph.add_nodes_from(nodes[:_MOST_EDGES])
    centres, width, height = _arranged(graph, {edge.source for edge in edges})
    most = max((edge.times for edge in edges), default=1)
    arrows = [
        (
            *_on_border(centres[source], centres[target], source),
            *_on_border(centres[target], centres[source], target),
            round(1 + 2.5 * log(times) / log(most + 1), 1),
            f"{source} {target}: {times:,}",
        )
        for source, target, times, _ in edges
    ]
    words = [(word, *np.round(centre, 1), *_half_size(word)) for word, centre in centres.items()]
    caption = f"The {len(edges)} commonest of {len(all_edges):,} edges, less stop words"
    return render_fragment(
        "dig.svg",
        width=round(width),
        height=round(height) + 24,
        arrows=arrows,
        words=words,
        caption=caption if len(all_edges) > _MOST_EDGES else "",
    )


def _half_size(word: str) -> tuple[float, float]:
    return round(3.9 * cell_len(word) + 8, 1), _HALF_HEIGHT


def _on_border(centre: np.ndarray, toward: np.ndarray, word: str) -> np.ndarray:
    """Where a line from a word's centre leaves its box."""
    step = toward - centre
    reach = (np.array(_half_size(word)) + 2) / np.maximum(abs(step), 1e-6)
    point: np.ndarray = np.round(centre + step * reach.min(), 1)
    return point


def _arranged(
    graph: "nx.Graph[str]", sources: set[str]
) -> tuple[dict[str, np.ndarray], float, float]:
    """Lay out each connected part, and set the parts in rows, the largest first."""
    centres: dict[str, np.ndarray] = {}
    x = y = float(_GAP)
    widest, row_height = 360.0, 0.0
    for words in sorted(
        map(sorted, nx.connected_components(graph)), key=lambda part: (-len(part), part)
    ):
        # So that a lone pair reads downward.
        words.sort(key=lambda word: word not in sources)
        halves = np.array([_half_size(word) for word in words])
        points = _separated(_laid_out(graph, words), halves)
        points -= (points - halves).min(axis=0)
        width, height = (points + halves).max(axis=0)
        if x > _GAP and x + width > max(_WIDTH, widest):
            x, y, row_height = _GAP, y + row_height + _GAP, 0.0
        centres |= zip(words, points + np.array([x, y]), strict=True)
        x, row_height = x + width + _GAP, max(row_height, height)
        widest = max(widest, x)
    return centres, widest, y + row_height + _GAP


def _laid_out(graph: "nx.Graph[str]", words: list[str]) -> np.ndarray:
    if len(words) <= 2:
        return np.array([[0.0, 0.0], [0.0, 50.0]])[: len(words)]
    part: nx.Graph[str] = nx.Graph()
    part.add_nodes_from(words)
    part.add_edges_from(graph.edges(words))
    coordinates = nx.kamada_kawai_layout(part)
    length = np.mean(
        [np.linalg.norm(coordinates[one] - coordinates[other]) for one, other in part.edges]
    )
    points = np.array([coordinates[word] for word in words]) * _EDGE_LENGTH / length
    # Turn the long side across, as words are written, and flatten it a little.
    turned: np.ndarray = points @ np.linalg.svd(points, full_matrices=False)[2].T * [1.0, 0.7]
    return turned


def _separated(points: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """Push boxes that are too close apart, along the axis where they need it least."""
    needed = halves[:, None] + halves + _CLEARANCE
    order = np.sign(np.subtract.outer(np.arange(len(points)), np.arange(len(points))))[..., None]
    for _ in range(500):
        offsets = points[:, None] - points + 1e-3 * order
        lacking = needed - abs(offsets)
        clash = (lacking > 0.5).all(axis=2, keepdims=True) & (order != 0)
        if not clash.any():
            break
        easiest = lacking == lacking.min(axis=2, keepdims=True)
        points = points + 0.5 * (clash * easiest * lacking * np.sign(offsets)).sum(axis=1)
    return points
