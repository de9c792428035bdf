"""A partition is an array that gives each page's group number."""

import numpy as np
from scipy.sparse import csr_array

_REFINING_STEPS = 10
_ROUGH_STEPS = 6
_PART = 0.8
_LEAST_FIT = 0.4


def renumbered(groups: np.ndarray) -> np.ndarray:
    numbers: np.ndarray = np.unique(groups, return_inverse=True)[1]
    return numbers


def membership(groups: np.ndarray) -> csr_array:
    """A row for each group, with a one for each of its pages."""
    starts = np.concatenate([[0], np.bincount(groups).cumsum()])
    pages = np.argsort(groups, kind="stable")
    return csr_array((np.ones(len(groups), np.float32), pages, starts))


def members(groups: np.ndarray) -> list[np.ndarray]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)


def centroids(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    sums = membership(groups) @ points
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-12))


def k_means(points: np.ndarray, k: int, chance: np.random.Generator) -> np.ndarray:
    """One quick, rough run of spherical k-means, on a random part of the pages.

    Hundreds are needed, and scikit-learn spends longer on checking its input than this takes.
    """
    part = points[chance.permutation(len(points))[: max(k, round(_PART * len(points)))]]
    centres, last = part[:k], b""
    for _ in range(_ROUGH_STEPS):
        groups = (part @ centres.T).argmax(axis=1)
        if groups.tobytes() == last:
            break
        last = groups.tobytes()
        # As `centroids`. For so few pages, a sparse matrix takes longer to make than to use.
        sums = (groups == np.arange(groups.max() + 1)[:, None]).astype(part.dtype) @ part
        centres = sums / np.sqrt(np.einsum("ij,ij->i", sums, sums)).clip(min=1e-12)[:, None]
    return renumbered((points @ centres.T).argmax(axis=1))


def f_measure(true: np.ndarray, found: np.ndarray) -> float:
    """Hammouda and Kamel's measure: each true group's best F1, weighted by its size."""
    width = found.max() + 1
    shared = np.bincount(true * width + found, minlength=(true.max() + 1) * width)
    shared = shared.reshape(-1, width)
    sizes = shared.sum(axis=1)
    best = (2 * shared / (sizes[:, None] + shared.sum(axis=0)).clip(min=1)).max(axis=1)
    return float(best @ sizes / len(true))


def refined(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A few steps of spherical k-means, stopping before any group would be lost."""
    for _ in range(_REFINING_STEPS):
        nearest = (points @ centroids(points, groups).T).argmax(axis=1)
        if np.array_equal(nearest, groups) or len(np.unique(nearest)) <= groups.max():
            break
        groups = nearest
    return groups


def likeness(vectors: csr_array, pages: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The mean cosine of each page (a row) with the other pages of each group (a column).

    `pages` are rows of `vectors`, which are too large to copy.
    """
    held = membership(groups)
    # Indices wider than those of the vectors would have SciPy widen theirs.
    cells = (held.data, pages[held.indices].astype(np.intc), held.indptr.astype(np.intc))
    totals = csr_array(cells, (held.shape[0], vectors.shape[0])) @ vectors
    sums = (vectors @ totals.toarray().T)[pages]
    is_own = groups[:, None] == np.arange(sums.shape[1])
    return np.asarray((sums - is_own).clip(min=0) / (np.bincount(groups) - is_own).clip(min=1))


def fitting(vectors: csr_array, pages: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """False for a page that is far less like its group than most of the group's pages are."""
    own = likeness(vectors, pages, groups)[np.arange(len(groups)), groups]
    usual = np.array([np.median(own[rows]) for rows in members(groups)])
    return np.asarray(own > _LEAST_FIT * usual[groups])
