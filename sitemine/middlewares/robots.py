"""robots.txt, by RFC 9309.

Scrapy's own middleware crawls on when the file answers 503 or not at all, and lets a group
for "site" apply to "sitemine".
"""

import asyncio
import re
from dataclasses import dataclass
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler

from sitemine import signals
from sitemine.downloads.failures import RefusedError, explain
from sitemine.downloads.meta import LEAST_DELAY
from sitemine.downloads.requests import download_file
from sitemine.errors import SitemineError
from sitemine.page.decoding import decode_text
from sitemine.page.directives import ROBOT_NAME
from sitemine.page.urls import is_web, normalise, origin
from sitemine.reasons import Reason

_OUTAGES = (Reason.UNREACHABLE, Reason.TOO_SLOW, Reason.PRIVATE_ADDRESS)
_LARGEST_FILE = 1024 * 1024
_AGENT_LINE = re.compile(r"^([ \t]*user[- ]?agent[ \t]*:?[ \t]*)([^\s#:][^#\r\n]*)", re.I | re.M)
_TOKEN = re.compile(r"[A-Za-z_-]*")


@dataclass(frozen=True, slots=True, kw_only=True)
class Robots:
    """One origin's rules. With an `outage`, they are unknown and nothing may be fetched."""

    rules: Protego
    outage: tuple[Reason, str] | None = None


def parse_robots(text: str, name: str) -> Protego:
    """Protego takes any prefix of our name for us, so give it only whole product tokens."""

    def whole_token(line: re.Match[str]) -> str:
        token = _TOKEN.match(line[2])
        if token and token[0].lower() == name.lower():
            return line[1] + name
        return line[1] + ("*" if line[2].split()[0] == "*" else "-")

    return Protego.parse(_AGENT_LINE.sub(whole_token, "\n".join(text.splitlines())))


class RobotsMiddleware:
    def __init__(self, crawler: Crawler, *, name: str, obey: bool) -> None:
        self._crawler = crawler
        self._name = name
        self._obey = obey
        self._origins: dict[str, asyncio.Task[Robots]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        name = settings.get("ROBOTSTXT_USER_AGENT") or ROBOT_NAME
        middleware = cls(crawler, name=name, obey=settings.getbool("ROBOTSTXT_OBEY"))
        crawler.signals.connect(middleware.forget, signals.snapshot_closed)
        return middleware

    async def process_request(self, request: Request) -> None:
        if not self._obey or request.meta.get("dont_obey_robotstxt") or not is_web(request.url):
            return
        robots = await self.robots_for(request.url)
        if robots.outage:
            raise RefusedError(*robots.outage)
        if not robots.rules.can_fetch(request.url, self._name):
            raise RefusedError(Reason.ROBOTS, "robots.txt forbids it")
        if delay := robots.rules.crawl_delay(self._name):
            request.meta[LEAST_DELAY] = delay

    async def robots_for(self, url: str) -> Robots:
        key = origin(normalise(url) or f"{url}/")
        if key not in self._origins:
            self._origins[key] = asyncio.create_task(self._download(f"{key}/robots.txt"))
        return await asyncio.shield(self._origins[key])

    def forget(self, site: str) -> None:
        """So that memory does not grow with the number of sites."""
        if normalise(site) and (task := self._origins.get(origin(site))) and task.done():
            del self._origins[origin(site)]

    def forget_outages(self) -> None:
        """So that the next request asks again."""
        self._origins = {
            key: task
            for key, task in self._origins.items()
            if not (task.done() and task.result().outage)
        }

    async def _download(self, url: str) -> Robots:
        no_rules = Protego.parse("")
        try:
            fetched = await download_file(self._crawler, url, dont_obey_robotstxt=True)
        except SitemineError:
            del self._origins[origin(url)]
            raise
        except Exception as error:
            reason, cause = explain(error)
            outage = (reason, cause) if reason in _OUTAGES else None
            return Robots(rules=no_rules, outage=outage)
        if fetched.status >= 500 or fetched.status == 429:
            cause = f"its robots.txt answered {fetched.status}, which forbids all crawling for now"
            return Robots(rules=no_rules, outage=(Reason.ROBOTS_UNAVAILABLE, cause))
        if fetched.status >= 300:
            return Robots(rules=no_rules)
        return Robots(rules=parse_robots(decode_text(fetched.body[:_LARGEST_FILE]), self._name))
