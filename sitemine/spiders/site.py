import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from sitemine.crawling.downloads import as_fetched, page_request
from sitemine.crawling.failures import explain
from sitemine.crawling.frontier import Frontier, Limits
from sitemine.crawling.identity import set_user_agent
from sitemine.crawling.options import check_settings, whole_number
from sitemine.crawling.outcome import Outcome
from sitemine.crawling.progress import show_progress
from sitemine.crawling.reasons import Reason
from sitemine.crawling.scope import Scope, UrlRules
from sitemine.crawling.seeds import Seed, Start, land, read_seed
from sitemine.crawling.site_crawl import SiteCrawl
from sitemine.errors import SitemineError, UsageError
from sitemine.items import PageItem, read_response
from sitemine.page.urls import host_key
from sitemine.sources.url_list import read_url_list
from sitemine.store import crawls, failed
from sitemine.store.database import Database
from sitemine.terminal import counted, say


class SiteSpider(Spider):
    """Crawl each seed's site into the database.

    scrapy crawl site -a url=URL [-a urls=FILE] [-a max_pages=N]
    """

    name = "site"

    def __init__(
        self,
        *,
        url: str | Sequence[str] = (),
        urls: str | Path | None = None,
        max_pages: str | int | None = None,
        **others: Any,
    ) -> None:
        # Arguments with a leading underscore are Scrapyd's.
        if unknown := [name for name in others if not name.startswith("_")]:
            raise UsageError(f"The site spider takes url, urls and max_pages, not {unknown[0]}.")
        super().__init__(**others)
        self.frontiers: dict[str, Frontier] = {}
        self.outcome = Outcome()
        self._seeds = _read_seeds([url] if isinstance(url, str) else url, urls)
        self._max_pages = (
            None if max_pages is None else whole_number("max_pages", max_pages, least=1)
        )
        self._tasks: list[asyncio.Task[None]] = []
        self._ran_to_end = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._set_up(crawler)
        return spider

    def _set_up(self, crawler: Crawler) -> None:
        settings = crawler.settings
        check_settings(settings)
        set_user_agent(settings)
        self._rules = UrlRules.from_settings(settings)
        clean = self._rules.dust.clean
        self._seeds = [
            Seed(url=clean(seed.url), fallback=seed.fallback and clean(seed.fallback))
            for seed in self._seeds
        ]
        self._limits = Limits(
            max_pages=self._max_pages, depth_limit=settings.getint("DEPTH_LIMIT") or None
        )
        self._database = Database(settings["SITEMINE_DB"], create=True)
        crawler.signals.connect(self._item_dropped, signals.item_dropped)
        crawler.signals.connect(self._item_failed, signals.item_error)
        crawler.signals.connect(self._callback_failed, signals.spider_error)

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
            self._report(error)
        except asyncio.CancelledError:
            if self.crawler.engine.downloader.active:
                say("Stopping when the open requests end. Press Ctrl-C again to stop at once.")
            raise
        finally:
            for task in (progress, *self._tasks):
                task.cancel()

    def parse(self, response: Response, **kwargs: Any) -> Iterator[PageItem]:
        url, site = kwargs["url"], kwargs["site"]
        item = read_response(as_fetched(url, response))
        item.site, item.depth = site, self.frontiers[site].depth_of(url)
        yield item

    def closed(self, reason: str) -> None:
        try:
            for frontier in self.frontiers.values():
                frontier.flush()
        except SitemineError as error:
            self._report(error)
        finally:
            self._database.close()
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
        scope = Scope(seeds, self._rules)
        frontier = Frontier(self._database, scope, crawls.Source.CRAWL, self._limits)
        self.frontiers[scope.site] = frontier
        self.outcome.first_site = next(iter(self.frontiers))
        if frontier.resumed:
            say(f"Resuming {scope.site}, with {counted(frontier.fetched, 'URL')} already fetched.")
        for landing in start.failures:
            say(landing.problem)
        return SiteCrawl(self.crawler, frontier, start, partial(self._request, scope.site))

    def _record_failure(self, start: Start) -> None:
        problem = start.failures[0].problem
        self.outcome.problems.append(problem)
        site = Scope([landing.url for landing in start.failures], self._rules).site
        seeds = {landing.url: landing.failure for landing in start.failures if landing.failure}
        with self._database.write() as connection:
            failed.record(connection, site, seeds, problem)

    async def _run_site(self, crawl: SiteCrawl) -> None:
        try:
            tally = await crawl.run()
        except SitemineError as error:
            self._report(error)
        else:
            if tally.pages:
                self.outcome.finished[crawl.site] = tally
            else:
                self.outcome.problems.append(
                    f"No page of {crawl.site} was stored. See the errors above."
                )

    def _request(self, site: str, url: str) -> Request:
        return page_request(
            url, errback=self._download_failed, cb_kwargs={"site": site, "url": url}
        )

    def _download_failed(self, failure: Failure) -> None:
        assert failure.value
        job = failure.request.cb_kwargs  # type: ignore[attr-defined]
        self._skip(job["site"], job["url"], *explain(failure.value))

    def _callback_failed(self, failure: Failure, response: Response | None) -> None:
        if isinstance(response, Response):
            job = response.cb_kwargs
            self._skip(job["site"], job["url"], Reason.ERROR, repr(failure.value))

    def _item_dropped(self, item: PageItem, exception: Exception) -> None:
        self._skip(item.site, item.url, Reason.DROPPED, str(exception))

    def _item_failed(self, item: PageItem, failure: Failure) -> None:
        self._skip(item.site, item.url, Reason.ERROR, repr(failure.value))

    def _skip(self, site: str, url: str, reason: Reason, detail: str) -> None:
        self.frontiers[site].skip(url, reason, detail)

    def _report(self, error: SitemineError) -> None:
        if str(error) not in self.outcome.problems:
            self.outcome.problems.append(str(error))


def _read_seeds(typed: Sequence[str], file: str | Path | None) -> list[Seed]:
    seeds = [read_seed(text) for text in typed]
    if file:
        seeds += read_url_list(Path(file), warn=say)
    if not seeds:
        raise UsageError("Name a site to crawl, such as https://example.org/, or a file of URLs.")
    return seeds
