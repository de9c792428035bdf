"""Every top-k list in the stored pages."""

from sitemine.features.lists.forms import ListsReport, PageList
from sitemine.registry.tabs import Tab
from sitemine.snapshot.choice import ALL, choose_crawls
from sitemine.snapshot.results import DefaultRun, SiteResults
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.results.analyses import SavedResult
from sitemine.store.results.lists import lists_of_site


def lists(database: Database, *, site: str | None) -> ListsReport:
    """Find every top-k list in the stored pages."""
    by_url = {
        entry.url: entry
        for crawl in choose_crawls(database, site or ALL)
        for entry in _compute(SiteResults(database, crawl)).lists
    }
    return ListsReport(lists=tuple(by_url.values()))


def _compute(site: SiteResults) -> ListsReport:
    from sitemine.features.lists.stored import lists_in

    return ListsReport(lists=tuple(lists_in(site.database, site.crawl)))


def _load(saved: SavedResult, crawl: Crawl) -> ListsReport:
    # They share their tables with the answers to queries, which belong to no snapshot.
    found = lists_of_site(saved.connection, crawl.site)
    return ListsReport(lists=tuple(map(PageList._make, found)))


DEFAULT_RUN = DefaultRun(
    views=("lists", "list_items", "item_attributes"),
    compute=_compute,
    load=_load,
    activity="Reading lists",
    tabs=(
        Tab(
            "lists",
            "Lists",
            data=ListsReport.report_data,
            count=lambda result: len(result.lists),
        ),
    ),
    order=40,
)
