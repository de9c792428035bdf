"""Labelled corpora with known topics, and mixes of many sizes cut from them."""

import gzip
import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path

from sitemine.items import Fetched, PageItem, parse_response
from sitemine.pipelines.meta_tags import MetaTagsPipeline
from sitemine_analysis.content.template import Template
from sitemine_analysis.pages import Page
from sitemine_analysis.text.titles import short_titles
from training import real_sites

Labelled = list[tuple[Page, str]]

# How many levels below its home page each site's sections lie.
SECTION_DEPTHS = {
    "python": 2,
    "postgresql": 2,
    "django": 2,
    "octave": 1,
    "cppreference": 1,
    "gtk3": 2,
}
_SMALLEST_TOPIC = 10


def read_corpus(path: Path) -> Labelled:
    """Gzipped JSON Lines with `id` and `label`, and `html` or `title` and `text`."""
    name = path.name.partition(".")[0]
    labelled = []
    for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        html = (
            row.get("html")
            or f"<title>{escape(row['title'] or '')}</title><p>{escape(row['text'])}"
        )
        url = f"https://{name}.test/{row['id']}"
        fetched = Fetched(url=url, headers={"content-type": ["text/html"]}, body=html.encode())
        item = MetaTagsPipeline().process_item(PageItem.from_parsed(parse_response(fetched)))
        blocks = tuple(item.parsed.document.blocks if item.parsed.document else ())
        page = Page(
            url=url, title=item.title or "", blocks=blocks, template=Template().find(blocks)
        )
        labelled.append((page, f"{name} {row['label']}"))
    return labelled


def shared_corpus(name: str) -> Labelled:
    return read_corpus(real_sites.SHARED / "data" / "clusters" / f"{name}.jsonl.gz")


def site_sections(name: str, depth: int) -> Labelled:
    """A real site's pages, each labelled with the section that its authors put it in."""
    pages, parents = real_sites.corpus(name).pages, real_sites.true_parents(name)
    labelled = []
    for page, title in zip(pages, short_titles(pages).pages, strict=True):
        chain = [real_sites.path_of(page.url)]
        if chain[0] in parents:
            while parent := parents[chain[0]]:
                chain.insert(0, parent)
            page = replace(page, url=f"https://{name}.test/{chain[-1]}", title=title, links=())
            labelled.append((page, f"{name} {chain[: depth + 1][-1]}"))
    return labelled


def pools() -> dict[str, Labelled]:
    news, bbc, webkb = map(shared_corpus, ("newsmeta", "bbc", "webkb"))
    return {
        "newsmeta": news,
        "news titles": [
            (replace(page, blocks=(), template=frozenset(), main=None), label)
            for page, label in news
        ],
        "bbc": bbc,
        "webkb": webkb,
        "all three": news + bbc + webkb,
        "manuals": [page for site in SECTION_DEPTHS.items() for page in site_sections(*site)],
        "openjdk": site_sections("openjdk", 2),
    }


def mixes(pool: Labelled, count: int, seed: int) -> Iterator[Labelled]:
    """Mixes of 8 to 40 topics (or all there are) with 10 to 1,000 pages each, equal or not."""
    chance = random.Random(seed)
    by_topic: defaultdict[str, Labelled] = defaultdict(list)
    for pair in pool:
        by_topic[pair[1]].append(pair)
    topics = [pages for _, pages in sorted(by_topic.items()) if len(pages) >= _SMALLEST_TOPIC]
    for number in range(count):
        largest = chance.choice(
            (15, 30, 60, 120, 300, 1000) if len(topics) >= 8 else (120, 300, 1000)
        )
        mix = []
        for pages in chance.sample(topics, min(len(topics), chance.randint(8, 40))):
            unequal = math.exp(chance.uniform(math.log(_SMALLEST_TOPIC), math.log(largest)))
            mix += chance.sample(pages, min(len(pages), int(unequal) if number % 2 else largest))
        yield sorted(mix, key=lambda pair: pair[0].url)


def f_measure(true: Sequence[object], found: Sequence[object]) -> float:
    """Hammouda and Kamel's measure: each class's best F1, weighted by its size."""
    class_sizes, cluster_sizes = Counter(true), Counter(found)
    pairs = Counter(zip(true, found, strict=True))
    best = dict.fromkeys(class_sizes, 0.0)
    for (label, cluster), size in pairs.items():
        best[label] = max(best[label], 2 * size / (class_sizes[label] + cluster_sizes[cluster]))
    return sum(best[label] * size / len(true) for label, size in class_sizes.items())
