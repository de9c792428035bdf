"""Pages that are many clicks from a seed."""

from collections.abc import Iterator

from sitemine_analysis.audit.model import Check, Finding, Kind
from sitemine_analysis.audit.site import Site

DEEP_PAGE = Kind(name="deep-page", heading="Deep pages")


def _find(site: Site) -> Iterator[Finding]:
    for page in site.pages:
        if page.depth is not None and page.depth > site.deepest:
            yield Finding(DEEP_PAGE.name, page.url, f"{page.depth} clicks")


CHECK = Check(kinds=(DEEP_PAGE,), find=_find)
