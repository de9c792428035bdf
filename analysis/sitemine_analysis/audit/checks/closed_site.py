"""A site that keeps all its pages from search engines, as a staging copy does."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site
from sitemine_analysis.pages import is_closed

SITE_NOINDEX = Kind(
    name="site-noindex",
    heading="The whole site is noindex",
    severity=Severity.ERROR,
    advice="Search engines will drop the site, so unless this is a staging copy, take noindex out "
    "of its template or its server's headers.",
)

_FEWEST_OF_A_PART = 3


def _find(site: Site) -> Iterator[Finding]:
    pages = [page for page in site.html_pages if not page.is_generated]
    says_enough = site.is_whole or len(pages) >= _FEWEST_OF_A_PART
    if says_enough and is_closed([page.noindex for page in pages]):
        closed = [page for page in pages if page.noindex]
        first = min(closed, key=lambda page: (not page.is_seed, len(page.url), page.url))
        cause = f"noindex on {len(closed):,} of {len(pages):,} pages"
        yield Finding(SITE_NOINDEX.name, first.url, cause)


CHECK = Check(kinds=(SITE_NOINDEX,), find=_find)
