"""Fit the judge that merges fine groups into topics, and write clusters/merging.json.

The examples are the pairs that the judge itself ranks highest as it merges, labelled by whether
the two mostly hold one true topic. Its bias is then moved to where the mean F is best.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.linear_model import LogisticRegression

from sitemine_analysis.clusters import merging
from sitemine_analysis.clusters.auto import FineGroups
from sitemine_analysis.clusters.build import informative_terms
from sitemine_analysis.clusters.partitions import membership, renumbered
from sitemine_analysis.clusters.space import latent_space
from sitemine_analysis.text.vectors import PageVectors
from training.topic_mixes import Labelled, f_measure, mixes, pools

MIXES_PER_POOL = 10
ROUNDS = 3
PAIRS_PER_STEP = 4


class Case:
    def __init__(self, mix: Labelled) -> None:
        rows, terms = informative_terms(PageVectors(page for page, _ in mix).matrix)
        self.fine = FineGroups(latent_space(terms))
        self.truth = renumbered(np.array([label for _, label in mix])[rows])
        self.contents = (
            membership(self.fine.groups) @ membership(self.truth[self.fine.rows]).T
        ).toarray()

    def examples(self, weights: Mapping[str, float]) -> Iterator[tuple[dict[str, float], bool]]:
        found = []

        def watch(topics: np.ndarray, features: merging.Features, scores: np.ndarray) -> None:
            mostly = (membership(topics) @ self.contents).argmax(axis=1)
            one, other = np.triu_indices(len(mostly), 1)
            for pair in np.argsort(-scores)[:PAIRS_PER_STEP]:
                values = {name: float(column[pair]) for name, column in features.items()}
                found.append((values, bool(mostly[one[pair]] == mostly[other[pair]])))

        # A little past where it would stop, so that it sees merges that it should refuse.
        self.fine.merger.merge(shifted(weights, 1.0), watch=watch)
        return iter(found)

    def score(self, weights: Mapping[str, float]) -> float:
        topics, _ = self.fine.spread(self.fine.merger.merge(weights))
        return f_measure(self.truth.tolist(), topics.tolist())


def shifted(weights: Mapping[str, float], by: float) -> Mapping[str, float]:
    return defaultdict(float, {**weights, "bias": weights["bias"] + by})


def main() -> None:
    cases = {
        name: [Case(mix) for mix in mixes(pool, MIXES_PER_POOL, seed=1)]
        for name, pool in pools().items()
    }
    everything = [case for group in cases.values() for case in group]
    weights: Mapping[str, float] = {"bias": -0.5, "scaled_centred_cosine": 6.0}
    examples: list[tuple[dict[str, float], bool]] = []
    for _ in range(ROUNDS):
        examples += (example for case in everything for example in case.examples(weights))
        rows = [list(values.values()) for values, _ in examples]
        model = LogisticRegression(C=0.3, max_iter=5000).fit(rows, [same for _, same in examples])
        weights = {
            "bias": model.intercept_[0],
            **dict(zip(examples[0][0], model.coef_[0], strict=True)),
        }

    candidates = [shifted(weights, by) for by in np.arange(-0.5, 1.3, 0.25)]
    best = max(candidates, key=lambda candidate: mean(case.score(candidate) for case in everything))
    for name, group in cases.items():
        print(f"{name:12} F {mean(case.score(best) for case in group):.3f}")
    rounded = {name: round(float(weight), 3) for name, weight in best.items()}
    Path(merging.__file__).with_suffix(".json").write_text(json.dumps(rounded, indent=2) + "\n")


if __name__ == "__main__":
    main()
