"""Pages as TF-IDF vectors of unit length, whose dot product is their cosine."""

from collections.abc import Callable, Collection, Iterable, Iterator

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.pages import Page, in_order
from sitemine_analysis.text.fields import SIGNIFICANCE, Field, Weighting
from sitemine_analysis.text.terms import count_terms
from sitemine_analysis.text.titles import short_titles

_SKETCH_SIZE = 512
_SKETCH_PART = 64
_ROWS_AT_ONCE = 1000


class PageVectors:
    """Pages in order of URL, so that no result depends on their given order."""

    def __init__(
        self,
        pages: Iterable[Page],
        fields: Collection[Field] = tuple(Field),
        weighting: Weighting = Weighting.SUBLINEAR,
    ) -> None:
        self.pages = in_order(pages)
        self.short_titles = short_titles(self.pages)
        self.titles = self.short_titles.pages
        self.fields = frozenset(fields)
        # A page with no title of its own must not be known by its address.
        self.own_titles = [
            t if page.title else "" for page, t in zip(self.pages, self.titles, strict=True)
        ]
        plain = weighting == Weighting.PLAIN
        weights = {field: 1 if plain else SIGNIFICANCE[field] for field in Field if field in fields}
        self.terms = count_terms(self.pages, self.own_titles, weights)
        self.matrix = (plain_weights if plain else sublinear_weights)(self.terms.counts)
        self.sublinear = sublinear_weights(self.terms.counts) if plain else self.matrix


def pages_per_term(counts: csr_array) -> np.ndarray:
    pages = np.zeros(counts.shape[1], np.int64)
    np.add.at(pages, counts.indices, 1)
    return pages


def inverse_frequencies(counts: csr_array) -> np.ndarray:
    weights: np.ndarray = np.log((1 + counts.shape[0]) / (1 + pages_per_term(counts))) + 1
    return weights.astype(np.float32)


def sublinear_weights(counts: csr_array) -> csr_array:
    """(1 + log C) × (1 + log ((1 + D) / (1 + DF)))."""
    rarities = inverse_frequencies(counts)
    return unit_rows(counts, lambda found, terms: (1 + np.log(found)) * rarities[terms])


def plain_weights(counts: csr_array) -> csr_array:
    """C / T × D / DF, with no logarithm. T and D scale whole rows, so unit rows need neither."""
    pages = pages_per_term(counts)
    return unit_rows(counts, lambda found, terms: found / pages[terms])


def unit_rows(
    matrix: csr_array, weigh: Callable[[np.ndarray, np.ndarray], np.ndarray] = lambda v, _: v
) -> csr_array:
    """`weigh` gives new values from values and their columns. Only the values are copied."""
    # Of small integers, NumPy would take logarithms at half precision.
    precision = matrix.dtype if matrix.dtype.kind == "f" else np.float32
    scaled = np.empty(matrix.nnz, weigh(np.empty(0, precision), matrix.indices[:0]).dtype)
    for row in range(0, matrix.shape[0], _ROWS_AT_ONCE):
        starts = matrix.indptr[row : row + _ROWS_AT_ONCE + 1]
        cells, sizes = slice(starts[0], starts[-1]), np.diff(starts)
        values = weigh(matrix.data[cells].astype(precision, copy=False), matrix.indices[cells])
        lengths = np.sqrt(np.add.reduceat(values**2, starts[:-1][sizes > 0] - starts[0]))
        scaled[cells] = values / lengths.clip(min=1e-12).repeat(sizes[sizes > 0])
    return csr_array((scaled, matrix.indices, matrix.indptr), matrix.shape)


class Sketcher:
    """Gives short unit vectors whose products are close to the cosines of a matrix's rows."""

    def __init__(self, vectors: csr_array) -> None:
        self._vectors, count = vectors, vectors.shape[1]
        chance = np.random.default_rng(0)
        cells = (
            np.arange(count, dtype=np.intc),
            chance.integers(_SKETCH_SIZE, size=count).astype(np.intc),
        )
        signs = chance.choice(np.array([-1, 1], np.float32), count)
        self._projection = csr_array((signs, cells), (count, _SKETCH_SIZE))

    def rows(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        """The sketches of these rows, some at a time."""
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = self._vectors[rows[start : start + _ROWS_AT_ONCE]]
            yield unit_rows(some @ self._projection).toarray()

    def columns(self) -> Iterator[np.ndarray]:
        """The sketches of all rows, a few dimensions at a time. Their products add up."""
        parts = [
            self._projection[:, start : start + _SKETCH_PART]
            for start in range(0, _SKETCH_SIZE, _SKETCH_PART)
        ]
        squares = sum((self._vectors @ part).power(2).sum(axis=1) for part in parts)
        lengths = np.sqrt(squares).clip(min=1e-12)[:, None]
        return ((self._vectors @ part).toarray() / lengths for part in parts)
