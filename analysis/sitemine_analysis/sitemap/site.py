"""A site's pages, numbered in order of URL so that no result depends on their given order."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sitemine_analysis.addresses import index_folder, route
from sitemine_analysis.pages import Page, in_order
from sitemine_analysis.sitemap.stand_ins import joined, later_pages
from sitemine_analysis.text.vectors import PageVectors
from sitemine_analysis.trails import declared_trail

if TYPE_CHECKING:
    from sitemine_analysis.clusters.labels import Labeller

STEPS = frozenset({"next", "prev", "up"})


class Site:
    def __init__(
        self,
        pages: Iterable[Page] | PageVectors,
        home: str | None,
        hidden: Iterable[Page] = (),
    ) -> None:
        """`hidden` are the pages that the map leaves out. A copy has its original as canonical."""
        self.vectors = pages if isinstance(pages, PageVectors) else PageVectors(pages)
        self.pages, self.hidden = list(self.vectors.pages), in_order(hidden)
        self.numbers = {page.url: number for number, page in enumerate(self.pages)}
        """Also has the URL of each hidden page that one of the pages stands in for."""
        self.home = self.numbers.get(home or "")
        self.titles = self.vectors.short_titles
        for first, others in later_pages(self.vectors.pages, self.hidden).items():
            self.pages[first] = joined(self.pages[first], others)
            self.numbers |= {page.url: first for page in others}
        self.trails_of_copies: dict[int, list[Sequence[str]]] = {}
        for page in self.hidden:
            # A careless theme names the home page as every page's canonical.
            original = self.numbers.get(page.canonical, self.home)
            if original is not None and original != self.home and page.url not in self.numbers:
                self.numbers[page.url] = original
                self.trails_of_copies.setdefault(original, []).append(declared_trail(page))

    def __len__(self) -> int:
        return len(self.pages)

    def targets(self, page: int) -> set[int]:
        """The other pages that it links to."""
        numbers = self.numbers
        links = self.pages[page].links
        return {numbers[link.target] for link in links if link.target in numbers} - {page}

    @cached_property
    def names(self) -> list[set[str]]:
        """Each page's title, and what other pages call it, in lower case."""
        names = [{title.lower()} for title in self.titles.pages]
        for source, page in enumerate(self.pages):
            for link in page.links:
                if (
                    not link.fragment
                    and (target := self.numbers.get(link.target, source)) != source
                ):
                    names[target].add(link.anchor.lower())
        return names

    @cached_property
    def routes(self) -> list[tuple[str, ...]]:
        return [route(page.url) for page in self.pages]

    @cached_property
    def at_route(self) -> dict[tuple[str, ...], int]:
        """The page that each route leads to. `/a/` goes before `/a.html`."""
        ranked = sorted(range(len(self)), key=lambda page: not index_folder(self.pages[page].url))
        return {self.routes[page]: page for page in reversed(ranked)}

    @cached_property
    def labeller(self) -> "Labeller":
        from sitemine_analysis.clusters.labels import Labeller  # Slow to import.

        return Labeller(self.vectors)

    def related(self, page: int, relation: str) -> int | None:
        """The first other page that this one links to as "up", "next" or "prev"."""
        return self._relations[relation].get(page)

    @cached_property
    def _relations(self) -> dict[str, dict[int, int]]:
        found: dict[str, dict[int, int]] = {relation: {} for relation in STEPS}
        for number, page in enumerate(self.pages):
            for link in page.links:
                if link.rel and (target := self.numbers.get(link.target, number)) != number:
                    for relation in STEPS.intersection(link.rel.split()):
                        found[relation].setdefault(number, target)
        return found
