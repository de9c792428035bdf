from collections.abc import Container

from scrapy import Request
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from sitemine.urls.identity import origin


class Cookies:
    """The cookies that were worth keeping. Unlike in a browser, each port has its own."""

    def __init__(self) -> None:
        self._jars: dict[str, CookieJar] = {}

    def __bool__(self) -> bool:
        return bool(self._jars)

    def keep(
        self, response: Response, request: Request, only: Container[str] | None = None
    ) -> None:
        if b"Set-Cookie" in response.headers:
            jar = self._jars.setdefault(_server(request.url), CookieJar())
            for cookie in jar.make_cookies(response, request):
                if only is None or cookie.name in only:
                    jar.set_cookie_if_ok(cookie, request)

    def held(self, url: str) -> dict[str, str]:
        """Those of this URL's server, whatever their paths."""
        return {cookie.name: cookie.value or "" for cookie in self._jars.get(_server(url), ())}

    def to_send(self, url: str) -> dict[str, str]:
        bare = Request(url)
        if jar := self._jars.get(_server(url)):
            jar.add_cookie_header(bare)
        return cookies_of(bare)

    def forget(self, url: str) -> None:
        self._jars.pop(_server(url), None)


def cookies_of(request: Request) -> dict[str, str]:
    pairs = (request.headers.get("Cookie") or b"").decode(errors="replace").split(";")
    return {name: value for name, _, value in (p.strip().partition("=") for p in pairs) if name}


def set_cookies(request: Request, cookies: dict[str, str]) -> None:
    if cookies:
        request.headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())


def _server(url: str) -> str:
    return origin(f"{url}/").partition("://")[2]
