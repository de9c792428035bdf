import time
from dataclasses import dataclass, field
from typing import NoReturn, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers

from sitemine.downloads.meta import FILE_DOWNLOAD, GIVEN_UP, PAGES_ONLY
from sitemine.page.html.parse import may_be_html
from sitemine.page.limits import Unread
from sitemine.page.readers import OPENING_BYTES, may_have_reader, reader_for

_SMALL_FILE_BYTES = 64 * 1024
# Stopping keeps the response, and a timeout would lose it.
_SHARE_OF_TIMEOUT = 0.9


@dataclass(slots=True, kw_only=True)
class FileDownload:
    """The download of a file that may have a reader."""

    content_type: str
    is_compressed: bool
    is_small: bool
    largest: int
    deadline: float | None
    opening: bytes = field(default=b"", repr=False)
    size: int = 0
    stopped_for: Unread | None = None

    def should_stop(self, data: bytes) -> bool:
        self.size += len(data)
        self.opening += data[: OPENING_BYTES - len(self.opening)]
        is_known = reader_for(self.content_type, self.opening) is not None
        if not (is_known or self.is_compressed or len(self.opening) == OPENING_BYTES):
            return False
        if 0 < self.largest < self.size:
            self.stopped_for = Unread.TOO_LARGE
        elif self.deadline and time.monotonic() > self.deadline:
            self.stopped_for = Unread.TOO_SLOW
        return bool(self.stopped_for) or not (is_known or self.is_compressed or self.is_small)


class HeadersOnlyForFiles:
    """Stop downloading a file that will not be read, so that only its status and type are kept."""

    def __init__(self, crawler: Crawler) -> None:
        self._signals = crawler.signals
        self._reads_files = crawler.settings.getbool("SITEMINE_READ_PDFS")
        self._largest = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._seconds = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        extension = cls(crawler)
        crawler.signals.connect(extension.headers_received, signals.headers_received)
        return extension

    def headers_received(self, headers: Headers, body_length: object, request: Request) -> None:
        meta = request.meta
        meta.pop(FILE_DOWNLOAD, None)
        content_type = (headers.get("Content-Type") or b"").decode("latin-1")
        if not meta.get(PAGES_ONLY) or may_be_html(content_type):
            return
        length = body_length if isinstance(body_length, int) else -1
        # Reading a small file costs less than the new connection that stopping would.
        is_small = 0 <= length <= _SMALL_FILE_BYTES
        if GIVEN_UP in meta:
            raise StopDownload(fail=False)
        if self._reads_files and may_have_reader(content_type):
            self._watch(request, headers, content_type, length, is_small=is_small)
        elif not is_small:
            raise StopDownload(fail=False)

    def _watch(
        self, request: Request, headers: Headers, content_type: str, length: int, *, is_small: bool
    ) -> None:
        meta = request.meta
        seconds = _SHARE_OF_TIMEOUT * meta.get("download_timeout", self._seconds)
        started = time.monotonic() - meta.get("download_latency", 0)
        largest = meta.get("download_maxsize", self._largest)
        download = meta[FILE_DOWNLOAD] = FileDownload(
            content_type=content_type,
            is_compressed=b"Content-Encoding" in headers,
            is_small=is_small,
            largest=largest,
            deadline=started + seconds if seconds else None,
        )
        if 0 < largest < length:
            download.stopped_for = Unread.TOO_LARGE
            _stop(request)
        # Only now, so that a crawl with no such file does not pay for each chunk.
        self._signals.connect(self.bytes_received, signals.bytes_received)

    def bytes_received(self, data: bytes, request: Request) -> None:
        if (download := request.meta.get(FILE_DOWNLOAD)) and download.should_stop(data):
            _stop(request)


def _stop(request: Request) -> NoReturn:
    # From Scrapy's cache, the part that came would pass for a damaged file.
    request.meta["dont_cache"] = True
    raise StopDownload(fail=False)
