"""A progress bar, on a terminal only."""

import asyncio
import sys
from typing import Self

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitemine import signals
from sitemine.frontier.queue import Frontier
from sitemine.store.crawls import Source

_REFRESH_SECONDS = 0.2


class ProgressBar:
    def __init__(self) -> None:
        self._frontiers: dict[str, Frontier] = {}
        self._fetched_by_finished = 0
        self._task: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        logs_here = settings.getbool("LOG_ENABLED") and not settings["LOG_FILE"]
        if not sys.stderr.isatty() or (logs_here and settings["LOG_LEVEL"] in ("DEBUG", "INFO")):
            raise NotConfigured
        extension = cls()
        crawler.signals.connect(extension._snapshot_opened, signals.snapshot_opened)
        crawler.signals.connect(extension._snapshot_closed, signals.snapshot_closed)
        crawler.signals.connect(extension._spider_closed, scrapy_signals.spider_closed)
        return extension

    def _snapshot_opened(self, site: str, frontier: Frontier) -> None:
        if frontier.crawl.source == Source.CRAWL:
            self._frontiers[site] = frontier
            self._task = self._task or asyncio.create_task(self._show())

    def _snapshot_closed(self, site: str) -> None:
        if frontier := self._frontiers.pop(site, None):
            self._fetched_by_finished += frontier.fetched

    async def _spider_closed(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _show(self) -> None:
        """Runs until it is cancelled, and leaves no trace."""
        from rich import progress  # Slow to import, and scheduled crawls have no terminal.
        from rich.console import Console

        bar = progress.Progress(
            progress.TextColumn("Crawling"),
            progress.BarColumn(),
            progress.MofNCompleteColumn(separator=" of "),
            progress.TextColumn("URLs found so far"),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        )
        with bar:
            task = bar.add_task("", total=None)
            while True:
                frontiers = self._frontiers.values()
                done = self._fetched_by_finished + sum(f.fetched for f in frontiers)
                left = sum(f.in_flight + max(0, min(f.queued, f.pages_left)) for f in frontiers)
                bar.update(task, completed=done, total=done + left or None, refresh=True)
                await asyncio.sleep(_REFRESH_SECONDS)
