"""The command `status`."""

from typer import Exit

from sitemine.cli.options import (
    DEFAULT_DB,
    Db,
    FailOn,
    Output,
    TableFormat,
    TableFormatOption,
    read_kinds,
)
from sitemine.errors import FOUND
from sitemine.output.show import choose_format, show


def status(
    db: Db = DEFAULT_DB,
    fail_on: FailOn = None,
    format: TableFormatOption = None,
    output: Output = None,
) -> None:
    """Show how the last crawl of each site went, and the last run of each job, the worst first.

    \b
    Examples:
      sitemine status
      sitemine status --fail-on failed,outage,overdue
    """
    from sitemine.features.status.forms import KINDS
    from sitemine.features.status.run import read_status
    from sitemine.store.database import Database

    kinds, chosen = read_kinds(fail_on, KINDS), choose_format(TableFormat, format, output)
    with Database(db) as database:
        result = read_status(database)
    show(result, chosen, output)
    if any(kinds & row.kinds for row in (*result.sites, *result.jobs)):
        raise Exit(FOUND)
