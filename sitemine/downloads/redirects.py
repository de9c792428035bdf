"""Fetch one URL and its redirects at once, outside any frontier."""

from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import responses
from typing import NamedTuple

from scrapy.crawler import Crawler
from scrapy.http import Response

from sitemine.config import page_limits
from sitemine.downloads.failures import explain
from sitemine.downloads.requests import as_fetched, page_request
from sitemine.errors import SitemineError
from sitemine.items import ParsedResponse, parse_response
from sitemine.reasons import Reason
from sitemine.urls.identity import normalise

_MOST_REDIRECTS = 20
_LOOP = (Reason.ERROR, "it redirects in a loop")


class Hop(NamedTuple):
    response: Response
    parsed: ParsedResponse


@dataclass(frozen=True, slots=True, kw_only=True)
class RedirectChain:
    url: str
    """Where the chain ended."""
    hops: list[Hop] = field(default_factory=list)
    """The redirects on the way, then the last response."""
    failure: tuple[Reason, str] | None = None
    """Why it did not end at an HTML page."""

    @property
    def first_url(self) -> str:
        return self.hops[0].parsed.url if self.hops else self.url

    @property
    def last(self) -> ParsedResponse | None:
        return self.hops[-1].parsed if self.hops else None


async def follow_redirects(
    crawler: Crawler, url: str, refusal: Callable[[str], Reason | None] = lambda url: None
) -> RedirectChain:
    """No URL is fetched for which `refusal` gives a reason."""
    chain = await _follow(crawler, url, refusal)
    # The circle may have been a check of cookies, which a second try passes.
    if chain.failure == _LOOP and any(b"Set-Cookie" in hop.response.headers for hop in chain.hops):
        return await _follow(crawler, url, refusal)
    return chain


async def _follow(
    crawler: Crawler, url: str, refusal: Callable[[str], Reason | None]
) -> RedirectChain:
    hops: list[Hop] = []
    while len(hops) < _MOST_REDIRECTS and all(hop.parsed.url != url for hop in hops):
        if reason := refusal(url):
            return RedirectChain(url=url, hops=hops, failure=(reason, _refused(reason)))
        try:
            response = await crawler.engine.download_async(page_request(url))
            parsed = parse_response(as_fetched(url, response), page_limits(crawler.settings))
        except SitemineError:
            raise
        except Exception as error:
            return RedirectChain(url=url, hops=hops, failure=explain(error))
        hops.append(Hop(response, parsed))
        if not (target := normalise(parsed.redirect_to or "")):
            cause = _why_no_page(parsed)
            failure = (Reason.ERROR, cause) if cause else None
            return RedirectChain(url=url, hops=hops, failure=failure)
        url = target
    return RedirectChain(url=url, hops=hops, failure=_LOOP)


def _refused(reason: Reason) -> str:
    return "it looks like an action" if reason == Reason.ACTION else f"it leads to {reason}"


def _why_no_page(parsed: ParsedResponse) -> str | None:
    if (status := parsed.fetched.status) >= 300:
        return f"the server answered {status} {responses.get(status, '')}".strip()
    if parsed.unread:
        return f"it is {parsed.content_type} that cannot be read ({parsed.unread})"
    if parsed.document is None:
        return f"it is {parsed.content_type or 'a file'}, not an HTML page"
    return None
