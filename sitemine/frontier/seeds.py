"""From what the user typed to the pages where the crawl starts."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from http.client import responses

from scrapy.crawler import Crawler

from sitemine.config import page_limits
from sitemine.downloads.failures import explain
from sitemine.downloads.requests import as_fetched, page_request
from sitemine.errors import DatabaseError, UsageError
from sitemine.items import PageItem, read_response
from sitemine.page.urls import host_key, is_loopback, normalise
from sitemine.reasons import Reason

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(?!\d+(?:[/?#]|$))")
_HOST = re.compile(r"(?:[\w-]+\.)*[\w-]+\.?(?::\d+)?|\[[0-9a-f:.]+\](?::\d+)?")
_MOST_REDIRECTS = 20
_FOLLOWED_PER_HOST = 20
_AT_ONCE = 16
_CURES = {
    Reason.ROBOTS: "If the site is yours, allow sitemine there or pass -s ROBOTSTXT_OBEY=False.",
    Reason.ROBOTS_UNAVAILABLE: "Try again later.",
    Reason.PRIVATE_ADDRESS: "Name that address itself, or pass -s SITEMINE_ALLOW_PRIVATE=True.",
    **dict.fromkeys(
        (Reason.TOO_LARGE, Reason.TOO_DEEP, Reason.TOO_MANY_LINKS, Reason.TOO_SLOW),
        "Raise that setting, or start from another page.",
    ),
    Reason.UNREACHABLE: "Check the address and your connection.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Seed:
    url: str
    fallback: str | None = None
    """The same address with the other scheme, if the user gave none."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RedirectChain:
    """Where a seed led."""

    url: str
    items: list[PageItem] = field(default_factory=list)
    """The redirects on the way, then the last response."""
    failure: tuple[Reason, str] | None = None

    @property
    def problem(self) -> str:
        assert self.failure
        reason, cause = self.failure
        cure = _CURES.get(reason, "Check the address in a browser.")
        return f"Cannot crawl {self.url}: {cause}. {cure}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Start:
    """How one site's crawl begins."""

    landings: list[RedirectChain] = field(default_factory=list)
    """The seeds that reached a page."""
    failures: list[RedirectChain] = field(default_factory=list)
    further_seeds: list[str] = field(default_factory=list)


def read_seed(text: str) -> Seed:
    typed = text.strip().strip("<>\"'")
    has_scheme = _SCHEME.match(typed)
    url = normalise(typed if has_scheme else f"https://{typed.removeprefix('//')}")
    is_path = typed.startswith((".", "~")) or re.match("/(?!/)", typed)
    if url is None or is_path or not _HOST.fullmatch(host_key(url)):
        hint = (
            " To read files, use: sitemine import" if is_path or typed.startswith("file:") else ""
        )
        raise UsageError(
            f"{text!r} is not a web address. Give one like https://example.org/.{hint}"
        )
    if re.match(r"(?:\w+://)?[^/?#]*@", typed):
        raise UsageError(
            "A user name or password in the address would be stored. Give them as the settings "
            "HTTPAUTH_USER, HTTPAUTH_PASS and HTTPAUTH_DOMAIN."
        )
    if has_scheme:
        return Seed(url=url)
    plain = normalise(f"http://{typed.removeprefix('//')}") or url
    return Seed(url=plain, fallback=url) if is_loopback(url) else Seed(url=url, fallback=plain)


async def land(crawler: Crawler, seeds: Sequence[Seed], max_pages: int | None) -> list[Start]:
    """Follow seeds to their final addresses, which set the scope, and group those by host.

    Of a long list, only each host's first seeds are followed here. The rest join the queue.
    """
    by_host: defaultdict[str, list[Seed]] = defaultdict(list)
    for seed in dict.fromkeys(seeds):
        by_host[host_key(seed.url)].append(seed)
    first = min(_FOLLOWED_PER_HOST, max_pages or _FOLLOWED_PER_HOST)
    starts: defaultdict[str, Start] = defaultdict(Start)
    gate = asyncio.Semaphore(_AT_ONCE)

    async def land_host(group: list[Seed]) -> list[RedirectChain]:
        landings: list[RedirectChain] = []
        async with gate:
            for seed in group:
                landings.append(await _follow_seed(crawler, seed))
                if len(landings) >= first and any(not found.failure for found in landings):
                    break
        return landings

    results = await asyncio.gather(*map(land_host, by_host.values()))
    for group, landings in zip(by_host.values(), results, strict=True):
        for landing in landings:
            start = starts[host_key(landing.url)]
            (start.failures if landing.failure else start.landings).append(landing)
        if rest := group[len(landings) :]:
            reached = next(landing for landing in landings if not landing.failure)
            starts[host_key(reached.url)].further_seeds.extend(
                _with_scheme_of(reached.url, seed) for seed in rest
            )
    return list(starts.values())


async def follow(
    crawler: Crawler, url: str, refusal: Callable[[str], Reason | None] = lambda url: None
) -> RedirectChain:
    """Fetch a URL and its redirects, but none for which `refusal` gives a reason."""
    items: list[PageItem] = []
    while len(items) < _MOST_REDIRECTS and all(item.url != url for item in items):
        if reason := refusal(url):
            return RedirectChain(url=url, items=items, failure=(reason, f"it leads to {reason}"))
        try:
            response = await crawler.engine.download_async(page_request(url))
            items.append(read_response(as_fetched(url, response), page_limits(crawler.settings)))
        except DatabaseError:
            raise
        except Exception as error:
            return RedirectChain(url=url, items=items, failure=explain(error))
        if not (target := normalise(items[-1].redirect_to or "")):
            cause = _why_no_page(items[-1])
            return RedirectChain(
                url=url, items=items, failure=(Reason.ERROR, cause) if cause else None
            )
        url = target
    return RedirectChain(url=url, items=items, failure=(Reason.ERROR, "it redirects in a loop"))


async def _follow_seed(crawler: Crawler, seed: Seed) -> RedirectChain:
    landing = await follow(crawler, seed.url)
    if seed.fallback and _got_no_answer(landing):
        second = await follow(crawler, seed.fallback)
        return landing if _got_no_answer(second) else second
    return landing


def _got_no_answer(landing: RedirectChain) -> bool:
    reason = landing.failure and landing.failure[0]
    return not landing.items and reason in (Reason.UNREACHABLE, Reason.TOO_SLOW)


def _with_scheme_of(url: str, seed: Seed) -> str:
    return seed.fallback if seed.fallback and seed.fallback[:5] == url[:5] else seed.url


def _why_no_page(item: PageItem) -> str | None:
    if item.status >= 300:
        return f"the server answered {item.status} {responses.get(item.status, '')}".strip()
    if item.parsed.document is None:
        return f"it is {item.content_type or 'a file'}, not an HTML page"
    return None
