"""Fit boosted trees with LightGBM, and export them for `sitemine_analysis.trees`."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sitemine_analysis.trees import Tree


def fit_classifier(
    features: Mapping[str, np.ndarray],
    is_true: np.ndarray,
    weights: np.ndarray,
    rounds: int,
    **settings: object,
) -> list[Tree]:
    import lightgbm  # Only fitting needs it.

    matrix = np.column_stack(list(features.values())).astype(np.float32)
    data = lightgbm.Dataset(matrix, is_true, weight=weights, params={"max_bin": 63})
    usual = {"objective": "binary", "verbose": -1, "deterministic": True, "num_threads": 1}
    return exported(lightgbm.train(usual | settings, data, rounds), list(features))


def exported(model: Any, names: Sequence[str]) -> list[Tree]:
    def tree(node: dict[str, Any]) -> Tree:
        if "leaf_value" in node:
            return round(float(node["leaf_value"]), 4)
        branches = [tree(node[f"{side}_child"]) for side in ("left", "right")]
        return [names[node["split_feature"]], round(node["threshold"], 6), *branches]

    return [tree(info["tree_structure"]) for info in model.dump_model()["tree_info"]]


def as_json(trees: Sequence[Tree]) -> str:
    """A line for each tree."""
    lines = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in trees)
    return f"[\n{lines}\n]\n"
