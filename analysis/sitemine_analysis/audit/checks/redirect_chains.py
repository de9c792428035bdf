"""Links that take two or more redirects to arrive."""

from collections.abc import Iterator

from sitemine_analysis.audit.links import link_findings
from sitemine_analysis.audit.model import Check, Finding, Kind
from sitemine_analysis.audit.site import Site

REDIRECT_CHAIN = Kind(name="redirect-chain", heading="Redirect chains")


def _find(site: Site) -> Iterator[Finding]:
    causes = {
        url: route.as_text()
        for url, route in site.routes.items()
        # A chain that ends badly is reported as the worse fault.
        if route.hops > 1
        and not (route.is_loop or site.failure(route.end) or site.is_soft_404(route.end))
    }
    return link_findings(site, REDIRECT_CHAIN, causes)


CHECK = Check(kinds=(REDIRECT_CHAIN,), find=_find)
