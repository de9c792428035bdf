"""Merge fine groups into topics, for as long as a pair of them looks like one topic.

The judge is a logistic regression. `training/fit_merging.py` refits it and writes `merging.json`.
"""

import json
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.clusters.partitions import membership
from sitemine_analysis.clusters.space import Space

Features = dict[str, np.ndarray]


@cache
def default_weights() -> Mapping[str, float]:
    weights: dict[str, float] = json.loads(files(__package__).joinpath("merging.json").read_bytes())
    return weights


class Merger:
    """Holds only sums over the fine groups, so that a merge costs nothing per page."""

    def __init__(self, space: Space, graph: csr_array, groups: np.ndarray) -> None:
        held = membership(groups)
        self._sizes = np.bincount(groups).astype(float)
        self._links = (held @ graph @ held.T).toarray()
        scaled, latent, terms = held @ space.scaled, held @ space.latent, held @ space.terms
        self._products = {
            "scaled": scaled @ scaled.T,
            "latent": latent @ latent.T,
            "terms": (terms @ terms.T).toarray(),
        }

    def merge(
        self,
        weights: Mapping[str, float],
        *,
        k: int | None = None,
        watch: Callable[[np.ndarray, Features, np.ndarray], None] | None = None,
    ) -> np.ndarray:
        """The topic of each fine group. With `k`, merge until that many are left.

        `watch` is shown each step's topics, and the features and scores of their pairs.
        """
        topics = np.arange(len(self._sizes))
        while (count := topics.max() + 1) > (k or 2):
            features = self._features(membership(topics).toarray().astype(float))
            scores = weights["bias"] + sum(weights[name] * features[name] for name in features)
            assert isinstance(scores, np.ndarray)
            if watch:
                watch(topics, features, scores)
            if k is None and scores.max() < 0:
                break
            kept, gone = (side[scores.argmax()] for side in np.triu_indices(count, 1))
            topics = np.where(topics == gone, kept, topics - (topics > gone))
        return topics

    def _features(self, held: np.ndarray) -> Features:
        """Of each pair of topics, in the order of `numpy.triu_indices`."""
        sizes, links = held @ self._sizes, held @ self._links @ held.T
        one, other = np.triu_indices(len(sizes), 1)
        between = links[one, other] + 0.05
        volume = links.sum(axis=1) + 0.1
        outward = volume - links.diagonal()
        features = {
            "topics": np.full(len(one), np.log(len(sizes))),
            "smaller_share": np.log(np.minimum(sizes[one], sizes[other]) / sizes.sum()),
            "larger_share": np.log(np.maximum(sizes[one], sizes[other]) / sizes.sum()),
            "pages": np.full(len(one), np.log(sizes.sum())),
            "links_of_all": np.log(between / np.maximum(volume[one], volume[other])),
            "links_of_outward": np.log(between / np.minimum(outward[one], outward[other])),
        }
        for name, products in self._products.items():
            sums = held @ products @ held.T
            means = sums / np.outer(sizes, sizes)
            with_all = sums.sum(axis=1) / sizes / sizes.sum()
            centred = means - with_all[:, None] - with_all + sums.sum() / sizes.sum() ** 2
            spread = np.sqrt(centred.diagonal().clip(min=1e-9))
            within = ((sums.diagonal() - sizes) / np.maximum(sizes * (sizes - 1), 1)).clip(min=1e-3)
            # Whether they differ from the whole corpus in the same way.
            features[f"{name}_centred_cosine"] = centred[one, other] / spread[one] / spread[other]
            ratio = means[one, other] / np.sqrt(within[one] * within[other])
            features[f"{name}_between_over_within"] = ratio.clip(0, 1.5)
        return features
