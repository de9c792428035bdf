"""Run a crawl in this process. Twisted's reactor cannot restart, so this works once."""

import gc
import logging
from collections.abc import Mapping
from typing import Any

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from sitemine.config import check_logging
from sitemine.snapshot.outcome import Outcome, summary
from sitemine.terminal import printable, say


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
    """Crawl, and print the summary."""
    # Parsing makes many short-lived objects and few cycles, so collect far less often.
    gc.freeze()
    gc.set_threshold(50_000, 10, 20)
    # Scrapy makes two records for each page, only for its handler to drop them.
    logging.disable(logging.getLevelNamesMapping()[crawler.settings["LOG_LEVEL"]] - 1)

    def log(level: int, message: object) -> None:
        # Scrapyd shows a job's log file, and not what the job printed.
        if crawler.settings["LOG_FILE"]:
            logging.getLogger("sitemine").log(level, printable(str(message)))

    task = process.crawl(crawler, **arguments)
    process.start()
    if task.done() and not task.cancelled() and (error := task.exception()):
        log(logging.ERROR, error)
        raise error
    outcome: Outcome = getattr(crawler.spider, "outcome", Outcome())
    if not task.done() and not outcome.problems:
        outcome.problems.append("The crawl was cut off. Run the same command to resume.")
    rendered = crawler.settings.getbool("SITEMINE_RENDER")
    for site, counts in sorted(outcome.finished.items()):
        for line in summary("Crawled", site, counts, rendered=rendered):
            say(line)
            log(logging.INFO, line)
    for problem in outcome.problems:
        log(logging.ERROR, problem)
    return outcome
