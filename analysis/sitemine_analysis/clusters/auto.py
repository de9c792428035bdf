"""Find topics without being told how many.

Communities of the nearest-neighbour graph give fine groups, rather too many. Those that belong
together are merged into topics, and stay as the topics' children.
"""

import warnings

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from sitemine_analysis.clusters.merging import Merger, default_weights
from sitemine_analysis.clusters.partitions import centroids, refined, renumbered
from sitemine_analysis.clusters.space import Space, neighbour_graph

_LARGEST_GRAPH = 5000
_RESOLUTION = 3.5
_FULL_RESOLUTION_PAGES = 350
_MOST_FINE_GROUPS = 200


class FineGroups:
    """The communities of a sample of the pages, which is all of them in most corpora."""

    def __init__(self, space: Space) -> None:
        self._space = space
        rows = np.random.default_rng(0).permutation(len(space.latent))[:_LARGEST_GRAPH]
        self.rows = np.sort(rows)
        self._sample = space.subset(self.rows)
        graph = neighbour_graph(self._sample.scaled)
        self.groups = _communities(graph, self._sample.latent)
        self.merger = Merger(self._sample, graph, self.groups)

    def spread(self, topic_of_group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The topic of every page, and its nearest fine group within that topic."""
        points = self._space.latent
        cosines = points @ centroids(self._sample.latent, self.groups).T
        fine = cosines.argmax(axis=1)
        fine[self.rows] = self.groups
        topics = refined(points, topic_of_group[fine])
        return topics, np.where(topics[:, None] == topic_of_group, cosines, -2).argmax(axis=1)


def auto_topics(space: Space, k: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Each page's topic, and its finer topic."""
    fine = FineGroups(space)
    if k is not None and k > fine.groups.max() + 1:
        topics = _k_means(space.latent, k)
        return topics, topics
    return fine.spread(fine.merger.merge(default_weights(), k=k))


def _communities(graph: csr_array, points: np.ndarray) -> np.ndarray:
    # A few pages cannot fill many groups.
    resolution = 1 + (_RESOLUTION - 1) * min(1, len(points) / _FULL_RESOLUTION_PAGES)
    edges = graph.tocoo()
    wanted = (edges.row < edges.col) & (edges.data > 0)
    network: nx.Graph[int] = nx.empty_graph(len(points))
    network.add_weighted_edges_from(
        zip(*(part[wanted].tolist() for part in (edges.row, edges.col, edges.data)), strict=True)
    )
    if not network.number_of_edges():
        return np.arange(len(points))
    found = nx.community.louvain_communities(network, resolution=resolution, seed=0)
    found.sort(key=lambda pages: (-len(pages), min(pages)))
    groups = np.empty(len(points), int)
    for number, pages in enumerate(found):
        groups[list(pages)] = number
    # Scraps join the nearest real group.
    real = min(_MOST_FINE_GROUPS, sum(len(pages) > 1 for pages in found)) or 1
    nearest = (points @ centroids(points, groups)[:real].T).argmax(axis=1)
    return np.where(groups < real, groups, nearest)


def _k_means(points: np.ndarray, k: int) -> np.ndarray:
    # The warning is that identical pages cannot fill k clusters, and then there are fewer.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return renumbered(KMeans(min(k, len(points)), n_init=5, random_state=0).fit_predict(points))
