"""Pages that cannot be reached by links from a seed."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site

ORPHAN = Kind(
    name="orphan",
    heading="Pages that no link leads to",
    severity=Severity.WARNING,
    advice="Visitors cannot find the page by browsing, so link to it or remove it.",
)


def _find(site: Site) -> Iterator[Finding]:
    # Otherwise a page may lack a depth only because the way to it was not crawled.
    if site.is_finished and any(page.is_seed for page in site.pages):
        yield from (Finding(ORPHAN.name, page.url) for page in site.pages if page.depth is None)


CHECK = Check(kinds=(ORPHAN,), find=_find)
