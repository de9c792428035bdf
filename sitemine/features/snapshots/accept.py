"""Take an unsound snapshot for the site as it now is."""

from sitemine.errors import UsageError
from sitemine.snapshot.choice import ALL
from sitemine.snapshot.finish import publish_snapshot
from sitemine.store import crawls
from sitemine.store.crawl.locks import site_locked
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database

_SITES_LISTED = 8


def accept(database: Database, site: str | None) -> list[Crawl]:
    """Returns the snapshots that have become current."""
    with database.read() as connection:
        unsound = crawls.set_aside(connection)
    named = [crawl for crawl in unsound if crawl.site == site]
    chosen = named or [c for c in unsound if site in (None, ALL) or str(site) in c.site]
    if not chosen:
        of_site = "" if site in (None, ALL) else f" of {site}"
        raise UsageError(f"{database.name} holds no unsound snapshot{of_site} to accept.")
    if len(chosen) > 1 and site != ALL:
        listed = ", ".join(crawl.site for crawl in chosen[:_SITES_LISTED])
        raise UsageError(f"{len(chosen):,} sites are unsound. Choose with --site: {listed}, or all")
    for crawl in chosen:
        with site_locked(database, crawl.site), database.write() as connection:
            publish_snapshot(connection, crawl)
    return chosen
