"""Clusters found without k, against LSA and k-means told k, on mixes of topics.

    python -m benchmarks.cluster_quality [CORPUS.jsonl.gz ...]

With no arguments, the mixes are cut from the corpora that the weights were fitted on, though
not the same mixes. Name other labelled corpora for a held-out score.
"""

import sys
from pathlib import Path
from statistics import mean

from benchmarks.peers import lsa_k_means
from sitemine_analysis.clusters.build import find_clusters
from training.topic_mixes import Labelled, f_measure, mixes, pools, read_corpus

MIXES_PER_POOL = 8


def scores(mix: Labelled) -> tuple[float, float]:
    pages, truth = [page for page, _ in mix], [label for _, label in mix]
    clusters = find_clusters(pages).clusters
    cluster_of = {entry.url: cluster.label for cluster in clusters for entry in cluster.pages}
    ours = f_measure(truth, [cluster_of.get(page.url, page.url) for page in pages])
    return ours, f_measure(truth, lsa_k_means(pages, len(set(truth))))


def main() -> None:
    named = {Path(name).name: read_corpus(Path(name)) for name in sys.argv[1:]}
    print(f"{'mean F':24}{'sitemine':>10}{'told k':>10}{'worst gap':>11}")
    for name, pool in (named or pools()).items():
        results = [scores(mix) for mix in mixes(pool, MIXES_PER_POOL, seed=2)]
        ours, peer = (mean(column) for column in zip(*results, strict=True))
        print(
            f"{name:24}{ours:10.3f}{peer:10.3f}{min(a - b for a, b in results):+11.3f}", flush=True
        )


if __name__ == "__main__":
    main()
