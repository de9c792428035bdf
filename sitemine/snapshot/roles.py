"""Find the role of each page of a snapshot, and apply the roles that the user pinned."""

from collections.abc import Iterator, Sequence

from sitemine.page.patterns import Patterns
from sitemine.snapshot.main_text import site_selector
from sitemine.snapshot.pages import PageReader
from sitemine.store import Connection, roles, snapshot
from sitemine.store.crawls import Crawl
from sitemine.store.site_files import SiteFile
from sitemine.store.snapshot import Content, Visit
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
        html = [visit for visit in reader.originals if visit.is_html]
        names = roles.headlines(connection, crawl.id)
        sample = snapshot.contents(connection, menu_sample(html))
        self._survey = Survey(
            [Head(visit.url, *names[visit.url_id]) for visit in html],
            (self._page(*stored) for stored in sample),
        )

    def read(self, visit: Visit, content: Content) -> Sequence[int]:
        """Returns the indexes of the page's main text, which are found on the way."""
        if visit.url not in self._survey.numbers:
            return self._selector.main(content)
        self._survey.add(page := self._page(visit, content))
        return page.main_indexes

    def roles(self, pages: Sequence[Visit]) -> Iterator[tuple[int, Role]]:
        """By URL id. A duplicate has its original's role, unless it is a view such as for print."""
        from sitemine_analysis.roles.model import find_roles

        found, numbers = find_roles(self._survey, self._reader.home), self._survey.numbers
        for page in pages:
            number = numbers.get(self._reader.aliases.get(page.url, ""))
            if page.duplicate_of_id and read_address(page.url).is_tool:
                yield page.url_id, Role.UTILITY
            else:
                yield page.url_id, Role.CONTENT if number is None else found[number]

    def _page(self, visit: Visit, content: Content) -> Page:
        return self._reader.page(visit, content, self._selector, snapshot.links_to_pages)


def roles_of(connection: Connection, crawl: Crawl, visits: Sequence[Visit]) -> dict[int, Role]:
    """For a snapshot that is unfinished, or that an earlier release stored."""
    reader = PageReader(connection, crawl, visits)
    finder = RoleFinder(connection, crawl, reader, site_selector(connection, reader.originals))
    for visit, content in snapshot.contents(connection, reader.originals):
        finder.read(visit, content)
    return dict(finder.roles([visit for visit in visits if visit.is_page]))


def pinned_roles(pages: Sequence[Visit], pins: SiteFile | None) -> dict[int, str]:
    """The role that the pins give each URL id. The last pattern that matches a page decides."""
    table = pins.content["roles"] if pins else {}
    patterns = [(Patterns([pattern]), role) for pattern, role in table.items()]
    return {p.url_id: role for pattern, role in patterns for p in pages if pattern.match(p.url)}
