"""Apply a profile's weights and trees to columns of features."""

from collections.abc import Sequence

import numpy as np

from sitemine_analysis.sitemap.profile import Profile, Tree, Weights

Features = dict[str, np.ndarray]

CONTRADICTS = "declared.other"
"""The feature of a pair whose child is declared to lie elsewhere."""


def compact(values: np.ndarray) -> np.ndarray:
    """On any one site, most features are only ever 0 or 1, and need no more than a byte a pair."""
    flags = values.astype(bool)
    return flags if np.array_equal(flags, values) else values.astype(np.float32, copy=False)


def score(features: Features, profile: Profile) -> np.ndarray:
    total: np.ndarray = boosted(features, profile.trees) + weighted(features, profile.correction)
    return total


def weighted(features: Features, weights: Weights) -> np.ndarray:
    """A weight that an earlier release fitted may be for a feature that is gone."""
    total = _zeros(features)
    for name, weight in weights.items():
        total += weight * features.get(name, 0)
    return total


def boosted(features: Features, trees: Sequence[Tree]) -> np.ndarray:
    total = _zeros(features)

    def descend(tree: Tree, rows: np.ndarray) -> None:
        if isinstance(tree, int | float):
            total[rows] += tree
        else:
            name, threshold, low, high = tree
            above = _column(features, name)[rows] > threshold
            descend(low, rows[~above])
            descend(high, rows[above])

    for tree in trees:
        descend(tree, np.arange(len(total)))
    return total


def _zeros(features: Features) -> np.ndarray:
    return np.zeros(len(next(iter(features.values()))))


def _column(features: Features, name: str) -> np.ndarray:
    if name not in features:
        raise ValueError(f"the profile uses {name}, which this version of sitemine does not know")
    return features[name]
