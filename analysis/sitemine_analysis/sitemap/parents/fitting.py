"""Fit linear weights under which each page's true parent is the likeliest."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize

from sitemine_analysis.sitemap.parents.scoring import Features

_BOUNDS = {1: (0, None), 0: (None, None), -1: (None, 0)}


def fit_choice(
    features: Features,
    groups: np.ndarray,
    is_true: np.ndarray,
    *,
    importance: np.ndarray,
    offset: np.ndarray | float = 0,
    shrinkage: float,
    signs: Mapping[str, int],
) -> dict[str, float]:
    """A conditional logit. Each group of rows is one page's candidates, of which one is true.

    `signs` holds a weight to one side of zero, which keeps similar features from cancelling out.
    The usual logistic regression has neither such groups nor a fixed `offset`.
    """
    names: Sequence[str] = list(features)
    matrix = np.column_stack([features[name] for name in names]).astype(np.float64)
    groups = np.unique(groups, return_inverse=True)[1]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights + offset
        most = np.full(groups.max() + 1, -np.inf)
        np.maximum.at(most, groups, scores)
        scores -= most[groups]
        logs = scores - np.log(np.bincount(groups, np.exp(scores)))[groups]
        value = -(importance * is_true) @ logs + shrinkage * weights @ weights / 2
        return value, (importance * (np.exp(logs) - is_true)) @ matrix + shrinkage * weights

    bounds = [_BOUNDS[signs.get(name, 0)] for name in names]
    fitted = minimize(
        loss,
        np.zeros(len(names)),
        jac=True,
        method="L-BFGS-B",
        bounds=bounds,
        options={"ftol": 1e-6},
    )
    return {
        name: round(float(w), 3) for name, w in zip(names, fitted.x, strict=True) if abs(w) > 5e-4
    }
