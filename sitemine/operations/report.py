"""Gather every analysis of a snapshot, and write the report."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from sitemine.operations.analyses import Analyses
from sitemine.operations.changes import find_changes
from sitemine.operations.other_cores import on_other_cores
from sitemine.operations.site_map import MapOptions, usual_options
from sitemine.report.files import write_file
from sitemine.report.lists import PageList
from sitemine.report.site_report import SiteReport, characters_per_page
from sitemine.store import crawls, lists, stored_pages
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine_analysis.shards import Spread

_MOST_ANSWERS = 20
_LONGEST_NAME = 100


def write_report(
    database: Database,
    crawl: Crawl,
    folder: Path,
    options: MapOptions | None,
    begin: Callable[[str], None],
) -> SiteReport:
    """With no options, the saved map serves. `begin` is told of each step."""
    report = _gather(database, crawl, options, begin)
    write_file(folder / "index.html", report.to_html())
    return report


def write_reports(
    database: Database, chosen: Sequence[Crawl], folder: Path, by_site: Spread
) -> Iterator[Path]:
    """One folder for each site. `by_site` may run each on another machine."""
    jobs = [(database.location, crawl, usual_options(database, crawl)) for crawl in chosen]
    names = _folder_names([crawl.site for crawl in chosen])
    for name, html in zip(names, by_site(_html_of, jobs), strict=True):
        write_file(path := folder / name / "index.html", html)
        yield path


def _html_of(job: tuple[str, Crawl, MapOptions]) -> str:
    location, crawl, usual = job
    # On a machine that lacks the site's pins, the map would be made without them.
    usual.check_files()
    with Database(location) as database:
        database.wait_for_writers()
        return _gather(database, crawl, None, lambda step: None).to_html()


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
    analyses = Analyses(database, crawl)
    with on_other_cores(analyses) as wait:
        begin("Mapping")
        site_map = analyses.site_map(options)
        begin("Clustering")
        clustering = analyses.clusters()
        begin("Reading phrases and lists")
        wait()
    (edges, phrases), found = analyses.dig(), analyses.lists()
    begin("Looking for overlap")
    overlap = analyses.overlap()
    begin("Auditing")
    audit = analyses.audit()
    begin("Writing the report")
    changes = find_changes(database, crawl)
    with database.read() as connection:
        counts = crawls.count_snapshot(connection, crawl)
        return SiteReport(
            site_map=site_map,
            counts=counts,
            is_outdated=crawl.finished and crawl.site in crawls.sites_being_crawled(connection),
            clustering=clustering,
            edges=edges,
            phrases=phrases,
            lists=found,
            answers=list(map(PageList._make, lists.latest_answers(connection, _MOST_ANSWERS))),
            overlap=overlap,
            audit=audit,
            changes=changes,
            texts=stored_pages.openings(connection, crawl.site, characters_per_page(counts.pages)),
        )
