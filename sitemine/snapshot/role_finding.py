"""Find the role of each page of a snapshot, and apply the roles that the user pinned."""

from collections.abc import Iterator, Sequence

from sitemine.snapshot.reader import SnapshotReader
from sitemine.store.pages import derived, snapshot
from sitemine.store.pages.snapshot import Content, Fetch
from sitemine.store.results.site_files import SiteFile
from sitemine.urls.patterns import Patterns
from sitemine_analysis.content.selection import Selector, Split
from sitemine_analysis.pages import Page, Role
from sitemine_analysis.roles.conventions import read_address


class RoleFinder:
    """`read` each page, in any order, and then ask for the `roles`."""

    def __init__(self, reader: SnapshotReader, selector: Selector) -> None:
        from sitemine_analysis.roles.survey import Head, Survey, menu_sample  # Slow to import.

        self._reader = reader
        html = [fetch for fetch in reader.originals if fetch.is_html]
        names = derived.headlines(reader.connection, reader.crawl.id)
        sample = snapshot.contents(reader.connection, menu_sample(html))
        self._survey = Survey(
            [Head(fetch.url, *names[fetch.url_id]) for fetch in html],
            (self._page(fetch, content, selector.split(content)) for fetch, content in sample),
        )

    def read(self, fetch: Fetch, content: Content, split: Split) -> None:
        if fetch.url in self._survey.numbers:
            self._survey.add(self._page(fetch, content, split))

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

    def _page(self, fetch: Fetch, content: Content, split: Split) -> Page:
        return self._reader.page(fetch, content, split, snapshot.links_to_pages)


def roles_of(reader: SnapshotReader) -> dict[int, Role]:
    """The role of each page, by its URL's id, in a pass of its own over the snapshot."""
    finder = RoleFinder(reader, reader.selector)
    for stored in reader.contents(reader.originals):
        finder.read(*stored)
    return dict(finder.roles([fetch for fetch in reader.fetches if fetch.is_page]))


def pinned_roles(pages: Sequence[Fetch], pins: SiteFile | None) -> dict[int, str]:
    """The role that the pins give each URL id. The last pattern that matches a page decides."""
    table = pins.content["roles"] if pins else {}
    patterns = [(Patterns([pattern]), role) for pattern, role in table.items()]
    return {p.url_id: role for pattern, role in patterns for p in pages if pattern.match(p.url)}
