"""The commands `sql` and `serve`."""

import sys
from typing import Annotated

from typer import Argument, Option

from sitemine.cli.options import (
    DEFAULT_DB,
    Db,
    Output,
    TableFormat,
    TableFormatOption,
)
from sitemine.output.show import choose_format, show
from sitemine.runtime.progress import working


def sql(
    query: Annotated[
        str | None, Argument(metavar="QUERY", help="SQL that reads, or - for stdin.")
    ] = None,
    db: Db = DEFAULT_DB,
    format: TableFormatOption = None,
    output: Output = None,
) -> None:
    """Run a read-only query. With none, list the views and their columns.

    \b
    Examples:
      sitemine sql "SELECT status, count(*) FROM pages GROUP BY status"
      sitemine sql - -o thin.csv < thin.sql
    """
    from sitemine.features.sql.run import run_query
    from sitemine.page.decoding import decode_text
    from sitemine.store.database import Database

    text = decode_text(sys.stdin.buffer.read()) if query == "-" else query
    with Database(db) as database, working("Querying"):
        result = run_query(database, text)
    show(result, choose_format(TableFormat, format, output), output)


def serve(
    db: Db = DEFAULT_DB,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8001,
) -> None:
    """Browse the database in Datasette, on this machine only.

    \b
    Example:
      sitemine serve --port 8080
    """
    from sitemine.features.sql.datasette import serve as serve_database
    from sitemine.store.database import Database

    with Database(db) as database:
        serve_database(database, port)
