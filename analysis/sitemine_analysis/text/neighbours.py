"""Pairs of pages with much the same words, found without comparing all pairs."""

from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np
from scipy.sparse import csr_array

_TERMS_OF_PAGE = 20
_PAGES_OF_TERM = 30
_NEIGHBOURS = 6
_PAIRS_AT_ONCE = 5000
_ROWS_COMPARED_IN_FULL = 10_000
_ROWS_AT_ONCE = 200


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


def nearest(matrix: csr_array, count: int) -> list[tuple[int, int, float]]:
    """Each row's nearest others, with their cosines. A very large site has `near_pairs`."""
    if matrix.shape[0] <= _ROWS_COMPARED_IN_FULL:
        pairs = list(_highest_cosines(matrix, count + 1))
    else:
        pairs = [p for a, b, c in near_pairs(matrix, 0) for p in ((a, b, c), (b, a, c))]
    pairs = sorted((p for p in pairs if p[0] != p[1] and p[2]), key=lambda p: (p[0], -p[2], p[1]))
    return [pair for _, own in groupby(pairs, lambda pair: pair[0]) for pair in islice(own, count)]


def _highest_cosines(matrix: csr_array, count: int) -> Iterator[tuple[int, int, float]]:
    columns, last = matrix.T.tocsr(), min(count, matrix.shape[0]) - 1
    for start in range(0, matrix.shape[0], _ROWS_AT_ONCE):
        band = (matrix[start : start + _ROWS_AT_ONCE] @ columns).toarray()
        for row, cosines in enumerate(band, start):
            for other in np.argpartition(-cosines, last)[:count].tolist():
                yield row, other, min(1.0, float(cosines[other]))


def _largest(matrix: csr_array, count: int) -> csr_array:
    """With only that many values in each row."""
    kept = [
        start + np.argsort(-matrix.data[start:end], kind="stable")[:count]
        for start, end in zip(matrix.indptr, matrix.indptr[1:], strict=False)
    ]
    cells, starts = np.concatenate(kept), np.cumsum([0, *map(len, kept)])
    return csr_array((matrix.data[cells], matrix.indices[cells], starts), matrix.shape)
