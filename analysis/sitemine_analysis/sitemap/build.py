from collections.abc import Iterable

from sitemine_analysis.pages import Page
from sitemine_analysis.sitemap.auto import auto_hierarchy
from sitemine_analysis.sitemap.classic import classic_hierarchy
from sitemine_analysis.sitemap.describe import describe
from sitemine_analysis.sitemap.limits import apply_limits
from sitemine_analysis.sitemap.model import Limits, Method, Ranking, Section
from sitemine_analysis.sitemap.site import Site


def build_site_map(
    pages: Iterable[Page],
    *,
    home: str | None,
    method: Method = Method.AUTO,
    limits: Limits | None = None,
    ranking: Ranking = Ranking.CENTROID,
) -> Section:
    """A map that holds each page once. The page at the URL `home`, if any, leads the root."""
    site = Site(pages, home)
    if not site.pages:
        raise ValueError("a site map needs at least one page")
    hierarchy = auto_hierarchy(site) if method == Method.AUTO else classic_hierarchy(site)
    return describe(site, apply_limits(hierarchy, limits or Limits()), ranking)
