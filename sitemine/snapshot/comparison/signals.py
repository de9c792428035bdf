"""The changes that cost a page its traffic: its status, whether it is indexed, its canonical."""

from collections.abc import Iterator, Mapping, Sequence

from sitemine.reasons import Reason
from sitemine.snapshot.comparison.model import Signal
from sitemine.store import Connection
from sitemine.store.crawl import earlier
from sitemine.store.crawls import Crawl
from sitemine.store.pages.snapshot import Fetch
from sitemine_analysis.pages import Role


def page_signals(
    connection: Connection,
    before: Sequence[Crawl],
    crawl: Crawl,
    new: Mapping[str, Fetch],
) -> Iterator[Signal]:
    """Against each URL's last fetch alone, so that a page that goes on failing is reported once."""
    blocked = earlier.skipped_ids(connection, crawl.id, [Reason.ROBOTS])
    unanswered = earlier.skipped_ids(connection, crawl.id, [Reason.UNREACHABLE, Reason.TOO_SLOW])
    headerless = earlier.ids_without_headers(connection, before)
    for was in earlier.latest_fetches(connection, before):
        if not was.is_page or was.role in (Role.ARCHIVE, Role.UTILITY):
            continue
        url, now = was.url, new.get(was.url)
        if was.url_id in unanswered or (now and now.status >= 400):
            yield Signal(url, "status", was.status, now.status if now else None)
        elif was.url_id in blocked and not was.is_noindex:
            yield Signal(url, "indexable", True, False, "robots.txt")
        elif now and now.is_page:
            if was.is_noindex != now.is_noindex:
                yield Signal(url, "indexable", not was.is_noindex, not now.is_noindex, "noindex")
            # Where no headers were stored, a canonical in one may have gone unseen.
            is_comparable = was.canonical or was.url_id not in headerless
            if is_comparable and (was.canonical or url) != (now.canonical or url):
                yield Signal(url, "canonical", was.canonical, now.canonical)
