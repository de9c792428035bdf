"""Let Chromium run a page's scripts.

The browser has no network of its own. It is handed the page that Scrapy fetched, and what it asks
for is fetched by Scrapy too, so robots.txt, politeness, limits and address rules all hold.
"""

import asyncio
import os
import re
import shutil
from collections.abc import Coroutine
from contextlib import suppress
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError, NotConfigured
from scrapy.http import HtmlResponse, Response
from scrapy.settings import BaseSettings

from sitemine import settings as project
from sitemine.downloads.failures import RefusedError
from sitemine.downloads.meta import PAGES_ONLY
from sitemine.downloads.requests import RENDERED, as_fetched, exact_request
from sitemine.errors import UsageError
from sitemine.frontier.actions import ActionRules, Guard
from sitemine.page.decoding import decode_html
from sitemine.page.html.parse import is_html
from sitemine.reasons import Reason
from sitemine.urls.identity import is_web, resolve

if TYPE_CHECKING:
    from playwright.async_api import Page, Route

_T = TypeVar("_T")
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_SCRIPT = re.compile(rb"<script\b", re.I)
_NEEDED = ("script", "xhr", "fetch")
_HTML = "text/html; charset=utf-8"
_SETTLE_MILLISECONDS = 10_000
_FILL_MILLISECONDS = 4000
_HAS_CONTENT = "document.querySelector('a[href], img') || document.body?.innerText.length > 60"
_MOST_REQUESTS_OF_PAGE = 200
_MOST_REDIRECTS = 5
_SCRIPTS_KEPT = 100


def set_up_browser(settings: BaseSettings) -> None:
    if not find_spec("scrapy_playwright"):
        raise UsageError("--render needs the browser extra. In the clone: pip install '.[browser]'")
    named = settings["SITEMINE_CHROMIUM"]
    program = next(
        filter(None, map(shutil.which, [str(Path(named).expanduser())] if named else _PROGRAMS)),
        None,
    )
    if program is None:
        problem = f"{named} is not a program" if named else "there is none on PATH"
        raise UsageError(f"--render needs Chromium, but {problem}. Name it in SITEMINE_CHROMIUM.")
    launch = {
        "executable_path": program,
        # Chromium's sandbox does not start as root.
        "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),
        "args": [
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        ],
    }
    context = {
        "service_workers": "block",
        "accept_downloads": False,
        "user_agent": settings["USER_AGENT"],
    }
    values = {
        "DOWNLOAD_HANDLERS": project.DOWNLOAD_HANDLERS,
        "PLAYWRIGHT_LAUNCH_OPTIONS": launch,
        "PLAYWRIGHT_CONTEXTS": {"default": context},
        "PLAYWRIGHT_MAX_PAGES_PER_CONTEXT": 4,
        "PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT": 0,
    }
    settings.setdict(values, priority="spider")


class RenderMiddleware:
    """Replaces the body of each page that has scripts with what they make of it."""

    def __init__(self, crawler: Crawler, *, seconds: float, largest: int) -> None:
        self._crawler = crawler
        self._seconds = seconds
        self._largest = largest
        self.actions = ActionRules.from_settings(crawler.settings)
        self._scripts: dict[str, Response] = {}
        # Taken before the clock starts, so that waiting for a tab does not count as slowness.
        self._tabs = asyncio.Semaphore(crawler.settings.getint("PLAYWRIGHT_MAX_PAGES_PER_CONTEXT"))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        if not settings.getdict("PLAYWRIGHT_CONTEXTS") or not settings.getbool("SITEMINE_RENDER"):
            raise NotConfigured
        return cls(
            crawler,
            seconds=settings.getfloat("DOWNLOAD_TIMEOUT"),
            largest=settings.getint("DOWNLOAD_MAXSIZE"),
        )

    async def process_response(self, request: Request, response: Response) -> Response:
        if not request.meta.get(PAGES_ONLY) or response.status != 200:
            return response
        content_type = as_fetched(request.url, response).header("content-type")
        if not (is_html(content_type, response.body) and _SCRIPT.search(response.body)):
            return response
        tab = _Tab(self, request.url, decode_html(response.body, content_type, request.url)[0])
        async with self._tabs:
            body = await self._render(tab)
        if 0 < self._largest < len(body):
            raise RefusedError(Reason.TOO_LARGE, "its scripts make it larger than DOWNLOAD_MAXSIZE")
        response.headers["Content-Type"] = _HTML
        flags = [*response.flags, RENDERED]
        return response.replace(cls=HtmlResponse, body=body, encoding="utf-8", flags=flags)

    async def _render(self, tab: "_Tab") -> bytes:
        from scrapy_playwright.page import PageMethod

        meta = {
            "playwright": True,
            "playwright_page_init_callback": tab.attach,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(tab.settle)],
            # Its own slot, or it would wait for the scripts that wait behind it.
            "download_slot": "browser",
            "autothrottle_dont_adjust_delay": True,
            "dont_obey_robotstxt": True,
            "dont_retry": True,
        }
        download = asyncio.ensure_future(
            self._crawler.engine.download_async(exact_request(tab.url, meta=meta))
        )
        download.add_done_callback(lambda done: done.cancelled() or done.exception())
        # The download itself waits for a load event, which a page that leaves early never fires.
        either: list[asyncio.Future[Any]] = [download, tab.result]
        await asyncio.wait(either, timeout=self._seconds, return_when=asyncio.FIRST_COMPLETED)
        try:
            if tab.result.done():
                return tab.result.result().encode(errors="replace")
            if download.done():
                return download.result().body
            raise DownloadTimeoutError
        finally:
            # A script that never returns holds the tab until it is closed.
            await tab.close()

    async def fetch(
        self, url: str, headers: dict[str, str], guard: Guard, *, is_script: bool
    ) -> Response:
        """Redirects are followed here, since the browser would follow them unseen."""
        if known := self._scripts.get(url):
            return known
        target = url
        for _ in range(_MOST_REDIRECTS):
            # A file of code does nothing on the server, whatever its name or its folder.
            is_file = is_script and target.partition("?")[0].endswith((".js", ".mjs"))
            if not is_file and (reason := guard(target)):
                raise RefusedError(reason, "a script asked for it")
            request = exact_request(target, headers=headers)
            response = await self._crawler.engine.download_async(request)
            target = resolve(target, as_fetched(target, response).header("location")) or ""
            if not (300 <= response.status < 400 and is_web(target)):
                break
        if is_script and response.status == 200 and len(self._scripts) < _SCRIPTS_KEPT:
            self._scripts[url] = response
        return response


class _Tab:
    """One page in the browser.

    On Windows, Playwright has a thread and an event loop of its own, in which it calls `attach`,
    `settle` and `_answer`. The rest belongs to Scrapy's loop.
    """

    def __init__(self, renderer: RenderMiddleware, url: str, html: str) -> None:
        self.url = url
        self._scrapy_loop = self._browser_loop = asyncio.get_running_loop()
        self.result: asyncio.Future[str] = self._scrapy_loop.create_future()
        """The page as its scripts leave it, or a notice of where they send the reader."""
        self._renderer = renderer
        self._html: str | None = html
        self._guard = renderer.actions.guard([url])
        self._requests = 0
        self._page: Page | None = None

    async def attach(self, page: "Page", request: Request) -> None:
        self._browser_loop, self._page = asyncio.get_running_loop(), page
        await page.route("**", self._answer)

    async def settle(self, page: "Page") -> None:
        from playwright.async_api import TimeoutError as SlowError

        # A page that polls for news never falls silent.
        with suppress(SlowError):
            await page.wait_for_load_state("networkidle", timeout=_SETTLE_MILLISECONDS)
            # A timer may fill the page long after the last request.
            await page.wait_for_function(_HAS_CONTENT, timeout=_FILL_MILLISECONDS, polling=100)
        self._end_with(await page.content())

    def _end_with(self, html: str) -> None:
        def end() -> None:
            if not self.result.done():
                self.result.set_result(html)

        self._scrapy_loop.call_soon_threadsafe(end)

    async def close(self) -> None:
        if self._page:
            await _run_in(self._browser_loop, self._page.close())

    async def _answer(self, route: "Route") -> None:
        from playwright.async_api import Error as BrowserError

        with suppress(BrowserError):
            asked = route.request
            if asked.is_navigation_request() and asked.frame.parent_frame is None:
                html, self._html = self._html, None
                if html is None and asked.url.partition("#")[0] != self.url.partition("#")[0]:
                    self._end_with(
                        f'<meta http-equiv="refresh" content="0; url={escape(asked.url)}">'
                    )
                # 204 leaves the page as it is. The frontier decides whether to go there.
                await route.fulfill(
                    status=204 if html is None else 200, content_type=_HTML, body=html or ""
                )
            elif response := await self._resource(route):
                headers = {
                    name: values[-1]
                    for name, values in as_fetched(asked.url, response).headers.items()
                    if values
                }
                kept = {
                    name: value
                    for name, value in headers.items()
                    if name.startswith(("content-type", "access-control"))
                }
                await route.fulfill(status=response.status, headers=kept, body=response.body)
            else:
                await route.abort()

    async def _resource(self, route: "Route") -> Response | None:
        """Only what can add to the page, and only by GET, which changes nothing on the server."""
        asked = route.request
        self._requests += asked.resource_type in _NEEDED
        is_allowed = (
            asked.method == "GET" and is_web(asked.url) and self._requests <= _MOST_REQUESTS_OF_PAGE
        )
        if not is_allowed or asked.resource_type not in _NEEDED:
            return None
        headers = {
            name: value
            for name, value in asked.headers.items()
            if name in ("accept", "origin") or name.startswith("x-")
        }
        try:
            is_script = asked.resource_type == "script"
            fetch = self._renderer.fetch(asked.url, headers, self._guard, is_script=is_script)
            return await _run_in(self._scrapy_loop, fetch)
        except Exception:
            return None


async def _run_in(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, _T]) -> _T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))
