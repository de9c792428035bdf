"""Fit the judge of how many topics a corpus has, and write its weights into the package.

    python -m training.fit_levels [--words] [--held-out DIR]

Each example is a mix of labelled topics, with the F measure of every level of its tree.
`--words` fits the weights for pages that no model reads. `--held-out` also
writes, for each source, weights that were fitted without it. It reads Debian's `wordnet-base`.
"""

import argparse
import json
from collections.abc import Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from sitemine_analysis.clusters import levels
from sitemine_analysis.clusters.consensus import Consensus
from sitemine_analysis.clusters.halves import try_halves
from sitemine_analysis.clusters.meanings import PageMeanings
from sitemine_analysis.clusters.partitions import f_measure, renumbered
from sitemine_analysis.clusters.space import joint_points, latent_points
from sitemine_analysis.clusters.topics import informative_terms
from sitemine_analysis.text.vectors import PageVectors
from training.encoded import CachedMeaning
from training.topic_mixes import Labelled, mixes, pools, source_of

MIXES_PER_POOL = 48
ONE_IN_WITHOUT_MODEL = 4
UNITS = 8
SHRINKAGE = 20
NEARLY_AS_GOOD = 0.03
"""A level whose F is this much lower is the true one 1/e times as often."""
COST_OF_F = 15
"""The loss for each unit of F that is expected to be lost, beside the cross-entropy."""


class Example(NamedTuple):
    features: dict[str, np.ndarray]
    scores: np.ndarray


def example(by_words: bool, mix: Labelled) -> Example:
    vectors, labels = PageVectors(page for page, _ in mix), {page.url: at for page, at in mix}
    rows, terms = informative_terms(vectors.matrix, np.arange(len(vectors.pages)))
    truth = renumbered(np.array([labels[page.url] for page in vectors.pages])[rows])
    points, meanings = latent_points(terms), PageMeanings(vectors.pages, CachedMeaning())
    # A few mixes by words stand for the sites on which the model adds little.
    if not by_words and len(mix) % ONE_IN_WITHOUT_MODEL and meanings.reads(rows):
        points = joint_points(points, meanings.of_pages(rows))
    consensus = Consensus(points)
    found = levels.Levels(consensus, try_halves(terms, consensus.counts))
    return Example(found.features, np.array([f_measure(truth, each) for each in found.partitions]))


def fit(examples: Sequence[Example]) -> levels.Weights:
    """scikit-learn has no network whose loss compares the rows of a group."""
    names = list(examples[0].features)
    raw = np.vstack([np.column_stack([each.features[name] for name in names]) for each in examples])
    means, spreads = raw.mean(axis=0), raw.std(axis=0)
    inputs = np.column_stack([(raw - means) / spreads, np.ones(len(raw))])
    mix = np.repeat(np.arange(len(examples)), [len(each.scores) for each in examples])
    targets = np.concatenate([softmax(each.scores / NEARLY_AS_GOOD) for each in examples])
    costs = COST_OF_F * np.concatenate([each.scores.max() - each.scores for each in examples])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, UNITS)
        hidden = np.tanh(inputs @ weights[:-1])
        odds = np.exp(hidden @ weights[-1])
        chances = odds / np.bincount(mix, odds)[mix]
        expected = np.bincount(mix, chances * costs)
        slope = chances - targets + chances * (costs - expected[mix])
        inner = inputs.T @ (np.outer(slope, weights[-1]) * (1 - hidden**2))
        value = expected.sum() - targets @ np.log(chances) + SHRINKAGE * flat @ flat / 2
        return value, np.vstack([inner, slope @ hidden]).ravel() + SHRINKAGE * flat

    start = np.random.default_rng(0).normal(0, 0.1, (len(names) + 2) * UNITS)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 300})
    weights = best.x.reshape(-1, UNITS)
    hidden = weights[:-2] / spreads[:, None]
    return {
        "hidden": dict(zip(names, hidden.round(4).tolist(), strict=True)),
        "biases": (weights[-2] - means @ hidden).round(4).tolist(),
        "output": weights[-1].round(4).tolist(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", type=Path, metavar="DIR")
    parser.add_argument("--words", action="store_true")
    given = parser.parse_args()
    folder, of_mix = given.held_out, partial(example, given.words)
    with Pool(initializer=threadpool_limits, initargs=(1,)) as workers:
        examples = [
            (source_of(name), each)
            for name, pool in pools().items()
            for each in workers.imap(of_mix, mixes(pool, MIXES_PER_POOL, seed=10))
        ]
    files = {"": Path(levels.__file__).with_name(levels.FILES[not given.words])}
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        files |= {source: folder / f"{source}.json" for source, _ in examples}
    for left_out, file in files.items():
        weights = fit([each for source, each in examples if source != left_out])
        file.write_text(json.dumps(weights) + "\n")


if __name__ == "__main__":
    main()
