"""Labelled corpora with known topics, and mixes of many sizes cut from them."""

import gzip
import json
import math
import random
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from pathlib import Path

from sitemine.items import Fetched, PageItem, parse_response
from sitemine.pipelines.meta_tags import MetaTagsPipeline
from sitemine_analysis.content.template import Template
from sitemine_analysis.pages import Block, Page, Role
from sitemine_analysis.text.titles import short_titles
from training import labelled_sites, real_sites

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
WORDNET = Path("/usr/share/wordnet")
_SMALLEST_TOPIC = 10
_LARGEST_TOPIC = 600
_MOST_TOPICS = 60
_SMALLEST_MIX = 30
_LARGEST_MIX = 4000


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


def website_sections(name: str) -> Labelled:
    """The content of a site that is no manual, each page labelled with its parent."""
    site = labelled_sites.labelled(name)
    return [
        (replace(page, url=f"https://{name}.test/{number}", title=title, links=()), f"{name} {up}")
        for number, (page, title) in enumerate(
            zip(site.pages, short_titles(site.pages).pages, strict=True)
        )
        if page.role == Role.CONTENT and site.parents.get(page.url, site.home) != site.home
        if (up := real_sites.path_of(site.parents[page.url]))
    ]


def definitions() -> Labelled:
    """WordNet's definitions, labelled with the field that its makers at Princeton gave them."""
    labelled = []
    for part in ("noun", "verb", "adj"):
        for line in (WORDNET / f"data.{part}").read_text("utf-8").splitlines():
            if field := re.search(r" ;c (\d+) n ", line):
                # A definition may open with its field, in brackets.
                text = re.sub(r"^\(.*?\)", "", line.partition("| ")[2])
                page = Page(url=f"https://wordnet.test/{part}/{line[:8]}", blocks=(Block(text),))
                labelled.append((page, field[1]))
    return labelled


def kinds_of_noun() -> Labelled:
    """WordNet's definitions of nouns, labelled with broad kinds such as animals and food."""
    lines = (WORDNET / "data.noun").read_text("utf-8").splitlines()
    return [
        (Page(url=f"https://wordnet.test/{number}", blocks=(Block(text),)), line.split()[1])
        for number, line in enumerate(lines)
        if (text := line.partition("| ")[2])
    ]


def made_up_topics() -> Labelled:
    """Topics with nothing finer in them, as pages written from a few templates have."""
    chance = random.Random(0)

    def words(count: int) -> list[str]:
        return ["".join(chance.choices("bdfgklmnprtvz", k=8)) for _ in range(count)]

    common, labelled = words(500), []
    for topic in range(_MOST_TOPICS):
        own, share = words(chance.randint(20, 120)), chance.uniform(0.3, 0.8)
        for number in range(_LARGEST_TOPIC):
            sources = chance.choices((own, common), (share, 1 - share), k=chance.randint(20, 80))
            block = Block(" ".join(map(chance.choice, sources)))
            page = Page(url=f"https://made-up.test/{topic}/{number}", blocks=(block,))
            labelled.append((page, str(topic)))
    return labelled


def as_posts(pool: Labelled, seed: int = 0) -> Labelled:
    """Like a forum's posts: untitled, mostly short, and often about something else."""
    chance = random.Random(seed)
    texts = [" ".join(block.text for block in page.content).split() for page, _ in pool]

    def passage(words: list[str], length: float) -> str:
        start = chance.randint(0, max(0, len(words) - round(length)))
        return " ".join(words[start : start + round(length)])

    posts = []
    for (page, label), words in zip(pool, texts, strict=True):
        length, own = chance.lognormvariate(math.log(60), 1), chance.betavariate(2, 1.5)
        parts = [passage(words, own * length)]
        parts += (passage(chance.choice(texts), 4) for _ in range(round((1 - own) * length / 4)))
        posts.append((Page(url=page.url, blocks=(Block(" ".join(parts)),)), label))
    return posts


def in_two_languages(pool: Labelled) -> Labelled:
    """Every other page is in a cipher, which stands for a language that has no stop list."""
    letters = string.ascii_lowercase
    cipher = str.maketrans(letters, letters[7:] + letters[:7])

    def translated(page: Page) -> Page:
        blocks = tuple(Block(block.text.lower().translate(cipher)) for block in page.content)
        title = page.title.lower().translate(cipher)
        return Page(url=page.url, title=title, blocks=blocks, language="zz")

    return [
        (translated(page), f"{label}, in cipher") if number % 2 else (page, label)
        for number, (page, label) in enumerate(pool)
    ]


def pools() -> dict[str, Labelled]:
    """A pool's name starts with that of its source. Pools of one source share their pages."""
    news, bbc, webkb = map(shared_corpus, ("newsmeta", "bbc", "webkb"))
    manuals = [page for site in SECTION_DEPTHS.items() for page in site_sections(*site)]
    openjdk = site_sections("openjdk", 2)
    english = {
        "news": news,
        "news titles": [
            (replace(page, blocks=(), template=frozenset(), main=None), label)
            for page, label in news
        ],
        "news as posts": as_posts(news),
        "bbc": bbc,
        "bbc as posts": as_posts(bbc),
        "webkb": webkb,
        "webkb as posts": as_posts(webkb),
        "manuals": manuals,
        "manuals as posts": as_posts(manuals),
        "openjdk": openjdk,
        "openjdk as posts": as_posts(openjdk),
        "definitions": definitions(),
        "definitions by kind": kinds_of_noun(),
    }
    found = {name: in_english(pool) for name, pool in english.items()}
    return found | {
        "bbc in two languages": in_two_languages(found["bbc"]),
        "websites": [page for name in real_sites.WEBSITES for page in website_sections(name)],
        "made-up": made_up_topics(),
    }


def in_english(pool: Labelled) -> Labelled:
    """As the end of a crawl would find."""
    return [(replace(page, language="en"), label) for page, label in pool]


def source_of(pool: str) -> str:
    return pool.split()[0]


def mixes(pool: Labelled, count: int, seed: int) -> Iterator[Labelled]:
    """Mixes of 2 to 60 topics and 30 pages or more. In every other one the sizes are uneven."""
    chance = random.Random(seed)
    by_topic: defaultdict[str, Labelled] = defaultdict(list)
    for pair in pool:
        by_topic[pair[1]].append(pair)
    topics = [pages for _, pages in sorted(by_topic.items()) if len(pages) >= _SMALLEST_TOPIC]

    def between(least: float, most: float) -> int:
        return round(math.exp(chance.uniform(math.log(least), math.log(most))))

    for number in range(count):
        mix: Labelled = []
        while not _SMALLEST_MIX <= len(mix) <= _LARGEST_MIX:
            largest, mix = between(15, _LARGEST_TOPIC), []
            wanted = max(between(2, min(_MOST_TOPICS, len(topics))) for _ in range(2))
            for pages in chance.sample(topics, wanted):
                size = between(_SMALLEST_TOPIC, largest) if number % 2 else largest
                mix += chance.sample(pages, min(len(pages), size))
        yield sorted(mix, key=lambda pair: pair[0].url)
