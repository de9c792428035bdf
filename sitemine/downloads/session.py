"""Who may be sent the user's credentials, and the cookies that keep them logged in."""

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote, urlsplit

from scrapy import Request
from scrapy.http import Response

from sitemine.downloads.cookies import Cookies, cookies_of, set_cookies
from sitemine.downloads.credentials import Credentials
from sitemine.page.urls import host_key, normalise, origin

# It looks like a session id, so that the dust rules still take it off a link.
_REDACTED = b"0000redacted0000"
_GENERATED = re.compile(r"(?!/|https?[:%])(?=.*\d)(?=.*[A-Za-z])\S{10,}")
_SHORTEST_PASSWORD = 8


class Session:
    def __init__(self, credentials: Credentials, seeds: Sequence[str]) -> None:
        self.credentials = credentials
        self.seeds = {host_key(url): url for url in reversed(seeds)}
        """The first of each host."""
        origins = {origin(url) for url in seeds}
        self._origins = origins | {f"https://{o.partition('://')[2]}" for o in origins}
        self._cookies = Cookies()

    @property
    def uses_cookies(self) -> bool:
        return bool(self.credentials.cookies or self.credentials.form)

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
        values = [*self._given(url).values(), *self._cookies.held(url).values()]
        values += (value.split()[-1] for value in self.credentials.all_headers().values())
        secrets = {value for value in values if _GENERATED.fullmatch(value)}
        secrets.update(
            password
            for password in self.credentials.passwords()
            if len(password) >= _SHORTEST_PASSWORD and not password.isalpha()
        )
        spellings = {form for s in secrets for form in (s, unquote(s), quote(s, safe=""))}
        for spelling in sorted(spellings, key=len, reverse=True):
            data = data.replace(spelling.encode(errors="replace"), _REDACTED)
        return data

    def _given(self, url: str) -> dict[str, str]:
        host = f".{urlsplit(url).hostname}"
        return {
            name: value
            for domain, name, value in self.credentials.cookies
            if not domain or host.endswith(f".{domain.lstrip('.')}")
        }


def session_of(spider: object) -> Session | None:
    return getattr(spider, "crawl_session", None)
