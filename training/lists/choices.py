"""Fit weights that give the right row of each choice the best score, by a softmax."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from sitemine_analysis.topk.models import Linear
from sitemine_analysis.trees import Tree
from training.boosting import fit_classifier


class Choice(NamedTuple):
    """Where no row is right, all should score under 0."""

    rows: np.ndarray
    right: np.ndarray
    weight: float = 1.0


def fit_trees(choices: Sequence[Choice], rounds: int, **settings: object) -> list[Tree]:
    sizes = np.array([len(choice.rows) for choice in choices])
    starts, of_row = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
    right = np.concatenate([choice.right for choice in choices])
    none_right = np.add.reduceat(right, starts) == 0
    weights = np.array([choice.weight for choice in choices])[of_row]

    def slopes(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(scores.clip(-40, 40))
        chances = odds / (np.add.reduceat(odds, starts) + 1)[of_row]
        wanted = odds * right / (np.add.reduceat(odds * right, starts) + none_right)[of_row]
        return (chances - wanted) * weights, (chances * (1 - chances) + 1e-4) * weights

    rows = np.concatenate([choice.rows for choice in choices])
    columns = {str(at): column for at, column in enumerate(rows.T)}
    return fit_classifier(columns, right, weights, rounds, objective=slopes, **settings)


def fit(choices: Sequence[Choice], penalty: float, *, offset: bool = False) -> Linear:
    """With `offset`, the first column is an earlier score, which the weights only correct."""
    rows = np.concatenate([choice.rows for choice in choices]).astype(np.float32)
    earlier = rows[:, 0] * offset
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.1
    rows = np.column_stack(((rows - mean) / spread, np.full(len(rows), 10, np.float32)))
    sizes = np.array([len(choice.rows) for choice in choices])
    starts, of_row = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
    right = np.concatenate([choice.right for choice in choices])
    none_right = np.add.reduceat(right, starts) == 0
    importance = np.array([choice.weight for choice in choices])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((earlier + rows @ weights.astype(np.float32)).astype(float).clip(-60, 60))
        of_all = np.add.reduceat(odds, starts) + 1
        of_right = np.add.reduceat(odds * right, starts) + none_right
        slope = odds * (1 / of_all[of_row] - right / of_right[of_row]) * importance[of_row]
        total = importance @ np.log(of_all / of_right) + penalty * weights @ weights
        return total, slope.astype(np.float32) @ rows + 2 * penalty * weights

    found = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6).x
    weights = found[:-1] / spread
    bias = float(10 * found[-1] - mean @ weights)
    weights[0] += offset
    return Linear(weights, bias)
