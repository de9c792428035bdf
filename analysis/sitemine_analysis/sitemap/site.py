"""A site's pages, numbered in order of URL so that no result depends on their given order."""

from collections.abc import Iterable
from functools import cached_property

from sitemine_analysis.addresses import index_folder, natural_key, route
from sitemine_analysis.pages import Page
from sitemine_analysis.text.titles import short_titles


class Site:
    def __init__(self, pages: Iterable[Page], home: str | None) -> None:
        self.pages = sorted(pages, key=lambda page: (natural_key(page.url), page.url))
        self.numbers = {page.url: number for number, page in enumerate(self.pages)}
        self.home = self.numbers.get(home or "")
        self.titles = short_titles(self.pages)

    def __len__(self) -> int:
        return len(self.pages)

    @cached_property
    def targets(self) -> list[set[int]]:
        """The other pages that each page links to."""
        numbers = self.numbers
        return [
            {numbers[link.target] for link in page.links if link.target in numbers} - {number}
            for number, page in enumerate(self.pages)
        ]

    @cached_property
    def routes(self) -> list[tuple[str, ...]]:
        return [route(page.url) for page in self.pages]

    @cached_property
    def at_route(self) -> dict[tuple[str, ...], int]:
        """The page that each route leads to. `/a/` goes before `/a.html`."""
        ranked = sorted(range(len(self)), key=lambda page: not index_folder(self.pages[page].url))
        return {self.routes[page]: page for page in reversed(ranked)}

    def related(self, page: int, relation: str) -> int | None:
        """The first other page that this one links to with a relation such as "up"."""
        for link in self.pages[page].links:
            if relation in link.rel and relation in link.rel.split():
                target = self.numbers.get(link.target, page)
                if target != page:
                    return target
        return None
