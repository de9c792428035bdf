import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from scrapy import Request, signals
from scrapy.http import Response
from scrapy.settings import Settings
from twisted.python.failure import Failure

from sitemine.config import page_limits, text_list, whole_number
from sitemine.downloads.failures import explain
from sitemine.downloads.requests import as_fetched, page_request
from sitemine.errors import SitemineError, UsageError
from sitemine.extensions.progress import show_progress
from sitemine.frontier.leases import SharedFrontier
from sitemine.frontier.queue import Frontier, Limits
from sitemine.frontier.rechecks import NOT_MODIFIED, conditions
from sitemine.frontier.scope import Scope
from sitemine.frontier.seeds import Seed, Start, land, read_seed
from sitemine.items import PageItem, read_response
from sitemine.middlewares.render import set_up_browser
from sitemine.page.limits import PastLimitError
from sitemine.page.urls import host_key
from sitemine.reasons import Reason
from sitemine.settings import ITEM_PIPELINES
from sitemine.spiders.base import StoringSpider
from sitemine.spiders.site_crawl import SiteCrawl
from sitemine.store import crawls, failed
from sitemine.terminal import counted, say
from sitemine.user_files.url_list import read_url_list


class SiteSpider(StoringSpider):
    """Crawl each seed's site into the database.

    scrapy crawl site -a url=URL [-a urls=FILE] [-a max_pages=N]
    """

    name = "site"
    arguments = "url, urls and max_pages"

    def __init__(
        self,
        *,
        url: str | Sequence[str] = (),
        urls: str | Path | None = None,
        max_pages: str | int | None = None,
        **others: Any,
    ) -> None:
        super().__init__(**others)
        self._seeds = _read_seeds([url] if isinstance(url, str) else url, urls)
        self._max_pages = (
            None if max_pages is None else whole_number("max_pages", max_pages, least=1)
        )
        self._tasks: list[asyncio.Task[None]] = []
        self._ran_to_end = False

    def set_up(self, settings: Settings) -> None:
        super().set_up(settings)
        self.named_urls = [seed.url for seed in self._seeds]
        clean = self.rules.dust.clean
        self._seeds = [
            Seed(url=clean(seed.url), fallback=seed.fallback and clean(seed.fallback))
            for seed in self._seeds
        ]
        self._limits = Limits(
            max_pages=self._max_pages,
            depth_limit=settings.getint("DEPTH_LIMIT") or None,
            trap_pages=settings.getint("SITEMINE_TRAP_PAGES"),
        )
        self._page_limits = page_limits(settings)
        self._reading = {
            "render": settings.getbool("SITEMINE_RENDER"),
            "dust_parameters": text_list(settings, "SITEMINE_DUST_PARAMETERS"),
            **asdict(self._page_limits),
        }
        if self._reading["render"]:
            set_up_browser(settings)
        # Feeds and a user's own pipelines are owed an item for every page, changed or not.
        self._needs_every_item = (
            bool(settings.getdict("FEEDS")) or settings.getdict("ITEM_PIPELINES") != ITEM_PIPELINES
        )
        self.crawler.signals.connect(self._callback_failed, signals.spider_error)

    async def start(self) -> AsyncIterator[PageItem]:
        progress = asyncio.create_task(show_progress(self.frontiers))
        try:
            for start in await land(self.crawler, self._seeds, self._max_pages):
                if crawl := self._open_site(start):
                    for item in crawl.seed_items():
                        yield item
                    self._tasks.append(asyncio.create_task(self._run_site(crawl)))
            await asyncio.gather(*self._tasks)
            self._ran_to_end = True
        except SitemineError as error:
            self.report(error)
        except asyncio.CancelledError:
            if self.crawler.engine.downloader.active:
                say("Stopping when the open requests end. Press Ctrl-C again to stop at once.")
            raise
        finally:
            for task in (progress, *self._tasks):
                task.cancel()

    def parse(self, response: Response, **kwargs: Any) -> Iterator[PageItem]:
        url, site, copy = kwargs["url"], kwargs["site"], kwargs["copy"]
        frontier, fetched = self.frontiers[site], as_fetched(url, response)
        if copy and not self._needs_every_item and frontier.recheck.can_keep(fetched, copy):
            frontier.keep(fetched, copy)
            return
        if copy and fetched.status == NOT_MODIFIED:
            fetched = frontier.recheck.with_stored_body(fetched, copy)
        try:
            item = read_response(fetched, self._page_limits)
        except PastLimitError as error:
            frontier.skip(url, *explain(error))
        else:
            item.site, item.depth = site, frontier.depth_of(url)
            yield item

    def closed(self, reason: str) -> None:
        super().closed(reason)
        if not self._ran_to_end and not self.outcome.problems:
            fetched = counted(sum(frontier.fetched for frontier in self.frontiers.values()), "URL")
            self.outcome.problems.append(
                f"Stopped ({reason}) with {fetched} saved. Run the same command to resume."
            )

    def _open_site(self, start: Start) -> SiteCrawl | None:
        if not start.landings:
            self._record_failure(start)
            return None
        seeds = [landing.url for landing in start.landings]
        seeds += [url for url in start.further_seeds if host_key(url) == host_key(seeds[0])]
        scope = Scope(seeds, self.rules)
        try:
            frontier = self._frontier_of(scope)
        except SitemineError as error:
            self.report(error)
            return None
        self.frontiers[scope.site] = frontier
        self.outcome.first_site = next(iter(self.frontiers))
        if frontier.has_other_workers:
            say(f"Joining the other workers on {scope.site}.")
        elif frontier.resumed:
            say(f"Resuming {scope.site}, with {counted(frontier.fetched, 'URL')} already fetched.")
        for landing in start.failures:
            say(landing.problem)
        return SiteCrawl(self.crawler, frontier, start, partial(self._request, scope.site))

    def _frontier_of(self, scope: Scope) -> Frontier:
        arguments = (self.database, scope, crawls.Source.CRAWL, self._limits, self._reading)
        if self.database.is_shared:
            return SharedFrontier(
                *arguments, lease_seconds=self.settings.getint("SITEMINE_LEASE_SECONDS")
            )
        return Frontier(*arguments)

    def _record_failure(self, start: Start) -> None:
        problem = start.failures[0].problem
        self.outcome.problems.append(problem)
        site = Scope([landing.url for landing in start.failures], self.rules).site
        seeds = {landing.url: landing.failure for landing in start.failures if landing.failure}
        with self.database.write() as connection:
            failed.record(connection, site, seeds, problem)

    async def _run_site(self, crawl: SiteCrawl) -> None:
        try:
            counts = await crawl.run()
        except SitemineError as error:
            self.report(error)
        else:
            if counts.pages:
                self.outcome.finished[crawl.site] = counts
            else:
                self.outcome.problems.append(
                    f"No page of {crawl.site} was stored. See the errors above."
                )

    def _request(self, site: str, url: str) -> Request:
        copy = self.frontiers[site].recheck.copy_of(url)
        job = {"site": site, "url": url, "copy": copy}
        return page_request(
            url, headers=conditions(copy), errback=self._download_failed, cb_kwargs=job
        )

    def _download_failed(self, failure: Failure) -> None:
        assert failure.value
        job = failure.request.cb_kwargs  # type: ignore[attr-defined]
        self.skip(job["site"], job["url"], *explain(failure.value))

    def _callback_failed(self, failure: Failure, response: Response | None) -> None:
        if isinstance(response, Response):
            job = response.cb_kwargs
            self.skip(job["site"], job["url"], Reason.ERROR, repr(failure.value))


def _read_seeds(typed: Sequence[str], file: str | Path | None) -> list[Seed]:
    seeds = [read_seed(text) for text in typed]
    if file:
        seeds += read_url_list(Path(file), warn=say)
    if not seeds:
        raise UsageError("Name a site to crawl, such as https://example.org/, or a file of URLs.")
    return seeds
