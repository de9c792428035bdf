"""robots.txt, by RFC 9309.

Scrapy's own middleware crawls on when the file answers 503 or not at all, and lets a group
for "site" apply to "sitemine".
"""

import asyncio
import re
import time
from dataclasses import dataclass, field
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from sitemine import signals
from sitemine.downloads.failures import RefusedError, explain
from sitemine.downloads.meta import LEAST_DELAY
from sitemine.downloads.requests import download_file
from sitemine.errors import SitemineError
from sitemine.output.terminal import say
from sitemine.page.decoding import decode_text
from sitemine.page.directives import ROBOT_NAME
from sitemine.reasons import Reason
from sitemine.urls.identity import is_web, normalise, origin

_OUTAGES = (Reason.UNREACHABLE, Reason.TOO_SLOW, Reason.PRIVATE_ADDRESS, Reason.PROXY_FAILED)
_LARGEST_FILE = 1024 * 1024
_AGENT_LINE = re.compile(r"^([ \t]*user[- ]?agent[ \t]*:?[ \t]*)([^\s#:][^#\r\n]*)", re.I | re.M)
# The RFC's tokens have no digits, but some robots' names do.
_TOKENS = (re.compile(r"[a-z_-]+"), re.compile(r"[\w-]+"))
_PRODUCT = re.compile(r"^[\w-]+|(?<=[\s(])[\w-]+(?=/)|(?<=compatible; )[\w-]+")
_IN_ANY_BROWSER = frozenset({"mozilla", "applewebkit", "chrome", "safari", "gecko", "firefox"})
_LARGEST_DOWNLOAD = 32 * _LARGEST_FILE
_SECONDS_KEPT = 24 * 60 * 60
_DELAY_WORTH_SAYING = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Robots:
    """One origin's rules. With an `outage`, they are unknown and nothing may be fetched."""

    rules: Protego
    outage: tuple[Reason, str] | None = None
    read_at: float = field(default_factory=lambda: time.monotonic())


def parse_robots(text: str, agent: str) -> Protego:
    """The rules, with the groups for `agent` filed under `ROBOT_NAME`.

    Protego takes any prefix of a name for it, so it is given only whole product tokens.
    """
    ours = set(_PRODUCT.findall(agent.lower())) - _IN_ANY_BROWSER

    def whole_token(line: re.Match[str]) -> str:
        name = line[2].lower()
        if not ours.isdisjoint(token[0] for kind in _TOKENS if (token := kind.match(name))):
            return line[1] + ROBOT_NAME
        return line[1] + ("*" if name.split()[0] == "*" else "-")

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
        if not robots.rules.can_fetch(request.url, ROBOT_NAME):
            raise RefusedError(Reason.ROBOTS, "robots.txt forbids it")
        if delay := robots.rules.crawl_delay(ROBOT_NAME):
            request.meta[LEAST_DELAY] = delay

    async def robots_for(self, url: str) -> Robots:
        key = origin(normalise(url) or f"{url}/")
        task = self._origins.get(key)
        if not task or (task.done() and time.monotonic() - task.result().read_at > _SECONDS_KEPT):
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
            fetched = await download_file(
                self._crawler, url, dont_obey_robotstxt=True, download_maxsize=_LARGEST_DOWNLOAD
            )
        except SitemineError:
            del self._origins[origin(url)]
            raise
        except Exception as error:
            reason, cause = explain(error)
            if reason in _OUTAGES:
                return Robots(rules=no_rules, outage=(reason, cause))
            # A loop of redirects, or a middleware's refusal, means that there is no file.
            if isinstance(error, IgnoreRequest) and reason != Reason.TOO_LARGE:
                return Robots(rules=no_rules)
            cause = f"its robots.txt cannot be read ({cause}), which forbids all crawling for now"
            return Robots(rules=no_rules, outage=(Reason.ROBOTS_UNAVAILABLE, cause))
        if fetched.status >= 500 or fetched.status == 429:
            cause = f"its robots.txt answered {fetched.status}, which forbids all crawling for now"
            return Robots(rules=no_rules, outage=(Reason.ROBOTS_UNAVAILABLE, cause))
        if fetched.status >= 300:
            return Robots(rules=no_rules)
        rules = parse_robots(decode_text(fetched.body[:_LARGEST_FILE]), self._name)
        if self._obey and (delay := rules.crawl_delay(ROBOT_NAME) or 0) > _DELAY_WORTH_SAYING:
            say(f"{url} asks for {delay:g} seconds between requests, so this will be slow.")
        return Robots(rules=rules)
