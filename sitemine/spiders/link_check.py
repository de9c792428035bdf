"""Ask whether links to other sites work. Nothing of those sites is stored."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from http.client import responses
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler

from sitemine.config import check_settings
from sitemine.downloads.failures import HaltError
from sitemine.downloads.redirects import RedirectChain, follow_redirects
from sitemine.downloads.session import Session
from sitemine.frontier.actions import ActionRules
from sitemine.page.urls import host_key
from sitemine.reasons import Reason
from sitemine.snapshot.outcome import Outcome
from sitemine.spiders.configure import apply_defaults
from sitemine.spiders.logins import open_session
from sitemine.terminal import say

_HOSTS_AT_ONCE = 32
# These turn a robot away, and say nothing about the page.
_REFUSALS = (401, 403, 405, 406, 429, 451, 999)
_BROKEN = (Reason.UNREACHABLE, Reason.TOO_SLOW, Reason.ERROR)


class LinkCheckSpider(Spider):
    """The class has no `name`, so that `scrapy list` leaves it out: only an audit can run it."""

    def __init__(
        self, *, sites: list[str], urls: Mapping[int, str], problems: dict[int, str | None]
    ) -> None:
        """It fills `problems` with None for each URL that works, and leaves out those in doubt."""
        super().__init__("link-check")
        self.named_urls = sites
        self.crawl_session: Session | None = None
        self.crawl_outcome = Outcome()
        self._urls = urls
        self._problems = problems

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        apply_defaults(crawler.settings)
        spider.crawl_session = open_session(crawler.settings, spider.named_urls)
        check_settings(crawler.settings)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        by_host: defaultdict[str, list[int]] = defaultdict(list)
        for url_id, url in self._urls.items():
            by_host[host_key(url)].append(url_id)
        gate = asyncio.Semaphore(_HOSTS_AT_ONCE)
        guard = ActionRules.from_settings(self.settings).guard(self.named_urls)

        async def check(url_ids: list[int]) -> None:
            async with gate:
                for url_id in url_ids:
                    url = self._urls[url_id]
                    self._note(url_id, await follow_redirects(self.crawler, url, guard))

        try:
            await asyncio.gather(*map(check, by_host.values()))
        except HaltError as error:
            say(f"Error: {error}")
            self.crawl_outcome.problems.append(str(error))
        return
        yield

    def _note(self, url_id: int, chain: RedirectChain) -> None:
        if chain.last and not chain.last.redirect_to:
            if (status := chain.last.fetched.status) not in _REFUSALS:
                problem = f"{status} {responses.get(status, '')}".strip()
                self._problems[url_id] = problem if status >= 400 else None
        elif chain.failure and chain.failure[0] in _BROKEN:
            self._problems[url_id] = chain.failure[1]
