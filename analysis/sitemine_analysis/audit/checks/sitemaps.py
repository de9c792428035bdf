"""Where the XML sitemaps and the site disagree."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site

UNINDEXABLE = Kind(
    name="sitemap-unindexable",
    heading="Sitemap entries that cannot be indexed",
    severity=Severity.WARNING,
    advice="The sitemap offers search engines an address that they cannot list, so remove the "
    "entry or mend the page.",
)
NOT_LISTED = Kind(
    name="not-in-sitemap",
    heading="Pages that no sitemap lists",
    severity=Severity.NOTICE,
    advice="Search engines may be slow to find the page, so add it to the sitemap.",
)


def _find(site: Site) -> Iterator[Finding]:
    for url in site.in_sitemap:
        if cause := _why_unindexable(site, url):
            yield Finding(UNINDEXABLE.name, url, cause)
    for page in site.written_pages if site.in_sitemap else ():
        if page.url not in site.in_sitemap and not page.names_another:
            yield Finding(NOT_LISTED.name, page.url)


def _why_unindexable(site: Site, url: str) -> str | None:
    if url in site.blocked:
        return "blocked by robots.txt"
    if url in site.redirects:
        return "redirects"
    is_noindex = url in site.responses and site.responses[url].noindex
    return site.dead_end(url) or ("noindex" if is_noindex else None)


CHECK = Check(kinds=(UNINDEXABLE, NOT_LISTED), find=_find)
