"""Different pages that answer the same need, and the one of them to keep."""

from itertools import groupby
from typing import TYPE_CHECKING

from sitemine.registry.commands import OrderBy
from sitemine.snapshot.choice import choose_crawl
from sitemine.snapshot.figures import figures_or_traffic
from sitemine.snapshot.results import DefaultRun, SiteResults
from sitemine.snapshot.saving import save_result
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import derived, snapshot
from sitemine.store.results.analyses import SavedResult

if TYPE_CHECKING:
    from sitemine.features.competing.forms import CompetingReport


def competing(
    database: Database, *, site: str | None, order_by: OrderBy = None
) -> "CompetingReport":
    """Group the pages that answer the same need, and name the one to keep."""
    return _find(SiteResults(database, choose_crawl(database, site)), order_by)


def _find(site: SiteResults, order_by: str | None = None) -> "CompetingReport":
    from sitemine.features.competing.forms import CompetingReport
    from sitemine.meaning.stored import StoredMeaning
    from sitemine_analysis.advice.competing import Standing, find_competing

    database, crawl = site.database, site.crawl
    figures = figures_or_traffic(database, crawl.site, order_by)
    with database.read(crawl) as connection:
        inlinks = derived.load_column(connection, crawl.id, "inlinks")
        standings = {
            fetch.url: Standing(figures.of(fetch.url), inlinks.get(fetch.url_id, 0), fetch.depth)
            for fetch in snapshot.load_fetches(connection, crawl.id)
        }
    meaning, corpus = StoredMeaning(database, [crawl]), site.corpus
    groups = find_competing(corpus.shown.vectors, corpus.indexable, standings, meaning)
    report = CompetingReport(groups=tuple(groups), figure=figures.name or None)
    parameters = {"figure": report.figure, "model": meaning.used}
    save_result(database, [crawl], "competing", parameters, {"competing_pages": report.rows()})
    return report


def _load(saved: SavedResult, crawl: Crawl) -> "CompetingReport":
    from sitemine.features.competing.forms import CompetingReport
    from sitemine_analysis.advice.competing import Group, Rival

    by_number = groupby(saved.rows("competing_pages"), lambda row: row.number)
    groups = (Group(tuple(Rival(*row[3:]) for row in rows)) for _, rows in by_number)
    return CompetingReport(groups=tuple(groups), figure=saved.parameters["figure"])


DEFAULT_RUN = DefaultRun(
    views=("competing_pages",), compute=_find, load=_load, activity="Looking for competing pages"
)
