"""Commands for sites that are crawled again and again."""

from typing import Annotated

from typer import Option

from sitemine.cli.options import (
    DEFAULT_DB,
    Db,
    Sites,
)
from sitemine.output.terminal import held_messages, say_some
from sitemine.runtime.progress import working


def prune(
    keep: Annotated[int, Option(min=1, metavar="N", help="How many sound snapshots to keep.")],
    db: Db = DEFAULT_DB,
    site: Sites = None,
) -> None:
    """Delete the older snapshots of each site, and shrink the file.

    \b
    Example:
      sitemine prune --keep 7
    """
    from sitemine.features.snapshots.prune import prune as prune_sites
    from sitemine.snapshot.choice import ALL, choose_crawls
    from sitemine.store.database import Database

    with Database(db) as database, working("Pruning"):
        with held_messages():  # What is said of a partial snapshot is for those who read it.
            sites = [crawl.site for crawl in choose_crawls(database, site or ALL)]
        prune_sites(database, sites, keep)


def accept(db: Db = DEFAULT_DB, site: Sites = None) -> None:
    """Make a snapshot current that was set aside because it looked like an outage.

    \b
    Example:
      sitemine accept --site example.org
    """
    from sitemine.features.snapshots.accept import accept as accept_sites
    from sitemine.store.database import Database

    with Database(db) as database, working("Accepting"):
        accepted = accept_sites(database, site)
    say_some(
        [f"The snapshot of {c.site} from {c.started_at} is current." for c in accepted], "site"
    )
