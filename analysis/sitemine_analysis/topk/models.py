"""The fitted parts of list extraction. `training/fit_lists.py` writes `models.json`."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np

MODELS_FILE = Path(__file__).with_name("models.json")
TITLES_FILE = Path(__file__).with_name("titles.json")


class Linear(NamedTuple):
    weights: "np.ndarray"
    bias: float

    def __call__(self, rows: "np.ndarray") -> "np.ndarray":
        """The score of each row of features."""
        return rows @ self.weights + self.bias  # type: ignore[no-any-return]


class Blend(NamedTuple):
    """Trees know the pages of the web better, and a line holds up better on unusual ones."""

    trees: Sequence[Any]
    """Their features are named by their columns' numbers."""
    line: Linear

    def __call__(self, rows: "np.ndarray") -> "np.ndarray":
        from sitemine_analysis.trees import boosted

        columns = {str(at): column for at, column in enumerate(rows.T.copy())}
        return (boosted(columns, self.trees) + self.line(rows)) / 2  # type: ignore[no-any-return]


class Models(NamedTuple):
    titles: Mapping[str, float]
    words: Mapping[str, float]
    """The log odds that a heading with this word is an item, and no "Conclusion"."""
    trimmer: Blend
    ranker: Blend
    namer: Linear
    ranker_by_meaning: Linear
    namer_by_meaning: Linear
    """These two take the score of the one above, and the features of the is-a check."""


@cache
def default_models() -> Models:
    import numpy as np  # Slow to import, and reading a title needs none.

    words, trees, saved = json.loads(MODELS_FILE.read_bytes())
    lines = [Linear(np.array(weights), bias) for weights, bias in saved]
    return Models(
        title_weights(), words, Blend(trees[0], lines[0]), Blend(trees[1], lines[1]), *lines[2:]
    )


@cache
def title_weights() -> dict[str, float]:
    return dict(json.loads(TITLES_FILE.read_bytes()))
