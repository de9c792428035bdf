"""Links that arrive only after redirects."""

from collections.abc import Iterator

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.links import link_findings
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site

REDIRECT_CHAIN = Kind(
    name="redirect-chain",
    heading="Redirect chains",
    severity=Severity.WARNING,
    advice="Each redirect delays the page, so link to the last address and redirect there at once.",
)
LINK_TO_REDIRECT = Kind(
    name="link-to-redirect",
    heading="Links to a redirect",
    severity=Severity.NOTICE,
    advice="The redirect costs a request and may be removed one day, so link to its target.",
)


def _find(site: Site) -> Iterator[Finding]:
    # A chain that ends badly is reported as the worse fault.
    routes = {u: route for u, route in site.routes.items() if route.hops and not site.dead_end(u)}
    chains = {url: route.as_text() for url, route in routes.items() if route.hops > 1}
    yield from link_findings(site, REDIRECT_CHAIN, chains)
    for link in site.links_to(routes.keys() - chains.keys()):
        if link.is_shown:
            cause = routes[link.target].as_text()
            yield Finding(LINK_TO_REDIRECT.name, link.target, cause, link.source, link.anchor)


CHECK = Check(kinds=(REDIRECT_CHAIN, LINK_TO_REDIRECT), find=_find)
