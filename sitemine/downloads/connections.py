"""Connections for the download handler: a pool for each origin, and whom TLS trusts."""

import socket
import ssl
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property

import aiohttp
from aiohttp.abc import ResolveResult
from scrapy.resolver import dnscache
from scrapy.settings import BaseSettings

# Browsers take 256 kB of headers. A long Content-Security-Policy is enough to pass aiohttp's 8 kB.
_LARGEST_HEADER = 256 * 1024
_MOST_HEADERS = 2000
_IDLE_POOLS_KEPT = 16


class Pools:
    """Only the origins that were used last keep their connections, so that few files are open."""

    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings
        self._sessions: dict[str, aiohttp.ClientSession] = {}
        """By origin, the one that was used last at the end."""
        self._requests: Counter[str] = Counter()

    @asynccontextmanager
    async def session_for(self, origin: str) -> AsyncIterator[aiohttp.ClientSession]:
        session = self._sessions.pop(origin, None) or self._new_session(origin)
        self._sessions[origin] = session
        self._requests[origin] += 1
        try:
            if len(self._sessions) > _IDLE_POOLS_KEPT:
                await self.close_idle(keep=_IDLE_POOLS_KEPT)
            yield session
        finally:
            self._requests[origin] -= 1

    async def close_idle(self, *, keep: int = 0) -> None:
        idle = [origin for origin in self._sessions if not self._requests[origin]]
        sessions = [self._sessions.pop(origin) for origin in idle[: max(0, len(idle) - keep)]]
        self._requests = +self._requests
        for session in sessions:
            await session.close()

    async def close(self) -> None:
        self._requests.clear()
        await self.close_idle()

    def _new_session(self, origin: str) -> aiohttp.ClientSession:
        address = self._settings["DOWNLOAD_BIND_ADDRESS"]
        connector = aiohttp.TCPConnector(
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
            max_line_size=_LARGEST_HEADER,
            max_field_size=_LARGEST_HEADER,
            max_headers=_MOST_HEADERS,
        )

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        settings = self._settings
        context = ssl.create_default_context()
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
