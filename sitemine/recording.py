"""Make snapshots of responses that no frontier asked for: an importer's, or any spider's."""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from scrapy.settings import BaseSettings

from sitemine import config
from sitemine.downloads.failures import explain
from sitemine.frontier.lifecycle import Limits
from sitemine.frontier.priority import UNLINKED
from sitemine.frontier.queue import Frontier
from sitemine.frontier.scope import Scope, UrlRules
from sitemine.items import Fetched, PageItem, ParsedResponse, parse_response, with_reading
from sitemine.page.limits import PastLimitError
from sitemine.pipelines.dust import DustPipeline
from sitemine.pipelines.extract import ExtractPipeline
from sitemine.pipelines.meta_tags import MetaTagsPipeline
from sitemine.pipelines.store import StorePipeline
from sitemine.reasons import Reason
from sitemine.store.crawls import SnapshotCounts, Source
from sitemine.store.database import Database
from sitemine.urls.identity import host_key, origin
from sitemine_analysis.addresses import index_folder

_SECONDS_BETWEEN_SAVES = 2


class Recorder:
    """Each host is a site. One that gives no page, but only scripts or fonts, is left out."""

    def __init__(
        self,
        settings: BaseSettings,
        source: Source,
        *,
        base_url: str | None = None,
        resume: bool = False,
    ) -> None:
        """`base_url` names the site on its host. On other hosts, the site is the root."""
        self.repeats = 0
        """How many responses were for a URL that already had one."""
        self.fields = config.extracted_fields(settings)
        self.rules = UrlRules.from_settings(settings)
        self._location = settings["SITEMINE_DB"]
        self.limits = config.page_limits(settings)
        self._source = source
        self._resume = resume
        self._is_accepted = settings.getbool("SITEMINE_ACCEPT")
        self._is_private = False
        self._sites = {host_key(base_url): base_url} if base_url else {}
        self._frontiers: dict[str, Frontier] = {}
        self._waiting: defaultdict[str, list[Callable[[Frontier], None]]] = defaultdict(list)
        """By host, what is to be recorded if that host gives a page."""
        self._saved_at = time.monotonic()
        self._store = StorePipeline()
        self._pipelines = (
            MetaTagsPipeline(),
            DustPipeline(self.rules.dust),
            ExtractPipeline(self.fields),
            self._store,
        )

    @cached_property
    def database(self) -> Database:
        return Database(self._location, create=True)

    @property
    def hosts_without_pages(self) -> int:
        return len(self._waiting)

    def has_pages_on_host(self, url: str) -> bool:
        return host_key(url) in self._frontiers

    def add(self, fetched: Fetched, *, is_seed: bool = False) -> PastLimitError | None:
        """Store a response, unless its URL has one already. Returns why it was refused, if so."""
        try:
            if 0 < self.rules.longest_url < len(fetched.url):
                detail = "its address is longer than URLLENGTH_LIMIT"
                raise PastLimitError(Reason.URL_TOO_LONG, detail)
            parsed = parse_response(with_reading(fetched, self.limits), self.limits)
        except PastLimitError as error:
            self.skip(fetched.url, *explain(error))
            return error
        if parsed.page and not self.has_pages_on_host(fetched.url):
            self._open_site(parsed, is_seed=is_seed)
        else:
            self._when_open(fetched.url, lambda frontier: self._record(frontier, parsed, is_seed))
        return None

    def skip(self, url: str, reason: Reason, detail: str) -> None:
        def record(frontier: Frontier) -> None:
            if frontier.claim(url, UNLINKED):
                frontier.skip(url, reason, detail)

        self._when_open(url, record)

    def mark_private(self) -> None:
        """Note that the responses come from behind a login."""
        if not self._is_private:
            self._is_private = True
            for frontier in self._frontiers.values():
                frontier.mark_private()

    def finish(self, *, is_cut_short: bool = False) -> dict[str, SnapshotCounts]:
        """Make the snapshots the ones that readers see, and return what each site's holds."""
        by_site = {frontier.scope.site: frontier for frontier in self._frontiers.values()}
        return {
            site: by_site[site].finish(is_accepted=self._is_accepted, is_cut_short=is_cut_short)
            for site in sorted(by_site)
        }

    def save(self) -> None:
        for frontier in self._frontiers.values():
            frontier.flush()
        self._saved_at = time.monotonic()

    def close(self) -> None:
        if "database" in vars(self):
            self.database.close()

    def _open_site(self, first_page: ParsedResponse, *, is_seed: bool) -> None:
        host = host_key(first_page.url)
        site = self._sites.get(host) or f"{origin(first_page.url)}/"
        scope = Scope([site], self.rules)
        parsing = {"reads_files": self.limits.reads_files}
        frontier = Frontier(
            self.database, scope, self._source, Limits(), parsing=parsing, resume=self._resume
        )
        if self._is_private:
            frontier.mark_private()
        self._frontiers[host] = frontier
        self._store.open_snapshot(site, frontier.writer)
        self._record(frontier, first_page, is_seed)
        for record in self._waiting.pop(host, ()):
            record(frontier)

    def _when_open(self, url: str, record: Callable[[Frontier], None]) -> None:
        if frontier := self._frontiers.get(host_key(url)):
            record(frontier)
        else:
            self._waiting[host_key(url)].append(record)

    def _record(self, frontier: Frontier, parsed: ParsedResponse, is_seed: bool) -> None:
        site, url = frontier.scope.site, parsed.url
        if not frontier.claim(url, 0 if is_seed or index_folder(url) == site else UNLINKED):
            self.repeats += 1
            return
        item = PageItem.from_parsed(parsed, site, frontier.depth_of(url))
        for pipeline in self._pipelines:
            pipeline.process_item(item)
        frontier.settle(parsed)
        frontier.flush_if_due()
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.save()
