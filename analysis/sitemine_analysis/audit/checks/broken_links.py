"""Links that end in an error, directly or after redirects."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.links import link_findings
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site

BROKEN_LINK = Kind(
    name="broken-link",
    heading="Broken links",
    severity=Severity.ERROR,
    advice="Visitors who follow the link get an error, so correct it or redirect its address.",
)

# Cloudflare puts this in place of a mail address, and its script turns it back.
_PROTECTED_MAIL = "/cdn-cgi/l/email-protection"


def _find(site: Site) -> Iterator[Finding]:
    causes = {
        url: f"{failure}, after a redirect" if route.hops else failure
        for url, route in site.routes.items()
        if not route.is_loop and _PROTECTED_MAIL not in url and (failure := site.failure(route.end))
    }
    # A page that is gone, and that nothing links to, is no fault.
    return link_findings(site, BROKEN_LINK, causes, unlinked=False)


CHECK = Check(kinds=(BROKEN_LINK,), find=_find)
