"""Keep several workers together as polite to a host as one would be."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from sitemine.downloads.failures import HaltError
from sitemine.downloads.meta import LEAST_DELAY, RETRY_AFTER
from sitemine.errors import ConnectionLostError, DatabaseError
from sitemine.store.crawl import leases
from sitemine.store.database import Database
from sitemine.urls.identity import host_key

_SLOT_NUMBER = "sitemine_slot_number"
_POLL_SECONDS = 0.02


class SharedPoliteness:
    """Holds each host's delay, Retry-After and most open requests across all workers."""

    def __init__(
        self, crawler: Crawler, database: Database, *, most_open: int, delay: float
    ) -> None:
        self._crawler = crawler
        self._database = database
        self._most_open = most_open
        self._delay = delay
        self._held: defaultdict[str, set[int]] = defaultdict(set)
        # Of the requests that wait for a host, only the first polls the database.
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        database = getattr(crawler.spider, "crawl_database", None)
        if database is None or not database.is_shared:
            raise NotConfigured
        settings = crawler.settings
        return cls(
            crawler,
            database,
            most_open=settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            delay=settings.getfloat("DOWNLOAD_DELAY"),
        )

    async def process_request(self, request: Request) -> None:
        if request.meta.get("playwright"):
            return
        host = host_key(request.url)
        downloader = self._crawler.engine.downloader
        slot = downloader.slots.get(downloader.get_slot_key(request))
        delay = max(slot.delay if slot else self._delay, request.meta.get(LEAST_DELAY, 0))
        async with self._queues[host]:
            while True:
                try:
                    await self._take_turn(request, host, delay)
                    return
                except ConnectionLostError:
                    self._release(request)
                    await self._reconnect()

    async def _take_turn(self, request: Request, host: str, delay: float) -> None:
        while (number := self._take_slot(host)) is None:
            await asyncio.sleep(_POLL_SECONDS)
        request.meta[_SLOT_NUMBER] = number
        while self._crawler.crawling and (wait := self._wait_for_turn(host, delay)):
            await asyncio.sleep(min(wait, 1))

    async def _reconnect(self) -> None:
        try:
            self._database = await self._database.reconnect(lambda: self._crawler.crawling)
        except DatabaseError as error:
            raise HaltError(str(error)) from None

    def process_response(self, request: Request, response: Response) -> Response:
        self._release(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._release(request)

    def _take_slot(self, host: str) -> int | None:
        with self._database.unguarded() as connection:
            for number in range(self._most_open):
                if number not in self._held[host] and leases.take_slot(connection, host, number):
                    self._held[host].add(number)
                    return number
        return None

    def _wait_for_turn(self, host: str, delay: float) -> float:
        with self._database.unguarded() as connection:
            return leases.wait_for_turn(connection, host, delay)

    def _release(self, request: Request) -> None:
        if (number := request.meta.pop(_SLOT_NUMBER, None)) is not None:
            host = host_key(request.url)
            self._held[host].discard(number)
            # A lost connection has let go of its slots.
            with suppress(ConnectionLostError), self._database.unguarded() as connection:
                if seconds := request.meta.pop(RETRY_AFTER, 0):
                    leases.close_host(connection, host, seconds)
                leases.release_slot(connection, host, number)
