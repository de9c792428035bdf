"""The fitted parts of list extraction. `training/fit_lists.py` writes `models.json`."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

MODELS_FILE = Path(__file__).with_name("models.json")


class Linear(NamedTuple):
    weights: np.ndarray
    bias: float

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """The score of each row of features."""
        return np.asarray(rows @ self.weights + self.bias)


class Models(NamedTuple):
    words: Mapping[str, float]
    """The log odds that a heading with this word is an item, and no "Conclusion"."""
    trimmer: Linear
    ranker: Linear
    namer: Linear


@cache
def default_models() -> Models:
    saved = json.loads(MODELS_FILE.read_bytes())
    parts = (saved[name] for name in Models._fields[1:])
    return Models(saved["words"], *(Linear(np.array(weights), bias) for weights, bias in parts))
