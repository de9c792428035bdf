"""Pages that the server is slow to begin."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site

SLOW_PAGE = Kind(
    name="slow-page",
    heading="Slow pages",
    severity=Severity.WARNING,
    advice="Visitors leave while they wait, so cache the page or find what holds the server up.",
)


def _find(site: Site) -> Iterator[Finding]:
    for page in site.pages:
        if page.response_ms and page.response_ms > site.thresholds.slowest_ms:
            yield Finding(SLOW_PAGE.name, page.url, f"{page.response_ms / 1000:.1f} s")


CHECK = Check(kinds=(SLOW_PAGE,), find=_find)
