import asyncio
import inspect
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.settings import Settings
from scrapy.utils.misc import arg_to_iter

from sitemine import config
from sitemine.downloads.engine import is_debugging
from sitemine.downloads.failures import explain
from sitemine.downloads.meta import PENDING
from sitemine.downloads.requests import as_fetched
from sitemine.errors import SitemineError, UsageError
from sitemine.frontier.leases import SharedFrontier
from sitemine.frontier.pending import PendingUrl
from sitemine.frontier.queue import Frontier, Limits
from sitemine.frontier.rechecks import is_unchanged
from sitemine.frontier.scope import Scope
from sitemine.frontier.seeds import Seed, SiteSeeds, failure_message, read_seed, resolve_seeds
from sitemine.items import PageItem, ParsedResponse, parse_response
from sitemine.middlewares.render import set_up_browser
from sitemine.page.limits import PastLimitError
from sitemine.page.urls import host_key, normalise
from sitemine.spiders import configure
from sitemine.spiders.base import SnapshotSpider
from sitemine.spiders.site_crawl import SiteCrawl
from sitemine.store import failed
from sitemine.store.crawls import SnapshotCounts, Source
from sitemine.terminal import counted, say
from sitemine.user_files.url_list import read_url_list

# Any other reason is a limit that the user set, or the user's own `CloseSpider`.
_FAILING_REASONS = ("shutdown", "closespider_errorcount", "start_error", "memusage_exceeded")


class SiteSpider(SnapshotSpider):
    """Crawl each seed's site into the database.

    scrapy crawl site -a url=URL [-a urls=FILE] [-a max_pages=N]

    A subclass overrides `parse_page`, and may give its seeds as `start_urls`.
    """

    name = "site"
    _arguments = ("url", "urls", "max_pages")

    def __init__(
        self,
        *,
        url: str | Sequence[str] = (),
        urls: str | Path | None = None,
        max_pages: str | int | None = None,
        **attributes: Any,
    ) -> None:
        super().__init__(**attributes)
        given = {"url": url or None, "urls": urls, "max_pages": max_pages}
        vars(self).update({name: value for name, value in given.items() if value is not None})
        self._tasks: list[asyncio.Task[None]] = []
        self._ran_to_end = False

    def parse_page(self, response: HtmlResponse) -> Any:
        """Called for every HTML page. Like any Scrapy callback, it may give items and requests."""

    def _configure(self, settings: Settings) -> None:
        super()._configure(settings)
        if settings.getbool("SITEMINE_RENDER"):
            set_up_browser(settings)
        if type(self).parse_page is not SiteSpider.parse_page:
            configure.keep_pages_out_of_feeds(settings)
        if type(self) is SiteSpider and not is_debugging(self.crawler):
            configure.turn_off_idle_components(settings)

    def _read_settings(self, settings: Settings) -> None:
        super()._read_settings(settings)
        seeds = self._read_seeds()
        self.named_urls = [seed.url for seed in seeds]
        clean = self._rules.dust.clean
        self._seeds = [
            Seed(url=clean(s.url), fallback=s.fallback and clean(s.fallback)) for s in seeds
        ]
        most = getattr(self, "max_pages", None)
        self._limits = Limits(
            max_pages=None if most is None else config.whole_number("max_pages", most, least=1),
            depth_limit=settings.getint("DEPTH_LIMIT") or None,
            trap_pages=settings.getint("SITEMINE_TRAP_PAGES"),
        )
        self._page_limits = config.page_limits(settings)
        # Links only become requests if there is a spider middleware to see them.
        self._yields_links = settings.getbool("REFERER_ENABLED") or any(
            configure.user_components(settings, "SPIDER_MIDDLEWARES")
        )

    def _read_seeds(self) -> list[Seed]:
        typed, file = getattr(self, "url", None), getattr(self, "urls", None)
        seeds = [
            read_seed(text) for text in arg_to_iter(typed if typed or file else self.start_urls)
        ]
        return seeds + read_url_list(Path(file), warn=say) if file else seeds

    def _check_arguments(self) -> None:
        if not self._seeds:
            raise UsageError(
                "Name a site to crawl, such as https://example.org/, or a file of URLs."
            )

    async def start(self) -> AsyncIterator[Any]:
        """Runs for as long as the crawl does. Each site's requests go straight to the engine."""
        try:
            for seeds in await resolve_seeds(self.crawler, self._seeds, self._limits.max_pages):
                if crawl := self._open_site(seeds):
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
            self._cancel_sites()
        return
        yield

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """Gives the item for our pipelines, then whatever `parse_page` gives."""
        if inspect.isasyncgenfunction(self.parse_page) or inspect.iscoroutinefunction(
            self.parse_page
        ):
            return self._parse_async(response, kwargs)
        return self._parse_sync(response, kwargs)

    def _parse_sync(self, response: Response, kwargs: dict[str, Any]) -> Iterator[Any]:
        if parsed := self._read_response(response):
            yield from self._item_and_links(response, parsed)
            if parsed.page:
                yield from arg_to_iter(self.parse_page(_as_html(response), **kwargs))

    async def _parse_async(self, response: Response, kwargs: dict[str, Any]) -> AsyncIterator[Any]:
        if parsed := self._read_response(response):
            for output in self._item_and_links(response, parsed):
                yield output
            result = self.parse_page(_as_html(response), **kwargs) if parsed.page else None
            if inspect.isasyncgen(result):
                async for output in result:
                    yield output
            elif result:
                for output in arg_to_iter(await result):
                    yield output

    def _read_response(self, response: Response) -> ParsedResponse | None:
        """None if the URL is settled without an item."""
        pending: PendingUrl | None = response.meta.get(PENDING)
        if pending is None:
            fetched = as_fetched(normalise(response.url) or response.url, response)
            return parse_response(fetched, self._page_limits)
        if pending.is_settled:
            return None
        if pending.parsed and pending.parsed.fetched.body is response.body:
            return pending.parsed
        fetched, copy = as_fetched(pending.url, response), pending.copy
        if copy and not pending.needs_body and is_unchanged(fetched, copy):
            pending.settle_unchanged(fetched)
            return None
        try:
            pending.parsed = parse_response(fetched, self._page_limits)
        except PastLimitError as error:
            pending.settle(explain(error))
        return pending.parsed

    def _item_and_links(self, response: Response, parsed: ParsedResponse) -> Iterator[Any]:
        pending: PendingUrl | None = response.meta.get(PENDING)
        if pending is None:
            # No frontier asked for it, as under `scrapy parse`, so it belongs to no snapshot.
            yield PageItem.from_parsed(parsed)
            return
        links = list(pending.frontier.new_links(parsed)) if self._yields_links else []
        pending.unreturned_links.update(links)
        yield PageItem.from_parsed(parsed, pending.frontier.scope.site, pending.depth)
        yield from (Request(url, meta={"verbatim_url": True}) for url in links)

    def _open_site(self, seeds: SiteSeeds) -> SiteCrawl | None:
        if not seeds.reached:
            self._record_failure(seeds)
            return None
        urls = [chain.url for chain in seeds.reached]
        urls += [url for url in seeds.untried if host_key(url) == host_key(urls[0])]
        scope = Scope(urls, self._rules)
        try:
            frontier = self._new_frontier(scope)
        except SitemineError as error:
            self._report(error)
            return None
        self._open_snapshot(frontier)
        self.crawl_outcome.first_site = self.crawl_outcome.first_site or scope.site
        if frontier.has_other_workers:
            say(f"Joining the other workers on {scope.site}.")
        elif frontier.resumed:
            say(f"Resuming {scope.site}, with {counted(frontier.fetched, 'URL')} already fetched.")
        for chain in seeds.failed:
            say(failure_message(chain))
        needs_items = bool(self._user_code()) or configure.has_item_listeners(self.crawler)
        return SiteCrawl(self.crawler, frontier, seeds, needs_items=needs_items)

    def _user_code(self) -> list[str]:
        """The user's classes that see responses or items, and so may change what is stored."""
        own = [] if type(self) is SiteSpider else [type(self).__qualname__]
        names = ("ITEM_PIPELINES", "SPIDER_MIDDLEWARES", "DOWNLOADER_MIDDLEWARES")
        return own + [path for n in names for path in configure.user_components(self.settings, n)]

    def _new_frontier(self, scope: Scope) -> Frontier:
        parsing = {
            "render": self.settings.getbool("SITEMINE_RENDER"),
            "dust_parameters": config.text_list(self.settings, "SITEMINE_DUST_PARAMETERS"),
            "extract": config.extracted_fields(self.settings),
            "user_code": self._user_code(),
            **asdict(self._page_limits),
        }
        arguments = (self.crawl_database, scope, Source.CRAWL, self._limits)
        if self.crawl_database.is_shared:
            seconds = self.settings.getint("SITEMINE_LEASE_SECONDS")
            return SharedFrontier(*arguments, parsing=parsing, resume=True, lease_seconds=seconds)
        return Frontier(*arguments, parsing=parsing, resume=True)

    def _record_failure(self, seeds: SiteSeeds) -> None:
        problem = failure_message(seeds.failed[0])
        self._report(problem)
        site = Scope([chain.url for chain in seeds.failed], self._rules).site
        failures = {chain.url: chain.failure for chain in seeds.failed if chain.failure}
        with self.crawl_database.write() as connection:
            failed.record(connection, site, failures, problem)

    async def _run_site(self, crawl: SiteCrawl) -> None:
        try:
            counts = await crawl.run()
        except SitemineError as error:
            self._report(error)
            return
        self._close_snapshot(crawl.site)
        self._add_to_stats(counts)
        if counts.pages:
            self.crawl_outcome.finished[crawl.site] = counts
        else:
            self._report(
                f"No page of {crawl.site} was stored. See the errors above, and the reasons in the "
                "skipped view. A pipeline or middleware of your own must pass on each PageItem."
            )

    def _add_to_stats(self, counts: SnapshotCounts) -> None:
        for name in ("pages", "duplicates", "redirects", "errors", "files"):
            self.crawler.stats.inc_value(f"sitemine/{name}", getattr(counts, name))
        for reason, count in counts.skipped.items():
            self.crawler.stats.inc_value(f"sitemine/skipped/{reason}", count)

    def _cancel_sites(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _close_database(self, reason: str) -> None:
        self._cancel_sites()
        saved = counted(sum(frontier.fetched for frontier in self._frontiers.values()), "URL")
        super()._close_database(reason)
        if not self._ran_to_end and not self.crawl_outcome.problems:
            message = f"Stopped ({reason}) with {saved} saved. Run the same command to resume."
            (self._report if reason in _FAILING_REASONS else self._tell)(message)


def _as_html(response: Response) -> HtmlResponse:
    """Scrapy gives a page with no Content-Type a class that has no selectors."""
    return response if isinstance(response, HtmlResponse) else response.replace(cls=HtmlResponse)
