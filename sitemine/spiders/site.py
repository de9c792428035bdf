import asyncio
import inspect
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.http import HtmlResponse, Response
from scrapy.settings import Settings
from scrapy.utils.misc import arg_to_iter

from sitemine import config
from sitemine.downloads.engine import is_debugging, is_idle
from sitemine.downloads.failures import HaltError, explain
from sitemine.downloads.meta import PENDING
from sitemine.downloads.open_files import room_for_sites
from sitemine.downloads.requests import as_fetched
from sitemine.downloads.seed_tokens import SeedTokens
from sitemine.errors import ConnectionLostError, SitemineError, UsageError
from sitemine.frontier.leases import SharedFrontier
from sitemine.frontier.lifecycle import Limits
from sitemine.frontier.pending import PendingUrl
from sitemine.frontier.queue import Frontier
from sitemine.frontier.rechecks import is_unchanged
from sitemine.frontier.scope import Scope
from sitemine.frontier.seeds import Seed, SeedResolver, SiteSeeds, failure_message, read_seed
from sitemine.items import PageItem, ParsedResponse, parse_response
from sitemine.middlewares.render import set_up_browser
from sitemine.output.terminal import counted, say
from sitemine.page.limits import PastLimitError
from sitemine.reasons import Reason
from sitemine.snapshot.outcome import unsound_message
from sitemine.spiders import configure
from sitemine.spiders.base import SnapshotSpider
from sitemine.spiders.logins import open_session
from sitemine.spiders.site_crawl import SiteCrawl
from sitemine.spiders.site_queue import SiteQueue
from sitemine.store import crawls
from sitemine.store.crawl import failed, queue
from sitemine.store.crawls import SnapshotCounts, Source
from sitemine.urls.identity import host_key, is_web, normalise, path_of
from sitemine.user_files.url_list import read_url_list

# Any other reason is a limit that the user set, or the user's own `CloseSpider`.
_FAILING_REASONS = ("shutdown", "closespider_errorcount", "start_error", "memusage_exceeded")
_SECONDS_BETWEEN_LOOKS = 0.1


class SiteSpider(SnapshotSpider):
    """Crawl each seed's site into the database.

    scrapy crawl site -a url=URL [-a urls=FILE] [-a max_pages=N]

    A subclass overrides `parse_page`, and may give its seeds as `start_urls`.
    """

    name = "site"
    _arguments = ("url", "urls", "max_pages")
    _reads_files = True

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
        self._task: asyncio.Task[None] | None = None
        self._has_started = False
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
        typed, listed = self._read_seeds()
        dust, tokens = config.dust_rules(settings), SeedTokens()

        def stored(seed: Seed, *, is_typed: bool) -> Seed:
            url, *other = (tokens.hide(dust.clean(u), is_typed=is_typed) for u in seed.addresses)
            return Seed(url=url, fallback=next(iter(other), None))

        self._seeds = [stored(seed, is_typed=True) for seed in typed]
        self._seeds += [stored(seed, is_typed=False) for seed in listed]
        self.named_urls = [seed.url for seed in self._seeds]
        self.crawl_session = open_session(settings, self.named_urls, tokens)
        super()._read_settings(settings)
        # A file of URLs may be another crawler's export, with every "delete" link in it.
        meant = frozenset(url for seed in self._seeds[: len(typed)] for url in seed.addresses)
        self._rules = replace(
            self._rules, actions=replace(self._rules.actions, typed=meant, tokens=tokens.marks)
        )
        most = getattr(self, "max_pages", None)
        self._limits = Limits(
            max_pages=None if most is None else config.whole_number("max_pages", most, least=1),
            depth_limit=settings.getint("DEPTH_LIMIT") or None,
            trap_pages=settings.getint("SITEMINE_TRAP_PAGES"),
            view_sample=settings.getint("SITEMINE_VIEW_SAMPLE"),
        )
        self._page_limits = config.page_limits(settings)
        # Links only become requests if there is a spider middleware to see them.
        self._yields_links = config.sends_referer(settings) or any(
            configure.user_components(settings, "SPIDER_MIDDLEWARES")
        )

    def _read_seeds(self) -> tuple[list[Seed], list[Seed]]:
        """Those that were named one by one, and those in a file."""
        url, file = getattr(self, "url", None), getattr(self, "urls", None)
        typed = [read_seed(text) for text in arg_to_iter(url if url or file else self.start_urls)]
        return typed, read_url_list(Path(file), warn=say) if file else []

    def _check_arguments(self) -> None:
        if not self._seeds:
            raise UsageError(
                "Name a site to crawl, such as https://example.org/, or a file of URLs."
                + self._hint_at_override("start")
            )

    def _hint_at_override(self, name: str) -> str:
        if getattr(type(self), name) is getattr(SiteSpider, name):
            return ""
        instead = "set start_urls" if name == "start" else "override parse_page"
        return (
            f" {type(self).__name__} overrides {name}(), which the crawl needs: {instead} instead."
        )

    async def start(self) -> AsyncIterator[Any]:
        """Runs for as long as the crawl does. Each site's requests go straight to the engine."""
        self._has_started = True
        resolver = SeedResolver(self.crawler, self._rules, self._limits.max_pages)

        async def resolve(seeds: list[Seed]) -> list[SiteSeeds]:
            try:
                return await resolver.resolve(seeds)
            except HaltError as error:
                self._report(error)
                return []

        self._most_open = room_for_sites(self.settings)
        self._queue = SiteQueue(at_once=self._most_open, resolve=resolve, crawl=self._crawl_site)
        self._task = asyncio.create_task(self._queue.run(self._seeds))
        try:
            await self._task
            self._ran_to_end = True
        except SitemineError as error:
            self._report(error)
        except asyncio.CancelledError:
            if self.crawler.engine.downloader.active:
                say("Stopping when the open requests end. Press Ctrl-C again to stop at once.")
            raise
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
            if parsed.html_page:
                yield from arg_to_iter(self.parse_page(_as_html(response), **kwargs))

    async def _parse_async(self, response: Response, kwargs: dict[str, Any]) -> AsyncIterator[Any]:
        if parsed := self._read_response(response):
            for output in self._item_and_links(response, parsed):
                yield output
            result = self.parse_page(_as_html(response), **kwargs) if parsed.html_page else None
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
            if is_debugging(self.crawler) and is_web(parsed.url):
                scope = Scope([parsed.url], self._rules)
                yield from map(Request, scope.followed(parsed))
            return
        links = list(pending.frontier.new_links(parsed)) if self._yields_links else []
        pending.unreturned_links.update(links)
        yield PageItem.from_parsed(parsed, pending.frontier.scope.site, pending.depth)
        yield from (Request(url, meta={"verbatim_url": True}) for url in links)

    async def _crawl_site(self, seeds: SiteSeeds) -> Scope | None:
        """Returns the site's scope, if its crawl has come to its end."""
        if not (urls := seeds.starts(is_list=self._rules.is_list)):
            self._record_failure(seeds)
            return None
        scope = Scope(urls, self._rules)
        if self._rules.is_list:
            scope = Scope(urls, self._rules, name=self._known_site_around(scope.site))
        try:
            frontier, counts = await self._crawl_through_restarts(scope, seeds)
        except SitemineError as error:
            self._report(error)
            return None
        self._record_end(scope.site, counts)
        typed_root = any(path_of(chain.first_url) == "/" for chain in seeds.reached)
        if typed_root and path_of(scope.site) != "/":
            self._note_other_folders(frontier)
        return scope

    def _known_site_around(self, folder: str) -> str:
        """A list of some of a site's pages is a part of that site, and no site of its own."""
        with self.crawl_database.read() as connection:
            sites = [crawl.site for crawl in crawls.current(connection)]
        return max(filter(folder.startswith, sites), key=len, default=folder)

    async def _crawl_through_restarts(
        self, scope: Scope, seeds: SiteSeeds
    ) -> tuple[Frontier, SnapshotCounts]:
        """A worker that loses its database drops what it has not saved, and resumes."""
        frontier = None
        while True:
            database = self.crawl_database
            try:
                if isinstance(frontier, SharedFrontier):
                    while frontier.in_flight and not await is_idle(self.crawler):
                        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                    if counts := frontier.hand_back(database):
                        return frontier, counts
                frontier = self._new_frontier(scope)
                return frontier, await self._run(frontier, seeds)
            except ConnectionLostError:
                self.crawl_database = await database.reconnect(lambda: self.crawler.crawling)

    async def _run(self, frontier: Frontier, seeds: SiteSeeds) -> SnapshotCounts:
        self._open_snapshot(frontier)
        self._announce(frontier, seeds)
        crawl = SiteCrawl(
            self.crawler,
            frontier,
            seeds,
            needs_items=bool(self._user_code()) or configure.has_item_listeners(self.crawler),
            share=lambda: max(1, self._most_open // self._queue.open_hosts),
        )
        try:
            counts = await crawl.run()
        except SitemineError:
            self._close_snapshot(frontier.scope.site)
            raise
        self._close_snapshot(frontier.scope.site)
        return counts

    def _announce(self, frontier: Frontier, seeds: SiteSeeds) -> None:
        site, outcome = frontier.scope.site, self.crawl_outcome
        is_first = any(chain.first_url in self._seeds[0].addresses for chain in seeds.reached)
        if is_first or not outcome.first_site:
            outcome.first_site = site
        if frontier.has_other_workers:
            say(f"Joining the other workers on {site}.")
        elif frontier.resumed:
            say(f"Resuming {site}, with {counted(frontier.fetched, 'URL')} already fetched.")
        for chain in () if self._rules.is_list else seeds.failed:
            say(failure_message(chain))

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
        options: dict[str, Any] = {"parsing": parsing, "resume": True}
        options["is_private"] = self._is_logged_in(scope.site)
        if self.crawl_database.is_shared:
            seconds = self.settings.getint("SITEMINE_LEASE_SECONDS")
            return SharedFrontier(*arguments, **options, lease_seconds=seconds)
        return Frontier(*arguments, **options)

    def _is_logged_in(self, site: str) -> bool:
        return self.crawl_session is not None and self.crawl_session.has_secrets_for(site)

    def _record_failure(self, seeds: SiteSeeds) -> None:
        problem = failure_message(seeds.failed[0])
        self._report(problem)
        site = Scope([chain.first_url for chain in seeds.failed], self._rules).site
        failures = {chain.url: chain.failure for chain in seeds.failed if chain.failure}
        with self.crawl_database.write() as connection:
            failed.record(connection, site, failures, problem, is_private=self._is_logged_in(site))

    def _record_end(self, site: str, counts: SnapshotCounts) -> None:
        self._add_to_stats(counts)
        if counts.unsound:
            self._report(unsound_message(site, counts.unsound))
        elif counts.pages:
            self.crawl_outcome.finished[site] = counts
        elif self._user_code():
            hint = " A pipeline or middleware of your own must pass on each PageItem."
            self._report(
                f"No page of {site} was stored. See any errors above, and the reasons in the "
                f"skipped view.{self._hint_at_override('parse') or hint}"
            )
        else:
            self._report(f"No URL of {site} gave a page. See the pages and skipped views.")

    def _note_other_folders(self, frontier: Frontier) -> None:
        """The user typed a site's root, and it redirected into a folder."""
        site = frontier.scope.site
        with self.crawl_database.read() as connection:
            outside = queue.skipped_urls(connection, frontier.crawl.id, Reason.OUT_OF_SCOPE)
        if others := [url for url in outside if host_key(url) == host_key(site)]:
            self.crawl_outcome.outside_folder[site] = (len(others), min(others, key=len))

    def _add_to_stats(self, counts: SnapshotCounts) -> None:
        for name in ("pages", "duplicates", "redirects", "errors", "files"):
            self.crawler.stats.inc_value(f"sitemine/{name}", getattr(counts, name))
        for reason, count in counts.skipped.items():
            self.crawler.stats.inc_value(f"sitemine/skipped/{reason}", count)

    def _close_database(self, reason: str) -> None:
        if self._task:
            self._task.cancel()
        saved = counted(sum(frontier.fetched for frontier in self._frontiers.values()), "URL")
        super()._close_database(reason)
        if not self._has_started and (hint := self._hint_at_override("start")):
            self._report(f"Nothing was stored.{hint}")
        elif not self._ran_to_end and (reason != "finished" or not self.crawl_outcome.problems):
            message = f"Stopped ({reason}) with {saved} saved. Run the same command to resume."
            (self._report if reason in _FAILING_REASONS else self._tell)(message)


def _as_html(response: Response) -> HtmlResponse:
    """Scrapy gives a page with no Content-Type a class that has no selectors."""
    return response if isinstance(response, HtmlResponse) else response.replace(cls=HtmlResponse)
