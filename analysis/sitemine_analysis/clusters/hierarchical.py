"""Agglomerative clustering by average linkage, and its dendrogram."""

from collections.abc import Callable

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array

from sitemine_analysis.clusters.model import Branch
from sitemine_analysis.clusters.threshold import ROUNDING

MOST_PAGES = 8000
"""The method holds a distance for every pair of pages: 0.5 GB at this size."""

MOST_LEAVES = 60
_ROWS_AT_ONCE = 256
_TIMES_THE_MEAN = 1.25


def average_linkage(vectors: csr_array) -> np.ndarray:
    """SciPy's linkage matrix for two or more unit rows, with 1 − cosine as the distance."""
    count = vectors.shape[0]
    distances = np.empty(count * (count - 1) // 2)
    columns, filled = vectors.T.tocsr(), 0
    for start in range(0, count, _ROWS_AT_ONCE):
        band = (vectors[start : start + _ROWS_AT_ONCE] @ columns).toarray()
        for row, cosines in enumerate(band, start):
            distances[filled : filled + count - row - 1] = (1 - cosines[row + 1 :]).clip(min=0)
            filled += count - row - 1
    merges: np.ndarray = linkage(distances, method="average")
    return merges


def default_threshold(vectors: csr_array) -> float:
    """A little above the mean cosine of all pairs, so that it suits long pages and short."""
    count = vectors.shape[0]
    total = float((vectors.sum(axis=0) ** 2).sum())
    return min(0.5, max(0.01, _TIMES_THE_MEAN * (total - count) / (count * (count - 1))))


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
