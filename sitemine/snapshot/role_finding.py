"""Find the role of each page of a snapshot, and apply the roles that the user pinned."""

from collections.abc import Iterator, Sequence

from sitemine.snapshot.main_text import site_selector
from sitemine.snapshot.pages import PageReader
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.pages import roles, snapshot
from sitemine.store.pages.snapshot import Content, Fetch
from sitemine.store.results.site_files import SiteFile
from sitemine.urls.patterns import Patterns
from sitemine_analysis.content.selection import Selector
from sitemine_analysis.pages import Page, Role
from sitemine_analysis.roles.conventions import read_address


class RoleFinder:
    """`read` each page, in any order, and then ask for the `roles`."""

    def __init__(
        self, connection: Connection, crawl: Crawl, reader: PageReader, selector: Selector
    ) -> None:
        from sitemine_analysis.roles.survey import Head, Survey, menu_sample  # Slow to import.

        self._reader, self._selector = reader, selector
        html = [fetch for fetch in reader.originals if fetch.is_html]
        names = roles.headlines(connection, crawl.id)
        sample = snapshot.contents(connection, menu_sample(html))
        self._survey = Survey(
            [Head(fetch.url, *names[fetch.url_id]) for fetch in html],
            (self._page(*stored) for stored in sample),
        )

    def read(self, fetch: Fetch, content: Content) -> Sequence[int]:
        """Returns the indexes of the page's main text, which are found on the way."""
        if fetch.url not in self._survey.numbers:
            return self._selector.main(content)
        self._survey.add(page := self._page(fetch, content))
        return page.main_indexes

    def roles(self, pages: Sequence[Fetch]) -> Iterator[tuple[int, Role]]:
        """By URL id. A duplicate has its original's role, unless it is a view such as for print."""
        from sitemine_analysis.roles.model import find_roles

        found, numbers = find_roles(self._survey, self._reader.home), self._survey.numbers
        for page in pages:
            number = numbers.get(self._reader.aliases.get(page.url, ""))
            if page.duplicate_of_id and read_address(page.url).is_tool:
                yield page.url_id, Role.UTILITY
            else:
                yield page.url_id, Role.CONTENT if number is None else found[number]

    def _page(self, fetch: Fetch, content: Content) -> Page:
        return self._reader.page(fetch, content, self._selector, snapshot.links_to_pages)


def roles_of(connection: Connection, crawl: Crawl, fetches: Sequence[Fetch]) -> dict[int, Role]:
    """For a snapshot that is unfinished, or that an earlier release stored."""
    reader = PageReader(connection, crawl, fetches)
    finder = RoleFinder(connection, crawl, reader, site_selector(connection, reader.originals))
    for fetch, content in snapshot.contents(connection, reader.originals):
        finder.read(fetch, content)
    return dict(finder.roles([fetch for fetch in fetches if fetch.is_page]))


def pinned_roles(pages: Sequence[Fetch], pins: SiteFile | None) -> dict[int, str]:
    """The role that the pins give each URL id. The last pattern that matches a page decides."""
    table = pins.content["roles"] if pins else {}
    patterns = [(Patterns([pattern]), role) for pattern, role in table.items()]
    return {p.url_id: role for pattern, role in patterns for p in pages if pattern.match(p.url)}
