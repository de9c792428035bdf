"""Redirects that lead back to an earlier URL."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.links import link_findings
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site

REDIRECT_LOOP = Kind(
    name="redirect-loop",
    heading="Redirect loops",
    severity=Severity.ERROR,
    advice="No browser can open the address, so remove the rule that leads back.",
)


def _find(site: Site) -> Iterator[Finding]:
    causes = {url: route.as_text() for url, route in site.routes.items() if route.is_loop}
    return link_findings(site, REDIRECT_LOOP, causes)


CHECK = Check(kinds=(REDIRECT_LOOP,), find=_find)
