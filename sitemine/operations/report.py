"""Gather every analysis of a snapshot, and write the report."""

from collections.abc import Callable
from pathlib import Path

from sitemine.operations.analyses import Analyses
from sitemine.operations.changes import find_changes
from sitemine.operations.site_map import MapOptions
from sitemine.report.files import write_file
from sitemine.report.lists import PageList
from sitemine.report.site_report import SiteReport, letters_per_page
from sitemine.store import crawls, lists, stored_pages
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database

_MOST_ANSWERS = 20


def write_report(
    database: Database,
    crawl: Crawl,
    folder: Path,
    options: MapOptions | None,
    begin: Callable[[str], None],
) -> SiteReport:
    """With no options, the saved map serves. `begin` is told of each step."""
    analyses = Analyses(database, crawl)
    begin("Mapping")
    site_map = analyses.site_map(options)
    begin("Clustering")
    clustering = analyses.clusters()
    begin("Reading phrases and lists")
    (edges, phrases), found = analyses.dig(), analyses.lists()
    begin("Looking for overlap")
    overlap = analyses.overlap()
    begin("Auditing")
    audit = analyses.audit()
    begin("Writing the report")
    changes = find_changes(database, crawl)
    with database.read() as connection:
        tally = crawls.tally(connection, crawl)
        report = SiteReport(
            site_map=site_map,
            tally=tally,
            is_outdated=crawl.finished and crawl.site in crawls.sites_being_crawled(connection),
            clustering=clustering,
            edges=edges,
            phrases=phrases,
            lists=found,
            answers=list(map(PageList._make, lists.latest_answers(connection, _MOST_ANSWERS))),
            overlap=overlap,
            audit=audit,
            changes=changes,
            texts=stored_pages.openings(connection, crawl.site, letters_per_page(tally.pages)),
        )
    write_file(folder / "index.html", report.to_html())
    return report
