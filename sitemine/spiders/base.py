import logging
from difflib import get_close_matches
from typing import Any, ClassVar, Self

from scrapy import Spider
from scrapy import signals as scrapy_signals
from scrapy.crawler import Crawler
from scrapy.settings import Settings

from sitemine import config, signals
from sitemine.config.checks import check_settings, setting_like
from sitemine.downloads.engine import is_debugging
from sitemine.errors import ConnectionLostError, SitemineError, UsageError
from sitemine.frontier.queue import Frontier
from sitemine.frontier.scope import UrlRules
from sitemine.output.terminal import counted, printable, say
from sitemine.snapshot.outcome import Outcome
from sitemine.spiders.configure import apply_defaults
from sitemine.store.database import Database

_NEAR_MISS = 0.8


class SnapshotSpider(Spider):
    """A spider that opens snapshots in the database, and says at its end what came of them.

    Nearly all that it keeps is private, because `-a` and subclasses may use any other name.
    """

    _arguments: ClassVar[tuple[str, ...]]
    _reads_files: ClassVar[bool] = False
    """A check of links needs only a PDF's status, and a search only HTML."""
    crawl_database: Database

    def __init__(self, **attributes: Any) -> None:
        self._check_spelling(attributes)
        super().__init__(**attributes)
        self.crawl_outcome = Outcome()
        self.named_urls: list[str] = []
        """The addresses that the user gave, whose hosts may be private."""
        self._frontiers: dict[str, Frontier] = {}

    def _check_spelling(self, attributes: dict[str, Any]) -> None:
        is_ours = type(self).__module__.startswith("sitemine.")
        for name in attributes:
            if is_ours and (setting := setting_like(name)) and name not in self._arguments:
                say(f"The {self.name} spider does not read -a {name}. Use -s {setting}=… for that.")
            near = get_close_matches(name.lower(), self._arguments, n=1, cutoff=_NEAR_MISS)
            if near and not hasattr(self, name):
                hint = f"The {self.name} spider takes {near[0]}, not {name}."
                # A subclass may well mean it.
                if is_ours:
                    raise UsageError(hint)
                say(f"{hint} If {name} is your own argument, give it a default in the class.")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if not hasattr(spider, "crawl_outcome"):
            raise UsageError(f"{cls.__name__}.__init__ must call super().__init__(**kwargs).")
        # The shell has frozen them already.
        if not crawler.settings.frozen:
            spider._configure(crawler.settings)
        check_settings(crawler.settings, only_ours=not _is_our_project(crawler.settings))
        spider._read_settings(crawler.settings)
        if not is_debugging(crawler):
            spider._check_arguments()
            spider.crawl_database = Database(crawler.settings["SITEMINE_DB"], create=True)
            crawler.signals.connect(spider._close_database, scrapy_signals.spider_closed)
            crawler.signals.connect(spider._print_outcome, scrapy_signals.engine_stopped)
        return spider

    def _configure(self, settings: Settings) -> None:
        apply_defaults(settings)
        if not self._reads_files:
            settings.set("SITEMINE_READ_PDFS", False, priority="cmdline")

    def _read_settings(self, settings: Settings) -> None:
        self._rules = UrlRules.from_settings(settings)

    def _check_arguments(self) -> None:
        """Refuse to start, before the database is touched."""

    def _open_snapshot(self, frontier: Frontier) -> None:
        site = frontier.scope.site
        self._frontiers[site] = frontier
        self.crawler.signals.send_catch_log(
            signals.snapshot_opened, site=site, writer=frontier.writer, frontier=frontier
        )

    def _close_snapshot(self, site: str) -> None:
        """Save what is left of it, finished or not."""
        self.crawler.signals.send_catch_log(signals.snapshot_closed, site=site)
        try:
            self._frontiers.pop(site).close()
        except ConnectionLostError:
            # Its unsaved URLs are still queued, and its locks have gone.
            pass
        except SitemineError as error:
            self._report(error)

    def _report(self, problem: SitemineError | str) -> None:
        if str(problem) not in self.crawl_outcome.problems:
            self.crawl_outcome.problems.append(str(problem))

    def _close_database(self, reason: str) -> None:
        try:
            for site in list(self._frontiers):
                self._close_snapshot(site)
        finally:
            self.crawl_database.close()

    def _print_outcome(self) -> None:
        outcome = self.crawl_outcome
        fields = config.extracted_fields(self.settings)
        for line in outcome.lines(fields, rendered=self.settings.getbool("SITEMINE_RENDER")):
            self._tell(line)
        if failures := self.crawler.stats.get_value("spider_exceptions/count"):
            self._tell(f"Your own code failed on {counted(failures, 'page')}. The log says how.")
        for problem in outcome.problem_lines():
            self._tell(f"Error: {problem}", logging.ERROR)

    def _tell(self, message: str, level: int = logging.INFO) -> None:
        say(message)
        # Scrapyd shows a job's log file, and not what the job printed.
        if self.settings["LOG_FILE"]:
            logging.getLogger("sitemine").log(level, printable(message))


def _is_our_project(settings: Settings) -> bool:
    """In another project, Scrapy's own settings are that project's business."""
    return bool(settings["COMMANDS_MODULE"] == "sitemine.commands")
