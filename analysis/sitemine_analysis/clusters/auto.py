"""Find topics without being told how many: build a tree of them, and choose where to cut it."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.clusters.consensus import Consensus
from sitemine_analysis.clusters.halves import has_topics, try_halves
from sitemine_analysis.clusters.levels import Levels
from sitemine_analysis.clusters.partitions import centroids, refined, renumbered
from sitemine_analysis.clusters.space import one_thread
from sitemine_analysis.shards import one_by_one
from sitemine_analysis.text.vectors import pages_per_term

SAMPLE = 3000
"""Topics are found in this many pages, and the rest join the nearest."""

_TIMES_AS_MANY = 2
_FEWEST_TO_DOUBT = 30
_FEWEST_TO_DIVIDE = 15
_MOST_TO_TRY = 300
_SUSPICIOUSLY_ALIKE = 0.6
_SMALLEST_TOPIC = 3


class Topics(NamedTuple):
    broad: np.ndarray
    """Each page's topic."""
    fine: np.ndarray
    are_real: bool


def auto_topics(terms: csr_array, points: np.ndarray, k: int | None, with_meaning: bool) -> Topics:
    """Of two or more pages. The sample is the first of them."""
    size = max(SAMPLE, k or 0)
    call = (terms[:size], points[:size], k, with_meaning)
    [(broad, fine, are_real)] = one_by_one(_topics_of_sample, [call])
    broad = _spread(points, broad)
    return Topics(broad, _within(points, broad, _spread(points, fine)), are_real)


@one_thread()
def _topics_of_sample(
    terms: csr_array, points: np.ndarray, k: int | None, with_meaning: bool
) -> Topics:
    consensus = Consensus(points)
    trial = try_halves(terms, consensus.counts)
    levels = Levels(consensus, trial)
    merits = levels.merits(with_meaning=with_meaning)
    count = k or consensus.counts[merits.argmax()]
    broad = consensus.cut(count)
    if not k:
        broad = _without_scraps(points, _rejoined(terms, points, broad))
    is_finer = consensus.counts >= _TIMES_AS_MANY * (broad.max() + 1)
    fine = levels.partitions[(merits * is_finer).argmax()] if is_finer.any() else broad
    # A few pages cannot show that they have no topics.
    are_real = len(points) < _FEWEST_TO_DOUBT or has_topics(terms, consensus.counts, trial)
    return Topics(broad, fine, are_real)


def is_divisible(terms: csr_array, pages: np.ndarray, parts: int) -> bool:
    """Whether a topic's pages bear out about that many finer ones."""
    if len(pages) < _FEWEST_TO_DIVIDE:
        return False
    terms, counts = terms[pages[:_MOST_TO_TRY]], np.unique([2, parts])
    terms = terms[:, np.flatnonzero(pages_per_term(terms))]
    return has_topics(terms, counts, try_halves(terms, counts))


def _rejoined(terms: csr_array, points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Join the two closest topics, for as long as their pages do not bear out a difference."""
    while groups.max() > 1:
        centres = centroids(points, groups)
        cosines = np.triu(centres @ centres.T, 1)
        one, other = np.unravel_index(cosines.argmax(), cosines.shape)
        pages = np.flatnonzero((groups == one) | (groups == other))
        if cosines[one, other] < _SUSPICIOUSLY_ALIKE or is_divisible(terms, pages, 2):
            break
        groups = renumbered(np.where(groups == other, one, groups))
    return groups


def _without_scraps(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Among many pages, two may be alike by luck."""
    is_large = np.bincount(groups) >= _SMALLEST_TOPIC
    if len(groups) < _FEWEST_TO_DOUBT or is_large.all():
        return groups
    return refined(
        points, renumbered((points @ centroids(points, groups)[is_large].T).argmax(axis=1))
    )


def _spread(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    if len(groups) == len(points):
        return groups
    nearest = (points @ centroids(points[: len(groups)], groups).T).argmax(axis=1)
    return refined(points, renumbered(nearest))


def _within(points: np.ndarray, broad: np.ndarray, fine: np.ndarray) -> np.ndarray:
    """A finer topic belongs to the topic that has most of it. A page takes one of its topic's."""
    shared = np.zeros((fine.max() + 1, broad.max() + 1))
    np.add.at(shared, (fine, broad), 1)
    cosines = points @ centroids(points, fine).T
    return np.asarray(np.where(broad[:, None] == shared.argmax(axis=1), cosines, -2).argmax(axis=1))
