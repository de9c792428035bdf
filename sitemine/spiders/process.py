"""Run a crawl in this process. Twisted's reactor cannot restart, so this works once."""

import gc
import logging
from collections.abc import Mapping
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from sitemine.config.checks import check_logging
from sitemine.errors import SitemineError
from sitemine.output.terminal import printable
from sitemine.runtime.stop_signals import restore_stop_signals
from sitemine.snapshot.outcome import Outcome


def project_settings(overrides: Mapping[str, object]) -> Settings:
    """sitemine's settings, with or without a scrapy.cfg."""
    settings = Settings()
    settings.setmodule("sitemine.settings", priority="project")
    settings.setdict(dict(overrides), priority="cmdline")
    check_logging(settings)
    return settings


def crawl(
    spider: str | type[Spider], arguments: Mapping[str, Any], settings: Mapping[str, object]
) -> Outcome:
    # Named by its class, a spider needs no others to be imported.
    modules: dict[str, object] = {} if isinstance(spider, str) else {"SPIDER_MODULES": []}
    process = AsyncCrawlerProcess(project_settings({**modules, **settings}))
    return run_spider(process, process.create_crawler(spider), arguments)


def run_spider(
    process: AsyncCrawlerProcess, crawler: Crawler, arguments: Mapping[str, Any]
) -> Outcome:
    """Crawl to the end. The spider prints its own summary."""
    # Parsing makes many short-lived objects and few cycles, so collect far less often.
    gc.freeze()
    gc.set_threshold(50_000, 10, 20)
    # Scrapy makes two records for each page, only for its handler to drop them.
    logging.disable(logging.getLevelNamesMapping()[crawler.settings["LOG_LEVEL"]] - 1)

    task = process.crawl(crawler, **arguments)
    process.start()
    restore_stop_signals()
    if task.done() and not task.cancelled() and (error := task.exception()):
        # Scrapyd shows a job's log file, and not what the job printed.
        if crawler.settings["LOG_FILE"]:
            logging.getLogger("sitemine").error(printable(str(error)))
        raise error
    if not task.done():
        raise SitemineError("The crawl was cut off. Run the same command to resume.")
    return getattr(crawler.spider, "crawl_outcome", Outcome())
