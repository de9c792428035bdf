"""A tree of topics on which many runs of k-means agree.

This is Fred and Jain's evidence accumulation: two pages are as close as the share of runs that put
them together. The runs differ in their k, their start and the pages that they see.
"""

from itertools import pairwise

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import vstack

from sitemine_analysis.clusters.hierarchical import cut_into
from sitemine_analysis.clusters.partitions import k_means, membership, refined, renumbered
from sitemine_analysis.clusters.space import centred, neighbour_graph, smoothed

_MOST_TOPICS = 80
_LEVELS = 26
_RUNS_PER_LEVEL = 4
_SMALLEST_MEAN_SIZE = 4
_SHARE_OF_RUNS = 0.55
_ROWS_AT_ONCE = 256


class Consensus:
    """Of two or more pages. A level is one cut through the tree."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        self.graph = neighbour_graph(points)
        most = max(2, min(_MOST_TOPICS, len(points) // _SMALLEST_MEAN_SIZE))
        ks = np.unique(np.geomspace(2, most, _LEVELS).round().astype(int))
        chance, smooth = np.random.default_rng(0), centred(smoothed(centred(points), self.graph))
        self.runs = [[k_means(smooth, k, chance) for _ in range(_RUNS_PER_LEVEL)] for k in ks]
        self.merges = _linkage(
            [run for runs in self.runs for run in runs], smoothed(points, self.graph)
        )
        self.heights = np.concatenate([[0], self.merges[:, 2]])[::-1]
        """Item n is the distance at which n + 2 topics become n + 1."""
        gaps = -np.diff(self.heights)
        spans = pairwise([*ks, most + 1])
        self.counts = np.array([k + gaps[k - 2 : end - 2].argmax() for k, end in spans])
        """The number of topics at each level. Each is at the widest gap of its part of the tree."""

    def cut(self, count: int) -> np.ndarray:
        return refined(self.points, renumbered(cut_into(self.merges, count)))


def _linkage(runs: list[np.ndarray], points: np.ndarray) -> np.ndarray:
    """k-means splits a large topic before it parts two small ones, so cosines count too."""
    merges: np.ndarray = linkage(_distances(runs, points), "average")
    return merges


def _distances(runs: list[np.ndarray], points: np.ndarray) -> np.ndarray:
    """The upper half of the matrix, by rows. The whole would be the largest thing in memory."""
    groups = vstack([membership(run) for run in runs]).T.toarray()
    distances, end = np.empty(len(points) * (len(points) - 1) // 2), 0
    for start in range(0, len(points), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        alike = _SHARE_OF_RUNS * (groups[rows] @ groups[start:].T) / len(runs)
        alike += (1 - _SHARE_OF_RUNS) * (points[rows] @ points[start:].T)
        half = alike[~np.tri(*alike.shape, dtype=np.bool_)]
        distances[end : end + len(half)] = (1 - half).clip(min=0)
        end += len(half)
    return distances
