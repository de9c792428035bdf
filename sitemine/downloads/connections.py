"""Connections for the download handler: a pool for each origin, and whom TLS trusts."""

import socket
import ssl
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property

import aiohttp
import certifi
from aiohttp.abc import ResolveResult
from scrapy.resolver import dnscache
from scrapy.settings import BaseSettings

from sitemine.config.certificates import read_certificates
from sitemine.downloads.lenient_http import LARGEST_HEAD, LenientConnector
from sitemine.downloads.open_files import room_for_sites

_MOST_HEADERS = 2000


class Pools:
    """Only the origins that were used last keep their connections, so that few files are open."""

    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings
        self._most_pools = room_for_sites(settings)
        self._sessions: dict[str, aiohttp.ClientSession] = {}
        """By origin, the one that was used last at the end."""
        self._requests: Counter[str] = Counter()

    @asynccontextmanager
    async def session_for(self, origin: str) -> AsyncIterator[aiohttp.ClientSession]:
        session = self._sessions.pop(origin, None) or self._new_session(origin)
        self._sessions[origin] = session
        self._requests[origin] += 1
        try:
            if len(self._sessions) > self._most_pools:
                await self.close_idle(keep=self._most_pools)
            yield session
        finally:
            self._requests[origin] -= 1

    async def close_idle(self, *, keep: int = 0) -> None:
        """Until only `keep` pools are left, or all are busy."""
        idle = [origin for origin in self._sessions if not self._requests[origin]]
        excess = max(0, len(self._sessions) - keep)
        sessions = [self._sessions.pop(origin) for origin in idle[:excess]]
        self._requests = +self._requests
        for session in sessions:
            await session.close()

    async def close(self) -> None:
        self._requests.clear()
        await self.close_idle()

    def _new_session(self, origin: str) -> aiohttp.ClientSession:
        address = self._settings["DOWNLOAD_BIND_ADDRESS"]
        connector = LenientConnector(
            # Scrapy's downloader is what limits the open requests.
            limit=0,
            ssl=self._tls if origin.startswith("https:") else True,
            resolver=_CheckedResolver(),
            local_addr=(address, 0) if isinstance(address, str) else address,
        )
        return aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            max_line_size=LARGEST_HEAD,
            max_field_size=LARGEST_HEAD,
            max_headers=_MOST_HEADERS,
        )

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        settings = self._settings
        context = ssl.create_default_context()
        # Python 3.13 sets this, and then refuses company authorities that browsers and curl take.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        # Some builds of Python, such as python.org's for macOS, find no roots in the system.
        context.load_verify_locations(certifi.where())
        if own := settings["SITEMINE_CA_FILE"]:
            context.load_verify_locations(cadata=read_certificates(own))
        if not settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        if ciphers := settings["DOWNLOADER_CLIENT_TLS_CIPHERS"]:
            context.set_ciphers(ciphers)
        if lowest := settings["DOWNLOAD_TLS_MIN_VERSION"]:
            context.minimum_version = _tls_version(lowest)
        if highest := settings["DOWNLOAD_TLS_MAX_VERSION"]:
            context.maximum_version = _tls_version(highest)
        return context


def _tls_version(name: str) -> ssl.TLSVersion:
    return ssl.TLSVersion[name.removesuffix(".0").replace(".", "_")]


class _CheckedResolver(aiohttp.ThreadedResolver):
    """Gives the address that `AddressGuard` checked, and not that of a second lookup."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(dnscache.get(host, host), port, family)
        return [entry | {"hostname": host} for entry in found]
