"""Canonical addresses that fail, disagree, or give a page away to another."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Response, Site, follow

BROKEN = Kind(
    name="canonical-broken",
    heading="Broken canonical addresses",
    severity=Severity.ERROR,
    advice="Search engines are sent to a page that is not there, so name the address of this one.",
)
CONFLICT = Kind(
    name="canonical-conflict",
    heading="Conflicting canonical addresses",
    severity=Severity.ERROR,
    advice="Search engines may ignore canonicals that disagree, so keep one, in a tag or a header.",
)
IGNORED = Kind(
    name="canonical-ignored",
    heading="Canonical tags that search engines ignore",
    severity=Severity.WARNING,
    advice="The tag has no effect, so put it in <head>, before anything that belongs in the body, "
    "with only rel and href.",
)
REDIRECTS = Kind(
    name="canonical-redirects",
    heading="Canonical addresses that redirect",
    severity=Severity.WARNING,
    advice="A canonical address should be the final one, so name the target of the redirect.",
)
ELSEWHERE = Kind(
    name="canonical-elsewhere",
    heading="Pages that name another as canonical",
    severity=Severity.WARNING,
    advice="Search engines will list the other page in place of this one, so correct the "
    "canonical unless the two are the same.",
)


def _find(site: Site) -> Iterator[Finding]:
    for page in site.html_pages:
        for cause in site.declarations[page.url].ignored_canonicals:
            yield Finding(IGNORED.name, page.url, cause)
        if len(named := site.declarations[page.url].canonicals) > 1:
            yield Finding(CONFLICT.name, page.url, " and ".join(named))
        elif page.canonical and page.names_another:
            yield from _judge(site, page, page.canonical)


def _judge(site: Site, page: Response, canonical: str) -> Iterator[Finding]:
    own, other = urlsplit(page.url), urlsplit(canonical)
    if failure := site.dead_end(canonical):
        yield Finding(BROKEN.name, canonical, failure, page.url)
    elif canonical in site.redirects:
        yield Finding(REDIRECTS.name, canonical, site.routes[canonical].as_text(), page.url)
    elif page.is_generated or follow(canonical, site.forwards).end == page.url:
        return
    elif (own.scheme, own.netloc) != (other.scheme, other.netloc):
        # One cause for a whole copy of a site.
        yield Finding(ELSEWHERE.name, page.url, f"a page of {other.scheme}://{other.netloc}")
    elif own.path != other.path or other.query:
        # Naming the same address without its query is what canonicals are for.
        yield Finding(ELSEWHERE.name, page.url, canonical)


CHECK = Check(kinds=(BROKEN, CONFLICT, IGNORED, REDIRECTS, ELSEWHERE), find=_find)
