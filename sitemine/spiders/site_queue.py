"""Work through the hosts of a crawl, a bounded number at a time."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator

from sitemine.frontier.scope import Scope
from sitemine.frontier.seeds import Seed, SiteSeeds
from sitemine.urls.identity import host_key


class SiteQueue:
    """Each site is finished as it ends, and the next host takes its place."""

    def __init__(
        self,
        *,
        at_once: int,
        resolve: Callable[[list[Seed]], Awaitable[list[SiteSeeds]]],
        crawl: Callable[[SiteSeeds], Awaitable[Scope | None]],
    ) -> None:
        self.open_hosts = 0
        self._at_once = at_once
        self._resolve = resolve
        self._crawl = crawl
        self._scopes: dict[str, Scope | None] = {}
        """By host, for those that are taken. None until the host's crawl has ended."""
        self._redirected: defaultdict[str, list[Seed]] = defaultdict(list)
        """Seeds that lead to a host which has seeds of its own, and so must wait for it."""

    async def run(self, seeds: Iterable[Seed]) -> None:
        by_host: defaultdict[str, list[Seed]] = defaultdict(list)
        for seed in dict.fromkeys(seeds):
            by_host[host_key(seed.url)].append(seed)
        self._scopes = dict.fromkeys(by_host)
        await self._work_through(by_host)
        redirected, self._redirected = self._redirected, defaultdict(list)
        await self._work_through(redirected)

    async def _work_through(self, by_host: dict[str, list[Seed]]) -> None:
        waiting = iter(by_host.items())
        workers = [
            asyncio.create_task(self._work(waiting))
            for _ in range(min(self._at_once, len(by_host)))
        ]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()

    async def _work(self, waiting: Iterator[tuple[str, list[Seed]]]) -> None:
        for host, seeds in waiting:
            self.open_hosts += 1
            for site in await self._resolve(seeds):
                await self._take(host, site)
            self.open_hosts -= 1

    async def _take(self, own_host: str, site: SiteSeeds) -> None:
        earlier = self._scopes.get(site.host)
        if site.reached and site.host != own_host and site.host in self._scopes:
            self._redirected[site.host] += [Seed(url=chain.first_url) for chain in site.reached]
            self._redirected[site.host] += [Seed(url=url) for url in site.untried]
        elif not (earlier and site.reached and all(earlier.holds(c.url) for c in site.reached)):
            self._scopes.setdefault(site.host, None)
            self._scopes[site.host] = await self._crawl(site) or earlier
