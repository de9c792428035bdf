"""One site's crawl, from its seeds to a finished snapshot."""

import asyncio
import sys
from collections.abc import Callable
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler

from sitemine.crawling.frontier import UNLINKED, Frontier
from sitemine.crawling.seeds import Start, follow
from sitemine.crawling.sitemaps import sitemap_urls
from sitemine.errors import SitemineError
from sitemine.items import PageItem
from sitemine.store.crawls import Tally

_SECONDS_OF_BACKLOG = 1.0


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

    async def run(self) -> Tally:
        await self._drain()
        if self._frontier.room > 0 and self._crawler.settings.getbool("SITEMINE_SITEMAPS"):
            await self._read_sitemaps()
            await self._drain()
        if self._frontier.transient_failures:
            await self._check_still_up()
        return self._frontier.finish()

    async def _drain(self) -> None:
        frontier = self._frontier
        while True:
            self._settled.clear()
            frontier.flush_if_due()
            while frontier.in_flight < self._most_in_flight() and (url := frontier.take()):
                self._crawler.engine.crawl(self._request(url))
            if not frontier.in_flight:
                return
            # Wakes by the clock too, so that one slow page does not keep the others unsaved.
            alarm = asyncio.get_running_loop().call_later(_SECONDS_OF_BACKLOG, self._settled.set)
            await self._settled.wait()
            alarm.cancel()

    def _most_in_flight(self) -> int:
        """No more than the host will soon be asked, since a stop must wait for them all."""
        downloader = self._crawler.engine.downloader
        slot = downloader.slots.get(self._host)
        soon = 1 + int(_SECONDS_OF_BACKLOG / slot.delay) if slot and slot.delay else sys.maxsize
        return min(downloader.domain_concurrency, soon)

    async def _read_sitemaps(self) -> None:
        frontier = self._frontier
        async for urls in sitemap_urls(self._crawler, self.site):
            for url in urls:
                frontier.add(frontier.scope.rules.dust.clean(url), UNLINKED)
            frontier.flush()

    async def _check_still_up(self) -> None:
        """A snapshot of a site that went away half way must not pass for a whole one."""
        frontier = self._frontier
        landing = await follow(self._crawler, self._start.landings[0].url)
        cause = landing.failure and landing.failure[1]
        # A cached home page can outlive its site. If it is no better next time, the site is so.
        if not frontier.resumed and frontier.transient_failures >= max(5, frontier.fetched / 2):
            cause = cause or f"{frontier.transient_failures:,} requests failed"
        if cause:
            raise SitemineError(
                f"{self.site} stopped answering: {cause}. "
                "What was fetched is saved; run the same command again to finish."
            )
