"""A progress bar, on a terminal only."""

import asyncio
import sys
from typing import TYPE_CHECKING, Self

from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from sitemine import signals
from sitemine.frontier.queue import Frontier
from sitemine.store.crawls import Source

if TYPE_CHECKING:
    from rich.progress import Progress

_REFRESH_SECONDS = 0.2
# A smaller site is finished before the line could be read.
_FEWEST_PAGES_TO_SHOW = 500


class ProgressBar:
    def __init__(self) -> None:
        self._frontiers: dict[str, Frontier] = {}
        self._fetched_by_finished = 0
        self._task: asyncio.Task[None] | None = None
        self._bar: Progress | None = None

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

    def show_finishing(self, step: str, done: int, total: int) -> None:
        """A crawl's last step holds up the event loop, so it draws the bar itself."""
        if total >= _FEWEST_PAGES_TO_SHOW:
            self._draw(f"Finishing: {step}", done, total, "")

    def _draw(self, activity: str, done: int, total: int | None, unit: str) -> None:
        if bar := self._bar:
            [task] = bar.task_ids
            bar.update(
                task, description=activity, completed=done, total=total, unit=unit, refresh=True
            )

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
            progress.TextColumn("{task.description}"),
            progress.BarColumn(),
            progress.MofNCompleteColumn(separator=" of "),
            progress.TextColumn("{task.fields[unit]}"),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        )
        bar.add_task("", total=None, unit="")
        self._bar = bar
        with bar:
            while True:
                frontiers = self._frontiers.values()
                done = self._fetched_by_finished + sum(f.fetched for f in frontiers)
                left = sum(f.in_flight + max(0, min(f.queued, f.pages_left)) for f in frontiers)
                self._draw("Crawling", done, done + left or None, "URLs found so far")
                await asyncio.sleep(_REFRESH_SECONDS)
