"""Apply a profile's weights and trees to columns of features."""

import numpy as np

from sitemine_analysis.sitemap.profile import Profile, Weights
from sitemine_analysis.trees import boosted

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
    total = np.zeros(len(next(iter(features.values()))))
    for name, weight in weights.items():
        total += weight * features.get(name, 0)
    return total
