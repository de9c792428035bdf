"""Groups of pages that answer the same need, and the one of each to keep."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from sitemine_analysis.advice.relations import (
    Folders,
    are_copies_or_variants,
    are_meant_to_differ,
    is_discussion,
    may_be_sequel,
)
from sitemine_analysis.meaning import Meaning, encode_pages
from sitemine_analysis.pages import Kind, Page, Role
from sitemine_analysis.text.neighbours import near_pairs
from sitemine_analysis.text.vectors import PageVectors
from sitemine_analysis.text.words import count_words, split_words

_FEWEST_WORDS = 30
_LEAST_COSINE = 0.15
_COSINE_OF_COPY = 0.75
_COSINE_BY_WORDS = 0.35
_SHARED_TITLE = 0.66
_ALIKE_TITLES = 0.7
_ALIKE_TITLES_OF_COPY = 0.6
_ALIKE_OPENINGS = 0.78
_LEAST_SCORE = 0.63
_TIMES_AS_OFTEN = 4
_USES_OF_SUBJECT = 7
"""A word of the title and the headline has five already."""
_PAIRS_AT_ONCE = 500


class Standing(NamedTuple):
    """What a page would lose if it were removed."""

    figure: float | None = None
    """Such as its clicks."""
    inlinks: int = 0
    depth: int | None = None


class Rival(NamedTuple):
    url: str
    title: str
    similarity: float
    """To the page to keep."""
    figure: float | None
    inlinks: int
    depth: int | None


class Group(NamedTuple):
    pages: tuple[Rival, ...]
    """The one to keep comes first."""

    @property
    def score(self) -> float:
        return max(page.similarity for page in self.pages[1:])


class _Pair(NamedTuple):
    one: int
    other: int
    cosine: float
    shared_title: float


def find_competing(
    vectors: PageVectors,
    indexable: Container[str],
    standings: Mapping[str, Standing],
    meaning: Meaning | None = None,
) -> list[Group]:
    """Those with the highest figures come first, and then the most alike."""
    pages, rivals = vectors.pages, defaultdict[int, dict[int, float]](dict)
    for one, other, score in _scored(vectors, list(_pairs(vectors, indexable)), meaning):
        rivals[one][other] = rivals[other][one] = round(min(score, 1), 3)

    def standing(row: int) -> Standing:
        return standings.get(pages[row].url, Standing())

    def merit(row: int) -> tuple[float, ...]:
        figure, inlinks, depth = standing(row)
        nearness = -np.inf if depth is None else -depth
        return figure or 0, inlinks, nearness, _words(pages[row]), -len(pages[row].url)

    groups, taken = [], set[int]()
    # Each page is like the one to keep, so a chain of likenesses makes no group.
    for keep in sorted(rivals, key=merit, reverse=True):
        if keep not in taken and (others := rivals[keep].keys() - taken):
            taken |= {keep, *others}
            rows = (keep, *sorted(others, key=lambda row: (merit(row), row), reverse=True))
            members = (
                Rival(pages[r].url, vectors.titles[r], rivals[keep].get(r, 1.0), *standing(r))
                for r in rows
            )
            groups.append(Group(tuple(members)))
    return sorted(groups, key=lambda g: (-sum(p.figure or 0 for p in g.pages), -g.score))


def _words(page: Page) -> int:
    """Of prose."""
    return sum(
        count_words(block.text)
        for block in page.content
        if block.kind != Kind.CODE and 2 * block.link_chars < len(block.text)
    )


def _pairs(vectors: PageVectors, indexable: Container[str]) -> Iterator[_Pair]:
    pages, folders = vectors.pages, Folders(vectors.pages)
    rows = [
        row
        for row, page in enumerate(pages)
        if page.role == Role.CONTENT
        and page.url in indexable
        and not is_discussion(page)
        and _words(page) >= _FEWEST_WORDS
    ]
    for first, second, cosine in near_pairs(vectors.matrix[rows], _LEAST_COSINE) if rows else ():
        one, other = rows[first], rows[second]
        terms, others = _title_terms(vectors, one), _title_terms(vectors, other)
        if not (terms & others or cosine >= _COSINE_BY_WORDS):
            continue
        own = (
            _has_own_subject(vectors, one, other, terms - others),
            _has_own_subject(vectors, other, one, others - terms),
        )
        titles = vectors.titles[one], vectors.titles[other]
        is_narrower = any(own) and (terms < others or others < terms)
        if not (
            all(own)
            or is_narrower
            or folders.are_parallel(pages[one], pages[other])
            or are_meant_to_differ(pages[one], pages[other], titles)
            or (
                cosine >= _COSINE_OF_COPY
                and are_copies_or_variants(pages[one], pages[other], titles)
            )
            or (cosine < _COSINE_OF_COPY and may_be_sequel(pages[one], pages[other]))
        ):
            yield _Pair(one, other, cosine, len(terms & others) / max(1, len(terms | others)))


def _title_terms(vectors: PageVectors, row: int) -> set[int]:
    words = split_words(vectors.own_titles[row])
    return vectors.terms.vocabulary.terms_in(words, vectors.terms.languages[row])


def _has_own_subject(vectors: PageVectors, row: int, other: int, terms: set[int]) -> bool:
    """Whether it dwells on one of these terms of its title, which the other page hardly has."""
    counts = vectors.terms.counts
    uses, others = (
        dict(zip(counts.indices[cells].tolist(), counts.data[cells].tolist(), strict=True))
        for cells in (slice(*counts.indptr[at : at + 2]) for at in (row, other))
    )
    return any(
        uses.get(term, 0) >= max(_USES_OF_SUBJECT, _TIMES_AS_OFTEN * others.get(term, 0))
        for term in terms
    )


def _scored(
    vectors: PageVectors, pairs: list[_Pair], meaning: Meaning | None
) -> Iterator[tuple[int, int, float]]:
    read = []
    for pair in pairs:
        one, other, cosine, shared = pair
        if meaning and meaning.reads(vectors.pages[one].written_in):
            read.append(pair)
        elif shared >= _SHARED_TITLE and cosine >= _COSINE_BY_WORDS:
            yield one, other, (cosine + shared) / 2
    for start in range(0, len(read), _PAIRS_AT_ONCE):
        assert meaning
        yield from _by_meaning(vectors, read[start : start + _PAIRS_AT_ONCE], meaning)


def _by_meaning(
    vectors: PageVectors, pairs: list[_Pair], meaning: Meaning
) -> Iterator[tuple[int, int, float]]:
    """Titles are quick to encode, so only the pages with like ones are read."""
    rows = [row for pair in pairs for row in pair[:2]]
    urls = [vectors.pages[row].url for row in rows]
    titles = _cosines(meaning.encode([vectors.titles[row] for row in rows], urls))
    alike = [
        (pair, title)
        for pair, title in zip(pairs, titles, strict=True)
        if title >= (_ALIKE_TITLES_OF_COPY if pair.cosine >= _COSINE_OF_COPY else _ALIKE_TITLES)
    ]
    pages = [vectors.pages[row] for pair, _ in alike for row in pair[:2]]
    openings = _cosines(encode_pages(meaning, pages)) if pages else []
    for (pair, title), opening in zip(alike, openings, strict=True):
        score = (pair.cosine + title + opening) / 3
        if opening >= _ALIKE_OPENINGS and score >= _LEAST_SCORE:
            yield pair.one, pair.other, score


def _cosines(rows: np.ndarray) -> list[float]:
    """Of the first row with the second, the third with the fourth, and so on."""
    return list((rows[::2] * rows[1::2]).sum(axis=1).tolist())
