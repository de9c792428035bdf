"""Run a user's SQL, or open the database in Datasette."""

import re
from collections.abc import Iterator

from sitemine.output.rows import TableReport
from sitemine.snapshot.choice import warn_if_partial
from sitemine.snapshot.results import SiteResults, default_runs
from sitemine.store import crawls, public
from sitemine.store.backends.protocol import Parameters
from sitemine.store.crawls import Source
from sitemine.store.database import Database

_SOURCES = re.compile(r"""(?:\bfrom|\bjoin|,)\s*["`\[]?(\w+)""", re.I)


def run_query(database: Database, query: str | None, parameters: Parameters = ()) -> TableReport:
    warn_if_partial(database)
    fill(database, query or "")
    if query:
        return TableReport(*database.select(query, parameters))
    with database.read() as connection:
        return TableReport(("name", "columns"), public.listing(connection))


def fill(database: Database, query: str | None = None) -> None:
    """Run the analyses behind the query's views, or behind all, where no result is saved."""
    for site, name in _unsaved(database, query):
        site.get(name)


def unsaved_views(database: Database, query: str) -> list[str]:
    """Those that the query may read, whose analysis has yet to run on some current snapshot."""
    runs = default_runs()
    return sorted({view for _, name in _unsaved(database, query) for view in runs[name].views})


def _unsaved(database: Database, query: str | None) -> Iterator[tuple[SiteResults, str]]:
    views = {name.lower() for name in _SOURCES.findall(query or "")}
    names = [name for name, run in default_runs().items() if query is None or views & {*run.views}]
    with database.read() as connection:
        current = [crawl for crawl in crawls.current(connection) if crawl.source != Source.SEARCH]
    for crawl in current if names else ():
        site = SiteResults(database, crawl)
        yield from ((site, name) for name in names if not site.is_saved(name))
