"""Where in the map each page lies."""

from collections.abc import Iterator
from dataclasses import replace

from sitemine.errors import DatabaseError, SitemineError
from sitemine.operations.site_results import SiteResults
from sitemine.report.audit import AuditReport
from sitemine.report.inventory import PATH_STEP
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.terminal import say
from sitemine_analysis.sitemap.model import Section


def section_paths(
    section: Section, path: tuple[str, ...] = ()
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each URL with the titles of the sections around it. A page on its own is no section."""
    yield from ((entry.url, path) for entry in section.pages)
    for child in section.children:
        yield from section_paths(child, (*path, child.title) if child.page_count > 1 else path)


def with_sections(database: Database, crawl: Crawl, report: AuditReport) -> AuditReport:
    """This maps the site, unless its map is saved."""
    if not report.findings:
        return report
    try:
        paths = section_paths(SiteResults(database, crawl).get("map").root)
    except DatabaseError:
        raise
    except SitemineError as error:
        say(f"The findings have no sections, since the site has no map: {error}")
        return report
    return replace(report, sections={url: PATH_STEP.join(path) for url, path in paths})
