"""Fit weights that give the right row of each choice the best score, by a softmax."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from sitemine_analysis.topk.models import Linear


class Choice(NamedTuple):
    """Where no row is right, all should score under 0."""

    rows: np.ndarray
    right: np.ndarray
    weight: float = 1.0


def fit(choices: Sequence[Choice], penalty: float) -> Linear:
    rows = np.concatenate([choice.rows for choice in choices])
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.1
    rows = np.column_stack(((rows - mean) / spread, np.full(len(rows), 10, np.float32)))
    sizes = np.array([len(choice.rows) for choice in choices])
    starts, of_row = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
    right = np.concatenate([choice.right for choice in choices])
    none_right = np.add.reduceat(right, starts) == 0
    importance = np.array([choice.weight for choice in choices])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((rows @ weights.astype(np.float32)).astype(float).clip(-60, 60))
        of_all = np.add.reduceat(odds, starts) + 1
        of_right = np.add.reduceat(odds * right, starts) + none_right
        slope = odds * (1 / of_all[of_row] - right / of_right[of_row]) * importance[of_row]
        total = importance @ np.log(of_all / of_right) + penalty * weights @ weights
        return total, slope.astype(np.float32) @ rows + 2 * penalty * weights

    found = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6).x
    weights = found[:-1] / spread
    return Linear(weights, float(10 * found[-1] - mean @ weights))
