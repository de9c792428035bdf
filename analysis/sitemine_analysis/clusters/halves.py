"""Test topics on words that had no part in finding them.

Any method finds groups, in noise too. So the vocabulary is split in two at random, pages are
grouped by one half, and the other half shows whether the groups are real.
"""

from math import perm
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.clusters.partitions import f_measure, k_means, membership
from sitemine_analysis.clusters.space import centred, latent_points
from sitemine_analysis.text.vectors import unit_rows

_DIMENSIONS = 40
_RUNS = 2
_LEAST_SIGNIFICANCE = 2
_BEYOND_DOUBT = 50
_PAGES_FOR_SUBJECTS = 300
_IN_JUMBLE = 0.045


class Trial(NamedTuple):
    """Each array has a value for each number of topics."""

    gains: np.ndarray
    """The share of the other half's variance that the groups explain, beyond chance."""
    agreements: np.ndarray
    """The F measure between the groups of the two halves."""


def try_halves(terms: csr_array, counts: np.ndarray) -> Trial:
    chance = np.random.default_rng(0)
    columns = chance.permutation(terms.shape[1])
    halves = [
        centred(latent_points(unit_rows(terms[:, np.sort(half)]), _DIMENSIONS))
        for half in (np.array_split(columns, 2) if len(columns) > 1 else [columns] * 2)
    ]
    gains, agreements = [], []
    for k in counts:
        runs = [[k_means(half, k, chance) for half in halves] for _ in range(_RUNS)]
        gains.append(
            np.mean([explained(halves[1 - side], run[side]) for run in runs for side in (0, 1)])
        )
        agreements.append(np.mean([f_measure(*run) for run in runs]))
    return Trial(np.array(gains), np.array(agreements))


def has_topics(terms: csr_array, counts: np.ndarray, trial: Trial) -> bool:
    """Whether the gains stand out from luck, and from those of the same words dealt at random."""
    errors = np.sqrt(2 * (counts - 1) / _DIMENSIONS) / terms.shape[0]
    significance = (trial.gains / errors).max()
    if not _LEAST_SIGNIFICANCE < significance < _BEYOND_DOUBT:
        return bool(significance > _LEAST_SIGNIFICANCE)
    dealt = np.random.default_rng(0).permutation(terms.indices)
    shuffled = csr_array((terms.data.copy(), dealt, terms.indptr.copy()), terms.shape)
    shuffled.sum_duplicates()
    by_luck = (try_halves(shuffled, counts).gains / errors).max()
    return bool(significance > _LEAST_SIGNIFICANCE * by_luck)


def has_subjects(meanings: np.ndarray) -> bool:
    """Whether embeddings vary along a few directions more than those of jumbled words do.

    The measure is the cube root of the sum of the cubes of their covariance's eigenvalues,
    estimated from triples of different pages, so that it does not grow on few.
    """
    points = meanings[:_PAGES_FOR_SUBJECTS] - meanings[:_PAGES_FOR_SUBJECTS].mean(axis=0)
    products = points @ points.T
    np.fill_diagonal(products, 0)
    return bool(np.trace(products @ products @ products) > perm(len(points), 3) * _IN_JUMBLE**3)


def explained(points: np.ndarray, groups: np.ndarray) -> float:
    """The adjusted R² of the groups."""
    points = points - points.mean(axis=0)
    between = ((membership(groups) @ points) ** 2).sum(axis=1) @ (1 / np.bincount(groups))
    if (total := (points**2).sum()) < 1e-6:
        return 0.0
    return float(
        1 - (1 - between / total) * (len(groups) - 1) / max(1, len(groups) - groups.max() - 1)
    )
