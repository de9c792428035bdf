from typing import Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from twisted.python.failure import Failure

from sitemine.config import check_settings
from sitemine.errors import SitemineError, UsageError
from sitemine.frontier.queue import Frontier
from sitemine.frontier.scope import UrlRules
from sitemine.items import PageItem
from sitemine.reasons import Reason
from sitemine.snapshot.outcome import Outcome
from sitemine.spiders.components import drop_unused
from sitemine.spiders.identity import set_user_agent
from sitemine.store.database import Database


class StoringSpider(Spider):
    """A spider whose items the store pipeline saves, through its `frontiers`."""

    database: Database
    arguments: str
    """The names of its arguments, for an error message."""

    def __init__(self, **others: Any) -> None:
        # Arguments with a leading underscore are Scrapyd's.
        if unknown := [name for name in others if not name.startswith("_")]:
            raise UsageError(f"The {self.name} spider takes {self.arguments}, not {unknown[0]}.")
        super().__init__(**others)
        self.frontiers: dict[str, Frontier] = {}
        self.outcome = Outcome()
        self.named_urls: list[str] = []
        """The addresses that the user gave, whose hosts may be private."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.set_up(crawler.settings)
        spider.database = Database(crawler.settings["SITEMINE_DB"], create=True)
        crawler.signals.connect(spider._item_dropped, signals.item_dropped)
        crawler.signals.connect(spider._item_failed, signals.item_error)
        return spider

    def set_up(self, settings: Settings) -> None:
        """Check and read the settings, before the database is touched."""
        check_settings(settings)
        set_user_agent(settings)
        drop_unused(settings)
        self.rules = UrlRules.from_settings(settings)

    def closed(self, reason: str) -> None:
        try:
            for frontier in self.frontiers.values():
                frontier.close()
        except SitemineError as error:
            self.report(error)
        finally:
            self.database.close()

    def skip(self, site: str, url: str, reason: Reason, detail: str) -> None:
        self.frontiers[site].skip(url, reason, detail)

    def report(self, error: SitemineError) -> None:
        if str(error) not in self.outcome.problems:
            self.outcome.problems.append(str(error))

    def _item_dropped(self, item: PageItem, exception: Exception) -> None:
        self.skip(item.site, item.url, Reason.DROPPED, str(exception))

    def _item_failed(self, item: PageItem, failure: Failure) -> None:
        self.skip(item.site, item.url, Reason.ERROR, repr(failure.value))
