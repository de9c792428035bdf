"""Who may be sent the user's credentials, and the cookies that keep them logged in."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response

from sitemine.downloads.cookies import Cookies, cookies_of, set_cookies
from sitemine.downloads.credentials import Credentials
from sitemine.downloads.redaction import Secret, redact, restore
from sitemine.downloads.seed_tokens import SeedTokens
from sitemine.urls.identity import host_key, normalise, origin
from sitemine.urls.secrets import REDACTED, is_secret_name

_MOST_COOKIES_NOTED = 200


class Session:
    def __init__(
        self,
        credentials: Credentials,
        seeds: Sequence[str],
        tokens: SeedTokens,
        *,
        is_for_all: bool,
    ) -> None:
        """`is_for_all` is false if the `tokens` are all that the user gave."""
        self._is_for_all = is_for_all
        self.credentials = credentials
        self.seeds = {host_key(url): url for url in reversed(seeds)}
        """The first of each host."""
        origins = {origin(url) for url in seeds}
        self._origins = origins | {f"https://{o.partition('://')[2]}" for o in origins}
        self._cookies = Cookies()
        self._tokens = tokens
        self._not_kept: dict[tuple[str, str], Secret] = {}
        """By host and name, the cookies that a site has set and is not sent."""
        self._naming_pages: set[str] = set()
        """The cookies in which a site notes which page was asked for. They are no secrets."""

    def trusts(self, url: str) -> bool:
        """True of a seed's origin and of its `https` twin."""
        return origin(normalise(url) or "https://-/") in self._origins

    def has_secrets_for(self, site: str) -> bool:
        """False only of a site that is crawled beside another whose seed has a token."""
        return self._is_for_all or host_key(site) in self._tokens.by_host

    def sign(self, request: Request) -> None:
        """Give a request for a trusted URL the headers and the cookies."""
        request.headers.update(self.credentials.all_headers())
        url = request.url
        set_cookies(request, cookies_of(request) | self._given(url) | self._cookies.to_send(url))

    def renew(self, response: Response, request: Request, *, is_login: bool) -> None:
        """After the login, a site can renew a cookie but not add one, such as for a language."""
        names = self._given(request.url) | self._cookies.held(request.url)
        # A site often trades the token in an address for a cookie.
        is_login = is_login or REDACTED in request.url
        self._cookies.keep(response, request, None if is_login else names)
        for line in response.headers.getlist("Set-Cookie"):
            name, _, value = line.decode("latin-1").partition(";")[0].strip().partition("=")
            if value and value in request.url and not is_secret_name(name):
                self._naming_pages.add(name)
            elif is_secret_name(name):
                self._not_kept[host_key(request.url), name] = Secret(f"set {name}", value)
        if len(self._not_kept) > _MOST_COOKIES_NOTED:
            del self._not_kept[next(iter(self._not_kept))]

    def end(self, url: str) -> None:
        self._cookies.forget(url)

    def redact(self, data: bytes, url: str) -> bytes:
        """Some pages repeat a session's token."""
        return redact(data, self._secrets(url))

    def restore(self, url: str) -> str | None:
        """The address to request for a redacted one. None if its secret may not go there."""
        return restore(url, self._secrets(url)) if host_key(url) in self.seeds else None

    def _secrets(self, url: str) -> list[Secret]:
        host, credentials = host_key(url), self.credentials
        cookies = [*self._given(url).items(), *self._cookies.held(url).items()]
        cookies = [(n, value) for n, value in cookies if n not in self._naming_pages]
        headers = [(name, text.split()[-1]) for name, text in credentials.all_headers().items()]
        passwords = enumerate(credentials.passwords())
        return [
            *self._tokens.by_host.get(host, {}).values(),
            *(
                Secret(name, value)
                for name, value in (*cookies, *headers)
                if value not in origin(url)
            ),
            *(Secret(f"password {n}", text, is_password=True) for n, text in passwords),
            *(secret for (setter, _), secret in self._not_kept.items() if setter == host),
        ]

    def _given(self, url: str) -> dict[str, str]:
        host = f".{urlsplit(url).hostname}"
        return {
            name: value
            for domain, name, value in self.credentials.cookies
            if not domain or host.endswith(f".{domain.lstrip('.')}")
        }


def session_of(spider: object) -> Session | None:
    return getattr(spider, "crawl_session", None)
