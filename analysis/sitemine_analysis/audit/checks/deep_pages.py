"""Pages that are many clicks from a seed."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site

DEEP_PAGE = Kind(
    name="deep-page",
    heading="Deep pages",
    severity=Severity.NOTICE,
    advice="Few visitors click this far, so link to the page from one nearer the home page.",
)


def _find(site: Site) -> Iterator[Finding]:
    for page in site.pages:
        if (
            page.depth is not None
            and page.depth > site.thresholds.deepest
            and not page.is_generated
        ):
            yield Finding(DEEP_PAGE.name, page.url, f"{page.depth} clicks")


CHECK = Check(kinds=(DEEP_PAGE,), find=_find)
