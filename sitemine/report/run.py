"""Gather every analysis of a snapshot, and write the report."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from sitemine.features.changes.run import find_changes
from sitemine.features.inventory.run import Filters, take_inventory
from sitemine.features.lists.forms import PageList
from sitemine.features.map.run import MapOptions, map_corpus, use_files
from sitemine.features.status.run import read_status
from sitemine.output.files import check_report_folder, write_file
from sitemine.reasons import Reason
from sitemine.report.advice import MOST_PAGES_UNASKED, ON_REQUEST, advice_data
from sitemine.report.page_data import rows_that_fit
from sitemine.report.page_search import room_for_each
from sitemine.report.past import read_past
from sitemine.report.references import References
from sitemine.report.site_report import SiteFigures, SiteReport, index_of
from sitemine.snapshot.results import SiteResults, default_runs
from sitemine.store import crawls
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import links, resources, stored_pages
from sitemine.store.results import lists
from sitemine_analysis.addresses import index_folder

_MOST_ANSWERS = 20
_LONGEST_NAME = 100


def write_report(
    database: Database,
    crawl: Crawl,
    folder: Path,
    options: MapOptions | None,
    begin: Callable[[str], None],
) -> SiteReport:
    """With no `options`, the saved map is used. `begin` is called with each step's name."""
    report = _gather(database, crawl, options, begin)
    write_file(folder / "index.html", report.to_html())
    return report


def write_reports(
    database: Database, chosen: Sequence[Crawl], folder: Path, by_site: Callable[..., Iterable[Any]]
) -> list[Path]:
    """An index, and a folder for each site. `by_site` may run each on another machine."""
    jobs = [(database.location, crawl) for crawl in chosen]
    names = _folder_names([crawl.site for crawl in chosen])
    for name in names:
        check_report_folder(folder / name)
    figures = {}
    for name, (html, of_site) in zip(names, by_site(_html_of, jobs), strict=True):
        figures[name] = of_site
        write_file(folder / name / "index.html", html)
    write_file(folder / "index.html", index_of(read_status(database), figures))
    return [folder / name / "index.html" for name in ("", *names)]


def _html_of(job: tuple[str, Crawl]) -> tuple[str, SiteFigures]:
    location, crawl = job
    with Database(location) as database:
        database.wait_for_writers()
        report = _gather(database, crawl, None, lambda step: None)
    return report.to_html(), report.figures


def _folder_names(sites: Sequence[str]) -> list[str]:
    """`example.org-docs`, with a digest only where two sites would share a name."""
    names = [
        "-".join(re.findall(r"[a-z0-9_]+(?:\.[a-z0-9_]+)*", site.partition("://")[2].lower()))
        for site in sites
    ]
    uses = Counter(names := [name[:_LONGEST_NAME] for name in names])
    return [
        name if uses[name] == 1 and name else f"{name}-{zlib.crc32(site.encode()):08x}"
        for name, site in zip(names, sites, strict=True)
    ]


def _gather(
    database: Database, crawl: Crawl, options: MapOptions | None, begin: Callable[[str], None]
) -> SiteReport:
    site, runs = SiteResults(database, crawl), default_runs()
    with database.read(crawl) as connection:
        lengths = stored_pages.text_lengths(connection, crawl.id)
    for name in ON_REQUEST if len(lengths) > MOST_PAGES_UNASKED else ():
        if not site.is_saved(name):
            del runs[name]
    if options:
        use_files(database, crawl, options)
        begin(runs["map"].activity)
        site.put("map", map_corpus(database, crawl, site.corpus, options))
    for name, run in runs.items():
        begin(run.activity)
        site.get(name)
    site.forget_pages()
    begin("Writing the report")
    changes = find_changes(database, crawl)
    inventory = take_inventory(site, Filters()).rows
    kept = rows_that_fit(inventory)
    urls = [row["url"] for row in kept]
    letters, results = room_for_each(lengths), {name: site.get(name) for name in runs}
    advice = advice_data(site, results)
    # In an import, a link to a folder leads to its index page.
    indexes = {index_folder(url) or url: url for url in urls} | {url: url for url in urls}
    with database.read(crawl) as connection:
        shown = links.shown_links(connection, crawl.id)
        return SiteReport(
            results=results,
            advice=advice,
            past=read_past(connection, crawl),
            cut_at=letters if letters < max(lengths, default=0) else None,
            tabs=[(tab, results[name]) for name, run in runs.items() for tab in run.tabs],
            is_outdated=crawl.finished and crawl.site in crawls.sites_being_crawled(connection),
            answers=list(
                map(PageList._make, lists.latest_answers(connection, crawl, _MOST_ANSWERS))
            ),
            changes=changes,
            inventory=inventory,
            kept=kept,
            links=References(
                urls,
                (
                    (url, to, *rest)
                    for url, target, *rest in shown
                    if (to := indexes.get(target, target)) != url
                ),
            ),
            resources=References(urls, resources.with_answers(connection, crawl.id)),
            unfetched=sorted(links.unfetched(connection, crawl.id, list(Reason)).values()),
            texts=stored_pages.openings(connection, crawl.id, letters),
        )
