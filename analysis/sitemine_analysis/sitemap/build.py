from collections.abc import Iterable

from sitemine_analysis.pages import Page
from sitemine_analysis.sitemap.auto import auto_hierarchy
from sitemine_analysis.sitemap.classic import classic_hierarchy
from sitemine_analysis.sitemap.describe import describe, outline
from sitemine_analysis.sitemap.files import with_files
from sitemine_analysis.sitemap.languages import by_language
from sitemine_analysis.sitemap.limits import apply_limits
from sitemine_analysis.sitemap.model import Limits, Method, Ranking, Section
from sitemine_analysis.sitemap.pins import Pins, with_pinned_parents, with_pinned_texts
from sitemine_analysis.sitemap.profile import Profile, default_profile
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.text.vectors import PageVectors


def build_site_map(
    pages: Iterable[Page] | PageVectors,
    *,
    home: str | None,
    archives: Iterable[Page] = (),
    method: Method = Method.AUTO,
    limits: Limits | None = None,
    ranking: Ranking | None = Ranking.CENTROID,
    profile: Profile | None = None,
    pins: Pins | None = None,
) -> Section:
    """A map that holds each page once. The page at the URL `home`, if any, leads the root.

    `archives` are not in the map. What a listing's later pages hold counts for its first. With
    no `ranking`, sections get titles and nothing more, which is far quicker.
    """
    site = Site(pages, home, archives)
    if not site.pages:
        raise ValueError("a site map needs at least one page")
    find = auto_hierarchy if method == Method.AUTO else classic_hierarchy
    pins = pins or Pins()
    found = with_files(
        site, lambda html: by_language(html, lambda part: find(part, profile or default_profile()))
    )
    hierarchy = with_pinned_parents(site, found, pins)
    hierarchy = apply_limits(hierarchy, limits or Limits())
    described = describe(site, hierarchy, ranking) if ranking else outline(site, hierarchy)
    return with_pinned_texts(described, pins)
