from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers

from sitemine.downloads.meta import PAGES_ONLY
from sitemine.page.html import may_be_html

_SMALL_FILE_BYTES = 64 * 1024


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
