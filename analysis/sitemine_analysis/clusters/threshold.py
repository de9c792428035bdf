"""Group pages whose similarity is at least a threshold, directly or through other pages."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from sitemine_analysis.dig.paths import SharedPaths

ROUNDING = 1e-6
"""A cosine that equals the threshold on paper must not fall short of it in floating point."""

_DEFAULT_COSINE = 0.3
_DEFAULT_BLEND = 0.1
_CELLS_AT_ONCE = 8_000_000
_DENSE_TERMS = 1024


def threshold_groups(
    vectors: csr_array, threshold: float | None, paths: SharedPaths | None = None
) -> np.ndarray:
    """Compares a band of rows at a time, so that memory grows only with the number of pages."""
    count = vectors.shape[0]
    if threshold is None:
        threshold = _DEFAULT_BLEND if paths else _DEFAULT_COSINE
    # The commonest terms cause nearly all the products, which are far quicker done densely.
    by_use = np.argsort(-np.bincount(vectors.indices, minlength=vectors.shape[1]), kind="stable")
    common, rare = vectors[:, by_use[:_DENSE_TERMS]].toarray(), vectors[:, by_use[_DENSE_TERMS:]]
    groups = np.arange(count)
    step = max(1, _CELLS_AT_ONCE // count)
    for start in range(0, count, step):
        band = slice(start, start + step)
        # Against the later rows only: the earlier ones have been compared with this band.
        cosines = common[band] @ common[start:].T + (rare[start:] @ rare[band].T).toarray().T
        alike = paths.blend(cosines, band, slice(start, None)) if paths else cosines
        joins = (alike >= threshold - ROUNDING) & (groups[band, None] != groups[start:])
        rows, columns = np.nonzero(joins)
        pairs = (np.ones(len(rows), bool), (groups[rows + start], groups[columns + start]))
        groups = connected_components(csr_array(pairs, shape=(count, count)), directed=False)[1][
            groups
        ]
    return groups
