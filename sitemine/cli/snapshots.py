"""Commands for sites that are crawled again and again."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from sitemine.cli.options import (
    DEFAULT_DB,
    FORMAT_HELP,
    Db,
    FailOn,
    Output,
    Sites,
    TableFormat,
    read_kinds,
)
from sitemine.cli.output import choose_format, show, working
from sitemine.terminal import held_messages, say, say_some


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
    from sitemine.operations.changes import compare_sites
    from sitemine.report.changes import KINDS, SIGNALS, verdict
    from sitemine.store.database import Database

    kinds = read_kinds(fail_on, (*KINDS, *SIGNALS, "signals"))
    kinds |= set(SIGNALS) if "signals" in kinds else set()
    with Database(db) as database, working("Comparing"):
        result = compare_sites(database, site, since, ignore or ())
    show(result, choose_format(TableFormat, format, output), output)
    say(verdict(result))
    exit_for(result, lambda report: any(kind in kinds for kind, *_ in report.table().rows))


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
    from sitemine.operations.prune import prune as prune_sites
    from sitemine.operations.sites import ALL, choose_crawls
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
    from sitemine.operations.accept import accept as accept_sites
    from sitemine.store.database import Database

    with Database(db) as database, working("Accepting"):
        accepted = accept_sites(database, site)
    say_some(
        [f"The snapshot of {c.site} from {c.started_at} is current." for c in accepted], "site"
    )


def schedule(
    file: Annotated[Path, Argument(metavar="FILE", help="The jobs, in TOML.")],
    once: Annotated[bool, Option("--once", help="Run the jobs now, and exit.")] = False,
    job: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this job. Repeatable.")
    ] = None,
    db: Annotated[
        str | None, Option(metavar="FILE", help="The database, in place of the file's.")
    ] = None,
) -> None:
    """Run crawls and top-k queries on cron expressions, each with its report.

    \b
    A jobs file:
      [jobs.docs]
      cron = "0 3 * * *"
      url = "https://example.org/docs/"
      keep = 14

    \b
    Examples:
      sitemine schedule jobs.toml
      sitemine schedule jobs.toml --once --job docs
    """
    from sitemine.operations.schedule import Runner
    from sitemine.user_files.jobs import read_jobs

    runner = Runner(read_jobs(file, names=job or (), db=db))
    if not once:
        runner.run_on_schedule()
    elif not runner.run_once():
        raise Exit(1)
