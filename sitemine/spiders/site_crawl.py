"""One site's crawl, from its seeds to a finished snapshot."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import nullcontext

from scrapy import Request
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from sitemine.downloads.engine import is_idle
from sitemine.downloads.failures import HaltError, explain
from sitemine.downloads.meta import PENDING
from sitemine.downloads.redirects import follow_redirects
from sitemine.downloads.requests import page_request
from sitemine.downloads.session import session_of
from sitemine.errors import SitemineError
from sitemine.extensions.progress import ProgressBar
from sitemine.frontier.lockout import why_mostly_locked
from sitemine.frontier.pending import PendingUrl
from sitemine.frontier.queue import Frontier
from sitemine.frontier.rechecks import conditional_headers
from sitemine.frontier.seeds import SiteSeeds
from sitemine.frontier.sitemaps import UnreadSitemap, read_sitemaps
from sitemine.items import ParsedResponse
from sitemine.middlewares.robots import RobotsMiddleware
from sitemine.output.terminal import say
from sitemine.page import soft_404
from sitemine.reasons import TRANSIENT, TRANSIENT_STATUSES, Reason
from sitemine.spiders.configure import user_components
from sitemine.store.crawls import SnapshotCounts
from sitemine_analysis.progress import watched

_SECONDS_OF_BACKLOG = 1.0
_FAILURES_BEFORE_CHECK = 25
_SECONDS_BETWEEN_LOOKS = 0.2


class SiteCrawl:
    """Feeds the engine from a frontier, a few requests at a time."""

    def __init__(
        self,
        crawler: Crawler,
        frontier: Frontier,
        seeds: SiteSeeds,
        *,
        needs_items: bool,
        share: Callable[[], int],
    ) -> None:
        """With `needs_items`, an unchanged page gives an item too, for the user's code to see.

        `share` gives how many open requests are this site's part of the whole.
        """
        self.site = frontier.scope.site
        self._slot_key = crawler.engine.downloader.get_slot_key(Request(self.site))
        self._crawler = crawler
        self._frontier = frontier
        self._seeds = seeds
        self._first_page = seeds.reached[0].url if seeds.reached else None
        self._needs_items = needs_items
        self._share = share
        self._is_list = frontier.scope.rules.is_list
        # Scrapy's cache would keep a 304, and give it to a crawl that has no copy of the page. A
        # user's downloader middleware would get the stored copy, which it has changed once already.
        self._asks_if_changed = not crawler.settings.getbool("HTTPCACHE_ENABLED") and not any(
            user_components(crawler.settings, "DOWNLOADER_MIDDLEWARES")
        )
        self._pending: list[PendingUrl] = []
        self._settled = asyncio.Event()
        frontier.on_settled = self._settled.set

    async def run(self) -> SnapshotCounts:
        frontier = self._frontier
        self._submit_seeds()
        await self._drain()
        while not frontier.take_lead():
            if counts := frontier.counts_if_ended():
                return counts
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            await self._drain()
        await self._drain()
        settings = self._crawler.settings
        may_look_further = frontier.pages_left > 0 and not self._is_list
        if may_look_further and settings.getbool("SITEMINE_SITEMAPS"):
            await self._read_sitemaps()
        for url in frontier.recheck.known_pages():
            frontier.add_unlinked(url)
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
        may_hide_404s = may_look_further and frontier.pages_left > 0 and not frontier.has_real_404
        not_found = await self._soft_404_signature() if may_hide_404s else None
        bar = self._crawler.get_extension(ProgressBar)
        with watched(bar.show_finishing) if bar else nullcontext():
            return self._finish(not_found)

    def _finish(self, not_found: bytes | None) -> SnapshotCounts:
        frontier = self._frontier
        if self._crawler.settings.getbool("SITEMINE_ACCEPT"):
            return frontier.finish(not_found, is_accepted=True)
        asked = frontier.fetched if frontier.resumed else frontier.answers.total()
        locked = why_mostly_locked(frontier.answers[True], asked, session_of(self._crawler.spider))
        return frontier.finish(not_found, problem=locked)

    def _submit_seeds(self) -> None:
        """Pass the seeds' responses, which are at hand, to the spider as the downloader would."""
        frontier = self._frontier
        for response, parsed in (hop for chain in self._seeds.reached for hop in chain.hops):
            if frontier.claim(parsed.url, 0):
                pending = PendingUrl(frontier, parsed.url)
                pending.parsed = parsed
                sent, request = response.request or Request(parsed.url), self._request(pending)
                response.request = request.replace(
                    headers=sent.headers, meta=sent.meta | request.meta
                )
                self._crawler.engine.scraper.enqueue_scrape(response, response.request)
        # A seed that failed is queued, so that it gets its row in the usual way.
        for url in (*(chain.first_url for chain in self._seeds.failed), *self._seeds.untried):
            frontier.add_seed(url)
        self._seeds = SiteSeeds()

    def _fetch(self, url: str) -> None:
        recheck = self._frontier.recheck
        copy = recheck.copy_of(url)
        needs_body = self._needs_items or not (copy and recheck.can_reuse(copy))
        pending = PendingUrl(self._frontier, url, copy, needs_body=needs_body)
        self._crawler.engine.crawl(self._request(pending))

    def _request(self, pending: PendingUrl) -> Request:
        self._pending = [*(other for other in self._pending if not other.is_settled), pending]
        meta = {PENDING: pending, "depth": pending.depth or 0}
        headers = conditional_headers(pending.copy) if self._asks_if_changed else {}
        custom = self._frontier.custom_requests.pop(pending.url, None)
        pending.custom_request = custom
        if custom is None:
            return page_request(pending.url, meta=meta, headers=headers, errback=_settle_failed)
        return page_request(
            pending.url,
            meta=custom.meta | meta,
            headers={**custom.headers, **headers},
            cookies=custom.cookies,
            cb_kwargs=custom.cb_kwargs,
            errback=_settle_failed,
        )

    async def _drain(self) -> None:
        """Fetch until nothing is queued or in flight."""
        frontier = self._frontier
        while True:
            self._settled.clear()
            frontier.flush_if_due()
            await frontier.traps.investigate(self._probe)
            if frontier.failures_in_a_row >= _FAILURES_BEFORE_CHECK:
                frontier.failures_in_a_row = 0
                await self._check_still_up()
            while frontier.in_flight < self._most_in_flight() and (url := frontier.take()):
                self._fetch(url)
            if not frontier.in_flight:
                if frontier.halt:
                    raise frontier.halt
                if frontier.has_user_requests:
                    # Their callbacks may yet queue pages, so look at the queue once more after.
                    frontier.has_user_requests = not await is_idle(self._crawler)
                elif not frontier.has_work_elsewhere:
                    return
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                continue
            # Wakes by the clock too, so that one slow page does not keep the others unsaved.
            alarm = asyncio.get_running_loop().call_later(_SECONDS_OF_BACKLOG, self._settled.set)
            in_flight = frontier.in_flight
            await self._settled.wait()
            alarm.cancel()
            if frontier.in_flight == in_flight and await is_idle(self._crawler):
                # A signal handler, the scheduler or a middleware has swallowed these requests.
                for pending in self._pending:
                    pending.settle()

    def _most_in_flight(self) -> int:
        """No more than the host will soon be asked, since a stop must wait for them all."""
        downloader = self._crawler.engine.downloader
        slot = downloader.slots.get(self._slot_key)
        soon = 1 + int(_SECONDS_OF_BACKLOG / slot.delay) if slot and slot.delay else sys.maxsize
        return min(downloader.domain_concurrency, self._share(), soon)

    async def _read_sitemaps(self) -> None:
        frontier = self._frontier
        robots = self._crawler.get_downloader_middleware(RobotsMiddleware)
        named = (await robots.robots_for(self.site)).rules.sitemaps if robots else ()
        async for found in read_sitemaps(self._crawler, self.site, named):
            if isinstance(found, UnreadSitemap):
                if found.was_named:
                    say(f"The sitemap {found.url} was not read: {found.cause}.")
                    frontier.skip_file(found.url, found.reason, found.cause)
                if found.reason in TRANSIENT or found.status in TRANSIENT_STATUSES:
                    await self._check_still_up()
                continue
            clean = frontier.scope.rules.dust.clean
            for listed in found.urls:
                frontier.add_unlinked(url := clean(listed))
                if frontier.scope.holds(url):
                    languages = [(code, clean(to)) for code, to in found.languages.get(listed, ())]
                    frontier.writer.note_in_sitemap(url, languages, found.dates.get(listed))
                    for _, translation in languages:
                        frontier.add_unlinked(translation)
            frontier.flush()

    async def _probe(self, url: str) -> ParsedResponse | None:
        """The page at an address that should have none. It is not stored."""
        if self._frontier.scope.guard(url):
            return None
        chain = await follow_redirects(
            self._crawler, url, lambda target: None if target == url else Reason.DROPPED
        )
        return None if chain.failure else chain.last

    async def _soft_404_signature(self) -> bytes | None:
        """That of the page which the site serves, with status 200, for an unknown address."""
        url = soft_404.unknown_address(self.site)
        probed = await self._probe(url)
        if probed is None or probed.document is None or probed.document.needs_scripts:
            return None
        if probed.document.markup is None:
            return None
        return soft_404.error_page_signature(url, probed.document.title, probed.document.blocks)

    async def _check_still_up(self, *, is_last: bool = False) -> None:
        """A snapshot of a site that went away half way must not pass for a whole one."""
        frontier = self._frontier
        # The addresses in a list may all be dead.
        if self._first_page is None:
            return
        chain = await follow_redirects(self._crawler, self._first_page, frontier.scope.guard)
        cause = chain.failure and chain.failure[1]
        # A cached home page can outlive its site. A resumed crawl accepts the failures as real.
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


def _settle_failed(failure: Failure) -> None:
    assert failure.value
    # The request has no pending URL if the user has copied it for another address.
    if pending := failure.request.meta.get(PENDING):  # type: ignore[attr-defined]
        if isinstance(failure.value, HaltError):
            pending.put_back(failure.value)
        else:
            pending.settle(explain(failure.value))
