"""The space in which topics are looked for: latent semantic analysis, and nearest neighbours."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy.linalg import qr, svd
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from sitemine_analysis.dig.paths import SharedPaths

DIMENSIONS = 100
_WEIGHT_OF_MEANING = 0.7
# Few dimensions show broad topics and many show narrow ones, so neighbours are judged at each.
_SCALES = (15, 30, DIMENSIONS)
_NEIGHBOURS = 20
_ROWS_AT_ONCE = 128
_SPARE_DIMENSIONS, _POWER_STEPS = 10, 4
_THREADS = ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """More would mostly wait for each other, and might round otherwise on another machine."""
    with _THREADS.limit(limits=1):
        yield


def latent_points(terms: csr_array | np.ndarray, dimensions: int = DIMENSIONS) -> np.ndarray:
    """A row of unit length for each page, with the strongest dimension first."""
    axes, strengths = _strongest_axes(terms, dimensions)
    return unit(axes * strengths)


def _strongest_axes(matrix: csr_array | np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Left singular vectors and their values, by subspace iteration (Halko et al., 2011).

    Importing scikit-learn for this would take a tenth of a small site's report.
    """
    is_wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if is_wide else matrix
    count = min(count, tall.shape[1])
    start = np.random.RandomState(0).normal(size=(tall.shape[1], count + _SPARE_DIMENSIONS))
    basis = start.astype(matrix.dtype)
    for _ in range(_POWER_STEPS):
        basis = qr(tall.T @ (tall @ basis), mode="economic")[0]
    basis = qr(tall @ basis, mode="economic")[0]
    left, values, right = svd(basis.T @ tall, full_matrices=False)
    axes = right[:count].T if is_wide else basis @ left[:, :count]
    return axes, values[:count]


def unit(points: np.ndarray) -> np.ndarray:
    """Rows of length 1. One that is as good as zero stays as it is."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.asarray(points / np.where(lengths < 10 * np.finfo(lengths.dtype).eps, 1, lengths))


def blended_points(terms: csr_array, paths: SharedPaths, sample: int) -> np.ndarray:
    """As `latent_points`, from each page's blend with the first `sample` (Nyström's method)."""
    columns = terms[:sample].T.tocsr()

    def blends(rows: slice) -> np.ndarray:
        return paths.blend((terms[rows] @ columns).toarray(), rows, slice(sample))

    square = blends(slice(sample))
    axes, values = _strongest_axes(square, DIMENSIONS)
    axes /= np.sqrt(values.clip(min=1e-6))
    later = (slice(start, start + sample) for start in range(sample, terms.shape[0], sample))
    return unit(np.vstack([square @ axes, *(blends(r) @ axes for r in later)]))


def joint_points(words: np.ndarray, meanings: np.ndarray) -> np.ndarray:
    """Points by words and by meaning. Only the first pages need have an embedding.

    The others are placed by a linear map from their words, which is fitted on those.
    """
    known = words[: len(meanings)]
    points = latent_points(np.hstack([known, _WEIGHT_OF_MEANING * centred(meanings)]))
    if len(known) == len(words):
        return points
    rest = words[len(known) :] @ np.linalg.lstsq(known, points)[0]
    return np.vstack([points, unit(rest)])


def centred(points: np.ndarray) -> np.ndarray:
    """The direction in which each page differs from the mean."""
    return unit(points - points.mean(axis=0)).astype(np.float32)


def smoothed(points: np.ndarray, graph: csr_array) -> np.ndarray:
    """Each page drawn toward its neighbours, which evens out the luck of a short text's words."""
    neighbours = graph @ points / graph.sum(axis=1).clip(min=1e-9)[:, None]
    return np.asarray(unit(neighbours + points / 2), np.float32)


def neighbour_graph(points: np.ndarray) -> csr_array:
    """Each page's unit of weight, shared among its nearest neighbours by how far they stand out."""
    points = unit(np.hstack([unit(points[:, :scale]) for scale in _SCALES]))
    count = min(_NEIGHBOURS, len(points) - 1)
    columns, weights = [], []
    for start in range(0, len(points), _ROWS_AT_ONCE):
        cosines = points[start : start + _ROWS_AT_ONCE] @ points.T
        np.fill_diagonal(cosines[:, start:], -np.inf)
        # A view would keep the whole rows alive.
        nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count].copy()
        near = np.take_along_axis(cosines, nearest, axis=1)
        floor = near.min(axis=1, keepdims=True).clip(min=0) if count == _NEIGHBOURS else 0
        lead = (near - floor).clip(min=0) + 1e-3 * (near > 1e-4)
        columns.append(nearest)
        weights.append(lead / lead.sum(axis=1, keepdims=True).clip(min=1e-9))
    rows = np.repeat(np.arange(len(points)), count)
    entries = (np.concatenate(weights).ravel(), (rows, np.concatenate(columns).ravel()))
    graph = csr_array(entries, shape=(len(points), len(points)))
    return graph + graph.T
