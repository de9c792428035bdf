"""The Scrapy add-on. See docs/extending.md."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from sitemine import settings as project
from sitemine.extensions.store_pages import StorePages
from sitemine.spiders.base import SnapshotSpider

__all__ = ["Addon"]


class Addon:
    """Store every page that a project's spiders fetch, and change nothing else in the project.

    ADDONS = {"sitemine.addon.Addon": 0}
    """

    def __init__(self, *, is_needed: bool) -> None:
        self._is_needed = is_needed

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        # Our own spiders store their pages themselves.
        return cls(is_needed=not issubclass(crawler.spidercls, SnapshotSpider))

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict({name: getattr(project, name) for name in project.DEFAULTS}, "addon")
        if self._is_needed:
            settings.setdefault_in_component_priority_dict("EXTENSIONS", StorePages, 0)
