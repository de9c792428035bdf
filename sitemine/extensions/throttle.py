"""How fast each host is asked."""

from typing import Self

from scrapy import Request, signals
from scrapy.core.downloader import Slot
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.throttle import AutoThrottle
from scrapy.settings import SETTINGS_PRIORITIES

from sitemine.downloads.meta import LEAST_DELAY
from sitemine.urls.identity import is_loopback


class Throttle:
    """AutoThrottle, but never faster than a host's Crawl-delay, and off for loopback."""

    def __init__(self, crawler: Crawler, *, delay: float, spare_loopback: bool) -> None:
        self._crawler = crawler
        self._delay = delay
        self._spare_loopback = spare_loopback
        try:
            # Built first, so that it adjusts a delay before `_apply_floor` corrects it.
            self._auto_throttle: AutoThrottle | None = AutoThrottle(crawler)
        except NotConfigured:
            self._auto_throttle = None
        crawler.signals.connect(self._prepare, signals.request_reached_downloader)
        crawler.signals.connect(self._apply_floor, signals.response_downloaded)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        asked_for = (settings.getpriority("AUTOTHROTTLE_ENABLED") or 0) > SETTINGS_PRIORITIES[
            "project"
        ]
        return cls(crawler, delay=settings.getfloat("DOWNLOAD_DELAY"), spare_loopback=not asked_for)

    def _prepare(self, request: Request) -> None:
        if self._auto_throttle and self._spare_loopback and is_loopback(request.url):
            request.meta["autothrottle_dont_adjust_delay"] = True
            self._slot(request).delay = self._delay
        self._apply_floor(request)

    def _apply_floor(self, request: Request) -> None:
        if least := request.meta.get(LEAST_DELAY):
            slot = self._slot(request)
            slot.delay, slot.jitter = max(slot.delay, least), 0.0

    def _slot(self, request: Request) -> Slot:
        downloader = self._crawler.engine.downloader
        return downloader.slots[downloader.get_slot_key(request)]
