"""Run a crawl in this process. Twisted's reactor cannot restart, so this works once."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from sitemine.config.checks import check_logging
from sitemine.errors import SitemineError
from sitemine.output.terminal import printable
from sitemine.runtime.memory import collect_for_crawl, collect_seldom
from sitemine.runtime.stop_signals import restore_stop_signals
from sitemine.snapshot.outcome import Outcome


def project_settings(overrides: Mapping[str, object]) -> Settings:
    """sitemine's settings, with or without a scrapy.cfg."""
    settings = Settings()
    settings.setmodule("sitemine.settings", priority="project")
    settings.setdict(dict(overrides), priority="cmdline")
    check_logging(settings)
    return settings


class Job(NamedTuple):
    spider: type[Spider]
    arguments: Mapping[str, Any]
    settings: Mapping[str, object]


Sequel = Callable[[Outcome], Job | None]
"""Is told how a crawl went, and may give another to run before the reactor stops."""


def crawl(job: Job, then: Sequel | None = None) -> Outcome:
    process = AsyncCrawlerProcess(_settings_of(job))
    return run_spider(process, process.create_crawler(job.spider), job.arguments, then)


def _settings_of(job: Job) -> Settings:
    # Named by its class, a spider needs no others to be imported.
    return project_settings({"SPIDER_MODULES": [], **job.settings})


def run_spider(
    process: AsyncCrawlerProcess,
    crawler: Crawler,
    arguments: Mapping[str, Any],
    then: Sequel | None = None,
) -> Outcome:
    """Crawl to the end. The spider prints its own summary."""
    collect_for_crawl()
    # Scrapy makes two records for each page, only for its handler to drop them.
    logging.disable(logging.getLevelNamesMapping()[crawler.settings["LOG_LEVEL"]] - 1)

    def start_sequel(first: asyncio.Future[None]) -> None:
        if then is None or first.cancelled() or first.exception():
            return
        try:
            if job := then(_outcome(crawler)):
                tasks.append(process.crawl(Crawler(job.spider, _settings_of(job)), **job.arguments))
        except Exception as error:
            # The loop would only log it.
            tasks.append(first.get_loop().create_future())
            tasks[-1].set_exception(error)

    tasks: list[asyncio.Future[None]] = [process.crawl(crawler, **arguments)]
    tasks[0].add_done_callback(start_sequel)
    process.start()
    restore_stop_signals()
    collect_seldom()
    task = tasks[-1]
    if task.done() and not task.cancelled() and (error := task.exception()):
        # Scrapyd shows a job's log file, and not what the job printed.
        if crawler.settings["LOG_FILE"]:
            logging.getLogger("sitemine").error(printable(str(error)))
        raise error
    if not task.done():
        raise SitemineError("The crawl was cut off. Run the same command to resume.")
    return _outcome(crawler)


def _outcome(crawler: Crawler) -> Outcome:
    return getattr(crawler.spider, "crawl_outcome", Outcome())
