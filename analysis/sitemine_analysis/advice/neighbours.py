"""Pairs of pages with much the same words, found without comparing all pairs."""

import numpy as np
from scipy.sparse import csr_array

_TERMS_OF_PAGE = 20
_PAGES_OF_TERM = 30
_NEIGHBOURS = 6
_PAIRS_AT_ONCE = 5000


def near_pairs(matrix: csr_array, least: float) -> list[tuple[int, int, float]]:
    """Two rows and their cosine. Rows meet through the terms that weigh most in both."""
    strongest = _largest(_largest(matrix, _TERMS_OF_PAGE).T.tocsr(), _PAGES_OF_TERM)
    met = _largest((strongest.T @ strongest).tocsr(), _NEIGHBOURS + 1).tocoo()
    pairs = np.unique(np.sort(np.column_stack([met.row, met.col]), axis=1), axis=0)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    found: list[tuple[int, int, float]] = []
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        ones, others = pairs[start : start + _PAIRS_AT_ONCE].T
        cosines = matrix[ones].multiply(matrix[others]).sum(axis=1)
        found += zip(ones.tolist(), others.tolist(), cosines.tolist(), strict=True)
    return [pair for pair in found if pair[2] >= least]


def _largest(matrix: csr_array, count: int) -> csr_array:
    """With only that many values in each row."""
    kept = [
        start + np.argsort(-matrix.data[start:end], kind="stable")[:count]
        for start, end in zip(matrix.indptr, matrix.indptr[1:], strict=False)
    ]
    cells, starts = np.concatenate(kept), np.cumsum([0, *map(len, kept)])
    return csr_array((matrix.data[cells], matrix.indices[cells], starts), matrix.shape)
