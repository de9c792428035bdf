"""Groups of their pages among whose nearest neighbours ours are missing.

Where two sites cover a subject alike, a page's neighbours come from both, in proportion to the
sites' sizes. That holds however close or loose the subject is, as a fixed cosine would not.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage

from sitemine_analysis.meaning import MOST_PAGES_ENCODED, Meaning, encode_pages
from sitemine_analysis.pages import Page
from sitemine_analysis.text.vectors import PageVectors

_NEIGHBOURS = 7
_WEIGHT_OF_MEANING = 0.4
_SHARE_OF_NEAREST = 0.5
_THIN = 0.6
_SMALL_SITE = 60
"""On it, one page may be all there is of a subject."""
_FEWEST_PAGES = 3
_LEAST_WIDTH = 1.0
_PAGES_AT_ONCE = 50


class _Measure(NamedTuple):
    related: float
    same_subject: float
    """Our page counts from here on, however much closer a shared style makes their own."""


_BY_WORDS, _BY_BOTH = _Measure(0.06, 0.5), _Measure(0.15, 0.7)


class Uncovered(NamedTuple):
    width: float
    theirs: list[Page]
    nearest: list[Page]
    """Of ours, the nearest first."""
    covered: int


def find_uncovered(
    ours: Sequence[Page], theirs: Sequence[Page], meaning: Meaning | None
) -> Iterator[Uncovered]:
    vectors = PageVectors([*ours, *theirs])
    own, others = _sampled(vectors, {page.url for page in ours})
    pages = [vectors.pages[row] for row in (*others, *own)]
    cosines = (vectors.matrix[others] @ vectors.matrix[[*others, *own]].T).toarray()
    measure, count = _BY_WORDS, len(others)
    languages = [page.written_in for page in theirs]
    if meaning and meaning.reads(max(sorted(set(languages)), key=languages.count)):
        measure, encoded = _BY_BOTH, encode_pages(meaning, pages)
        cosines += _WEIGHT_OF_MEANING * (encoded[:count] @ encoded.T - cosines)
    np.fill_diagonal(cosines, 0)
    ranked = np.sort(cosines, axis=1)[:, ::-1][:, :_NEIGHBOURS]
    least = np.maximum(ranked[:, -1], _SHARE_OF_NEAREST * ranked[:, 0])
    # Among few pages, a page's nearest may well be on another subject.
    floor = measure.related * (2 if len(pages) <= _SMALL_SITE else 1)
    is_near = cosines >= least.clip(floor, measure.same_subject)[:, None]
    found = is_near[:, count:].sum(axis=1).clip(max=_NEIGHBOURS)
    share = min(0.5, len(ours) / (len(ours) + len(theirs)))
    expected = share * is_near.sum(axis=1).clip(1, _NEIGHBOURS)
    for width, rows in _thin_groups(cosines[:, :count], found, expected, measure.related):
        covered = int(is_near[rows, count:].any(axis=0).sum())
        is_telling = len(rows) >= _FEWEST_PAGES and width >= _LEAST_WIDTH
        if is_telling or (count <= _SMALL_SITE and not covered):
            nearest = np.argsort(-cosines[rows, count:].mean(axis=0), kind="stable")[:3]
            # A page of ours that is near one of theirs need not be on the whole subject.
            on_subject = int((is_near[rows, count:].mean(axis=0) >= 0.25).sum())
            members = [pages[row] for row in rows]
            yield Uncovered(width, members, [pages[count + at] for at in nearest], on_subject)


def _sampled(vectors: PageVectors, our_urls: set[str]) -> tuple[list[int], list[int]]:
    """The rows of ours and of theirs. Of a large site of ours, those nearest by words stay."""
    own = np.array([row for row, page in enumerate(vectors.pages) if page.url in our_urls])
    others = [row for row, page in enumerate(vectors.pages) if page.url not in our_urls]
    others = others[:: -(-len(others) // MOST_PAGES_ENCODED)]
    kept = set(own[:: -(-len(own) // MOST_PAGES_ENCODED)].tolist())
    if len(kept) < len(own):
        matrix = vectors.matrix[own]
        for start in range(0, len(others), _PAGES_AT_ONCE):
            cosines = matrix @ vectors.matrix[others[start : start + _PAGES_AT_ONCE]].T
            kept.update(own[cosines.toarray().argmax(axis=0)].tolist())
    return sorted(kept), others


def _thin_groups(
    cosines: np.ndarray, found: np.ndarray, expected: np.ndarray, related: float
) -> list[tuple[float, list[int]]]:
    """The branches of the pages' dendrogram that are wider gaps than any of their parts."""

    def width(rows: list[int]) -> float:
        due = float(expected[rows].sum())
        return float((_THIN - found[rows].sum() / due) * due**0.75)

    members = [[row] for row in range(len(cosines))]
    best = [[(width(rows), rows)] * (width(rows) > 0) for rows in members]
    distances = (1 - cosines).clip(min=0)[np.triu_indices(len(cosines), 1)]
    for one, other, distance, _ in linkage(distances, "average") if len(distances) else ():
        members.append(rows := members[int(one)] + members[int(other)])
        parts = best[int(one)] + best[int(other)]
        whole = width(rows)
        is_wider = whole > max((own for own, _ in parts), default=0)
        best.append([(whole, rows)] if is_wider and 1 - distance >= related else parts)
    return best[-1]
