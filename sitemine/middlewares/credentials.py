from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from sitemine.downloads.meta import LOGIN
from sitemine.downloads.session import Session, session_of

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
        if self._session.trusts(request.url) and not request.meta.get("playwright"):
            request.meta[_PLAIN_HEADERS] = request.headers.copy()
            self._session.sign(request)

    def process_response(self, request: Request, response: Response) -> Response:
        if _PLAIN_HEADERS in request.meta:
            request.headers = request.meta.pop(_PLAIN_HEADERS)
            self._session.renew(response, request, is_login=request.meta.get(LOGIN, False))
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if _PLAIN_HEADERS in request.meta:
            request.headers = request.meta.pop(_PLAIN_HEADERS)
