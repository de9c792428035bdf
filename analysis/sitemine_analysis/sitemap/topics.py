"""Split a long flat run of pages by topic, so that a reader can find a way through it."""

import re
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from sitemine_analysis.progress import tracked
from sitemine_analysis.sitemap.model import Node
from sitemine_analysis.sitemap.parents.pointers import section_number
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.text.words import split_words

_LONG_RUN = 30
_SMALLEST_TOPIC = 3
_SHARE_NAMED = 0.55
_SHARE_IN_TOPICS = 0.25
_TITLES_COMPARED = 200
_FIGURES = re.compile(r"[\d.-]+")


class Group(NamedTuple):
    label: str
    keywords: tuple[str, ...]
    pages: tuple[int, ...]


def topics_of_runs(site: Site, root: Node) -> dict[int, list[Group]]:
    """The groups of like pages among each node's children, by the node's id."""
    runs = dict(_long_runs(site, root))
    if not runs:
        return {}
    # Slow to import, and many sites have no such run.
    from sitemine_analysis.clusters.topics import fine_topics

    found: dict[int, list[Group]] = {}
    divided = zip(runs.items(), fine_topics(site.vectors, list(runs.values())), strict=True)
    for (node, run), topics in tracked("dividing long sections", divided, len(runs)):
        parts = [part for part in topics if len(part) >= _SMALLEST_TOPIC]
        clusters = site.labeller.describe_siblings(parts, within=run)
        groups = [
            Group(cluster.label, cluster.keywords, tuple(part.tolist()))
            for part, cluster in zip(parts, clusters, strict=True)
            if _is_subject(site, cluster.label, part, run)
        ]
        if len(groups) > 1 and sum(len(g.pages) for g in groups) >= _SHARE_IN_TOPICS * len(run):
            found[node] = groups
    return found


def _is_subject(site: Site, label: str, pages: np.ndarray, run: np.ndarray) -> bool:
    """Whether the titles of most of the pages name it, and those of few others do."""
    counted, titles = site.vectors.terms, site.titles.pages

    def is_named(page: int) -> bool:
        own, named = (
            counted.vocabulary.terms_in(split_words(text), counted.languages[page])
            for text in (titles[page], label)
        )
        return not own.isdisjoint(named)

    others = np.setdiff1d(run, pages)
    others = others[:: len(others) // _TITLES_COMPARED + 1].tolist()
    share = fmean(map(is_named, pages.tolist()))
    return share - fmean([*map(is_named, others)] or [1]) >= _SHARE_NAMED


def _long_runs(site: Site, root: Node) -> Iterator[tuple[int, np.ndarray]]:
    for node in root.walk():
        run = [
            child.pages[0]
            for child in node.children
            if len(child.pages) == 1 and not child.children
        ]
        numbered = sum(bool(section_number(site.titles.pages[page])) for page in run)
        patterns = {_FIGURES.sub("", site.titles.pages[page]) for page in run}
        # Numbered pages, and a series such as releases, are meant to be read in their order.
        if len(run) > _LONG_RUN and 2 * numbered < len(run) < 2 * len(patterns):
            yield id(node), np.array(run)
