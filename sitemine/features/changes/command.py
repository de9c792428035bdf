"""The command `changes`."""

from typing import Annotated

from typer import Option

from sitemine.cli.options import (
    DEFAULT_DB,
    FORMAT_HELP,
    Db,
    FailOn,
    OrderBy,
    Output,
    Sites,
    TableFormat,
    read_kinds,
)
from sitemine.cli.snapshots import with_snapshot
from sitemine.output.show import choose_format, show
from sitemine.output.terminal import say
from sitemine.runtime.progress import working


@with_snapshot
def changes(
    db: Db = DEFAULT_DB,
    site: Sites = None,
    since: Annotated[
        int | None,
        Option(metavar="ID", help="The crawl to compare with.  [default: the one before]"),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        Option(metavar="SELECTOR", help="A part of pages that does not count. Repeatable."),
    ] = None,
    fail_on: FailOn = None,
    order_by: OrderBy = None,
    format: Annotated[TableFormat | None, Option(help=FORMAT_HELP)] = None,
    output: Output = None,
) -> None:
    """Show the pages that were added, removed, edited or moved since the last snapshot.

    \b
    Examples:
      sitemine changes
      sitemine changes --fail-on removed,signals -o changes.json
      sitemine changes --ignore .comments --site all
    """
    from sitemine.cli.exit_status import exit_for
    from sitemine.features.changes.forms import verdict
    from sitemine.features.changes.run import compare_sites
    from sitemine.snapshot.comparison.model import KINDS, SIGNALS
    from sitemine.store.database import Database

    kinds = read_kinds(fail_on, (*KINDS, *SIGNALS, "signals", "values"))
    kinds |= set(SIGNALS) if "signals" in kinds else set()
    with Database(db) as database, working("Comparing"):
        result = compare_sites(database, site, since, ignore or (), order_by)
    show(result, choose_format(TableFormat, format, output), output)
    say(verdict(result))
    exit_for(
        result,
        lambda report: (
            any(kind in kinds for kind, *_ in report.table().rows)
            or ("values" in kinds and bool(report.values))
        ),
    )
