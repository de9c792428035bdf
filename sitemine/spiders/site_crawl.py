"""One site's crawl, from its seeds to a finished snapshot."""

import asyncio
import sys
from collections.abc import Callable
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler

from sitemine.errors import SitemineError
from sitemine.frontier.queue import UNLINKED, Frontier
from sitemine.frontier.seeds import Start, follow
from sitemine.frontier.sitemaps import Unread, read_sitemaps
from sitemine.items import PageItem
from sitemine.middlewares.robots import RobotsMiddleware
from sitemine.page import soft_404
from sitemine.reasons import PASSING_STATUSES, TRANSIENT, Reason
from sitemine.store.crawls import SnapshotCounts
from sitemine.terminal import say

_SECONDS_OF_BACKLOG = 1.0
_FAILURES_BEFORE_CHECK = 25
_SECONDS_BETWEEN_LOOKS = 0.2


class SiteCrawl:
    """Feeds the engine from a frontier, a few requests at a time."""

    def __init__(
        self, crawler: Crawler, frontier: Frontier, start: Start, request: Callable[[str], Request]
    ) -> None:
        self.site = frontier.scope.site
        self._host = urlsplit(self.site).hostname or ""
        self._crawler = crawler
        self._frontier = frontier
        self._start = start
        self._request = request
        self._settled = asyncio.Event()
        frontier.on_settled = self._settled.set

    def seed_items(self) -> list[PageItem]:
        """Queue the seeds, and return the responses to them that are already at hand."""
        frontier, start = self._frontier, self._start
        items = [item for landing in start.landings for item in landing.items]
        items = [item for item in items if frontier.claim(item.url, 0)]
        for item in items:
            item.site, item.depth = self.site, 0
        # A seed that failed is queued, so that it gets its row in the usual way.
        failed = (
            landing.items[0].url if landing.items else landing.url for landing in start.failures
        )
        for url in (*failed, *start.further_seeds):
            frontier.add_seed(url)
        return items

    async def run(self) -> SnapshotCounts:
        frontier = self._frontier
        await self._drain()
        while not frontier.take_lead():
            if counts := frontier.counts_if_ended():
                return counts
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            await self._drain()
        await self._drain()
        if frontier.room > 0 and self._crawler.settings.getbool("SITEMINE_SITEMAPS"):
            await self._read_sitemaps()
        for url in frontier.recheck.known_pages():
            frontier.add(url, UNLINKED)
        await self._drain()
        if frontier.transient_failures:
            # The server may have been away for only a part of the crawl.
            await self._check_still_up()
            if robots := self._crawler.get_downloader_middleware(RobotsMiddleware):
                robots.forget_outages()
            frontier.retry_failures()
            await self._drain()
        if frontier.transient_failures:
            await self._check_still_up(is_last=True)
        may_hide_404s = frontier.room > 0 and not frontier.has_real_404
        return frontier.finish(await self._answer_to_unknown() if may_hide_404s else None)

    async def _drain(self) -> None:
        frontier = self._frontier
        while True:
            self._settled.clear()
            frontier.flush_if_due()
            await frontier.traps.investigate(self._probe)
            if frontier.failures_in_a_row >= _FAILURES_BEFORE_CHECK:
                frontier.failures_in_a_row = 0
                await self._check_still_up()
            while frontier.in_flight < self._most_in_flight() and (url := frontier.take()):
                self._crawler.engine.crawl(self._request(url))
            if not frontier.in_flight:
                if not frontier.has_work_elsewhere:
                    return
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                continue
            # Wakes by the clock too, so that one slow page does not keep the others unsaved.
            alarm = asyncio.get_running_loop().call_later(_SECONDS_OF_BACKLOG, self._settled.set)
            await self._settled.wait()
            alarm.cancel()

    def _most_in_flight(self) -> int:
        """No more than the host will soon be asked, since a stop must wait for them all."""
        downloader = self._crawler.engine.downloader
        slot = downloader.slots.get(self._host)
        soon = 1 + int(_SECONDS_OF_BACKLOG / slot.delay) if slot and slot.delay else sys.maxsize
        return min(downloader.domain_concurrency, downloader.total_concurrency or soon, soon)

    async def _read_sitemaps(self) -> None:
        frontier = self._frontier
        async for found in read_sitemaps(self._crawler, self.site):
            if isinstance(found, Unread):
                if found.was_named:
                    say(f"The sitemap {found.url} was not read: {found.cause}.")
                    frontier.note_unread(found.url, found.reason, found.cause)
                if found.reason in TRANSIENT or found.status in PASSING_STATUSES:
                    await self._check_still_up()
                continue
            for url in found.urls:
                frontier.add(frontier.scope.rules.dust.clean(url), UNLINKED)
            frontier.flush()

    async def _probe(self, url: str) -> PageItem | None:
        """The page at an address that should have none. It is not stored."""
        landing = await follow(self._crawler, url, lambda to: None if to == url else Reason.DROPPED)
        return None if landing.failure else landing.items[0]

    async def _answer_to_unknown(self) -> bytes | None:
        item = await self._probe(soft_404.unknown_address(self.site))
        if item is None or item.parsed.document is None or item.parsed.document.needs_scripts:
            return None
        document = item.parsed.document
        return soft_404.likeness(item.url, document.title, document.blocks)

    async def _check_still_up(self, *, is_last: bool = False) -> None:
        """A snapshot of a site that went away half way must not pass for a whole one."""
        frontier = self._frontier
        landing = await follow(self._crawler, self._start.landings[0].url)
        cause = landing.failure and landing.failure[1]
        # A cached home page can outlive its site. If it is no better next time, the site is so.
        if (
            is_last
            and not frontier.resumed
            and frontier.transient_failures >= max(5, frontier.fetched / 2)
        ):
            cause = cause or f"{frontier.transient_failures:,} requests failed"
        if cause:
            raise SitemineError(
                f"{self.site} stopped answering: {cause}. "
                "What was fetched is saved; run the same command again to finish."
            )
