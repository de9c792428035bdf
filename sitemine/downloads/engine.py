"""What Scrapy's engine is doing, and on whose behalf."""

import asyncio

from scrapy.crawler import Crawler

_LOOKS = 3
_SECONDS_BETWEEN_LOOKS = 0.005


async def is_idle(crawler: Crawler) -> bool:
    """Whether no request is queued or open, and no response or item is being processed."""
    engine = crawler.engine
    # Between two stages, a request is in neither for a turn of the event loop.
    for _ in range(_LOOKS):
        scheduler, scraper = engine.scheduler, engine.scraper.slot
        if scheduler is None or scheduler.has_pending_requests() or engine.downloader.active:
            return False
        if scraper and not scraper.is_idle():
            return False
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    return True


def is_debugging(crawler: Crawler) -> bool:
    """True under `scrapy shell`, `fetch`, `view`, `parse` and `check`, which are no crawls.

    The shell never starts its crawler, and the others replace the spider's `start`.
    """
    return not crawler.crawling or crawler.spidercls.start.__module__.startswith("scrapy.commands")
