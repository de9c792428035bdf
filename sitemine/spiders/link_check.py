"""Ask whether links and resources work. Nothing of what they hold is stored."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from http.client import responses
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler

from sitemine.config.checks import check_settings
from sitemine.downloads.failures import HaltError
from sitemine.downloads.redirects import RedirectChain, follow_redirects
from sitemine.downloads.seed_tokens import SeedTokens
from sitemine.downloads.session import Session
from sitemine.frontier.actions import ActionRules
from sitemine.items import ParsedResponse
from sitemine.output.terminal import counted, say
from sitemine.reasons import Reason
from sitemine.spiders.configure import apply_defaults, turn_off_idle_components
from sitemine.spiders.logins import open_session
from sitemine.store.pages.links import Answer
from sitemine.urls.identity import host_key
from sitemine_analysis.audit.checks.dead_fragments import dead_fragments

_REQUESTS_AT_ONCE = 32
# These turn a robot away, and say nothing about the page.
_REFUSALS = (401, 403, 405, 406, 429, 451, 999)
_BROKEN = (Reason.UNREACHABLE, Reason.TOO_SLOW, Reason.ERROR)


@dataclass(slots=True)
class Answers:
    by_url_id: dict[int, Answer] = field(default_factory=dict)
    """Those in doubt are left out."""
    is_complete: bool = False
    problem: str | None = None


class LinkCheckSpider(Spider):
    """The class has no `name`, so that `scrapy list` leaves it out: only an audit can run it."""

    gives_up_on_busy_hosts = True

    def __init__(
        self,
        *,
        sites: list[str],
        urls: Mapping[int, str],
        fragments: Mapping[int, Collection[str]],
        found: Answers,
    ) -> None:
        """It fills `found`."""
        super().__init__("link-check")
        self.named_urls = sites
        self.crawl_session: Session | None = None
        self._urls = urls
        self._fragments = fragments
        self._found, self._answers = found, found.by_url_id
        self._proxy_failures: list[str] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        apply_defaults(crawler.settings)
        turn_off_idle_components(crawler.settings)
        spider.crawl_session = open_session(crawler.settings, spider.named_urls, SeedTokens())
        check_settings(crawler.settings)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        by_host: defaultdict[str, list[int]] = defaultdict(list)
        for url_id, url in self._urls.items():
            by_host[host_key(url)].append(url_id)
        gate = asyncio.Semaphore(_REQUESTS_AT_ONCE)
        guard = ActionRules.from_settings(self.settings).guard(self.named_urls)

        async def check(url_ids: Iterator[int]) -> None:
            async with gate:
                for url_id in url_ids:
                    url = self._urls[url_id]
                    self._note(url_id, await follow_redirects(self.crawler, url, guard))

        # A stranger's host gets one request at a time, and the site's own what its crawl did.
        own = dict.fromkeys(
            map(host_key, self.named_urls), self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        )
        lanes = [lane for host, ids in by_host.items() for lane in [iter(ids)] * own.get(host, 1)]
        try:
            await asyncio.gather(*map(check, lanes))
            self._judge_proxy()
            self._found.is_complete = True
        except HaltError as error:
            self._found.problem = str(error)
        return
        yield

    def _note(self, url_id: int, chain: RedirectChain) -> None:
        if chain.last and not chain.last.redirect_to:
            if chain.last.fetched.status not in _REFUSALS:
                self._answers[url_id] = _answer(chain.last, self._fragments.get(url_id, ()))
        elif chain.failure and chain.failure[0] in _BROKEN:
            self._answers[url_id] = Answer(chain.failure[1])
        elif chain.failure and chain.failure[0] == Reason.PROXY_FAILED:
            self._proxy_failures.append(chain.failure[1])

    def _judge_proxy(self) -> None:
        """A proxy may bar some hosts. If it let nothing out, the check must not pass for done."""
        if not self._proxy_failures:
            return
        own = set(map(host_key, self.named_urls))
        problem = f"{counted(len(self._proxy_failures), 'URL')}, since {self._proxy_failures[0]}"
        if all(host_key(self._urls[url_id]) in own for url_id in self._answers):
            raise HaltError(f"Cannot check {problem}. Check http_proxy and https_proxy.")
        say(f"Could not check {problem}.")


def _answer(last: ParsedResponse, fragments: Collection[str]) -> Answer:
    fetched, page = last.fetched, last.page
    if (status := fetched.status) >= 400:
        return Answer(f"{status} {responses.get(status, '')}".strip(), status)
    dead: Collection[str] = ()
    if fragments and page and page.markup and not (page.needs_scripts or fetched.truncated):
        dead = dead_fragments(page.markup.element_names(), fragments)
    return Answer(None, status, fetched.size or None, dead)
