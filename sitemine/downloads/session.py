"""Who may be sent the user's credentials, and the cookies that keep them logged in."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from urllib.parse import quote, quote_plus, unquote, urlsplit

from scrapy import Request
from scrapy.http import Response

from sitemine.downloads.cookies import Cookies, cookies_of, set_cookies
from sitemine.downloads.credentials import Credentials
from sitemine.page.urls import host_key, normalise, origin

# It looks like a session id, so that the dust rules still take it off a link.
_REDACTED = b"0000redacted0000"
_GENERATED = re.compile(r"(?!/|https?[:%])(?=.*\d)(?=.*[A-Za-z])\S{10,}")
_RANDOM_RUN = re.compile(r"[A-Za-z]\d+[A-Za-z]|\d[A-Za-z]+\d|[A-Za-z\d]{16}")
_SHORTEST_PASSWORD = 8


class Session:
    def __init__(self, credentials: Credentials, seeds: Sequence[str]) -> None:
        self.credentials = credentials
        self.seeds = {host_key(url): url for url in reversed(seeds)}
        """The first of each host."""
        origins = {origin(url) for url in seeds}
        self._origins = origins | {f"https://{o.partition('://')[2]}" for o in origins}
        self._cookies = Cookies()

    def trusts(self, url: str) -> bool:
        """True of a seed's origin and of its `https` twin."""
        return origin(normalise(url) or "https://-/") in self._origins

    def sign(self, request: Request) -> None:
        """Give a request for a trusted URL the headers and the cookies."""
        request.headers.update(self.credentials.all_headers())
        url = request.url
        set_cookies(request, cookies_of(request) | self._given(url) | self._cookies.to_send(url))

    def renew(self, response: Response, request: Request, *, is_login: bool) -> None:
        """After the login, a site can renew a cookie but not add one, such as for a language."""
        names = self._given(request.url) | self._cookies.held(request.url)
        self._cookies.keep(response, request, None if is_login else names)

    def end(self, url: str) -> None:
        self._cookies.forget(url)

    def redact(self, data: bytes, url: str) -> bytes:
        """Some pages repeat a session's token. A word or a short value may be real text."""
        cookies = [*self._given(url).values(), *self._cookies.held(url).values()]
        headers = [value.split()[-1] for value in self.credentials.all_headers().values()]
        # A cookie may also hold the slug of a page.
        tokens = [value for value in cookies if _RANDOM_RUN.search(value)] + headers
        for spelling in _spellings(filter(_GENERATED.fullmatch, tokens)):
            data = data.replace(spelling, _REDACTED)
        passwords = self.credentials.passwords()
        for spelling in _spellings(
            text for text in passwords if len(text) >= _SHORTEST_PASSWORD and not text.isalpha()
        ):
            if spelling in data:
                # A site's password is often its own name, which its addresses hold.
                data = re.sub(rb"(?<![\w/.-])%s(?![\w/-])" % re.escape(spelling), _REDACTED, data)
        return data

    def _given(self, url: str) -> dict[str, str]:
        host = f".{urlsplit(url).hostname}"
        return {
            name: value
            for domain, name, value in self.credentials.cookies
            if not domain or host.endswith(f".{domain.lstrip('.')}")
        }


def _spellings(secrets: Iterable[str]) -> list[bytes]:
    """As a page or an address may write them, the longest first."""
    ways = (str, unquote, quote_plus, partial(quote, safe=""), escape, partial(escape, quote=False))
    spelled = {way(secret).encode(errors="replace") for secret in secrets for way in ways}
    return sorted(spelled, key=len, reverse=True)


def session_of(spider: object) -> Session | None:
    return getattr(spider, "crawl_session", None)
