"""Report a faulty URL once for each link to it."""

from collections.abc import Iterator, Mapping

from sitemine_analysis.audit.model import Finding, Kind
from sitemine_analysis.audit.site import Site


def link_findings(
    site: Site, kind: Kind, causes: Mapping[str, str], *, unlinked: bool = True
) -> Iterator[Finding]:
    """A finding for each link to a URL in `causes`.

    A fetched URL that no link or redirect leads to, such as a sitemap's entry, gets one finding
    with no source. If `unlinked` is false, only a seed does.
    """
    reached = set(site.redirects.values())
    for link in site.links_to(causes):
        reached.add(link.target)
        yield Finding(kind.name, link.target, causes[link.target], link.source, link.anchor)
    for url, cause in causes.items():
        response = site.responses.get(url)
        if response and url not in reached and (unlinked or response.is_seed):
            yield Finding(kind.name, url, cause)
