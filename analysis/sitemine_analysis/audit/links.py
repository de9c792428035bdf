"""Report a faulty URL once for each link to it."""

from collections.abc import Iterator, Mapping

from sitemine_analysis.audit.model import Finding, Kind
from sitemine_analysis.audit.site import Link, Site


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
        if link.is_shown or not _is_declared(site, link):
            yield Finding(kind.name, link.target, causes[link.target], link.source, link.anchor)
    for url, cause in causes.items():
        response = site.responses.get(url)
        if response and url not in reached and (unlinked or response.is_seed):
            yield Finding(kind.name, url, cause)


def _is_declared(site: Site, link: Link) -> bool:
    """No visitor follows a canonical or an hreflang link, and each has a check of its own."""
    own = site.declarations.get(link.source)
    return bool(own and link.target in (*own.canonicals, *(url for _, url in own.languages)))
