"""Run a user's SQL, or open the database in Datasette."""

import re
from collections.abc import Collection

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
    _fill(database, {name.lower() for name in _SOURCES.findall(query or "")})
    if query:
        return TableReport(*database.select(query, parameters))
    with database.read() as connection:
        return TableReport(("name", "columns"), public.listing(connection))


def _fill(database: Database, views: Collection[str] | None = None) -> None:
    """Run the analyses behind these views, or behind all, where they have no saved result."""
    names = [
        name
        for name, run in default_runs().items()
        if views is None or any(view in views for view in run.views)
    ]
    with database.read() as connection:
        current = [crawl for crawl in crawls.current(connection) if crawl.source != Source.SEARCH]
    for crawl in current if names else ():
        site = SiteResults(database, crawl)
        for name in names:
            if not site.is_saved(name):
                site.get(name)
