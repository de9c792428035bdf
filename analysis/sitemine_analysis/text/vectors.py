"""Pages as TF-IDF vectors of unit length, whose dot product is their cosine."""

from collections.abc import Collection, Iterable

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.pages import Page, in_order
from sitemine_analysis.text.fields import SIGNIFICANCE, Field, Weighting
from sitemine_analysis.text.terms import count_terms
from sitemine_analysis.text.titles import short_titles

_SKETCH_SIZE = 512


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


def pages_per_term(counts: csr_array) -> np.ndarray:
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_frequencies(counts: csr_array) -> np.ndarray:
    weights: np.ndarray = np.log((1 + counts.shape[0]) / (1 + pages_per_term(counts))) + 1
    return weights.astype(np.float32)


def sublinear_weights(counts: csr_array) -> csr_array:
    """(1 + log C) × (1 + log ((1 + D) / (1 + DF)))."""
    weights = counts.copy()
    weights.data = (1 + np.log(counts.data)) * inverse_frequencies(counts)[counts.indices]
    return unit_rows(weights)


def plain_weights(counts: csr_array) -> csr_array:
    """C / T × D / DF, with no logarithm. T and D scale whole rows, so unit rows need neither."""
    weights = counts.astype(np.float64)
    weights.data /= pages_per_term(counts)[counts.indices]
    return unit_rows(weights)


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    scaled = matrix.copy()
    scaled.data /= np.repeat(np.maximum(lengths, 1e-12), np.diff(matrix.indptr))
    return scaled


def sketched(vectors: csr_array) -> np.ndarray:
    """Short unit vectors whose products are close to the cosines of the rows."""
    count = vectors.shape[1]
    chance = np.random.default_rng(0)
    cells = (np.arange(count), chance.integers(_SKETCH_SIZE, size=count))
    signs = chance.choice(np.array([-1, 1], np.float32), count)
    sketches: np.ndarray = unit_rows(
        vectors @ csr_array((signs, cells), (count, _SKETCH_SIZE))
    ).toarray()
    return sketches
