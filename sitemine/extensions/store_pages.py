"""Store the responses of a spider that is not ours, by watching Scrapy's signals."""

import logging
import re
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.statscollectors import StatsCollector

from sitemine.config.checks import check_settings
from sitemine.downloads.credentials import has_login_headers
from sitemine.downloads.engine import is_debugging
from sitemine.downloads.requests import as_fetched
from sitemine.errors import SitemineError
from sitemine.items import Fetched, reader_of, with_reading
from sitemine.output.terminal import printable
from sitemine.page.html.parse import may_be_html
from sitemine.reasons import Reason
from sitemine.recording import Recorder
from sitemine.snapshot.outcome import summary, unsound_message
from sitemine.store.crawls import Source
from sitemine.urls.identity import normalise
from sitemine.urls.secrets import is_secret_name

logger = logging.getLogger(__name__)

_MOST_BYTES_WAITING = 256 * 1024 * 1024
_PASSWORD_FIELD = re.compile(rb'(?:pass(?:word|wd|phrase)?|pwd)(?:%5D|\])?(?:=|")', re.I)


class StorePages:
    """Its items go through pipelines of its own, so the project's pipelines and feeds see none."""

    def __init__(self, recorder: Recorder, stats: StatsCollector, *, has_jobdir: bool) -> None:
        self._recorder = recorder
        self._stats = stats
        self._has_jobdir = has_jobdir
        self._has_failed = False
        self._seeds: set[str] = set()
        self._unanswered: set[str] = set()
        self._deferred: dict[str, Fetched] = {}
        """Redirects and errors. After a login or a retry, the same URL may yet give its page."""
        self._thread = ThreadPoolExecutor(1)
        self._files: deque[tuple[Future[Fetched], int]] = deque()
        """The PDFs that are being read while the spider goes on, each with its size."""
        self._bytes_waiting = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # One page from `scrapy shell` must not take the place of a whole snapshot.
        if is_debugging(crawler):
            raise NotConfigured
        check_settings(crawler.settings, only_ours=True)
        has_jobdir = bool(crawler.settings["JOBDIR"])
        recorder = Recorder(crawler.settings, Source.ADDON, resume=has_jobdir)
        logger.info("Storing pages in %s", recorder.database.name)
        extension = cls(recorder, crawler.stats, has_jobdir=has_jobdir)
        if has_login_headers(crawler.settings):
            recorder.mark_private()
        crawler.signals.connect(extension._request_scheduled, signals.request_scheduled)
        crawler.signals.connect(extension._request_sent, signals.request_reached_downloader)
        crawler.signals.connect(extension._request_answered, signals.response_downloaded)
        crawler.signals.connect(extension._response_received, signals.response_received)
        crawler.signals.connect(extension._spider_closed, signals.spider_closed)
        return extension

    def _request_scheduled(self, request: Request) -> None:
        """Scrapy's middlewares swallow a redirect, and note it on the request that follows it."""
        meta = request.meta
        if (
            b"Cookie" in request.headers
            and not meta.get("redirect_urls")
            and not meta.get("retry_times")
        ):
            self._mark_private()
        if meta.get("is_start_request") and not meta.get("depth") and (url := self._url(request)):
            self._seeds.add(url)
        if meta.get("redirect_urls") and (source := self._clean(meta["redirect_urls"][-1])):
            reason = meta["redirect_reasons"][-1]
            # A meta refresh has a name in place of a status.
            status = reason if isinstance(reason, int) else 302
            self._deferred[source] = Fetched(
                url=source, status=status, headers={"location": [request.url]}
            )

    def _request_sent(self, request: Request) -> None:
        if url := self._url(request):
            self._unanswered.add(url)
        if _has_login(request):
            self._mark_private()

    def _mark_private(self) -> None:
        try:
            self._recorder.mark_private()
        except SitemineError as error:
            self._give_up(error)

    def _request_answered(self, request: Request) -> None:
        self._unanswered.discard(self._url(request))

    def _response_received(self, response: Response, request: Request) -> None:
        if self._has_failed or not self._url(request) or not (url := self._clean(response.url)):
            return
        fetched, limits = as_fetched(url, response), self._recorder.limits
        try:
            if fetched.status >= 300:
                self._deferred[url] = replace(fetched, body=b"")
            elif reader_of(fetched, limits):
                future = self._thread.submit(with_reading, fetched, limits)
                self._files.append((future, len(fetched.body)))
                self._bytes_waiting += len(fetched.body)
            elif may_be_html(fetched.header("content-type")):
                self._add(fetched)
            else:
                self._add(replace(fetched, body=b""))
            self._add_files(_MOST_BYTES_WAITING)
        except SitemineError as error:
            self._give_up(error)

    def _add(self, fetched: Fetched) -> None:
        self._recorder.add(fetched, is_seed=fetched.url in self._seeds)

    def _add_files(self, room: int) -> None:
        """Store those that have been read, and wait until the rest take fewer bytes than `room`."""
        while self._files and (self._files[0][0].done() or self._bytes_waiting >= room):
            future, size = self._files.popleft()
            self._bytes_waiting -= size
            self._add(future.result())

    def _spider_closed(self, reason: str) -> None:
        try:
            if not self._has_failed:
                self._finish(reason)
        except SitemineError as error:
            self._give_up(error)
        finally:
            self._thread.shutdown(cancel_futures=True)
            self._recorder.close()

    def _finish(self, reason: str) -> None:
        self._add_files(0)
        for fetched in self._deferred.values():
            self._add(fetched)
        for url in sorted(self._unanswered):
            self._recorder.skip(url, Reason.UNREACHABLE, "no response came")
        # A limit such as CLOSESPIDER_PAGECOUNT is the planned end, unless the job is to go on.
        if reason == "shutdown" or (self._has_jobdir and reason != "finished"):
            self._recorder.save()
            logger.info("The spider stopped (%s), so its snapshots are unfinished.", reason)
            return
        for site, counts in self._recorder.finish(is_cut_short=reason != "finished").items():
            if counts.unsound:
                logger.error("%s", printable(unsound_message(site, counts.unsound)))
                continue
            self._stats.inc_value("sitemine/pages", counts.pages)
            for line in summary("Stored", site, counts, fields=self._recorder.fields):
                logger.info("%s", printable(line))

    def _give_up(self, error: SitemineError) -> None:
        """The project's own crawl goes on."""
        self._has_failed = True
        logger.error("No more pages are stored: %s", error)

    def _url(self, request: Request) -> str:
        """Empty for a form, and for what Scrapy fetches for itself, such as robots.txt."""
        is_for_spider = request.method == "GET" and request.callback is not NO_CALLBACK
        return self._clean(request.url) if is_for_spider else ""

    def _clean(self, url: str) -> str:
        return self._recorder.rules.dust.clean(normalise(url) or "")


def _has_login(request: Request) -> bool:
    """Whether it carries credentials, or sends a form with a password."""
    # Scrapy's own middleware sends back whatever cookies a site sets, and those are no login.
    headers = (name.decode("latin-1") for name in request.headers if name != b"Cookie")
    is_signed = any(is_secret_name(name) for name in headers if not name.startswith("Proxy-"))
    return is_signed or bool(request.cookies or _PASSWORD_FIELD.search(request.body))
