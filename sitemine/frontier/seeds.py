"""From what the user typed to the pages where the crawl starts."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scrapy.crawler import Crawler

from sitemine.downloads.redirects import RedirectChain, follow_redirects
from sitemine.downloads.session import session_of
from sitemine.errors import UsageError
from sitemine.frontier.actions import Guard
from sitemine.frontier.lockout import why_locked_out
from sitemine.frontier.scope import UrlRules
from sitemine.reasons import Reason
from sitemine.urls.identity import host_key, is_loopback, normalise
from sitemine_analysis.addresses import route

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(?!\d+(?:[/?#]|$))")
_HOST = re.compile(r"(?:[\w-]+\.)*[\w-]+\.?(?::\d+)?|\[[0-9a-f:.]+\](?::\d+)?")
_FOLLOWED_PER_HOST = 20
_FORBIDDEN = 403
_CURES = {
    Reason.ROBOTS: "If the site is yours, allow sitemine there or pass -s ROBOTSTXT_OBEY=False.",
    Reason.ROBOTS_UNAVAILABLE: "Try again later.",
    Reason.PRIVATE_ADDRESS: "Name that address itself, or pass -s SITEMINE_ALLOW_PRIVATE=True.",
    **dict.fromkeys(
        (Reason.TOO_LARGE, Reason.TOO_DEEP, Reason.TOO_MANY_LINKS, Reason.TOO_SLOW),
        "Raise that setting, or start from another page.",
    ),
    Reason.TOO_MANY_ELEMENTS: "Raise that setting, or start from another page.",
    Reason.ACTION: "If that address is only a page, let it in with SITEMINE_ALLOW_ACTIONS.",
    Reason.CHALLENGE: "Ask the site's owner to let sitemine in, or pass a browser's --cookie.",
    Reason.PROXY_FAILED: "Check http_proxy, https_proxy and all_proxy in the environment.",
    Reason.UNREACHABLE: "Check the address and your connection.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Seed:
    url: str
    fallback: str | None = None
    """The same address with the other scheme, if the user gave none."""

    @property
    def addresses(self) -> tuple[str, ...]:
        return (self.url, self.fallback) if self.fallback else (self.url,)


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteSeeds:
    """The seeds of one site, by what came of fetching them."""

    host: str = ""
    reached: list[RedirectChain] = field(default_factory=list)
    failed: list[RedirectChain] = field(default_factory=list)
    untried: list[str] = field(default_factory=list)

    def starts(self, *, is_list: bool) -> list[str]:
        """The URLs that set the scope. There are none if the site cannot be crawled."""
        if is_list:
            # An error is as good an answer as a page, unless it comes from a login.
            reasons = {chain.failure[0] for chain in self.failed if chain.hops and chain.failure}
            if self.reached or reasons - {Reason.LOCKED_OUT}:
                return [chain.first_url for chain in (*self.reached, *self.failed)] + self.untried
        urls = list(map(_start_of, self.reached))
        return urls + [url for url in self.untried if host_key(url) == self.host]


def _start_of(chain: RedirectChain) -> str:
    """Where a seed leads. A folder stays one on a host that drops the last slash."""
    asked, found = (url.partition("?")[0] for url in (chain.first_url, chain.url))
    folder_name = asked.endswith("/") and route(asked)[-1:]
    is_bare = folder_name == (found.rpartition("/")[2],) and not found.startswith(asked)
    return f"{found}/" if is_bare else chain.url


def read_seed(text: str) -> Seed:
    typed = text.strip().strip("<>\"'")
    # First, since the next error repeats the address.
    if re.match(r"(?:\w+://)?[^/?#]*@", typed) and not typed.startswith("mailto:"):
        raise UsageError(
            "A user name or password in the address would be stored. Pass --auth USER:PASSWORD."
        )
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
    if has_scheme:
        return Seed(url=url)
    plain = normalise(f"http://{typed.removeprefix('//')}") or url
    return Seed(url=plain, fallback=url) if is_loopback(url) else Seed(url=url, fallback=plain)


class SeedResolver:
    """Follows seeds to their final addresses, which set the scope."""

    def __init__(self, crawler: Crawler, rules: UrlRules, max_pages: int | None) -> None:
        self._crawler = crawler
        self._rules = rules
        self._enough = 1 if rules.is_list else min(_FOLLOWED_PER_HOST, max_pages or sys.maxsize)

    async def resolve(self, seeds: Sequence[Seed]) -> list[SiteSeeds]:
        """From the seeds of one host, those of each host that they lead to.

        Of a long list, only the first seeds are followed here. The rest join the queue.
        """
        guard = self._rules.actions.guard(seed.url for seed in seeds)
        chains: list[RedirectChain] = []
        for seed in seeds:
            chains.append(await self._follow(seed, guard))
            if len(chains) >= self._enough and any(not chain.failure for chain in chains):
                break
        sites: dict[str, SiteSeeds] = {}
        for chain in chains:
            host = host_key(self._address(chain))
            site = sites.setdefault(host, SiteSeeds(host=host))
            (site.failed if chain.failure else site.reached).append(chain)
        if rest := seeds[len(chains) :]:
            address = self._address(next(chain for chain in chains if not chain.failure))
            sites[host_key(address)].untried.extend(_with_scheme_of(address, s) for s in rest)
        return list(sites.values())

    def _address(self, chain: RedirectChain) -> str:
        return chain.first_url if self._rules.is_list or chain.failure else chain.url

    async def _follow(self, seed: Seed, guard: Guard) -> RedirectChain:
        def refusal(url: str) -> Reason | None:
            # A seed that redirects to an administration area lies in one.
            return Reason.ACTION if guard(url) == Reason.ACTION else None

        chain = await follow_redirects(self._crawler, seed.url, refusal)
        if seed.fallback and _got_no_answer(chain):
            second = await follow_redirects(self._crawler, seed.fallback, refusal)
            chain = chain if _got_no_answer(second) else second
        if not chain.failure and self._crawler.settings.getbool("SITEMINE_ACCEPT"):
            return chain
        if cause := why_locked_out(chain, session_of(self._crawler.spider)):
            return replace(chain, failure=(Reason.LOCKED_OUT, cause))
        return chain


def failure_message(chain: RedirectChain) -> str:
    """The cause and the cure, for a seed that led to no page."""
    assert chain.failure
    reason, cause = chain.failure
    if reason == Reason.LOCKED_OUT:
        return f"Cannot crawl {chain.first_url}: {cause}"
    cure = _CURES.get(reason, "Check the address in a browser.")
    if chain.last and chain.last.fetched.status == _FORBIDDEN:
        cure += " If it needs a login, pass --login, --cookie, --auth or --header."
    return f"Cannot crawl {chain.url}: {cause}. {cure}"


def _got_no_answer(chain: RedirectChain) -> bool:
    reason = chain.failure and chain.failure[0]
    return not chain.hops and reason in (Reason.UNREACHABLE, Reason.TOO_SLOW)


def _with_scheme_of(url: str, seed: Seed) -> str:
    return seed.fallback if seed.fallback and seed.fallback[:5] == url[:5] else seed.url
