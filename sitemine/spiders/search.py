import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.settings import Settings

from sitemine.answers import Answer
from sitemine.downloads.failures import explain
from sitemine.downloads.requests import as_fetched
from sitemine.errors import SitemineError, UsageError
from sitemine.frontier.queue import Frontier, Limits
from sitemine.frontier.scope import Scope
from sitemine.frontier.seeds import RedirectChain, follow, read_seed
from sitemine.items import Fetched, PageItem
from sitemine.providers.choice import choose_provider, provider_of
from sitemine.providers.provider import Hit, Provider, SearchBrokenError, SearchRefusedError
from sitemine.providers.steps import (
    Source,
    dust_reason,
    rank_hits,
    read_query,
    taxonomy_of,
    try_results,
)
from sitemine.reasons import Reason
from sitemine.spiders.base import StoringSpider
from sitemine.store import crawls, lists
from sitemine.terminal import say
from sitemine.user_files.files import opened


class SearchSpider(StoringSpider):
    """Search, store the hits as a snapshot of their own, and find the list that answers.

    scrapy crawl search -a query=TEXT [-a provider=NAME|FILE] [-a url=PAGE]
    """

    name = "search"
    arguments = "query, provider and url"

    def __init__(
        self, *, query: str = "", provider: str | None = None, url: str | None = None, **others: Any
    ) -> None:
        super().__init__(**others)
        self._query = read_query(query)
        self._provider_name = provider
        self._page = read_seed(url).url if url else None
        self._landings: dict[str, asyncio.Task[RedirectChain]] = {}

    def set_up(self, settings: Settings) -> None:
        super().set_up(settings)
        if self._page:
            self.named_urls = [self._page]
            return
        self._provider = choose_provider(self._provider_name, settings["SITEMINE_SEARCH_URL"])
        if isinstance(self._provider, Provider):
            self._request = _search_request(self._provider, self._query.text)
            self.named_urls = [self._provider.address]
            if self._provider.name == "wikipedia" and not self._provider_name:
                say("Searching only Wikipedia. For the whole web, set up searxng or brave.")

    async def start(self) -> AsyncIterator[PageItem]:
        try:
            answer = await self._answer()
            landings = await asyncio.gather(*self._landings.values())
            if landings:
                frontier = self._open_snapshot(landings)
                settled = asyncio.Event()
                frontier.on_settled = settled.set
                for item in (item for landing in landings for item in landing.items):
                    if frontier.claim(item.url, 0):
                        item.site, item.depth = frontier.scope.site, 0
                        yield item
                while frontier.in_flight:
                    settled.clear()
                    await settled.wait()
                frontier.finish()
            with self.database.write() as connection:
                lists.save_answer(connection, answer)
            self.outcome.answer = answer
        except SitemineError as error:
            self.report(error)

    def closed(self, reason: str) -> None:
        super().closed(reason)
        if not (self.outcome.answer or self.outcome.problems):
            self.outcome.problems.append(f"The search stopped ({reason}).")

    async def _answer(self) -> Answer:
        if self._page:
            provider, source = "page", await self._read(self._page)
            if isinstance(source, str):
                raise SitemineError(f"Cannot read {self._page}: {source}. Check the address.")
            hits = [Hit(self._page, source.title)]
        else:
            provider = self._provider.name if isinstance(self._provider, Provider) else "file"
            try:
                hits = await self._search()
            except (SearchRefusedError, SearchBrokenError) as error:
                with self.database.write() as connection:
                    unanswered = Answer(query=self._query, provider=provider)
                    lists.save_answer(connection, unanswered, (error.outcome, str(error)))
                raise
        results = rank_hits(self._query.text, hits, None if self._page else self.rules.dust)
        for result in results:
            if not result.dust:
                self._fetch(result.url)
        return await try_results(
            self._query, provider, results, self._read, taxonomy_of(self.database)
        )

    async def _search(self) -> list[Hit]:
        provider = self._provider
        if isinstance(provider, Path):
            with opened(provider) as file:
                reply = Fetched(url="", body=file.read())
            if reader := provider_of(reply, self.settings["SITEMINE_SEARCH_URL"]):
                return reader.read(reply)
            raise UsageError(
                f"{provider} is not a saved search reply. For a page with a list, use --from."
            )
        try:
            response = await self.crawler.engine.download_async(self._request)
        except Exception as error:
            reason, cause = explain(error)
            raise (
                provider.refused(f"{cause}.") if reason == Reason.ROBOTS else provider.broken(cause)
            ) from None
        return provider.read(as_fetched(self._request.url, response))

    def _fetch(self, url: str) -> asyncio.Task[RedirectChain]:
        def refusal(target: str) -> Reason | None:
            return None if target == self._page else dust_reason(self.rules.dust, target)

        if url not in self._landings:
            self._landings[url] = asyncio.create_task(follow(self.crawler, url, refusal))
        return self._landings[url]

    async def _read(self, url: str) -> Source | str:
        landing = await self._fetch(url)
        if landing.failure:
            return landing.failure[1]
        return Source.of(landing.items[-1])

    def _open_snapshot(self, landings: list[RedirectChain]) -> Frontier:
        scope = Scope([], self.rules, name=f"search:{self._query.text}")
        frontier = Frontier(self.database, scope, crawls.Source.SEARCH, Limits())
        self.frontiers[scope.site] = frontier
        for landing in landings:
            fetched = any(item.url == landing.url for item in landing.items)
            if landing.failure and not fetched and frontier.claim(landing.url, 0):
                frontier.skip(landing.url, *landing.failure)
        return frontier


def _search_request(provider: Provider, query: str) -> Request:
    # A refusal or a challenge is an answer, and asking again would be rude.
    meta = {"dont_obey_robotstxt": provider.is_api, "dont_retry": True}
    return Request(provider.url(query), headers=provider.headers(), meta=meta, dont_filter=True)
