"""Apply boosted trees, as the scripts in `training` export them, to columns of features."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

Tree = float | Sequence[Any]
"""A leaf's score, or [feature, threshold, the tree up to it, the tree above it]."""


def boosted(features: Mapping[str, np.ndarray], trees: Sequence[Tree]) -> np.ndarray:
    total = np.zeros(len(next(iter(features.values()))))

    def descend(tree: Tree, rows: np.ndarray) -> None:
        if isinstance(tree, int | float):
            total[rows] += tree
        else:
            name, threshold, low, high = tree
            if name not in features:
                raise ValueError(
                    f"the profile uses {name}, which this version of sitemine does not know"
                )
            above = features[name][rows] > threshold
            descend(low, rows[~above])
            descend(high, rows[above])

    for tree in trees:
        descend(tree, np.arange(len(total)))
    return total


def chances(features: Mapping[str, np.ndarray], trees: Sequence[Tree]) -> np.ndarray:
    """For trees that give log odds."""
    return np.asarray(1 / (1 + np.exp(-boosted(features, trees))))
