"""Real sites with some of their authors' links taken out of the prose, and the words left."""

from collections import Counter, defaultdict
from copy import copy
from dataclasses import replace
from random import Random
from typing import NamedTuple

from sitemine.snapshot.corpus import Corpus
from sitemine_analysis.advice.links.candidates import Candidates, linkable
from sitemine_analysis.advice.links.phrases import prose
from sitemine_analysis.pages import Page, Role
from training.real_sites import PUT_ASIDE, WEBSITES

FITTED = ("django", "apache", "typer", "handbook", "eigen", *WEBSITES)
UNSEEN = ("postgresql", "octave", *PUT_ASIDE)


class Puzzle(NamedTuple):
    candidates: Candidates
    hidden: dict[int, set[str]]
    """The targets that each page's row has lost its links to."""


def puzzle(corpus: Corpus, seed: int, *, every: bool = False) -> Puzzle:
    """Each page loses its links to one target, or else to every one that its prose links to."""
    vectors, chance = corpus.shown.vectors, Random(seed)
    targets = linkable(vectors.pages, corpus.indexable)
    hidden, pages = {}, []
    for row, page in enumerate(vectors.pages):
        if page.role == Role.CONTENT and (known := sorted(_in_prose(page) & targets)):
            hidden[row] = set(known if every else [chance.choice(known)])
            page = replace(page, links=[k for k in page.links if k.target not in hidden[row]])
        pages.append(page)
    changed = copy(vectors)
    changed.pages = pages
    inlinks = Counter(url for p in pages for url in {link.target for link in p.links} - {p.url})
    return Puzzle(Candidates(changed, targets, inlinks), hidden)


def _in_prose(page: Page) -> set[str]:
    """The targets to which only sentences link, and with words that are no address."""
    blocks = {at for at, _ in prose(page)}
    places: defaultdict[str, list[bool]] = defaultdict(list)
    for link in page.links:
        has_words = any(map(str.isalpha, link.anchor)) and "://" not in link.anchor
        places[link.target].append(link.block in blocks and has_words)
    return {url for url, in_prose in places.items() if all(in_prose)} - {page.url}
