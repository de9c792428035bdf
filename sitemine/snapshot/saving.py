"""Save a result, or go on without if the database cannot be written."""

from collections.abc import Callable, Mapping, Sequence
from weakref import WeakSet

from sitemine.errors import DatabaseError
from sitemine.output.terminal import say
from sitemine.store import Connection
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.results import analyses

_told_unwritable: WeakSet[Database] = WeakSet()


def save_result(
    database: Database,
    chosen: Sequence[Crawl],
    kind: str,
    parameters: Mapping[str, object],
    rows: analyses.Rows,
) -> None:
    crawl_id = chosen[0].id if len(chosen) == 1 else None
    try_saving(
        database, lambda connection: analyses.save(connection, crawl_id, kind, parameters, rows)
    )


def try_saving(database: Database, save: Callable[[Connection], None]) -> None:
    """Call `save` in a transaction. If that fails, warn once, so that the result still shows."""
    try:
        with database.write() as connection:
            save(connection)
    except DatabaseError as error:
        if database not in _told_unwritable:
            _told_unwritable.add(database)
            say(f"The result was not saved: {error}")
