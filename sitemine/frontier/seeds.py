"""From what the user typed to the pages where the crawl starts."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from scrapy.crawler import Crawler

from sitemine.downloads.redirects import RedirectChain, follow_redirects
from sitemine.errors import UsageError
from sitemine.page.urls import host_key, is_loopback, normalise
from sitemine.reasons import Reason

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(?!\d+(?:[/?#]|$))")
_HOST = re.compile(r"(?:[\w-]+\.)*[\w-]+\.?(?::\d+)?|\[[0-9a-f:.]+\](?::\d+)?")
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
class SiteSeeds:
    """The seeds of one site, by what came of fetching them."""

    reached: list[RedirectChain] = field(default_factory=list)
    failed: list[RedirectChain] = field(default_factory=list)
    untried: list[str] = field(default_factory=list)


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


async def resolve_seeds(
    crawler: Crawler, seeds: Sequence[Seed], max_pages: int | None
) -> list[SiteSeeds]:
    """Follow seeds to their final addresses, which set the scope, and group those by host.

    Of a long list, only each host's first seeds are followed here. The rest join the queue.
    """
    by_host: defaultdict[str, list[Seed]] = defaultdict(list)
    for seed in dict.fromkeys(seeds):
        by_host[host_key(seed.url)].append(seed)
    enough = min(_FOLLOWED_PER_HOST, max_pages or _FOLLOWED_PER_HOST)
    sites: defaultdict[str, SiteSeeds] = defaultdict(SiteSeeds)
    gate = asyncio.Semaphore(_AT_ONCE)

    async def resolve_host(group: list[Seed]) -> list[RedirectChain]:
        chains: list[RedirectChain] = []
        async with gate:
            for seed in group:
                chains.append(await _follow_seed(crawler, seed))
                if len(chains) >= enough and any(not chain.failure for chain in chains):
                    break
        return chains

    results = await asyncio.gather(*map(resolve_host, by_host.values()))
    for group, chains in zip(by_host.values(), results, strict=True):
        for chain in chains:
            site = sites[host_key(chain.url)]
            (site.failed if chain.failure else site.reached).append(chain)
        if rest := group[len(chains) :]:
            reached = next(chain for chain in chains if not chain.failure)
            sites[host_key(reached.url)].untried.extend(
                _with_scheme_of(reached.url, seed) for seed in rest
            )
    return list(sites.values())


def failure_message(chain: RedirectChain) -> str:
    """The cause and the cure, for a seed that led to no page."""
    assert chain.failure
    reason, cause = chain.failure
    cure = _CURES.get(reason, "Check the address in a browser.")
    return f"Cannot crawl {chain.url}: {cause}. {cure}"


async def _follow_seed(crawler: Crawler, seed: Seed) -> RedirectChain:
    chain = await follow_redirects(crawler, seed.url)
    if seed.fallback and _got_no_answer(chain):
        second = await follow_redirects(crawler, seed.fallback)
        return chain if _got_no_answer(second) else second
    return chain


def _got_no_answer(chain: RedirectChain) -> bool:
    reason = chain.failure and chain.failure[0]
    return not chain.hops and reason in (Reason.UNREACHABLE, Reason.TOO_SLOW)


def _with_scheme_of(url: str, seed: Seed) -> str:
    return seed.fallback if seed.fallback and seed.fallback[:5] == url[:5] else seed.url
