from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from sitemine_analysis.pages import Page
from sitemine_analysis.sitemap.auto import auto_hierarchy
from sitemine_analysis.sitemap.classic import classic_hierarchy
from sitemine_analysis.sitemap.describe import describe, outline
from sitemine_analysis.sitemap.files import with_files
from sitemine_analysis.sitemap.languages import by_language
from sitemine_analysis.sitemap.limits import apply_limits
from sitemine_analysis.sitemap.model import Limits, Method, PlacedBy, Ranking, Section
from sitemine_analysis.sitemap.pins import Pins, with_pinned_parents, with_pinned_texts
from sitemine_analysis.sitemap.profile import Profile, default_profile
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.text.vectors import PageVectors


def build_site_map(
    pages: Iterable[Page] | PageVectors,
    *,
    home: str | None,
    hidden: Iterable[Page] = (),
    method: Method = Method.AUTO,
    limits: Limits | None = None,
    ranking: Ranking | None = Ranking.CENTROID,
    profile: Profile | None = None,
    pins: Pins | None = None,
    explain: str | None = None,
) -> Section:
    """A map that holds each page once. The page at the URL `home`, if any, leads the root.

    `hidden` pages are not in the map, but a listing's later pages count for its first, and a copy
    for its canonical page. With no `ranking`, sections get only titles, which is far quicker.
    The section that the page at `explain` leads gets its `options`.
    """
    site = Site(pages, home, hidden)
    if not site.pages:
        raise ValueError("a site map needs at least one page")
    profile, pins = profile or default_profile(), pins or Pins()
    find = partial(auto_hierarchy, profile=profile, explain=explain)
    if method == Method.CLASSIC:
        find = partial(classic_hierarchy, profile=profile)
    found = with_files(site, lambda html: by_language(html, find))
    found = replace(found, placed_by=PlacedBy.ROOT, confidence=1.0)
    hierarchy = with_pinned_parents(site, found, pins)
    hierarchy = apply_limits(hierarchy, limits or Limits())
    described = describe(site, hierarchy, ranking) if ranking else outline(site, hierarchy)
    return with_pinned_texts(described, pins)
