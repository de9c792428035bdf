"""The phrase similarity of many pages at once, read off the paths of their graph.

A path is a run of words within a phrase. The edges that two pages share are extended word by word,
so a page meets only those with which it has a path in common, as in Hammouda and Kamel's index.

A match of l words holds l − n + 1 paths of n words. Each path's weight is chosen so that together
they give the formula's l^2.4, and the sum over all matches becomes a product of sparse matrices.
Unlike in `similarity`, each page measures a match against the length of its own sentence.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, hstack

from sitemine_analysis.dig.similarity import FRAGMENTATION, PHRASE_SHARE
from sitemine_analysis.text.fields import SIGNIFICANCE
from sitemine_analysis.text.phrases import page_phrases
from sitemine_analysis.text.vectors import PageVectors, pages_per_term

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
    def __init__(self, vectors: PageVectors) -> None:
        words, pages = _read_words(vectors), len(vectors.pages)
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
        return np.asarray(PHRASE_SHARE * self.between(rows, columns) + (1 - PHRASE_SHARE) * cosines)


def _read_words(vectors: PageVectors) -> _Words:
    numbers: defaultdict[tuple[str, str], int] = defaultdict(count().__next__)
    words, phrases = array("i"), []
    for at, page in enumerate(vectors.pages):
        code = vectors.terms.languages[at].code
        title, stock = vectors.own_titles[at], vectors.terms.stock
        for phrase, field in page_phrases(page, title, vectors.fields, stock):
            words.extend([numbers[code, word] for word in phrase])
            phrases.append((at, SIGNIFICANCE[field], len(phrase)))
    languages = {language.code: language for language in vectors.terms.languages}
    is_term = np.array([languages[code].term(word) is not None for code, word in numbers], bool)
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
        values = words.significance[starts] / words.phrase_length[starts] ** FRAGMENTATION
        cells = (values.astype(np.float32), (words.page[starts], paths))
        uses = csr_array(cells, shape=(pages, len(distinct)))
        is_shared = pages_per_term(uses)[paths] > 1
        starts, paths = starts[is_shared], paths[is_shared]
        counted = np.unique(paths[terms_before[starts + length] - terms_before[starts] > 1])
        weight = _worth(length) - 2 * _worth(length - 1) + _worth(length - 2)
        yield uses[:, counted] * np.float32(weight**0.5)


def _worth(length: int) -> float:
    return float(length ** (2 * FRAGMENTATION)) if length > 1 else 0.0
