"""The command that lists every URL."""

from typing import Annotated

from typer import Option

from sitemine.cli.options import DEFAULT_DB, FORMAT_HELP, Db, Output, Site, TableFormat
from sitemine.cli.snapshots import with_snapshot
from sitemine.output.show import choose_format, show
from sitemine.runtime.progress import working


@with_snapshot
def inventory(
    db: Db = DEFAULT_DB,
    site: Site = None,
    section: Annotated[
        str, Option(metavar="TITLE", help="Only this section of the map, and those in it.")
    ] = "",
    role: Annotated[
        list[str] | None, Option(metavar="ROLES", help="content, listing, archive or utility.")
    ] = None,
    status: Annotated[
        list[str] | None, Option(metavar="CODES", help="Such as 200, or 4xx,5xx.")
    ] = None,
    format: Annotated[TableFormat | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """List every URL with its status, section, topic, facts and findings.

    \b
    Examples:
      sitemine inventory -o inventory.xlsx
      sitemine inventory --section News --role content
      sitemine inventory --status 3xx,4xx
    """
    from sitemine.features.inventory.run import Filters, read_statuses, take_inventory
    from sitemine.snapshot.choice import choose_crawl
    from sitemine.snapshot.results import SiteResults
    from sitemine.snapshot.roles import read_roles
    from sitemine.store.database import Database

    chosen = choose_format(TableFormat, format, output)
    filters = Filters(section, read_roles(role) if role else (), read_statuses(status))
    with Database(db) as database, working("Taking the inventory"):
        result = take_inventory(SiteResults(database, choose_crawl(database, site)), filters)
    show(result, chosen, output)
