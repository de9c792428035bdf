"""Log in before the first page, and notice when a session has ended."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from sitemine.downloads.failures import HaltError
from sitemine.downloads.form_login import LoginAttempt
from sitemine.downloads.meta import PAGES_ONLY
from sitemine.downloads.requests import as_fetched, exact_request
from sitemine.downloads.session import Session, session_of
from sitemine.frontier.lockout import leads_to_login
from sitemine.items import parse_response
from sitemine.page.limits import PastLimitError
from sitemine.page.walls.login_pages import may_be_login_wall
from sitemine.urls.actions import is_login_address
from sitemine.urls.identity import host_key, origin, path_of

_LOGIN_NUMBER = "sitemine_login_number"
_TRIES = "sitemine_login_tries"
_MOST_TRIES = 3
_FOLDERS_REMEMBERED = 1000
_REFUSALS = (401, 403, 419, 440)
_VAGUE_REFUSALS = (302, 303, 307, 404)


@dataclass(slots=True)
class _Host:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    logins: int = 0
    first_url: str = ""
    checked_at: float = 0.0
    halt: str = ""
    """Why nothing more is asked of the host."""
    served: dict[str, str] = field(default_factory=dict)
    """The last page that was served in each top folder, the latest last."""
    first_served: str = ""


class LoginMiddleware:
    """A page may be refused because the session has ended, or because it is not for this user.

    To tell which, it asks again for pages that were served before.
    """

    def __init__(self, crawler: Crawler, session: Session) -> None:
        self._crawler = crawler
        self._session = session
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (session := session_of(crawler.spider)):
            raise NotConfigured
        return cls(crawler, session)

    async def process_request(self, request: Request) -> None:
        if not self._is_for_page(request):
            return
        host = self._hosts[host_key(request.url)]
        async with host.lock:
            if not host.first_url:
                host.first_url = self._session.seeds[host_key(request.url)]
                if self._session.credentials.form:
                    await self._log_in(host)
        if host.halt:
            raise HaltError(host.halt)
        request.meta[_LOGIN_NUMBER] = host.logins

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if not self._is_for_page(request):
            # A seed's `www` twin gets no credentials, but its address may have held a token.
            is_twin = request.meta.get(PAGES_ONLY) and host_key(request.url) in self._session.seeds
            return self._redacted(response) if is_twin else response
        host = self._hosts[host_key(request.url)]
        may_be_refusal = response.status in _VAGUE_REFUSALS or _asks_for_login(response)
        if may_be_refusal and not is_login_address(request.url):
            await self._check_session(host, request)
            tries = request.meta.get(_TRIES, 0)
            if request.meta[_LOGIN_NUMBER] < host.logins:
                if tries == _MOST_TRIES:
                    raise HaltError(_ended(request.url, "The site ends each new one at once."))
                return request.replace(meta=request.meta | {_TRIES: tries + 1, "dont_cache": True})
        elif response.status in (200, 304) and not is_login_address(request.url):
            _remember(host, request.url)
        return self._redacted(response)

    def _is_for_page(self, request: Request) -> bool:
        return bool(request.meta.get(PAGES_ONLY)) and self._session.trusts(request.url)

    async def _check_session(self, host: _Host, refused: Request) -> None:
        refused_at = time.monotonic()
        async with host.lock:
            is_current = refused.meta[_LOGIN_NUMBER] == host.logins and not host.halt
            # One check answers for all the refusals that came before it began.
            if is_current and host.checked_at < refused_at:
                host.checked_at = time.monotonic()
                if await self._has_ended(host, refused.url):
                    await self._log_in(host)
        if host.halt:
            raise HaltError(host.halt)

    async def _has_ended(self, host: _Host, url: str) -> bool:
        # A part of the site may be public, so the page's own folder is the best witness.
        nearest, latest = (
            host.served.get(_top_folder(url)),
            next(reversed(host.served.values()), ""),
        )
        witnesses = dict.fromkeys(filter(None, (nearest, latest, host.first_served)))
        doubts = 0
        for witness in witnesses:
            request = exact_request(witness, meta={"dont_cache": True})
            response = await self._crawler.engine.download_async(request)
            if _asks_for_login(response):
                return True
            doubts += response.status in _VAGUE_REFUSALS
        # One page may simply have gone.
        return 0 < doubts == len(witnesses)

    async def _log_in(self, host: _Host) -> None:
        if not (form := self._session.credentials.form):
            host.halt = _ended(host.first_url, "Renew the credentials, or use --login.")
            return
        try:
            await LoginAttempt(self._crawler, self._session, form, host.first_url).run()
            host.logins += 1
        except HaltError as error:
            host.halt = _ended(host.first_url, str(error)) if host.logins else str(error)

    def _redacted(self, response: Response) -> Response:
        redact, url = self._session.redact, response.url
        for name in response.headers.keys() - {b"Set-Cookie"}:
            response.headers.setlist(name, [redact(v, url) for v in response.headers.getlist(name)])
        body = redact(response.body, url)
        return response if body == response.body else response.replace(body=body)


def _asks_for_login(response: Response) -> bool:
    if response.status in _REFUSALS:
        return True
    if response.status == 200 and not may_be_login_wall(response.body):
        return False
    try:
        parsed = parse_response(as_fetched(response.url, response))
    except PastLimitError:
        return False
    # A page that is nothing but a script and names a login sends its reader there.
    is_script = parsed.page is not None and parsed.page.needs_scripts and len(response.body) < 1000
    return is_script or leads_to_login(parsed)


def _remember(host: _Host, url: str) -> None:
    host.first_served = host.first_served or url
    host.served.pop(_top_folder(url), None)
    host.served[_top_folder(url)] = url
    if len(host.served) > _FOLDERS_REMEMBERED:
        del host.served[next(iter(host.served))]


def _top_folder(url: str) -> str:
    return path_of(url).partition("?")[0].split("/")[1]


def _ended(url: str, cure: str) -> str:
    return (
        f"The session at {origin(url)} has ended: pages that it served are now refused. {cure} "
        "What was fetched is saved, and the same command resumes the crawl."
    )
