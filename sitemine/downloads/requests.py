"""Requests and responses, between Scrapy's types and ours."""

from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from sitemine.downloads.failures import RefusedError
from sitemine.items import Fetched
from sitemine.page.decoding import decode_text
from sitemine.page.document import may_be_html
from sitemine.page.urls import is_web, resolve
from sitemine.reasons import Reason

PAGES_ONLY = "sitemine_pages_only"
_SMALL_FILE_BYTES = 64 * 1024
_MOST_REDIRECTS = 10


def page_request(url: str, **options: Any) -> Request:
    # Verbatim, or Scrapy would spell the URL its own way. The frontier has filtered it already.
    meta = {"verbatim_url": True, PAGES_ONLY: True, **options.pop("meta", {})}
    return Request(url, meta=meta, dont_filter=True, **options)


def as_fetched(url: str, response: Response) -> Fetched:
    headers = {
        name.decode("latin-1").lower(): [_header_text(value) for value in values]
        for name, values in response.headers.items()
    }
    return Fetched(url=url, status=response.status, headers=headers, body=response.body)


async def download_file(crawler: Crawler, url: str, **meta: Any) -> Fetched:
    """Fetch a file that is no page, such as robots.txt or a sitemap, following redirects."""
    for _ in range(_MOST_REDIRECTS):
        request = Request(url, meta={"verbatim_url": True, **meta}, dont_filter=True)
        fetched = as_fetched(url, await crawler.engine.download_async(request))
        target = resolve(url, fetched.header("location"))
        if not 300 <= fetched.status < 400 or not target or not is_web(target):
            return fetched
        url = target
    raise RefusedError(Reason.ERROR, "it redirects in a loop")


def _header_text(value: bytes) -> str:
    return value.decode() if value.isascii() else decode_text(value)


class HeadersOnlyForFiles:
    """Stop downloading a PDF, an archive or the like, of which only the status is kept."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls()
        crawler.signals.connect(extension.headers_received, signals.headers_received)
        return extension

    def headers_received(self, headers: Headers, body_length: object, request: Request) -> None:
        # Reading a small file costs less than the new connection that stopping would.
        small = isinstance(body_length, int) and 0 <= body_length <= _SMALL_FILE_BYTES
        if not small and request.meta.get(PAGES_ONLY):
            content_type = (headers.get("Content-Type") or b"").decode("latin-1")
            if not may_be_html(content_type):
                raise StopDownload(fail=False)
