"""Topics against sections: where each topic lies, and which pages read like another section."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from sitemine_analysis.clusters.model import Misfiled, Share
from sitemine_analysis.clusters.partitions import likeness, members, renumbered
from sitemine_analysis.pages import Entry, Role
from sitemine_analysis.sitemap.model import Section
from sitemine_analysis.text.vectors import PageVectors

_WRAPPER_SHARE = 0.4
_FEWEST_PAGES = 5
_MOST_SECTIONS = 200
_LEAST_COHERENCE = 0.65
_MOST_AT_HOME = 0.8
_LEAST_ELSEWHERE = 0.5
_TIMES_AS_ALIKE = 1.4


class Sections:
    """The main sections: the top ones, or those in a wrapper such as "Blog" or a language."""

    def __init__(self, maps: Iterable[Section]) -> None:
        self._sections: list[Section] = []
        self._of_page: dict[str, int] = {}
        self._catch_alls: set[int] = set()
        """The roots and wrappers, which hold the pages that are in no section."""
        for root in maps:
            self._add(root, root)

    def _add(self, section: Section, root: Section) -> None:
        number, inner = len(self._sections), [c for c in section.children if c.page_count > 1]
        self._sections.append(section)
        self._of_page |= {url: number for _, part in section.walk() for url, _ in part.pages}
        is_divided = len(inner) > 1 and 2 * sum(c.page_count for c in inner) > section.page_count
        if section is root or (
            is_divided and section.page_count > _WRAPPER_SHARE * root.page_count
        ):
            self._catch_alls.add(number)
            for child in inner:
                self._add(child, root)

    def shares(self, pages: Iterable[Entry]) -> tuple[Share, ...]:
        counts = Counter(self._of_page[url] for url, _ in pages if url in self._of_page)
        return tuple(
            Share(self._sections[at].title, self._sections[at].url, counts[at])
            for at in sorted(counts, key=lambda at: (-counts[at], at))
        )

    def misfiled(self, vectors: PageVectors) -> tuple[Misfiled, ...]:
        """The clearest first."""
        found = self._misfiled(vectors)
        return tuple(sorted(found, key=lambda m: (m.similarity - m.suggested_similarity, m.url)))

    def _misfiled(self, vectors: PageVectors) -> Iterator[Misfiled]:
        """Only sections that keep to a subject take part: "News" and "Videos" may hold anything."""
        pages, numbers = self._comparable(vectors)
        if len(sections := np.unique(numbers)) < 2:
            return
        groups = renumbered(numbers)
        alike = likeness(vectors.matrix, pages, groups)
        own, held = alike[np.arange(len(pages)), groups], members(groups)
        usual = np.array([np.median(own[rows]) for rows in held]).clip(min=1e-6)
        # As cosines with the centroids, so that a narrow section does not draw every page.
        cosines = alike / np.sqrt([own[rows].mean() + 1 / len(rows) for rows in held])
        best = cosines.argmax(axis=1)
        is_coherent = np.array([(best == groups)[rows].mean() >= _LEAST_COHERENCE for rows in held])
        for row in np.flatnonzero((best != groups) & is_coherent[groups] & is_coherent[best]):
            home, other = groups[row], best[row]
            if (
                own[row] < _MOST_AT_HOME * usual[home]
                and alike[row, other] > _LEAST_ELSEWHERE * usual[other]
                and cosines[row, other] > _TIMES_AS_ALIKE * cosines[row, home]
            ):
                section, suggested = self._sections[sections[home]], self._sections[sections[other]]
                yield Misfiled(
                    url=vectors.pages[pages[row]].url,
                    title=vectors.titles[pages[row]],
                    section=section.title,
                    section_url=section.url,
                    similarity=round(float(cosines[row, home]), 3),
                    suggested=suggested.title,
                    suggested_url=suggested.url,
                    suggested_similarity=round(float(cosines[row, other]), 3),
                )

    def _comparable(self, vectors: PageVectors) -> tuple[np.ndarray, np.ndarray]:
        """The content of the largest sections, and the section of each page."""
        placed = {
            at: self._of_page[page.url]
            for at, page in enumerate(vectors.pages)
            if page.role == Role.CONTENT and page.url in self._of_page
        }
        sizes = Counter(number for number in placed.values() if number not in self._catch_alls)
        large = {
            number for number, size in sizes.most_common(_MOST_SECTIONS) if size >= _FEWEST_PAGES
        }
        pages = [page for page, number in placed.items() if number in large]
        return np.array(pages, int), np.array([placed[page] for page in pages], int)
