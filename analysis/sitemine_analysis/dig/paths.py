"""The phrase similarity of pages, read off the paths of their graph.

    sim_p = sqrt(Σ (g1 × f1 × w1 + g2 × f2 × w2)²) / (Σ |s1| × w1 + Σ |s2| × w2)
    g = (l / sentence length)^1.2          blend = 0.7 × sim_p + 0.3 × cosine

A path is a run of words within a phrase. The edges that two pages share are extended word by word,
so a page meets only those with which it has a path in common, as in Hammouda and Kamel's index.

A match of l words holds l − n + 1 paths of n words. Each path's weight is chosen so that together
they give the formula's l^2.4, and the sum over all matches becomes a product of sparse matrices.

Three details are our own choice. Each page measures a match against its own sentence. A match
counts only if two of its words are not stop words. Past eight words, its worth grows evenly.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, hstack

from sitemine_analysis.text.fields import SIGNIFICANCE
from sitemine_analysis.text.phrases import page_phrases
from sitemine_analysis.text.vectors import PageVectors, pages_per_term

_FRAGMENTATION = 1.2
_PHRASE_SHARE = 0.7
_LONGEST_PATH = 8


class _Words(NamedTuple):
    """Every word of every page, in order."""

    number: np.ndarray
    is_term: np.ndarray
    page: np.ndarray
    significance: np.ndarray
    phrase_length: np.ndarray
    left_in_phrase: np.ndarray


class SharedPaths:
    def __init__(self, vectors: PageVectors, rows: Sequence[int] | None = None) -> None:
        """Of all pages, or of these. Two pages score the same whatever others are read."""
        rows = range(len(vectors.pages)) if rows is None else rows
        words, pages = _read_words(vectors, rows), len(rows)
        self._lengths = np.bincount(words.page, words.significance, pages)
        self._uses = hstack(list(_weighted_paths(words, pages)), format="csr")
        """For each page and path, the square root of the path's weight times f × w / length^1.2."""

    def of(self, rows: np.ndarray) -> Self:
        part = copy(self)
        part._lengths, part._uses = self._lengths[rows], self._uses[rows]
        return part

    def between(self, rows: slice, columns: slice) -> np.ndarray:
        one, other = self._uses[rows], self._uses[columns].T.tocsr()
        # (a + b)² = a² + 2ab + b², over the paths that both have.
        squares = one.power(2) @ other.sign() + 2 * (one @ other) + one.sign() @ other.power(2)
        lengths = self._lengths[rows, None] + self._lengths[columns]
        return np.asarray(np.sqrt(squares.toarray()) / lengths.clip(min=1), np.float32)

    def blend(self, cosines: np.ndarray, rows: slice, columns: slice) -> np.ndarray:
        return blend(self.between(rows, columns), cosines)


def blend(by_phrase: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    return np.asarray(_PHRASE_SHARE * by_phrase + (1 - _PHRASE_SHARE) * cosines)


def _read_words(vectors: PageVectors, rows: Sequence[int]) -> _Words:
    numbers = partial(defaultdict[str, int], count().__next__)
    known: defaultdict[str, dict[str, int]] = defaultdict(numbers)
    words, phrases = array("i"), array("i")
    for at, row in enumerate(rows):
        number_of = known[vectors.terms.languages[row].code].__getitem__
        page, title = vectors.pages[row], vectors.own_titles[row]
        for phrase, field in page_phrases(page, title, vectors.fields, vectors.terms.stock):
            words.extend(map(number_of, phrase))
            phrases.extend((at, SIGNIFICANCE[field], len(phrase)))
    languages = {language.code: language for language in vectors.terms.languages}
    is_term = np.zeros(sum(map(len, known.values())), bool)
    for code, own in known.items():
        is_term[list(own.values())] = [languages[code].term(word) is not None for word in own]
    pages, significances, lengths = np.array(phrases, np.int32).reshape(-1, 3).T
    return _Words(
        number=np.array(words),
        is_term=is_term[np.array(words)],
        page=pages.repeat(lengths),
        significance=significances.repeat(lengths),
        phrase_length=lengths.repeat(lengths),
        left_in_phrase=lengths.cumsum().repeat(lengths) - np.arange(len(words)),
    )


def _weighted_paths(words: _Words, pages: int) -> Iterator[csr_array]:
    """A matrix for each length. A path counts if two of its words are not stop words."""
    starts, paths = np.arange(len(words.number)), words.number.astype(np.int64)
    terms_before = np.concatenate([[0], words.is_term.cumsum()])
    for length in range(2, _LONGEST_PATH + 1):
        goes_on = words.left_in_phrase[starts] >= length
        starts = starts[goes_on]
        keys = paths[goes_on] * len(words.number) + words.number[starts + length - 1]
        distinct, paths = np.unique(keys, return_inverse=True)
        values = words.significance[starts] / words.phrase_length[starts] ** _FRAGMENTATION
        cells = (values.astype(np.float32), (words.page[starts], paths))
        uses = csr_array(cells, shape=(pages, len(distinct)))
        is_shared = pages_per_term(uses)[paths] > 1
        starts, paths = starts[is_shared], paths[is_shared]
        counted = np.unique(paths[terms_before[starts + length] - terms_before[starts] > 1])
        weight = _worth(length) - 2 * _worth(length - 1) + _worth(length - 2)
        yield uses[:, counted] * np.float32(weight**0.5)


def _worth(length: int) -> float:
    return float(length ** (2 * _FRAGMENTATION)) if length > 1 else 0.0
