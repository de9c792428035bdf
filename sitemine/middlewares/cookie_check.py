from scrapy import Request
from scrapy.http import Response

from sitemine.downloads.cookies import Cookies, cookies_of, set_cookies
from sitemine.downloads.meta import PAGES_ONLY
from sitemine.downloads.requests import as_fetched
from sitemine.urls.identity import resolve

_HAS_RETRIED = "sitemine_has_cookie"
_REDIRECTS_REMEMBERED = 200
_LONGEST_CIRCLE = 6


class CookieCheckMiddleware:
    """Some sites set a cookie, and redirect in a circle until it is sent back.

    Only such cookies are kept. With any other, a page could depend on the order of the crawl.
    """

    def __init__(self) -> None:
        self._cookies = Cookies()
        self._redirects: dict[str, tuple[str, Response]] = {}
        """The target and the response of the latest, by URL."""

    def process_request(self, request: Request) -> None:
        # Scrapy would copy the header to the target of a redirect that it follows itself.
        if self._cookies and request.meta.get("dont_redirect"):
            set_cookies(request, cookies_of(request) | self._cookies.to_send(request.url))

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if not (300 <= response.status < 400 and b"Location" in response.headers):
            return response
        url = request.url
        target = resolve(url, as_fetched(url, response).header("location"))
        if not target or not request.meta.get(PAGES_ONLY):
            return response
        self._redirects[url] = (target, response.replace(body=b"", request=None))
        if len(self._redirects) > _REDIRECTS_REMEMBERED:
            del self._redirects[next(iter(self._redirects))]
        for hop in self._circle_from(url):
            self._cookies.keep(hop, Request(hop.url))
        if target == url and b"Set-Cookie" in response.headers and _HAS_RETRIED not in request.meta:
            return request.replace(meta=request.meta | {_HAS_RETRIED: True, "dont_cache": True})
        return response

    def _circle_from(self, start: str) -> list[Response]:
        hops: list[Response] = []
        url = start
        while url in self._redirects and len(hops) < _LONGEST_CIRCLE:
            url, response = self._redirects[url]
            hops.append(response)
            if url == start:
                return hops
        return []
