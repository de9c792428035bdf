import asyncio
from collections.abc import AsyncIterator
from http import HTTPStatus
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.settings import Settings

from sitemine.answers import Answer
from sitemine.downloads.engine import is_idle
from sitemine.downloads.failures import explain
from sitemine.downloads.redirects import RedirectChain, follow_redirects
from sitemine.downloads.requests import as_fetched, exact_request
from sitemine.errors import SitemineError, UsageError
from sitemine.frontier.lifecycle import Limits
from sitemine.frontier.queue import Frontier
from sitemine.frontier.scope import Scope
from sitemine.frontier.seeds import read_seed
from sitemine.items import Fetched, PageItem
from sitemine.output.terminal import say
from sitemine.providers.brave import Brave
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
from sitemine.spiders.base import SnapshotSpider
from sitemine.store import crawls
from sitemine.store.results import lists
from sitemine.user_files.files import opened

_SECONDS_BETWEEN_LOOKS = 0.01


class SearchSpider(SnapshotSpider):
    """Search, store the hits as a snapshot of their own, and find the list that answers.

    scrapy crawl search -a query=TEXT [-a provider=NAME|FILE] [-a url=PAGE] [-a combine=1]
    """

    name = "search"
    _arguments = ("query", "provider", "url", "combine")

    def __init__(
        self,
        *,
        query: str = "",
        provider: str | None = None,
        url: str | None = None,
        combine: bool | str = False,
        **attributes: Any,
    ) -> None:
        super().__init__(**attributes)
        self._query = read_query(query)
        self._provider_name = provider
        self._combine = str(combine).lower() not in ("", "0", "false", "no")
        self._page = read_seed(url).url if url else None
        self._chains: dict[str, asyncio.Task[RedirectChain]] = {}

    def _read_settings(self, settings: Settings) -> None:
        super()._read_settings(settings)
        if self._page:
            self.named_urls = [self._page]
            return
        self._provider = choose_provider(self._provider_name, settings)
        if isinstance(self._provider, Provider):
            self._requests = _search_requests(self._provider, self._query.text)
            self.named_urls = [self._provider.address]
            if self._provider.name == "wikipedia" and not self._provider_name:
                say("Searching only Wikipedia. For the whole web, set up searxng or brave.")

    async def start(self) -> AsyncIterator[PageItem]:
        try:
            answer = await self._answer()
            if chains := await asyncio.gather(*self._chains.values()):
                frontier = self._new_frontier(chains)
                responses = (hop.parsed for chain in chains for hop in chain.hops)
                claimed = [parsed for parsed in responses if frontier.claim(parsed.url, 0)]
                for parsed in claimed:
                    yield PageItem.from_parsed(parsed, frontier.scope.site, 0)
                while not await is_idle(self.crawler):
                    await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                for parsed in claimed:
                    frontier.settle(parsed)
                frontier.finish()
            # Only some of Brave's plans allow its results to be kept.
            may_store = self.settings.getbool("SITEMINE_BRAVE_MAY_STORE")
            with self.crawl_database.write() as connection:
                lists.save_answer(
                    connection, answer, with_results=may_store or answer.provider != Brave.name
                )
            self.crawl_outcome.answer = answer
        except SitemineError as error:
            self._report(error)

    def _close_database(self, reason: str) -> None:
        super()._close_database(reason)
        if not (self.crawl_outcome.answer or self.crawl_outcome.problems):
            self._report(f"The search stopped ({reason}).")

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
                with self.crawl_database.write() as connection:
                    unanswered = Answer(query=self._query, provider=provider)
                    lists.save_answer(connection, unanswered, (error.outcome, str(error)))
                raise
        results = rank_hits(self._query.text, hits, None if self._page else self._rules.dust)
        for result in results:
            if not result.dust:
                self._fetch(result.url)
        return await try_results(
            self._query,
            provider,
            results,
            self._read,
            taxonomy_of(self.crawl_database),
            combine=self._combine,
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
            for request in self._requests:
                response = await self.crawler.engine.download_async(request)
                if response.status != HTTPStatus.NOT_FOUND:
                    break
        except Exception as error:
            reason, cause = explain(error)
            raise (
                provider.refused(f"{cause}.") if reason == Reason.ROBOTS else provider.broken(cause)
            ) from None
        return provider.read(as_fetched(request.url, response))

    def _fetch(self, url: str) -> asyncio.Task[RedirectChain]:
        def refusal(target: str) -> Reason | None:
            return None if target == self._page else dust_reason(self._rules.dust, target)

        if url not in self._chains:
            self._chains[url] = asyncio.create_task(follow_redirects(self.crawler, url, refusal))
        return self._chains[url]

    async def _read(self, url: str) -> Source | str:
        chain = await self._fetch(url)
        return chain.failure[1] if chain.failure else Source.of(chain.hops[-1].parsed)

    def _new_frontier(self, chains: list[RedirectChain]) -> Frontier:
        scope = Scope([], self._rules, name=f"search:{self._query.text}")
        frontier = Frontier(self.crawl_database, scope, crawls.Source.SEARCH, Limits())
        self._open_snapshot(frontier)
        for chain in chains:
            answered = any(hop.parsed.url == chain.url for hop in chain.hops)
            if chain.failure and not answered and frontier.claim(chain.url, 0):
                frontier.skip(chain.url, *chain.failure)
        return frontier


def _search_requests(provider: Provider, query: str) -> list[Request]:
    # A refusal or a challenge is an answer, and asking again would be rude.
    meta = {"dont_obey_robotstxt": provider.is_api, "dont_retry": True}
    return [
        exact_request(url, headers=provider.headers(), meta=meta) for url in provider.urls(query)
    ]
