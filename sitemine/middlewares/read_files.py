"""Read PDFs and the like while they are still with the downloader.

Scrapy stops all downloads while a few megabytes wait in the spider, so no file may wait there.
"""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Self
from weakref import WeakValueDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    DownloadFailedError,
    DownloadTimeoutError,
    NotConfigured,
    ResponseDataLossError,
)
from scrapy.http import Response

from sitemine import config
from sitemine.downloads.meta import FILE_DOWNLOAD, GIVEN_UP, PAGES_ONLY, PENDING
from sitemine.downloads.requests import FileResponse, as_fetched
from sitemine.frontier.rechecks import is_unchanged
from sitemine.items import WITH_CONTENT
from sitemine.page.limits import PageLimits, Unread
from sitemine.page.readers import Reader, Reading, read_file, reader_for
from sitemine.urls.identity import host_key

_WORKERS = max(2, min(4, os.cpu_count() or 1))


class ReadFilesMiddleware:
    def __init__(self, limits: PageLimits) -> None:
        self._limits = limits
        # Not the loop's own threads, which look up host names.
        self._threads = ThreadPoolExecutor(_WORKERS)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        """By host. One file at a time, so that a site with slow files holds only one worker."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (limits := config.page_limits(crawler.settings)).reads_files:
            raise NotConfigured
        return cls(limits)

    async def process_response(self, request: Request, response: Response) -> Response:
        meta = request.meta
        download = meta.pop(FILE_DOWNLOAD, None)
        cause = meta.pop(GIVEN_UP, None) or (download and download.stopped_for)
        content_type = (response.headers.get(b"Content-Type") or b"").decode("latin-1")
        reader = reader_for(content_type, response.body)
        if not (reader and meta.get(PAGES_ONLY) and response.status in WITH_CONTENT):
            return response
        if cause and "download_stopped" in response.flags:
            reading = Reading(reader.media_types[0], cause)
        elif _is_stored(request, response):
            return response
        else:
            reading = await self._read(reader, request, response)
        return FileResponse.of(response, reading)

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        """A file whose body fails to arrive is there all the same, so ask for its status again."""
        if request.meta.pop(FILE_DOWNLOAD, None) is None:
            return None
        if isinstance(exception, DownloadTimeoutError):
            cause = Unread.TOO_SLOW
        elif isinstance(exception, ResponseDataLossError | DownloadFailedError):
            cause = Unread.DAMAGED
        else:
            return None
        return request.replace(meta=request.meta | {GIVEN_UP: cause, "dont_cache": True})

    async def _read(self, reader: Reader, request: Request, response: Response) -> Reading:
        headers = as_fetched(request.url, response).headers
        async with self._turns.setdefault(host_key(request.url), asyncio.Lock()):
            return await asyncio.get_running_loop().run_in_executor(
                self._threads, read_file, reader, request.url, response.body, self._limits, headers
            )


def _is_stored(request: Request, response: Response) -> bool:
    """Whether the last snapshot's rows will stand for it."""
    pending = request.meta.get(PENDING)
    if not (pending and pending.copy) or pending.needs_body:
        return False
    return is_unchanged(as_fetched(pending.url, response), pending.copy)
