"""Words in the site's prose that should link to another of its pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from sitemine.errors import UsageError
from sitemine.registry.commands import Help, OrderBy
from sitemine.snapshot.choice import choose_crawls
from sitemine.snapshot.figures import figures_or_traffic
from sitemine.snapshot.results import DefaultRun, SiteResults
from sitemine.snapshot.saving import save_result
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import derived, snapshot
from sitemine.store.results.analyses import SavedResult

if TYPE_CHECKING:
    from sitemine.features.link_suggestions.forms import LinkSuggestions
    from sitemine_analysis.advice.links.candidates import Candidates


def suggest_links(
    database: Database,
    url: Annotated[
        str | None, Help("Only links from and to this page. Its end will do.", metavar="URL")
    ] = None,
    *,
    site: str | None,
    order_by: OrderBy = None,
) -> "LinkSuggestions":
    """Find passages that speak of another page's subject, and do not link to it."""
    crawl, *others = choose_crawls(database, site, url)
    if others:
        raise UsageError("Links are suggested within one site. Choose it with --site URL.")
    results = SiteResults(database, crawl)
    figures = figures_or_traffic(database, crawl.site, order_by)
    if url:
        return replace(_of_page(results, results.corpus.find(url)), figures=figures)
    found: LinkSuggestions = results.get("suggest-links")
    links = figures.ordered(found.links, lambda link: [link.source])
    return replace(found, links=tuple(links), figures=figures)


@contextmanager
def _candidates(site: SiteResults) -> Iterator["Candidates"]:
    from sitemine_analysis.advice.links.candidates import Candidates

    corpus = site.corpus
    with site.database.read(site.crawl) as connection:
        fetches = {fetch.url: fetch for fetch in snapshot.load_fetches(connection, site.crawl.id)}

        def anchors(url: str) -> list[tuple[int, str]]:
            links = snapshot.links_of(connection, fetches[url])
            return [(block, anchor) for _, _, anchor, _, block, _ in links]

        counts = derived.load_column(connection, site.crawl.id, "inlinks")
        inlinks = {url: counts.get(fetch.url_id, 0) for url, fetch in fetches.items()}
        yield Candidates(corpus.shown.vectors, corpus.indexable, inlinks, anchors)


def _of_page(site: SiteResults, url: str) -> "LinkSuggestions":
    from sitemine.features.link_suggestions.forms import LinkSuggestions
    from sitemine_analysis.advice.links.suggest import links_for_page

    with _candidates(site) as candidates:
        return LinkSuggestions(links=tuple(links_for_page(candidates, url)))


def _of_site(site: SiteResults) -> "LinkSuggestions":
    from sitemine.features.link_suggestions.forms import LinkSuggestions
    from sitemine_analysis.advice.links.suggest import links_for_site

    with _candidates(site) as candidates:
        links = tuple(links_for_site(candidates))
    save_result(site.database, [site.crawl], "suggest-links", {}, {"suggested_links": links})
    return LinkSuggestions(links=links)


def _load(saved: SavedResult, crawl: Crawl) -> "LinkSuggestions":
    from sitemine.features.link_suggestions.forms import LinkSuggestions
    from sitemine_analysis.advice.links.suggest import Suggestion

    return LinkSuggestions(links=tuple(map(Suggestion._make, saved.rows("suggested_links"))))


DEFAULT_RUN = DefaultRun(
    views=("suggested_links",), compute=_of_site, load=_load, activity="Looking for links to add"
)
