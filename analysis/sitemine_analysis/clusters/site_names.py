"""The site's own names for groups of its pages: its sections, categories and tags."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.pages import Page, Role
from sitemine_analysis.sitemap.model import Section

_NO_CATEGORY = "Uncategorized"
"""Where WordPress files a post that its author did not."""
_PARTS_OF_DOCUMENTS = frozenset({"contents", "index", "page"})
_LONGEST_NAME = 40
_FEWEST_PAGES = 2
_LEAST_COVERED = (0.5, 0.7)
"""By one name, and by two."""
_LEAST_OF_SITE = 0.35
_LEAST_INSIDE = 0.5
_LEAST_AS_HALF = 0.25
_PAIRED = 6


class SiteNames:
    def __init__(self, pages: Sequence[Page], maps: Iterable[Section]) -> None:
        numbers = {page.url: number for number, page in enumerate(pages)}
        named: defaultdict[str, set[int]] = defaultdict(set)
        for section in (part for root in maps for depth, part in root.walk() if depth):
            urls = (
                url for _, part in section.walk() for url, _ in part.pages if url != section.url
            )
            # Most sections are one page, and an empty set for each would outweigh the rest.
            if below := {numbers[url] for url in urls if url in numbers}:
                named[section.title] |= below
        for number, page in enumerate(pages):
            for link in page.links if page.role == Role.CONTENT else ():
                if not {"tag", "category"}.isdisjoint(link.rel.split()):
                    named[link.anchor.lstrip("#")].add(number)
        self._names = [
            name
            for name, held in named.items()
            if len(held) >= _FEWEST_PAGES and len(name) <= _LONGEST_NAME
            if sum(map(str.isalpha, name)) > 1 and name != _NO_CATEGORY
            if _PARTS_OF_DOCUMENTS.isdisjoint(name.lower().split())
        ]
        starts = np.cumsum([0, *(len(named[name]) for name in self._names)])
        held = np.array([page for name in self._names for page in sorted(named[name])], int)
        self._pages = csr_array((np.ones(len(held)), held, starts), (len(self._names), len(pages)))

    def label(
        self, pages: np.ndarray, among: np.ndarray, taken: Collection[str]
    ) -> tuple[str, float] | None:
        """A name, or two, that most of these pages have and few others `among` them do.

        It comes with the share of the pages that have it.
        """
        inside = self._pages[:, pages]
        counts, totals = inside.sum(axis=1), self._pages[:, among].sum(axis=1)
        fits = (counts >= _LEAST_AS_HALF * len(pages)) & (counts >= _LEAST_INSIDE * totals)
        # A name that the siblings have too, or much of the site, sets nothing apart.
        fits &= 2 * (totals - counts) / max(1, len(among) - len(pages)) <= counts / len(pages)
        fits &= counts >= _LEAST_OF_SITE * self._pages.sum(axis=1)
        merits = counts / (totals + len(pages))
        ranked = [at for at in np.argsort(-merits, kind="stable") if fits[at]]
        ranked = [at for at in ranked if self._names[at].lower() not in taken][:_PAIRED]
        for size, least in enumerate(_LEAST_COVERED, 1):
            for chosen in combinations(ranked, size):
                covered = len(np.unique(inside[list(chosen)].indices))
                label = ", ".join(self._names[at] for at in chosen)
                if covered >= least * len(pages) and label.lower() not in taken:
                    return label, covered / len(pages)
        return None
