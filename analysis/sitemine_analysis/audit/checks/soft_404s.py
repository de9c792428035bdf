"""Links to an error page that is served as a success."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.links import link_findings
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site

SOFT_404 = Kind(
    name="soft-404",
    heading="Soft 404s",
    severity=Severity.ERROR,
    advice="The page is missing though the server reports success, so correct the link and have "
    "the server answer 404.",
)


def _find(site: Site) -> Iterator[Finding]:
    causes = {
        url: ""
        for url, route in site.routes.items()
        if site.is_soft_404(route.end) and not (route.is_loop or site.failure(route.end))
    }
    return link_findings(site, SOFT_404, causes)


CHECK = Check(kinds=(SOFT_404,), find=_find)
