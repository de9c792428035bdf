"""Place pages on a plane: topics that are alike lie close, and so do the pages within a topic."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.text.vectors import Sketcher

MOST_TOPICS = 60
_SEPARATING_STEPS = 300
_PAGES_FOR_AXES = 300


def lay_out(matrix: csr_array, topics: Sequence[np.ndarray]) -> dict[int, tuple[float, float]]:
    """x and y, from 0 to 1, for the rows of the first topics."""
    topics = topics[:MOST_TOPICS]
    if not topics:
        return {}
    sketcher = Sketcher(matrix)
    radii = np.sqrt([len(rows) + 2 for rows in topics])
    centroids = np.array(
        [sum(some.sum(axis=0) for some in sketcher.rows(rows)) / len(rows) for rows in topics]
    )
    directions = centroids / np.linalg.norm(centroids, axis=1, keepdims=True).clip(min=1e-9)
    directions -= directions.mean(axis=0)
    centres = _on_plane(directions, _main_axes(directions))
    centres = _apart(
        centres / abs(centres).max().clip(min=1e-9) * np.linalg.norm(radii), radii * 1.15
    )
    discs = (
        centre + radius * _in_disc(_pages_on_plane(sketcher, rows, mean))
        for rows, mean, centre, radius in zip(topics, centroids, centres, radii, strict=True)
    )
    points = np.vstack(list(discs))
    points -= points.min(axis=0)
    points = (points / points.max().clip(min=1e-9)).round(4)
    return {
        row: (x, y)
        for row, (x, y) in zip(np.concatenate(topics).tolist(), points.tolist(), strict=True)
    }


def _pages_on_plane(sketcher: Sketcher, rows: np.ndarray, mean: np.ndarray) -> np.ndarray:
    [sample] = sketcher.rows(rows[:: len(rows) // _PAGES_FOR_AXES + 1])
    axes = _main_axes(sample - mean)
    return np.vstack([_on_plane(some - mean, axes) for some in sketcher.rows(rows)])


def _main_axes(centred: np.ndarray) -> np.ndarray:
    """The first two principal components."""
    axes = np.linalg.svd(centred.astype(np.float64), full_matrices=False)[2][:2]
    return np.asarray(axes * np.sign(axes.sum(axis=1, keepdims=True) + 1e-12))


def _on_plane(centred: np.ndarray, axes: np.ndarray) -> np.ndarray:
    flat: np.ndarray = np.pad(centred @ axes.T, ((0, 0), (0, 2 - len(axes))))
    return flat.round(6)


def _in_disc(points: np.ndarray) -> np.ndarray:
    """Spread evenly, keeping the order of directions and of distances from the middle."""
    turns, steps = (
        (values.argsort(kind="stable").argsort() + 1) / len(points)
        for values in (np.arctan2(*points.T), np.hypot(*points.T))
    )
    directions = np.column_stack([np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)])
    return np.asarray(directions * np.sqrt(steps)[:, None])


def _apart(centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    needed = (radii[:, None] + radii) * (1 - np.eye(len(radii)))
    centres = centres + 1e-3 * np.random.default_rng(0).normal(size=centres.shape)
    for _ in range(_SEPARATING_STEPS):
        offsets = centres[:, None] - centres
        distances = np.linalg.norm(offsets, axis=2).clip(min=1e-9)
        pushes = offsets * ((needed - distances).clip(min=0) / distances)[..., None]
        centres = 0.998 * centres + 0.4 * pushes.sum(axis=1)
    return np.asarray(centres)
