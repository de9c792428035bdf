"""Leave a host alone for as long as it asks."""

import asyncio
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response

from sitemine.downloads.failures import RefusedError
from sitemine.downloads.meta import RETRY_AFTER
from sitemine.reasons import Reason
from sitemine.urls.identity import host_key

_CHECK_SECONDS = 0.2
_LONGEST_WAIT_FOR_A_LINK = 60


class RetryAfterMiddleware:
    """Scrapy's retry middleware asks again. This one holds back all requests to the host."""

    def __init__(self, crawler: Crawler, *, longest_wait: float, gives_up: bool) -> None:
        """With `gives_up`, a host that stays busy or asks for a long wait is asked no more."""
        self._gives_up = gives_up
        self._given_up: set[str] = set()
        self._crawler = crawler
        self._longest_wait = longest_wait
        self._closed_until: dict[str, float] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(
            crawler,
            longest_wait=crawler.settings.getfloat("SITEMINE_MAX_RETRY_AFTER"),
            gives_up=getattr(crawler.spider, "gives_up_on_busy_hosts", False),
        )

    async def process_request(self, request: Request) -> None:
        host = host_key(request.url) if self._closed_until or self._given_up else ""
        if host in self._given_up:
            raise RefusedError(Reason.DROPPED, "its host is busy")
        while (left := self._closed_until.get(host, 0) - time.monotonic()) > 0:
            if not self._crawler.crawling:
                raise RefusedError(Reason.UNREACHABLE, "the crawl stopped while the host was busy")
            await asyncio.sleep(min(left, _CHECK_SECONDS))

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status in (429, 503) and not request.meta.get("dont_retry"):
            asked = seconds_to_wait(response)
            if asked is None and response.status == 429:
                asked = 2 ** request.meta.get("retry_times", 0)
            if asked and self._gives_up and self._is_hopeless(request, asked):
                self._given_up.add(host_key(request.url))
                raise RefusedError(Reason.DROPPED, "its host is busy")
            if asked:
                request.meta[RETRY_AFTER] = min(asked, self._longest_wait)
                self._close(request, time.monotonic() + request.meta[RETRY_AFTER])
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, DownloadTimeoutError):
            # Each try would hold a connection for the whole limit. The crawl's end has one more.
            request.meta["dont_retry"] = True

    def _is_hopeless(self, request: Request, asked: float) -> bool:
        is_last_try = request.meta.get("retry_times", 0) >= self._crawler.settings.getint(
            "RETRY_TIMES"
        )
        return is_last_try or asked > min(self._longest_wait, _LONGEST_WAIT_FOR_A_LINK)

    def _close(self, request: Request, until: float) -> None:
        host = host_key(request.url)
        self._closed_until[host] = max(until, self._closed_until.get(host, 0))
        # Requests that already wait for their turn are past this middleware.
        downloader = self._crawler.engine.downloader
        if slot := downloader.slots.get(downloader.get_slot_key(request)):
            slot.lastseen = max(slot.lastseen, until)


def seconds_to_wait(response: Response) -> float | None:
    """Retry-After is seconds, or a date by the server's clock."""
    asked, sent = (
        (response.headers.get(name) or b"").decode("latin-1").strip()
        for name in ("Retry-After", "Date")
    )
    if asked.replace(".", "", 1).isdecimal():
        return float(asked)
    until = _moment(asked)
    now = _moment(sent) or datetime.now(UTC)
    return None if until is None else max(0.0, (until - now).total_seconds())


def _moment(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
