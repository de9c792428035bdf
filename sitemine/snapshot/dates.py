"""When each page was last changed: by the page, or else its sitemap, or else its header."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from sitemine.items import timestamp
from sitemine.page.bylines.dates import read_date
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.pages import derived

# Clocks differ, and so do the moments of making a page and of sending it.
_LEEWAY = timedelta(minutes=5)


def save_modification_dates(connection: Connection, crawl: Crawl) -> None:
    rows = derived.load_dates(connection, crawl.id)
    asked = {row.url_id: (row.fetched_at, row.fetched_at) for row in rows}
    # The sitemap is read when the links have run out.
    ended = timestamp(datetime.now().astimezone())
    sources = (
        _believed({r.url_id: read_date(r.in_header, None) for r in rows if r.in_header}, asked),
        _believed(
            {r.url_id: r.in_sitemap for r in rows}, dict.fromkeys(asked, (crawl.started_at, ended))
        ),
        _believed({r.url_id: r.on_page for r in rows}, asked),
    )
    dates = {url_id: date for source in sources for url_id, date in source.items()}
    derived.save_column(connection, crawl.id, "modified_at", dates.items())


def _believed(
    dates: Mapping[int, str | None], asked: Mapping[int, tuple[str, str]]
) -> dict[int, str]:
    """A source that mostly gives the time of the request says nothing where it does so."""
    given = {url_id: date for url_id, date in dates.items() if date}
    older = {url_id: date for url_id, date in given.items() if not _is_within(date, *asked[url_id])}
    return given if 2 * len(older) > len(given) else older


def _is_within(date: str, start: str, end: str) -> bool:
    """A day alone may be the server's, in any time zone."""
    leeway = _LEEWAY if "T" in date else timedelta(hours=14)
    first = timestamp(datetime.fromisoformat(start) - leeway)
    last = timestamp(datetime.fromisoformat(end) + leeway)
    return first[: len(date)] <= date <= last[: len(date)]
