"""Keep two processes from changing one site at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from sitemine.errors import SitemineError
from sitemine.store.database import Database


def lock_site(database: Database, site: str, *, shared: bool = False) -> None:
    if not database.lock(f"site {site}", shared=shared):
        raise SitemineError(
            f"Another process is already crawling {site} into {database.name}. "
            "Wait for it to end, or stop it."
        )


def unlock_site(database: Database, site: str, *, shared: bool = False) -> None:
    database.unlock(f"site {site}", shared=shared)


@contextmanager
def site_locked(database: Database, site: str) -> Iterator[None]:
    lock_site(database, site)
    try:
        yield
    finally:
        unlock_site(database, site)
