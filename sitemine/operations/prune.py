"""Delete old snapshots."""

from sitemine.crawling.frontier import lock_site
from sitemine.operations.sites import ALL, choose_crawls
from sitemine.store import crawls
from sitemine.store.crawls import State
from sitemine.store.database import Database
from sitemine.store.prune import delete_crawls


def prune(database: Database, site: str | None, keep: int) -> int:
    """Keep each site's last `keep` finished snapshots and all after them. Returns how many went."""
    old: list[int] = []
    for current in choose_crawls(database, site or ALL):
        lock_site(database, current.site)
        with database.read() as connection:
            known = crawls.of_site(connection, current.site)
        kept = [crawl.id for crawl in known if crawl.state == State.FINISHED][-keep:]
        old += [crawl.id for crawl in known if kept and crawl.id < kept[0]]
    if old:
        with database.write() as connection:
            delete_crawls(connection, old)
        database.shrink()
    return len(old)
