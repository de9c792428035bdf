"""Whether `gaps` finds the subjects that were taken out of one half of a labelled corpus.

    python -m benchmarks.gap_quality [--words] [POOL ...]

A draw takes up to twenty subjects, splits their pages at random, and takes four subjects from our
half. One is found if most pages of one of the first five gaps are on it. The last column counts
the gaps between halves from which nothing was taken.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable
from random import Random
from statistics import mean

from sitemine_analysis.advice.gaps import find_gaps
from sitemine_analysis.meaning import Meaning
from sitemine_analysis.pages import Page
from training import topic_mixes
from training.encoded import CachedMeaning
from training.topic_mixes import Labelled

POOLS: dict[str, Callable[[], Labelled]] = {
    "newsmeta": lambda: topic_mixes.shared_corpus("newsmeta"),
    "django": lambda: topic_mixes.site_sections("django", 2),
    "postgresql": lambda: topic_mixes.site_sections("postgresql", 2),
    "octave": lambda: topic_mixes.site_sections("octave", 1),
    "wordnet": topic_mixes.definitions,
    "eigen": lambda: topic_mixes.site_sections("eigen", 1),
    "bbc": lambda: topic_mixes.shared_corpus("bbc"),
}
_DRAWS, _SUBJECTS, _TAKEN, _SHOWN = 5, 20, 4, 5
_FEWEST_PAGES, _MOST_PAGES = 10, 50


def draw(pool: Labelled, seed: int, meaning: Meaning | None) -> tuple[int, int]:
    """How many of the subjects were found, and how many gaps there were before any was taken."""
    chance, by_label = Random(seed), defaultdict[str, list[Page]](list)
    for page, label in topic_mixes.in_english(pool):
        by_label[label].append(page)
    large = [label for label, pages in by_label.items() if len(pages) >= _FEWEST_PAGES]
    subjects = chance.sample(large, min(len(large), _SUBJECTS))
    labels, ours, theirs = dict[str, str](), list[Page](), list[Page]()
    for label in subjects:
        pages = chance.sample(by_label[label], min(len(by_label[label]), _MOST_PAGES))
        labels |= {page.url: label for page in pages}
        ours, theirs = ours + pages[::2], theirs + pages[1::2]
    taken, found = set(subjects[:_TAKEN]), set()
    for gap in find_gaps([p for p in ours if labels[p.url] not in taken], theirs, meaning)[:_SHOWN]:
        counts = Counter(labels[entry.url] for entry in gap.theirs)
        found |= {label for label in taken if 2 * counts[label] >= len(gap.theirs)}
    return len(found), len(find_gaps(ours, theirs, meaning))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pools", nargs="*", default=POOLS)
    parser.add_argument("--words", action="store_true", help="use no model")
    options = parser.parse_args()
    meaning = None if options.words else CachedMeaning()
    for name in options.pools:
        pool = POOLS[name]()
        found, false = zip(*(draw(pool, seed, meaning) for seed in range(_DRAWS)), strict=True)
        print(f"{name:12} found {mean(found):.1f} of {_TAKEN} {found}, false {mean(false):.1f}")


if __name__ == "__main__":
    main()
