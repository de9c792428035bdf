"""Delete old snapshots."""

from collections.abc import Iterable

from sitemine.output.terminal import counted, say
from sitemine.store import Connection, crawls
from sitemine.store.crawl import earlier
from sitemine.store.crawl.locks import site_locked
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.prune import delete_crawls, delete_unused_pages


def prune(database: Database, sites: Iterable[str], keep: int) -> None:
    """Keep each site's last `keep` sound snapshots, and what later crawls are compared with."""
    deleted = 0
    for site in sites:
        with site_locked(database, site), database.write() as connection:
            old = _not_needed(connection, site, keep)
            delete_crawls(connection, old)
        deleted += len(old)
    # Even if none went, since an earlier run may have been cut off here.
    with database.write() as connection:
        delete_unused_pages(connection)
    database.shrink()
    say(f"Deleted {counted(deleted, 'snapshot')}.")


def _not_needed(connection: Connection, site: str, keep: int) -> list[int]:
    if not (finished := crawls.finished_snapshots(connection, site)):
        return []
    old = {c.id for c in crawls.of_site(connection, site) if c.id < finished[:keep][-1].id}
    for is_private in (False, True):
        history = crawls.whole_ones([c for c in finished if c.is_private == is_private])
        if kept := [crawl for crawl in history[:keep] if crawl.id in old]:
            say(f"Kept {counted(len(kept), 'older snapshot')} of {site}, as {_purpose(kept[0])}.")
            old -= {crawl.id for crawl in kept}
        seen = earlier.last_seen(connection, history, history[:1]) if old else ()
        needed = [crawl.id for crawl, visit in seen if crawl.id in old and visit.is_page]
        if needed:
            say(
                f"Kept {counted(len(set(needed)), 'older snapshot')} of {site}, for the last copy "
                f"of {counted(len(needed), 'page')} that could not be fetched since."
            )
            old -= set(needed)
    return sorted(old)


def _purpose(crawl: Crawl) -> str:
    whole = "of the whole site " if crawl.is_whole else ""
    return f"the latest {whole}{'with' if crawl.is_private else 'without'} a login"
