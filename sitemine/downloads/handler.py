"""The download handler for HTTP and HTTPS, on aiohttp.

Scrapy's usual one takes more time to start and for each page. It also loses pages that a browser
shows: those at an IPv6 address, and those with a very long or oddly named header.
"""

import asyncio
import ipaddress
import time
from http import HTTPStatus
from typing import Any

import aiohttp
import yarl
from scrapy import Request, signals
from scrapy.core.downloader.handlers import DownloadHandlerProtocol
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    ResponseDataLossError,
    StopDownload,
)
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from scrapy.utils.misc import build_from_crawler, load_object
from scrapy.utils.url import add_http_if_no_scheme
from twisted.python.failure import Failure

from sitemine.downloads.connections import Pools
from sitemine.downloads.failures import HaltError, ProxyError
from sitemine.downloads.meta import SECRET_URL
from sitemine.downloads.open_files import local_shortage

_BROWSER_HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
_TRIES_IN_SHORTAGE = 20
_SECONDS_BETWEEN_TRIES = 0.25


class HttpHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._pools = Pools(settings)
        self._largest = settings.getint("DOWNLOAD_MAXSIZE")
        self._seconds = settings.getfloat("DOWNLOAD_TIMEOUT")
        self._fails_on_data_loss = settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS")
        self._browser: DownloadHandlerProtocol | None = None
        if settings.getbool("SITEMINE_RENDER") and settings.getdict("PLAYWRIGHT_CONTEXTS"):
            self._browser = build_from_crawler(load_object(_BROWSER_HANDLER), crawler)

    async def download_request(self, request: Request) -> Response:
        if self._browser and request.meta.get("playwright"):
            return await self._browser.download_request(request)
        # Scrapy's middlewares decide on a retry by these classes.
        try:
            return await self._download_when_able(request)
        except TimeoutError as error:
            raise DownloadTimeoutError(f"Getting {request.url} took too long.") from error
        except aiohttp.ClientHttpProxyError as error:
            raise ProxyError(f"the proxy answered {error.status}") from error
        except aiohttp.ClientProxyConnectionError as error:
            raise ProxyError("the proxy could not be reached") from error
        except aiohttp.ClientConnectorDNSError as error:
            if request.meta.get("proxy"):
                raise ProxyError("the proxy's host name was not found") from error
            raise CannotResolveHostError(str(error)) from error
        except aiohttp.ClientConnectorError as error:
            is_refused = isinstance(error.os_error, ConnectionRefusedError)
            kind = DownloadConnectionRefusedError if is_refused else DownloadFailedError
            raise kind(str(error)) from error
        except aiohttp.ClientError as error:
            raise DownloadFailedError(_message_of(error)) from error

    async def close(self) -> None:
        await self._pools.close()
        if self._browser:
            await self._browser.close()

    async def _download_when_able(self, request: Request) -> Response:
        """Waits out a shortage on this machine, which must never pass for the site's failure."""
        for _ in range(_TRIES_IN_SHORTAGE):
            try:
                return await self._download(request)
            except OSError as error:
                if not (shortage := local_shortage(error)):
                    raise
            await self._pools.close_idle()
            await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
        raise HaltError(
            f"This machine could not open a connection: {shortage}. Raise `ulimit -n`, or lower "
            "CONCURRENT_REQUESTS. What was fetched is saved, and the same command resumes it."
        )

    async def _download(self, request: Request) -> Response:
        url = yarl.URL(request.meta.get(SECRET_URL, request.url), encoded=True)
        started = time.monotonic()
        async with (
            self._pools.session_for(f"{url.scheme}://{url.raw_authority}") as session,
            session.request(request.method, url, **self._options(request)) as reply,
        ):
            request.meta["download_latency"] = time.monotonic() - started
            if reply.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
                raise ProxyError(f"the proxy answered {reply.status}")
            return await self._read(request, reply)

    def _options(self, request: Request) -> dict[str, Any]:
        headers = [
            (name.decode(), value.decode(errors="replace"))
            for name, values in request.headers.items()
            for value in values
        ]
        proxy = request.meta.get("proxy")
        if proxy and proxy.lower().startswith("socks"):
            raise ProxyError("the proxy is a SOCKS one, and only HTTP proxies can be used")
        for_proxy = [pair for pair in headers if pair[0] == "Proxy-Authorization"]
        if for_proxy and not (proxy and request.url.startswith("http:")):
            # Inside a tunnel, it would reach the site.
            headers = [pair for pair in headers if pair not in for_proxy]
        seconds = request.meta.get("download_timeout", self._seconds)
        return {
            "headers": headers,
            "data": request.body or None,
            "allow_redirects": False,
            "timeout": aiohttp.ClientTimeout(total=seconds or None),
            "proxy": proxy and add_http_if_no_scheme(proxy),
            "proxy_headers": for_proxy or None,
        }

    async def _read(self, request: Request, reply: aiohttp.ClientResponse) -> Response:
        largest = request.meta.get("download_maxsize", self._largest)
        headers, expected = Headers(), reply.content_length
        for name, value in reply.raw_headers:
            headers.appendlist(name, value)
        _correct_codings(headers, reply.status)
        peer = reply.connection and reply.connection.transport
        address = peer.get_extra_info("peername") if peer else None
        chunks: list[bytes] = []
        size, flags = 0, []
        stop = self._notify(
            signals.headers_received, request, headers=headers, body_length=expected
        )
        try:
            while not stop:
                if 0 < largest < max(size, expected or 0):
                    raise DownloadCancelledError(f"{request.url} is larger than {largest} bytes.")
                if not (chunk := await reply.content.readany()):
                    break
                chunks.append(chunk)
                size += len(chunk)
                stop = self._notify(signals.bytes_received, request, data=chunk)
        except aiohttp.ClientPayloadError as error:
            if request.meta.get("download_fail_on_dataloss", self._fails_on_data_loss):
                raise ResponseDataLossError(str(error)) from error
            flags.append("dataloss")
        body = b"".join(chunks)
        response: Response = responsetypes.from_args(headers=headers, url=request.url, body=body)(
            url=request.url,
            status=reply.status,
            headers=headers,
            body=body,
            flags=[*flags, "download_stopped"] if stop else flags,
            ip_address=ipaddress.ip_address(address[0]) if address else None,
            protocol=reply.version and f"HTTP/{reply.version.major}.{reply.version.minor}",
        )
        if stop and stop.fail:
            stop.response = response
            raise stop
        return response

    def _notify(self, signal: object, request: Request, **values: Any) -> StopDownload | None:
        """Send a signal, whose handlers may stop the download."""
        results = self.crawler.signals.send_catch_log(
            signal, request=request, spider=self.crawler.spider, **values
        )
        errors = (result.value for _, result in results if isinstance(result, Failure))
        return next((error for error in errors if isinstance(error, StopDownload)), None)


def _correct_codings(headers: Headers, status: int) -> None:
    """Leave in Content-Encoding what Scrapy has to undo, which is all that it looks at."""
    if 300 <= status < 400 and b"Location" in headers:
        # Nobody reads the body of a redirect, so a wrong label must not cost its target.
        headers.pop(b"Content-Encoding", None)
    elif transfer := headers.get(b"Transfer-Encoding"):
        for coding in transfer.lower().replace(b",", b" ").split():
            if coding not in (b"chunked", b"identity"):
                headers.appendlist(b"Content-Encoding", coding)


def _message_of(error: aiohttp.ClientError) -> str:
    """Without the address, since that of a proxy may hold a password."""
    if isinstance(error, aiohttp.ClientResponseError):
        return "its answer is not valid HTTP"
    return str(error) or type(error).__name__
