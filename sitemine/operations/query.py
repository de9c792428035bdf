"""Run a user's SQL, or open the database in Datasette."""

import re
import socket
from collections.abc import Collection
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sitemine.errors import SitemineError, UsageError
from sitemine.operations.analyses import default_runs
from sitemine.operations.page_facts import fill_page_facts
from sitemine.operations.site_results import SiteResults
from sitemine.operations.sites import warn_if_partial
from sitemine.report.table import TableReport
from sitemine.store import crawls, public, results, schema
from sitemine.store.crawls import Source
from sitemine.store.database import Database
from sitemine.terminal import say

_SOURCES = re.compile(r"""(?:\bfrom|\bjoin|,)\s*["`\[]?(\w+)""", re.I)
# The private tables that show how the views are joined.
_LINKED_TABLES = ("urls", "fetches", "documents", "document_links")


def run_query(database: Database, query: str | None) -> TableReport:
    warn_if_partial(database)
    _fill(database, {name.lower() for name in _SOURCES.findall(query or "")})
    if query:
        return TableReport(*database.select(query))
    with database.read() as connection:
        return TableReport(("name", "columns"), public.listing(connection))


def serve(database: Database, port: int) -> None:
    if database.is_shared:
        raise UsageError("Datasette reads only SQLite. First: sitemine export --to sitemine.db")
    if not find_spec("datasette"):
        raise UsageError(
            "serve needs the datasette extra. In the clone: pip install '.[datasette]'"
        )
    import uvicorn
    from datasette.app import Datasette

    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise SitemineError(
            f"Cannot use port {port}: {error.strerror}. Name another with --port."
        ) from None
    with listener:
        warn_if_partial(database)
        _fill(database)
        settings = {
            "sql_time_limit_ms": 20_000,
            "truncate_cells_html": 300,
            "suggest_facets": False,
        }
        app = Datasette([database.location], metadata=_metadata(database), settings=settings)
        say(f"Serving http://127.0.0.1:{listener.getsockname()[1]}/ until Ctrl-C.")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app.app(), log_level="warning", ws="none")).run(
                [listener]
            )


def _metadata(database: Database) -> dict[str, Any]:
    name = Path(database.location).stem
    with database.read() as connection:
        saved = results.table_names(connection)
    tables: dict[str, Any] = {
        table: {"hidden": True}
        for table in (*schema.metadata.tables, *saved)
        if table not in (*public.TABLES, *_LINKED_TABLES)
    }
    tables["sitemine_format"] = {"hidden": True}
    tables["crawls"] = {"label_column": "started_at"}
    tables["pages"] = {"fts_table": "search_index", "fts_pk": "document_id"}
    return {
        "title": "sitemine",
        "databases": {name: {"tables": tables, "queries": public.example_queries()}},
    }


def _fill(database: Database, views: Collection[str] | None = None) -> None:
    """Run the analyses behind these views, or behind all, where they have no saved result."""
    names = [
        name
        for name, run in default_runs().items()
        if views is None or any(view in views for view in run.views)
    ]
    with database.read() as connection:
        current = [crawl for crawl in crawls.current(connection) if crawl.source != Source.SEARCH]
    if views is None or "pages" in views:
        fill_page_facts(database, current)
    for crawl in current if names else ():
        site = SiteResults(database, crawl)
        for name in names:
            if not site.is_saved(name):
                site.get(name)
