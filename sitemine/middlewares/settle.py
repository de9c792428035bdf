"""Settle each URL of a frontier, whatever the user's code makes of its response and its items."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from sitemine import signals
from sitemine.config import sends_referer
from sitemine.downloads.meta import PENDING
from sitemine.frontier.pending import PendingUrl, queue_request
from sitemine.frontier.queue import Frontier
from sitemine.items import PageItem
from sitemine.reasons import Reason
from sitemine.urls.identity import host_key, normalise

_LARGE_PAGE_BYTES = 250_000
_MOST_WAITS = 20


class SettleMiddleware:
    """The spider middleware nearest to the engine, which sees what all the others let through.

    It holds a URL open until its items have left the pipelines, and it hands requests for pages to
    the frontier, in place of Scrapy's scheduler.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._sends_referer = sends_referer(crawler.settings)
        self._frontiers: dict[str, Frontier] = {}
        """By host."""
        self._turn = asyncio.Lock()
        self._large: PendingUrl | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware._snapshot_opened, signals.snapshot_opened)
        crawler.signals.connect(middleware._snapshot_closed, signals.snapshot_closed)
        crawler.signals.connect(middleware._item_passed, scrapy_signals.item_scraped)
        crawler.signals.connect(middleware._item_dropped, scrapy_signals.item_dropped)
        crawler.signals.connect(middleware._item_failed, scrapy_signals.item_error)
        return middleware

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        pending = _pending_of(response)
        if pending and len(response.body) > _LARGE_PAGE_BYTES:
            await self._wait_for_turn(pending)
        try:
            async for output in result:
                if isinstance(output, Request):
                    if self._goes_to_scheduler(output, pending):
                        yield output
                elif output is not None:
                    if pending:
                        pending.hold()
                    yield output
        except Exception as error:
            if pending:
                pending.why_not_stored = (Reason.ERROR, repr(error))
                pending.release()
            raise
        if pending:
            pending.release()

    async def _wait_for_turn(self, pending: PendingUrl) -> None:
        """A parsed page takes up to twenty times its bytes, so large ones go one at a time."""
        async with self._turn:
            # Not for long, since a user's pipeline may keep an item until it has seen others.
            for _ in range(_MOST_WAITS):
                if self._large is None or self._large.is_settled:
                    break
                await asyncio.sleep(0.001)
            self._large = pending

    def _goes_to_scheduler(self, request: Request, parent: PendingUrl | None) -> bool:
        if parent and _is_retry(request, parent):
            parent.hold()
            return True
        # It is there if the user has passed on all of `response.meta`.
        request.meta.pop(PENDING, None)
        url = normalise(request.url)
        frontier = (url and self._frontiers.get(host_key(url))) or (parent and parent.frontier)
        if frontier and self._asks_for_page(request):
            if not self._sends_referer:
                request.headers.pop("Referer", None)
            is_same_site = parent and parent.frontier is frontier
            queue_request(frontier, request, parent if is_same_site else None)
            return False
        if parent:
            parent.frontier.has_user_requests = True
        return True

    def _asks_for_page(self, request: Request) -> bool:
        """False of a request that the user's own callback waits for."""
        callbacks = (getattr(self._crawler.spider, name, None) for name in ("parse", "parse_page"))
        is_plain = request.method == "GET" and not request.dont_filter and not request.errback
        return is_plain and request.callback in (None, *callbacks)

    def _snapshot_opened(self, site: str, frontier: Frontier) -> None:
        if normalise(site):
            self._frontiers[host_key(site)] = frontier

    def _snapshot_closed(self, site: str) -> None:
        if normalise(site):
            self._frontiers.pop(host_key(site), None)

    def _item_passed(self, response: object) -> None:
        if pending := _pending_of(response):
            pending.release()

    def _item_dropped(self, item: Any, response: object, exception: Exception) -> None:
        _release_lost_item(item, response, Reason.DROPPED, str(exception))

    def _item_failed(self, item: Any, response: object, failure: Failure) -> None:
        _release_lost_item(item, response, Reason.ERROR, repr(failure.value))


def _release_lost_item(item: Any, response: object, reason: Reason, detail: str) -> None:
    if pending := _pending_of(response):
        if isinstance(item, PageItem):
            pending.why_not_stored = (reason, detail)
        pending.release()


def _pending_of(response: object) -> PendingUrl | None:
    """An item from `start` has no response, and one from an errback has a failure."""
    return response.meta.get(PENDING) if isinstance(response, Response) else None


def _is_retry(request: Request, pending: PendingUrl) -> bool:
    is_same = request.meta.get(PENDING) is pending and request.url == pending.url
    return is_same and request.dont_filter and not pending.is_settled
