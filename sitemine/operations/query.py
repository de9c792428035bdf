"""Run a user's SQL, or open the database in Datasette."""

import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sitemine.errors import SitemineError, UsageError
from sitemine.operations.sites import warn_if_unfinished
from sitemine.report.table import TableReport
from sitemine.store import crawls, public, schema
from sitemine.store.crawls import Source
from sitemine.store.database import Database
from sitemine.terminal import say

_SOURCES = re.compile(r"""(?:\bfrom|\bjoin|,)\s*["`\[]?(\w+)""", re.I)
# The private tables that show how the views are joined.
_LINKED_TABLES = ("urls", "fetches", "documents", "document_links")
_OF_VIEW = {
    **dict.fromkeys(("sections", "section_pages"), "site_map"),
    **dict.fromkeys(("clusters", "cluster_pages", "cluster_tree"), "clusters"),
    **dict.fromkeys(("dig_edges", "dig_occurrences", "dig_phrases"), "dig"),
    **dict.fromkeys(("lists", "list_items", "item_attributes"), "lists"),
    "overlap_pages": "overlap",
    "findings": "audit",
}


def run_query(database: Database, query: str | None) -> TableReport:
    warn_if_unfinished(database)
    _fill(database, (name.lower() for name in _SOURCES.findall(query or "")))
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
        warn_if_unfinished(database)
        _fill(database, _OF_VIEW)
        settings = {
            "sql_time_limit_ms": 20_000,
            "truncate_cells_html": 300,
            "suggest_facets": False,
        }
        app = Datasette(
            [database.location], metadata=_metadata(Path(database.location).stem), settings=settings
        )
        say(f"Serving http://127.0.0.1:{listener.getsockname()[1]}/ until Ctrl-C.")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(uvicorn.Config(app.app(), log_level="warning", ws="none")).run(
                [listener]
            )


def _metadata(name: str) -> dict[str, Any]:
    tables: dict[str, Any] = {
        table: {"hidden": True}
        for table in schema.metadata.tables
        if table not in (*public.TABLES, *_LINKED_TABLES)
    }
    tables["sitemine_format"] = {"hidden": True}
    tables["crawls"] = {"label_column": "started_at"}
    tables["pages"] = {"fts_table": "search_index", "fts_pk": "document_id"}
    return {
        "title": "sitemine",
        "databases": {name: {"tables": tables, "queries": public.example_queries()}},
    }


def _fill(database: Database, views: Iterable[str]) -> None:
    """Run the analyses behind these views, where they are missing."""
    methods = dict.fromkeys(_OF_VIEW[view] for view in views if view in _OF_VIEW)
    if not methods:
        return
    from sitemine.operations.analyses import Analyses  # Slow to import.

    with database.read() as connection:
        current = [crawl for crawl in crawls.current(connection) if crawl.source != Source.SEARCH]
    for crawl in current:
        analyses = Analyses(database, crawl)
        for method in methods:
            analyses.fill(method)
