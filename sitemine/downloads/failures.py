"""Put a failed download into words."""

import zlib
from gzip import BadGzipFile

import aiohttp
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadCancelledError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
)

from sitemine.errors import SitemineError
from sitemine.page.limits import PastLimitError
from sitemine.reasons import Reason

_BAD_CERTIFICATE = (
    "its TLS certificate is not valid (SITEMINE_CA_FILE adds an authority of your own)"
)
_CAUSES: dict[type[BaseException], str] = {
    CannotResolveHostError: "the host name was not found",
    DownloadConnectionRefusedError: "the connection was refused",
    ResponseDataLossError: "the connection closed in the middle of the response",
}
_UNDERLYING_CAUSES: dict[type[BaseException], str] = {
    aiohttp.ClientConnectorCertificateError: _BAD_CERTIFICATE,
    aiohttp.ClientSSLError: "the TLS handshake failed",
    aiohttp.ClientConnectorError: "the connection could not be made",
    aiohttp.ClientConnectionError: "the server closed the connection",
}


class RefusedError(IgnoreRequest):
    """A request that must not be sent."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class ProxyError(DownloadFailedError):
    """The user's proxy did not pass a request on, which says nothing about its URL."""


class HaltError(SitemineError, IgnoreRequest):
    """The site's crawl cannot go on, for a cause that says nothing about the URL that met it."""


def explain(error: BaseException) -> tuple[Reason, str]:
    """The reason to record, and a clause that gives the cause."""
    text = str(error)
    if isinstance(error, RefusedError):
        return error.reason, text
    if isinstance(error, PastLimitError):
        return Reason(error.reason), text
    if isinstance(error, DownloadTimeoutError):
        return Reason.TOO_SLOW, "the server did not answer in time (DOWNLOAD_TIMEOUT)"
    if isinstance(error, DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in text:
        return Reason.TOO_LARGE, "the response is larger than DOWNLOAD_MAXSIZE"
    if isinstance(error, IgnoreRequest):
        return Reason.DROPPED, text or "a middleware dropped the request"
    if isinstance(error, BadGzipFile | zlib.error):
        return Reason.ERROR, "its compressed body is damaged"
    if isinstance(error, ProxyError):
        return Reason.PROXY_FAILED, text
    for kind, cause in _CAUSES.items():
        if isinstance(error, kind):
            return Reason.UNREACHABLE, cause
    for kind, cause in _UNDERLYING_CAUSES.items():
        if isinstance(error.__cause__, kind):
            return Reason.UNREACHABLE, cause
    return Reason.UNREACHABLE, f"the download failed ({text[:200] or type(error).__name__})"
