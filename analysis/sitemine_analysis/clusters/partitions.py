"""A partition is an array that gives each page's group number."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

_REFINING_STEPS = 10


def renumbered(groups: np.ndarray) -> np.ndarray:
    numbers: np.ndarray = np.unique(groups, return_inverse=True)[1]
    return numbers


def membership(groups: np.ndarray) -> csr_array:
    """A row for each group, with a one for each of its pages."""
    return csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))


def members(groups: np.ndarray) -> list[np.ndarray]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)


def centroids(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    centres: np.ndarray = normalize(membership(groups) @ points)
    return centres


def refined(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A few steps of spherical k-means, stopping before any group would be lost."""
    for _ in range(_REFINING_STEPS):
        nearest = (points @ centroids(points, groups).T).argmax(axis=1)
        if np.array_equal(nearest, groups) or len(np.unique(nearest)) <= groups.max():
            break
        groups = nearest
    return groups
