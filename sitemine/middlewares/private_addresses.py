"""Keep a crawl off private networks, unless the user named the host."""

import asyncio
import ipaddress
import socket
from collections.abc import Iterable
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.resolver import dnscache

from sitemine.downloads.failures import RefusedError
from sitemine.reasons import Reason

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_private(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return not ip.is_global or ip.is_multicast


class AddressGuard:
    """Refuses each request, redirects and robots.txt included, whose host is private."""

    def __init__(self, named_urls: Iterable[str]) -> None:
        self._named = {_host(url).removeprefix("www.") for url in named_urls}
        self._verdicts: dict[str, asyncio.Task[bool]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        named = getattr(crawler.spider, "named_urls", None)
        if not named or crawler.settings.getbool("SITEMINE_ALLOW_PRIVATE"):
            raise NotConfigured
        return cls(named)

    async def process_request(self, request: Request) -> None:
        host = _host(request.url)
        if request.meta.get("is_start_request"):
            self._named.add(host.removeprefix("www."))
        if host.removeprefix("www.") in self._named:
            return
        if host not in self._verdicts:
            self._verdicts[host] = asyncio.create_task(_resolves_to_private(host))
        if await asyncio.shield(self._verdicts[host]):
            raise RefusedError(Reason.PRIVATE_ADDRESS, f"{host} is a private or loopback address")


def _host(url: str) -> str:
    return urlsplit(url).hostname or ""


async def _resolves_to_private(host: str) -> bool:
    try:
        return is_private(host)
    except ValueError:
        if host.rstrip(".").rpartition(".")[2] == "localhost":
            return True
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        # The download will fail in the same way, or a proxy knows the name.
        return False
    addresses = [str(entry[4][0]) for entry in found]
    if any(map(is_private, addresses)):
        return True
    # Connect to an address that was checked, and not to whatever a second lookup gives.
    dnscache[host] = min(addresses, key=lambda address: ":" in address)
    return False
