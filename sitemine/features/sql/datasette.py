"""Open the database in Datasette."""

import socket
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sitemine.errors import SitemineError, UsageError
from sitemine.features.sql.run import fill
from sitemine.output.terminal import say
from sitemine.snapshot.choice import warn_if_partial
from sitemine.store import public, schema
from sitemine.store.database import Database
from sitemine.store.results import analyses

# The private tables that show how the views are joined.
_LINKED_TABLES = ("urls", "fetches", "documents", "document_links")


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
        fill(database)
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
        saved = analyses.table_names(connection)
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
