"""Several processes on one crawl, through a PostgreSQL database."""

import asyncio
import json
import math
import time
from collections import defaultdict
from typing import Any, Self
from uuid import uuid4

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from sitemine.errors import SitemineError
from sitemine.extensions.throttle import LEAST_DELAY
from sitemine.frontier.queue import Frontier
from sitemine.middlewares.retry_after import CLOSED_FOR
from sitemine.page.urls import host_key
from sitemine.reasons import PASSING_STATUSES, TRANSIENT
from sitemine.store import Connection, crawls, leases, queue
from sitemine.store.crawls import Crawl, SnapshotCounts, State
from sitemine.store.database import Database
from sitemine.terminal import say

_LEASED_AT_ONCE = 32
_MOST_URLS_REMEMBERED = 300_000
_SEAT = "sitemine_seat"
_POLL_SECONDS = 0.02
_SILENT_SECONDS = 10


class SharedFrontier(Frontier):
    """Takes its URLs on lease. What it remembers of others only spares it offering them again."""

    def __init__(self, *arguments: Any, lease_seconds: float) -> None:
        self._worker = uuid4().hex
        self._lease_seconds = lease_seconds
        self._renewed_at = time.monotonic()
        self._leads = False
        self._tell_wait_at = time.monotonic() + _SILENT_SECONDS
        super().__init__(*arguments)
        self._cutoffs = {
            "max_pages": self._limits.max_pages,
            "depth_limit": self._limits.depth_limit,
        }

    def _admit(self, connection: Connection, found: Crawl | None) -> None:
        self.has_other_workers = not leases.join(connection, self.crawl.id)
        if found and self.has_other_workers and found.options != self.crawl.options:
            theirs, ours = json.loads(found.options), json.loads(self.crawl.options)
            differing = {name: value for name, value in theirs.items() if ours.get(name) != value}
            raise SitemineError(
                f"Other workers are crawling {found.site} with {json.dumps(differing)}. "
                "Give this one the same options, or stop them all first."
            )

    def _join(self) -> None:
        """The one that leads tries the failures again, so one that joins has nothing to load."""
        with self._database.read() as connection:
            self.fetched = queue.count_fetched(connection, self.crawl.id)

    @property
    def has_work_elsewhere(self) -> bool:
        if time.monotonic() > self._tell_wait_at:
            self._tell_wait_at = math.inf
            say(
                "Waiting for the URLs that other workers hold. Those of one that has died are "
                f"free after {self._lease_seconds:g} seconds."
            )
        self.flush()
        with self._database.read() as connection:
            # Its own count has pages that were stored before, as the seed is when it joins.
            if self._leads or self._limits.max_pages:
                self.fetched = queue.count_fetched(connection, self.crawl.id)
            if self._leads:
                self.transient_failures = queue.count_failures(
                    connection, self.crawl.id, TRANSIENT, PASSING_STATUSES
                )
            return leases.has_work(connection, self.crawl.id, **self._cutoffs)

    def take_lead(self) -> bool:
        """If the leader dies, its lock passes to the next that asks."""
        self._leads = (
            self._database.lock(f"lead {self.crawl.id}") and self.counts_if_ended() is None
        )
        if self._leads and self.resumed:
            self.retry_failures()
        return self._leads

    def counts_if_ended(self) -> SnapshotCounts | None:
        with self._database.read() as connection:
            known = crawls.of_site(connection, self.crawl.site)
            is_open = any(c.id == self.crawl.id and c.state == State.UNFINISHED for c in known)
            return None if is_open else crawls.count_snapshot(connection, self.crawl)

    def flush_if_due(self) -> None:
        super().flush_if_due()
        if time.monotonic() - self._renewed_at > self._lease_seconds / 3:
            with self._database.write() as connection:
                leases.renew(connection, self._worker, self._lease_seconds)
            self._renewed_at = time.monotonic()

    def close(self) -> None:
        super().close()
        with self._database.write() as connection:
            leases.release(connection, self._worker)

    def _read_queue(self) -> None:
        self.flush()
        if len(self._seen) > _MOST_URLS_REMEMBERED:
            self._seen = {url: self._seen[url] for url in self._in_flight}
        with self._database.write() as connection:
            entries = leases.take(
                connection,
                self.crawl.id,
                self._worker,
                most=_LEASED_AT_ONCE,
                seconds=self._lease_seconds,
                **self._cutoffs,
            )
        for entry in entries:
            if entry.url not in self._in_flight:
                self._seen[entry.url] = entry.depth
                self._ready.append(entry.url)
        self.queued = len(self._ready)
        if (entries or self._in_flight) and self._tell_wait_at < math.inf:
            self._tell_wait_at = time.monotonic() + _SILENT_SECONDS


class SharedPoliteness:
    """Holds each host's delay, Retry-After and most open requests across all workers."""

    def __init__(self, crawler: Crawler, database: Database, *, seats: int, delay: float) -> None:
        self._crawler = crawler
        self._database = database
        self._seats = seats
        self._delay = delay
        self._held: defaultdict[str, set[int]] = defaultdict(set)
        # Only the first in line asks the database.
        self._lines: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        database = getattr(crawler.spider, "database", None)
        if database is None or not database.is_shared:
            raise NotConfigured
        settings = crawler.settings
        return cls(
            crawler,
            database,
            seats=settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            delay=settings.getfloat("DOWNLOAD_DELAY"),
        )

    async def process_request(self, request: Request) -> None:
        if request.meta.get("playwright"):
            return
        host = host_key(request.url)
        downloader = self._crawler.engine.downloader
        slot = downloader.slots.get(downloader.get_slot_key(request))
        delay = max(slot.delay if slot else self._delay, request.meta.get(LEAST_DELAY, 0))
        async with self._lines[host]:
            while (seat := self._free_seat(host)) is None:
                await asyncio.sleep(_POLL_SECONDS)
            request.meta[_SEAT] = seat
            while self._crawler.crawling and (wait := self._wait_for_turn(host, delay)):
                await asyncio.sleep(min(wait, 1))

    def process_response(self, request: Request, response: Response) -> Response:
        self._leave(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._leave(request)

    def _free_seat(self, host: str) -> int | None:
        with self._database.unguarded() as connection:
            for seat in range(self._seats):
                if seat not in self._held[host] and leases.take_seat(connection, host, seat):
                    self._held[host].add(seat)
                    return seat
        return None

    def _wait_for_turn(self, host: str, delay: float) -> float:
        with self._database.unguarded() as connection:
            return leases.wait_for_turn(connection, host, delay)

    def _leave(self, request: Request) -> None:
        if (seat := request.meta.pop(_SEAT, None)) is not None:
            host = host_key(request.url)
            self._held[host].discard(seat)
            with self._database.unguarded() as connection:
                if seconds := request.meta.pop(CLOSED_FOR, 0):
                    leases.close_host(connection, host, seconds)
                leases.leave_seat(connection, host, seat)
