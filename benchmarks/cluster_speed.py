"""Time and memory to cluster 20,000 pages, against scikit-learn's TF-IDF, LSA and k-means.

Each page is a random two thirds of the sentences of one news article from the evaluation data.
"""

import random
import resource
import time
from collections.abc import Callable

from benchmarks.peers import lsa_k_means
from sitemine_analysis.clusters.build import find_clusters
from sitemine_analysis.clusters.model import Method, Options
from sitemine_analysis.pages import Block, Page
from sitemine_analysis.text.sentences import split_sentences
from training.topic_mixes import shared_corpus

PAGES = 20_000
PEER_K = 20


def corpus() -> list[Page]:
    chance = random.Random(0)
    articles = [
        (page.title, split_sentences(page.blocks[0].text)) for page, _ in shared_corpus("bbc")
    ]
    pages = []
    for number in range(PAGES):
        title, sentences = chance.choice(articles)
        text = " ".join(sentence for sentence in sentences if chance.random() < 2 / 3)
        pages.append(
            Page(
                url=f"https://news.test/{number}", title=f"{title} {number}", blocks=(Block(text),)
            )
        )
    return pages


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    pages = corpus()
    ours = {
        method: seconds(lambda: find_clusters(pages, Options(method=method)))  # noqa: B023
        for method in (Method.AUTO, Method.THRESHOLD)
    }
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    peer = seconds(lambda: lsa_k_means(pages, PEER_K))
    print(f"scikit-learn, k={PEER_K}: {peer:.1f} s")
    for method, taken in ours.items():
        print(f"{method}: {taken:.1f} s, {taken / peer:.2f} times as long")
    print(f"peak memory of both methods, with the corpus: {peak:,.0f} MB")


if __name__ == "__main__":
    main()
