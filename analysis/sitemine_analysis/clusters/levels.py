"""Choose how many topics a corpus has, by what it shows at each level of its tree.

The judge is a small network. `training/fit_levels.py` refits it and writes its weights, of which
there is one set for points by words alone, and one for points with meaning.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.special import entr, softmax

from sitemine_analysis.clusters.consensus import Consensus
from sitemine_analysis.clusters.halves import Trial, explained
from sitemine_analysis.clusters.partitions import centroids, f_measure, membership
from sitemine_analysis.clusters.space import centred

Weights = Mapping[str, Any]
FILES = {False: "levels.json", True: "levels_with_meaning.json"}

# The judge is fitted with heavy shrinkage, which leaves it less sure than it has a right to be.
_SHARPNESS = 1.5


class Levels:
    def __init__(self, consensus: Consensus, trial: Trial) -> None:
        self.partitions = [consensus.cut(count) for count in consensus.counts]
        self.overlaps = np.array(
            [[f_measure(true, found) for found in self.partitions] for true in self.partitions]
        )
        """What each level (a column) would score, if each level (a row) were the truth."""
        self.features = _features(consensus, trial, self.partitions)

    def merits(self, *, with_meaning: bool = False) -> np.ndarray:
        """Each level's expected F. In doubt between two, one that lies between them wins."""
        odds = judge(self.features, _default_weights(with_meaning))
        return np.asarray(softmax(_SHARPNESS * odds) @ self.overlaps)


def judge(features: Mapping[str, np.ndarray], weights: Weights) -> np.ndarray:
    """The log odds of each level being the true one."""
    hidden = np.array(weights["biases"]) + sum(
        np.outer(features[name], row) for name, row in weights["hidden"].items()
    )
    return np.asarray(np.tanh(hidden) @ weights["output"])


def _features(
    consensus: Consensus, trial: Trial, partitions: Sequence[np.ndarray]
) -> dict[str, np.ndarray]:
    counts, pages = consensus.counts, len(consensus.points)
    points = centred(consensus.points)
    rows = [
        _separation(consensus, points, groups) | {"stability": _stability(groups, runs)}
        for groups, runs in zip(partitions, consensus.runs, strict=True)
    ]
    curves = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    made, ended = consensus.heights[counts - 1], consensus.heights[counts - 2]
    curves |= {
        "height": made,
        "lifetime": np.log(0.01 + counts * (ended - made)),
        "halves.gain": trial.gains / max(trial.gains.max(), 0.005),
        "halves.agreement": trial.agreements,
    }
    features = {
        "topics": np.log(counts),
        "pages": np.full(len(counts), np.log(pages)),
        "signal": np.full(len(counts), np.log(max(trial.gains.max(), 0.005))),
    }
    for name, curve in curves.items():
        padded = np.pad(curve, 2, mode="edge")
        features |= {
            name: curve,
            f"{name}.below_best": curve - curve.max(),
            f"{name}.since_coarser": curve - padded[:-4],
            f"{name}.until_finer": padded[4:] - curve,
        }
    return features


def _stability(groups: np.ndarray, runs: Sequence[np.ndarray]) -> float:
    """Whether runs on other parts of the pages find these topics again."""
    return float(np.mean([f_measure(groups, run) for run in runs]))


def _separation(consensus: Consensus, points: np.ndarray, groups: np.ndarray) -> dict[str, float]:
    held, shares = membership(groups), np.bincount(groups) / len(groups)
    links = (held @ consensus.graph @ held.T).toarray()
    links /= max(links.sum(), 1e-9)
    volumes = links.sum(axis=1).clip(min=1e-9)
    leaks = (links - np.diag(links.diagonal())).max(axis=1) / volumes
    centres = centroids(points, groups)
    nearest = (centres @ centres.T - 2 * np.eye(len(centres))).max(axis=1)
    # Centres that have nothing in common still lean away from each other by this much.
    nearest += 1 / max(1, len(centres) - 1)
    return {
        "modularity": links.trace() - volumes @ volumes,
        "links_within": links.trace(),
        "leak.mean": leaks @ shares,
        "leak.most": leaks.max(),
        "nearest.mean": nearest @ shares,
        "nearest.most": nearest.max(),
        "explained": np.log(max(explained(points, groups), 0.002)),
        "evenness": entr(shares).sum() - np.log(len(shares)),
    }


@cache
def _default_weights(with_meaning: bool) -> Weights:
    name = FILES[with_meaning]
    weights: Weights = json.loads(files(__package__).joinpath(name).read_bytes())
    return weights
