"""Make requests, and read their responses."""

from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitemine.downloads.failures import RefusedError
from sitemine.downloads.meta import PAGES_ONLY
from sitemine.items import Fetched
from sitemine.page.decoding import decode_text
from sitemine.page.readers import Reading
from sitemine.reasons import Reason
from sitemine.urls.identity import is_web, resolve

RENDERED = "rendered"
"""The flag of a response whose body a browser has made."""

_MOST_REDIRECTS = 10
_EXACT = {"verbatim_url": True, "dont_redirect": True, "handle_httpstatus_all": True}


class FileResponse(Response):
    """A file that has been read. A copy has no reading, since its body may be another."""

    reading: Reading | None = None

    @classmethod
    def of(cls, response: Response, reading: Reading) -> Self:
        file = cls(**{name: getattr(response, name) for name in Response.attributes})
        file.reading = reading
        return file


def exact_request(url: str, *, meta: dict[str, Any] | None = None, **options: Any) -> Request:
    """A request for the URL as it is spelled, whose response is passed on whatever its status.

    A redirect is a row too, and its target must pass the scope like any link.
    """
    return Request(url, meta={**(meta or {}), **_EXACT}, dont_filter=True, **options)


def page_request(url: str, *, meta: dict[str, Any] | None = None, **options: Any) -> Request:
    return exact_request(url, meta={**(meta or {}), PAGES_ONLY: True}, **options)


def as_fetched(url: str, response: Response) -> Fetched:
    headers = {
        name.decode("latin-1").lower(): [_header_text(value) for value in values]
        for name, values in response.headers.items()
    }
    reading = response.reading if isinstance(response, FileResponse) else None
    seconds = response.request.meta.get("download_latency") if response.request else None
    return Fetched(
        url=url,
        status=response.status,
        headers=headers,
        body=response.body,
        reading=reading,
        is_rendered=RENDERED in response.flags,
        response_ms=None if seconds is None else round(seconds * 1000),
    )


async def download_file(crawler: Crawler, url: str, **meta: Any) -> Fetched:
    """Fetch a file that is no page, such as robots.txt or a sitemap, following redirects."""
    for _ in range(_MOST_REDIRECTS):
        response = await crawler.engine.download_async(exact_request(url, meta=meta))
        fetched = as_fetched(url, response)
        target = resolve(url, fetched.header("location"))
        if not 300 <= fetched.status < 400 or not target or not is_web(target):
            return fetched
        url = target
    raise RefusedError(Reason.ERROR, "it redirects in a loop")


def _header_text(value: bytes) -> str:
    return value.decode() if value.isascii() else decode_text(value)
