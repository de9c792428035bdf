"""Delete old snapshots."""

from sitemine.operations.sites import ALL, choose_crawls
from sitemine.store import Connection, crawls, earlier
from sitemine.store.database import Database
from sitemine.store.locks import site_locked
from sitemine.store.prune import delete_crawls, delete_unused_pages
from sitemine.terminal import counted, say


def prune(database: Database, site: str | None, keep: int) -> int:
    """Keep each site's last `keep` sound snapshots and all after them. Returns how many went."""
    deleted = 0
    for current in choose_crawls(database, site or ALL):
        with site_locked(database, current.site), database.write() as connection:
            old = _not_needed(connection, current.site, keep)
            delete_crawls(connection, old)
        deleted += len(old)
    if deleted:
        with database.write() as connection:
            delete_unused_pages(connection)
        database.shrink()
    return deleted


def _not_needed(connection: Connection, site: str, keep: int) -> list[int]:
    known = crawls.of_site(connection, site)
    finished = [crawl for crawl in reversed(known) if crawl.finished]
    if not finished:
        return []
    old = {crawl.id for crawl in known if crawl.id < finished[:keep][-1].id}
    seen = earlier.last_seen(connection, finished) if old else ()
    needed = [crawl.id for crawl, visit in seen if crawl.id in old and visit.is_page]
    if needed:
        say(
            f"Kept {counted(len(set(needed)), 'older snapshot')} of {site}, for the last copy of "
            f"{counted(len(needed), 'page')} that could not be fetched since."
        )
    return sorted(old.difference(needed))
