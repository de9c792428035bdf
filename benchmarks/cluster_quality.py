"""Clusters found without k, against LSA and k-means told k, on mixes of topics.

    python -m benchmarks.cluster_quality [--held-out DIR] [--similarity phrases] [CORPUS ...]

`--held-out` names the folder that `training.fit_levels --held-out` wrote, so that each source is
scored by weights fitted without it. Labelled English corpora (.jsonl.gz) may be named instead.
"Steady" is the F measure between the topics of a mix and those of the mix less 1% of its pages.
"""

import argparse
import json
import time
from collections.abc import Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.peers import lsa_k_means
from sitemine_analysis.clusters import levels
from sitemine_analysis.clusters.build import find_clusters
from sitemine_analysis.clusters.model import Options, Similarity
from sitemine_analysis.clusters.partitions import f_measure, renumbered
from sitemine_analysis.pages import Page
from training.encoded import CachedMeaning
from training.topic_mixes import Labelled, in_english, mixes, pools, read_corpus, source_of

MIXES_PER_POOL = 12
LARGEST_GAP = 0.08


class Scores(NamedTuple):
    ours: float
    peer: float
    steady: float
    seconds: float


def topics_of(pages: Sequence[Page], options: Options | None = None) -> np.ndarray:
    """A page that is unclustered is a topic of its own."""
    clusters = find_clusters(pages, options, meaning=CachedMeaning()).clusters
    found = {entry.url: str(at) for at, cluster in enumerate(clusters) for entry in cluster.pages}
    return renumbered(np.array([found.get(page.url, page.url) for page in pages]))


def scores(options: Options, weights: Path, mix: Labelled) -> Scores:
    pages, truth = [page for page, _ in mix], renumbered(np.array([label for _, label in mix]))
    kept = np.sort(np.random.default_rng(0).permutation(len(mix))[max(1, len(mix) // 100) :])
    with patch.object(levels, "_default_weights", return_value=json.loads(weights.read_bytes())):
        start = time.process_time()
        found = topics_of(pages, options)
        seconds = time.process_time() - start
        before = topics_of([pages[at] for at in kept], options)
    return Scores(
        ours=f_measure(truth, found),
        peer=f_measure(truth, np.array(lsa_k_means(pages, truth.max() + 1))),
        steady=f_measure(before, found[kept]),
        seconds=seconds,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", type=Path)
    parser.add_argument("--held-out", type=Path, metavar="DIR")
    parser.add_argument("--similarity", type=Similarity, default=Similarity.BLEND)
    given = parser.parse_args()
    options, weights = (
        Options(similarity=given.similarity),
        Path(levels.__file__).with_name(levels.FILES[given.similarity in ("blend", "meaning")]),
    )
    print(f"{'mean F':24} sitemine  told k  worst gap  far behind  steady  CPU s")
    with Pool(initializer=threadpool_limits, initargs=(1,)) as workers:
        named = {path.name: in_english(read_corpus(path)) for path in given.corpora}
        for name, pool in (named or pools()).items():
            if given.held_out:
                weights = given.held_out / f"{source_of(name)}.json"
            rows = workers.map(partial(scores, options, weights), mixes(pool, MIXES_PER_POOL, 2), 1)
            mean, gaps = Scores(*np.mean(rows, axis=0)), np.array([r.ours - r.peer for r in rows])
            print(
                f"{name:24}{mean.ours:9.3f}{mean.peer:8.3f}{gaps.min():+11.2f}"
                f"{(gaps < -LARGEST_GAP).sum():12}{mean.steady:8.2f}{mean.seconds:7.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
