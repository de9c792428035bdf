from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from sitemine.downloads.failures import RefusedError
from sitemine.downloads.meta import LOGIN, SECRET_URL
from sitemine.downloads.session import Session, session_of
from sitemine.reasons import Reason
from sitemine.urls.secrets import REDACTED

_PLAIN_HEADERS = "sitemine_plain_headers"


class CredentialsMiddleware:
    """Adds the credentials last and takes them off first, so that no redirect or cache has them."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (session := session_of(crawler.spider)):
            raise NotConfigured
        return cls(session)

    def process_request(self, request: Request) -> None:
        if request.meta.get("playwright"):
            return
        if REDACTED in request.url:
            if not (restored := self._session.restore(request.url)):
                raise RefusedError(
                    Reason.LOCKED_OUT,
                    "its address holds a secret, which goes only to the seed's own host.",
                )
            request.meta[SECRET_URL] = restored
        if self._session.trusts(request.url):
            request.meta[_PLAIN_HEADERS] = request.headers.copy()
            self._session.sign(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if _unsign(request):
            self._session.renew(response, request, is_login=request.meta.get(LOGIN, False))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        _unsign(request)


def _unsign(request: Request) -> bool:
    """Take the credentials off a request. False if it had none."""
    request.meta.pop(SECRET_URL, None)
    if was_signed := _PLAIN_HEADERS in request.meta:
        request.headers = request.meta.pop(_PLAIN_HEADERS)
    return was_signed
