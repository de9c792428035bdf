"""The space in which topics are looked for: latent semantic analysis, and nearest neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

_DIMENSIONS = 100
# Few dimensions show broad topics and many show narrow ones, so neighbours are judged at each.
_SCALES = (15, 30, _DIMENSIONS)
_NEIGHBOURS = 20
_ROWS_AT_ONCE = 512


@dataclass(frozen=True, slots=True, kw_only=True)
class Space:
    """Rows of unit length, one for each page."""

    terms: csr_array
    latent: np.ndarray
    scaled: np.ndarray

    def subset(self, rows: np.ndarray) -> "Space":
        return Space(terms=self.terms[rows], latent=self.latent[rows], scaled=self.scaled[rows])


def latent_space(terms: csr_array) -> Space:
    dimensions = min(_DIMENSIONS, *terms.shape)
    left, strengths, _ = randomized_svd(terms, dimensions, n_iter=4, random_state=0)
    points = left * strengths
    scaled = np.hstack([normalize(points[:, :scale]) for scale in _SCALES])
    return Space(terms=terms, latent=normalize(points), scaled=normalize(scaled))


def neighbour_graph(points: np.ndarray) -> csr_array:
    """Each page's unit of weight, shared among its nearest neighbours by how far they stand out."""
    count = min(_NEIGHBOURS, len(points) - 1)
    columns, weights = [], []
    for start in range(0, len(points), _ROWS_AT_ONCE):
        cosines = points[start : start + _ROWS_AT_ONCE] @ points.T
        np.fill_diagonal(cosines[:, start:], -np.inf)
        nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
        near = np.take_along_axis(cosines, nearest, axis=1)
        floor = near.min(axis=1, keepdims=True).clip(min=0) if count == _NEIGHBOURS else 0
        lead = (near - floor).clip(min=0) + 1e-3 * (near > 1e-4)
        columns.append(nearest)
        weights.append(lead / lead.sum(axis=1, keepdims=True).clip(min=1e-9))
    rows = np.repeat(np.arange(len(points)), count)
    entries = (np.concatenate(weights).ravel(), (rows, np.concatenate(columns).ravel()))
    graph = csr_array(entries, shape=(len(points), len(points)))
    return graph + graph.T
