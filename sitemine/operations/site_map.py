"""Build a site's map and save it."""

from dataclasses import asdict, dataclass

from sitemine.errors import SitemineError
from sitemine.operations.corpus import load_corpus
from sitemine.operations.sites import choose_crawl, save_result
from sitemine.report.site_map import SiteMap
from sitemine.store import results
from sitemine.store.database import Database
from sitemine.terminal import counted, say
from sitemine_analysis.sitemap.build import build_site_map
from sitemine_analysis.sitemap.model import Limits, Method, Ranking


@dataclass(frozen=True, slots=True, kw_only=True)
class MapOptions:
    method: Method
    limits: Limits
    summaries: Ranking
    with_noindex: bool


def map_site(database: Database, site: str | None, options: MapOptions) -> SiteMap:
    crawl = choose_crawl(database, site)
    corpus = load_corpus(database, crawl)
    hidden = frozenset() if options.with_noindex else corpus.noindex
    pages = [page for page in corpus.pages if page.url not in hidden]
    if not pages:
        why = "asks not to be listed (noindex). Pass --with-noindex" if hidden else "redirects"
        raise SitemineError(f"Every stored page of {crawl.site} {why}.")
    if hidden:
        say(f"Left out {counted(len(hidden), 'page')} marked noindex; --with-noindex keeps them.")
    root = build_site_map(
        pages,
        home=corpus.home,
        method=options.method,
        limits=options.limits,
        ranking=options.summaries,
    )
    save_result(database, [crawl], "map", asdict(options), results.site_map_rows(root))
    return SiteMap(site=crawl.site, crawled_at=crawl.started_at, finished=crawl.finished, root=root)
