"""The top section of a few pages: as a map has it, or as they and their addresses tell."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from sitemine_analysis.addresses import index_folder, is_archive, names_a_subject, readable, route
from sitemine_analysis.pages import Kind, Page
from sitemine_analysis.sitemap.model import DEEPEST, Section
from sitemine_analysis.text.titles import short_titles
from sitemine_analysis.trails import declared_trail

_PAGES_FOR_TITLES = 100
_PAGES_FOR_CONTENTS = 200


class TopSection(NamedTuple):
    title: str
    """The page's, without the site's name. Empty if it is not known."""
    section: str
    rank: int
    """Where the section comes. The pages that are in none come first."""
    pages_led: int


def top_sections_in_map(root: Section, urls: Collection[str]) -> dict[str, TopSection]:
    """A page that the map leaves out goes with the others in its folder."""
    sections = root.top_sections()
    ranks = {id(section): rank for rank, section in enumerate((root, *root.children))}
    led = {section.url: section.page_count for _, section in root.walk()}
    titles = {entry.url: entry.title for _, section in root.walk() for entry in section.pages}
    others = sorted(sections, reverse=True) if not sections.keys() >= set(urls) else ()
    by_folder = {route(url)[:-1]: sections[url] for url in others}

    def top_section(url: str) -> TopSection:
        section = sections.get(url) or by_folder.get(route(url)[:-1], root)
        return TopSection(titles.get(url, ""), section.title, ranks[id(section)], led.get(url, 1))

    return {url: top_section(url) for url in urls}


class Guide:
    """Places pages without a map, by reading only them, those above them and the top few."""

    def __init__(
        self, shown: Sequence[str], home: str | None, read: Callable[[str], Page | None]
    ) -> None:
        """`shown` has the URLs that a map would hold."""
        self._shown, self._home, self._read = shown, home, read
        routes = {url: route(url) for url in shown}
        self._at_route = {
            routes[url]: url for url in sorted(shown, key=lambda url: bool(index_folder(url)))
        }
        self._sizes = Counter(s[:end] for s in routes.values() for end in range(1, len(s) + 1))
        self._top = route(home) if home else ()
        self._routes = routes
        self._pages: dict[str, Page] = {}
        self._parents: dict[str, str | None] = {}
        self._listers = self._read_contents()
        self._listed = Counter(self._listers.values())

    def top_sections_of(self, urls: Collection[str]) -> dict[str, TopSection]:
        leaders = {url: self._leader(url) for url in urls}
        titles, site_name = self._titles()
        ranks = {url: rank for rank, url in enumerate(self._listers, 1)}

        def top_section(url: str, leader: str | None) -> TopSection:
            section = titles[leader] if leader else self._bare_folder(url)
            rank = ranks.get(leader or "", len(ranks) + 1) if section else 0
            return TopSection(titles.get(url, ""), section or site_name, rank, self._pages_led(url))

        return {url: top_section(url, leader) for url, leader in leaders.items()}

    def _read_contents(self) -> dict[str, str]:
        """The page that first lists each, among the pages nearest the home page."""
        listers: dict[str, str] = {}
        queue = [self._home] if self._home else []
        for url in islice(queue, _PAGES_FOR_CONTENTS):
            if (page := self._read(url)) and (url == self._home or not page.is_item):
                main = set(page.main_indexes)
                for link in page.links:
                    is_entry = url == self._home or (link.leads and link.block in main)
                    is_new = link.target not in listers and link.target != self._home
                    if is_entry and is_new and link.target in self._routes:
                        listers[link.target] = url
                        queue.append(link.target)
        return listers

    def _pages_led(self, url: str) -> int:
        return max(self._sizes[route(url)], 1 + self._listed[url])

    def _leader(self, url: str) -> str | None:
        """The highest page above it but the home page, or itself if pages lie below it."""
        chain = [url]
        while (parent := self._parent(chain[-1])) not in (None, self._home, *chain):
            chain.append(parent or "")
            if len(chain) == DEEPEST:
                break
        leads = url != self._home and url in self._routes and self._pages_led(url) > 1
        return chain[-1] if chain[1:] or leads else None

    def _parent(self, url: str) -> str | None:
        if url not in self._parents:
            found = (u for u in self._candidates(url) if u != url and u in self._routes)
            self._parents[url] = next(found, None)
        return self._parents[url]

    def _candidates(self, url: str) -> Iterator[str]:
        """The likeliest first."""
        if page := self._read(url):
            headings = tuple(block for block in page.content if block.kind in Kind.HEADINGS)
            self._pages[url] = replace(page, blocks=headings[:3], template=(), main=None, links=())
            yield from (link.target for link in page.links if "up" in link.rel.split())
            yield from (step for step in reversed(declared_trail(page)) if step != self._home)
            if page.is_item:
                yield from (link.target for link in page.links if "category" in link.rel.split())
        steps = route(url)
        above = (steps[:end] for end in range(len(steps) - 1, len(self._top), -1))
        yield from (self._at_route[r] for r in above if r in self._at_route and not is_archive(r))
        if url in self._listers:
            yield self._listers[url]

    def _bare_folder(self, url: str) -> str:
        """The name of its top folder, which has no page of its own."""
        steps = route(url)[:-1][: len(self._top) + 1]
        is_below = len(steps) > len(self._top) and not is_archive(steps)
        is_below = is_below and names_a_subject(steps[-1])
        return readable(steps[-1]) if is_below and 1 < self._sizes[steps] < len(self._shown) else ""

    def _titles(self) -> tuple[dict[str, str], str]:
        """Those of the pages read, and the site's name, which some more pages show."""
        for url in (self._home, *self._shown[:: len(self._shown) // _PAGES_FOR_TITLES + 1]):
            if url:
                self._parent(url)
        pages = list(self._pages.values())
        found = short_titles(pages)
        if home := self._pages.get(self._home or ""):
            name = home.site_name or found.of_site(pages.index(home), home.title)
        else:
            name = found.site_name or (pages[0].url.split("/")[2] if pages else "")
        return dict(zip(self._pages, found.pages, strict=True)), name
