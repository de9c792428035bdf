"""Agglomerative clustering by average linkage, and its dendrogram."""

from collections.abc import Callable

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array

from sitemine_analysis.clusters.model import Branch
from sitemine_analysis.clusters.threshold import ROUNDING
from sitemine_analysis.dig.paths import SharedPaths

MOST_PAGES = 8000
"""The method holds a distance for every pair of pages: 0.5 GB at this size."""

MOST_LEAVES = 60
_ROWS_AT_ONCE = 256
_TIMES_THE_MEAN = 1.25
_LEAST_THRESHOLD = 0.01


def average_linkage(vectors: csr_array, paths: SharedPaths | None = None) -> np.ndarray:
    """SciPy's linkage matrix for two or more unit rows, with 1 − similarity as the distance."""
    count = vectors.shape[0]
    distances = np.empty(count * (count - 1) // 2)
    columns, filled = vectors.T.tocsr(), 0
    for start in range(0, count, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        band = (vectors[rows] @ columns).toarray()
        band = paths.blend(band, rows, slice(None)) if paths else band
        for row, cosines in enumerate(band, start):
            distances[filled : filled + count - row - 1] = (1 - cosines[row + 1 :]).clip(min=0)
            filled += count - row - 1
    merges: np.ndarray = linkage(distances, method="average")
    return merges


def default_threshold(merges: np.ndarray) -> float:
    """A little above the mean similarity of all pairs, so that it suits long pages and short."""
    sizes = np.concatenate([np.ones(len(merges) + 1), merges[:, 3]])
    pairs = sizes[merges[:, :2].astype(int)].prod(axis=1)
    mean = 1 - float(np.average(merges[:, 2], weights=pairs))
    return min(0.5, max(_LEAST_THRESHOLD, _TIMES_THE_MEAN * mean))


def cut_at_threshold(merges: np.ndarray, threshold: float) -> np.ndarray:
    groups: np.ndarray = fcluster(merges, 1 - threshold + ROUNDING, criterion="distance")
    return groups


def cut_into(merges: np.ndarray, k: int) -> np.ndarray:
    """Exactly k groups, even where merges tie."""
    in_order = merges.copy()
    in_order[:, 2] = np.arange(len(merges))
    groups: np.ndarray = fcluster(in_order, len(merges) - k + 0.5, criterion="distance")
    return groups


def dendrogram(merges: np.ndarray, name: Callable[[list[int]], tuple[str, int]]) -> Branch:
    """The top of the tree. `name` gives the label and size of a leaf that holds these rows."""
    count = len(merges) + 1
    first_drawn = max(count, 2 * count - MOST_LEAVES)

    def rows_under(node: int) -> list[int]:
        rows, stack = [], [node]
        while stack:
            if (top := stack.pop()) < count:
                rows.append(top)
            else:
                stack += map(int, merges[top - count, :2])
        return sorted(rows)

    def branch(node: int) -> Branch:
        if node < first_drawn:
            label, size = name(rows_under(node))
            return Branch(label=label, size=size)
        left, right, distance, _ = merges[node - count]
        children = tuple(sorted((branch(int(left)), branch(int(right))), key=lambda b: -b.size))
        size = sum(child.size for child in children)
        return Branch(size=size, similarity=float(1 - distance), children=children)

    return branch(2 * count - 2)
