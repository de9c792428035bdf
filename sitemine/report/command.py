"""The commands `run`, which crawls, analyses and reports, and `report`."""

import os
from collections.abc import Iterable
from typing import Annotated

from typer import Argument, Option

from sitemine.cli.crawl_options import CrawlOptions, LoginOptions
from sitemine.cli.groups import with_groups
from sitemine.cli.options import (
    DEFAULT_DB,
    DEFAULT_OUT,
    Db,
    Out,
    Sites,
)
from sitemine.cli.scheduler import Scheduler, spread_work
from sitemine.cli.snapshots import with_snapshot
from sitemine.errors import UsageError
from sitemine.features.crawl.command import crawl_sites
from sitemine.features.map.command import MapChoices
from sitemine.output.files import check_report_folder
from sitemine.output.show import emit, text_width
from sitemine.output.terminal import counted, say, say_some
from sitemine.runtime.progress import working


@with_groups
def run(
    url: Annotated[str | None, Argument(metavar="URL", help="Where to start.")] = None,
    *,
    out: Out = DEFAULT_OUT,
    crawling: CrawlOptions,
    access: LoginOptions,
    site: Sites = None,
    mapping: MapChoices,
    keep: Annotated[
        int | None, Option(min=1, metavar="N", help="Then prune the crawled sites to N snapshots.")
    ] = None,
    resources: Annotated[
        bool, Option(help="Check the site's images, scripts and styles, for the audit.")
    ] = True,
    scheduler: Scheduler = None,
) -> None:
    """Crawl a site, analyse it, and write the report.

    \b
    Examples:
      sitemine run https://example.org/docs/
      sitemine run example.org --max-pages 300 --out example-map
      sitemine run --urls clients.xlsx --site all --keep 7
    """
    from sitemine.features.audit.link_check import ResourceCheck
    from sitemine.features.map.forms import SHOWN_WHOLE, tree_lines
    from sitemine.report.run import write_report
    from sitemine.snapshot.choice import ALL, choose_crawl
    from sitemine.store.database import Database

    check_report_folder(out)
    options = mapping.options()
    if site == ALL and mapping != MapChoices():
        raise UsageError("With --site all, each site gets its usual map. Leave out map options.")
    settings = access.settings() | crawling.settings()
    # The analyses and their workers read it from there.
    os.environ.update({name: str(settings[name]) for name in settings.keys() & {"SITEMINE_MODEL"}})
    check = ResourceCheck(settings, despite_problems=site == ALL)
    outcome = crawl_sites([url] if url else [], crawling, settings, check if resources else None)
    check.save()
    location = str(settings["SITEMINE_DB"])
    if site == ALL and outcome.finished:
        # Among many sites, some are always down. The others still get their reports.
        report(db=location, site=ALL, out=out, scheduler=scheduler)
        _prune(location, outcome.finished, keep)
    outcome.raise_problems()
    if site == ALL:
        return
    with Database(location) as database, working("Reading") as begin, spread_work(scheduler):
        crawl = choose_crawl(database, site or outcome.first_site)
        mapped = write_report(database, crawl, out, options, begin).site_map
    _prune(location, outcome.finished, keep)
    deepest = None if mapped.root.page_count <= SHOWN_WHOLE else 1
    emit(tree_lines(mapped, text_width(None), deepest=deepest), None)
    say(f"Report: {(out / 'index.html').resolve()}")


def _prune(location: str, crawled: Iterable[str], keep: int | None) -> None:
    from sitemine.features.snapshots.prune import prune
    from sitemine.store.database import Database

    if keep:
        with Database(location) as database, working("Pruning"):
            prune(database, crawled, keep)


@with_snapshot
def report(
    db: Db = DEFAULT_DB, site: Sites = None, out: Out = DEFAULT_OUT, scheduler: Scheduler = None
) -> None:
    """Write the report on a stored site: one HTML file that works offline.

    With --site all, each site gets a folder of its own in DIR, and an index compares them.

    \b
    Examples:
      sitemine report --out docs-report
      sitemine report --site all --scheduler tcp://10.0.0.5:8786
    """
    from sitemine.report.run import write_report, write_reports
    from sitemine.snapshot.choice import ALL, choose_crawls
    from sitemine.store.database import Database

    check_report_folder(out)
    with Database(db) as database, working("Reading") as begin, spread_work(scheduler) as by_site:
        chosen = choose_crawls(database, site)
        if site == ALL:
            begin(f"Reporting on {counted(len(chosen), 'site')}")
            paths = write_reports(database, chosen, out, by_site)
        else:
            write_report(database, chosen[0], out, None, begin)
            paths = [out / "index.html"]
    say_some([f"Report: {path.resolve()}" for path in paths], "report")
