"""Give each section its title, keywords and summary."""

from array import array
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.pages import Entry, Role
from sitemine_analysis.progress import tracked
from sitemine_analysis.sitemap.inventory import Inventory
from sitemine_analysis.sitemap.model import Node, Ranking, Section, Topic
from sitemine_analysis.sitemap.names import Names
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.sitemap.summaries import Summariser
from sitemine_analysis.sitemap.topics import topics_of_runs
from sitemine_analysis.text import vectors
from sitemine_analysis.text.keywords import top_keywords
from sitemine_analysis.text.words import split_words

_RANKING_KEYWORDS = 10
_ENOUGH = 200
_ENOUGH_ON_LISTING = 400
_AT_ONCE = 1000


def describe(site: Site, root: Node, ranking: Ranking) -> Section:
    return _Describer(site, root, ranking).section(root)


def outline(site: Site, root: Node) -> Section:
    return _Outliner(site, root).section(root)


class _Outliner:
    def __init__(self, site: Site, root: Node) -> None:
        self._site = site
        self._root = root
        self._names = Names(site)

    def section(self, node: Node) -> Section:
        pages, children = self._site.pages, tuple(map(self.section, node.children))
        return Section(
            title=self._title(node),
            url=None if node.leader is None else pages[node.leader].url,
            pages=tuple(Entry(pages[page].url, self._names.pages[page]) for page in node.pages),
            page_count=len(node.pages) + sum(child.page_count for child in children),
            keywords=(),
            summary="",
            children=children,
            placed_by=node.placed_by,
            confidence=node.confidence,
            options=node.options,
        )

    def _title(self, node: Node) -> str:
        if node is self._root:
            return self._names.of_site(node.leader)
        return node.name or self._names.pages[node.pages[0]]


class _Describer(_Outliner):
    def __init__(self, site: Site, root: Node, ranking: Ranking) -> None:
        super().__init__(site, root)
        self._topics = topics_of_runs(site, root)
        groups = chain.from_iterable(self._topics.values())
        self._labels = {page: group.label for group in groups for page in group.pages}
        self._ranking = ranking
        counted = site.vectors.terms
        self._vocabulary, self._languages = counted.vocabulary, counted.languages
        self._inventory = Inventory(site, self._names.pages)
        self._summariser = Summariser(site, root)

        rarities = vectors.inverse_frequencies(counted.counts)
        # Gentler than a logarithm: a page's keywords are the words that it keeps using.
        weights = vectors.unit_rows(counted.counts, lambda n, terms: n**0.75 * rarities[terms])
        membership = self._membership()
        sections = membership.shape[0]
        self._centroids = tracked("describing sections", _products(membership, weights), sections)
        """In the order in which the sections are described."""

    def section(self, node: Node) -> Section:
        site = self._site
        title = self._title(node)
        used, weights = next(self._centroids)
        summary = self._summary(node, title, used, weights)
        is_listing = node.leader is not None and site.pages[node.leader].role == Role.LISTING
        if len(summary) < (_ENOUGH_ON_LISTING if is_listing else _ENOUGH):
            summary = f"{summary} {self._inventory.of(node, title)}".strip()
        return replace(
            super().section(node),
            keywords=top_keywords(
                used, weights, self._vocabulary, split_words(f"{title} {summary}")
            ),
            summary=summary,
            topic="" if node.leader is None else self._labels.get(node.leader, ""),
            topics=tuple(
                Topic(label, self._inventory.of(Node(leader=None, pages=pages), label), keywords)
                for label, keywords, pages in self._topics.get(id(node), ())
            ),
        )

    def _summary(self, node: Node, title: str, used: np.ndarray, weights: np.ndarray) -> str:
        if self._ranking == Ranking.KEYWORDS:
            used = used[np.lexsort((used, -weights))[:_RANKING_KEYWORDS]]
            weights = np.ones(len(used))
        target = dict(zip(used.tolist(), weights.tolist(), strict=True))
        page = next(page for part in node.walk() for page in part.pages)
        title_terms = self._vocabulary.terms_in(split_words(title), self._languages[page])
        return self._summariser.summary(node, target, title_terms)

    def _membership(self) -> csr_array:
        """How much each page counts in each section. A leader speaks for many of its pages."""
        rows, pages, weights = array("i"), array("i"), array("f")
        for row, node in enumerate(self._root.walk()):
            members = [page for part in node.walk() for page in part.pages]
            rows.extend([row] * len(members))
            pages.extend(members)
            weights.extend(len(members) ** 0.5 if page == node.leader else 1.0 for page in members)
        shape = (row + 1, len(self._site))
        return csr_array((weights, (rows, pages)), shape=shape, dtype=np.float32)


def _products(membership: csr_array, weights: csr_array) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The columns and the values of each row, as copies that keep no other row alive."""
    for first in range(0, membership.shape[0], _AT_ONCE):
        rows = membership[first : first + _AT_ONCE] @ weights
        for start, end in pairwise(rows.indptr.tolist()):
            yield rows.indices[start:end].copy(), rows.data[start:end].copy()
