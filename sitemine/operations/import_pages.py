"""Store pages from files, through the same parsing and pipelines as a crawl."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from sitemine.config import check_settings, page_limits
from sitemine.errors import SitemineError
from sitemine.frontier.queue import UNLINKED, Frontier, Limits
from sitemine.frontier.scope import Scope, UrlRules
from sitemine.frontier.seeds import read_seed
from sitemine.importers.registry import read_pages
from sitemine.items import Fetched, PageItem, read_response
from sitemine.operations.crawl import project_settings
from sitemine.page.limits import PageLimits, PastLimitError
from sitemine.page.urls import host_key, origin
from sitemine.pipelines.dust import DustPipeline
from sitemine.pipelines.meta_tags import MetaTagsPipeline
from sitemine.pipelines.store import StorePipeline
from sitemine.reasons import Reason
from sitemine.snapshot.outcome import Outcome, summary
from sitemine.store.crawls import Source
from sitemine.store.database import Database
from sitemine.terminal import counted, say
from sitemine_analysis.addresses import index_folder

_SITES_LISTED = 10


def import_pages(
    paths: Sequence[Path], base_url: str | None, overrides: Mapping[str, object]
) -> Outcome:
    """Make a new snapshot of each host that the files hold a page of."""
    settings = project_settings(overrides)
    check_settings(settings)
    base = _as_folder(base_url) if base_url else None
    largest = settings.getint("DOWNLOAD_MAXSIZE") or sys.maxsize - 1
    responses = read_pages(paths, base, warn=say, largest=largest)
    rules = UrlRules.from_settings(settings)
    refused: dict[str, PastLimitError] = {}
    items = _of_hosts_with_pages(_within_limits(responses, page_limits(settings), rules, refused))
    if (first := next(items, None)) is None:
        for url, error in refused.items():
            raise SitemineError(f"Cannot import {url[:200]}: {error}. Raise that setting.")
        raise SitemineError(
            f"There is no page in {', '.join(map(str, paths))}. Give a folder of HTML files, "
            'a WARC file, or JSON Lines with "url" and "html".'
        )
    with Database(settings["SITEMINE_DB"], create=True) as database:
        importer = _Importer(database, rules, base)
        for item in chain([first], items):
            importer.add(item)
        for url, error in refused.items():
            importer.refuse(url, error)
        outcome = importer.finish()
    _summarise(outcome, importer.repeats)
    return outcome


class _Importer:
    def __init__(self, database: Database, rules: UrlRules, base: str | None) -> None:
        self.repeats = 0
        self._database = database
        self._rules = rules
        self._sites = {host_key(base): base} if base else {}
        self._frontiers: dict[str, Frontier] = {}
        self._pipelines = (
            MetaTagsPipeline(),
            DustPipeline(rules.dust),
            StorePipeline(self._frontiers),
        )

    def add(self, item: PageItem) -> None:
        site = self._sites.setdefault(host_key(item.url), f"{origin(item.url)}/")
        if site not in self._frontiers:
            scope = Scope([site], self._rules)
            self._frontiers[site] = Frontier(self._database, scope, Source.IMPORT, Limits())
        frontier = self._frontiers[site]
        if not frontier.claim(item.url, 0 if index_folder(item.url) == site else UNLINKED):
            self.repeats += 1
            return
        item.site, item.depth = site, frontier.depth_of(item.url)
        for pipeline in self._pipelines:
            pipeline.process_item(item)
        frontier.flush_if_due()

    def refuse(self, url: str, error: PastLimitError) -> None:
        frontier = self._frontiers.get(self._sites.get(host_key(url), ""))
        if frontier is None:
            say(f"Skipped {url}: {error}.")
        elif frontier.claim(url, UNLINKED):
            frontier.skip(url, Reason(error.reason), str(error))

    def finish(self) -> Outcome:
        return Outcome(finished={site: f.finish() for site, f in sorted(self._frontiers.items())})


def _within_limits(
    responses: Iterable[Fetched],
    limits: PageLimits,
    rules: UrlRules,
    refused: dict[str, PastLimitError],
) -> Iterator[PageItem]:
    for fetched in responses:
        if 0 < rules.longest_url < len(fetched.url):
            detail = "its address is longer than URLLENGTH_LIMIT"
            refused[fetched.url] = PastLimitError(Reason.URL_TOO_LONG, detail)
            continue
        try:
            yield read_response(fetched, limits)
        except PastLimitError as error:
            refused[fetched.url] = error


def _of_hosts_with_pages(items: Iterable[PageItem]) -> Iterator[PageItem]:
    """Leave out hosts that only lent a script or a font, as many in an archive did."""
    held: defaultdict[str, list[PageItem]] = defaultdict(list)
    sites: set[str] = set()
    for item in items:
        host = host_key(item.url)
        if host not in sites and item.parsed.document and not item.redirect_to:
            sites.add(host)
            yield item
            yield from held.pop(host, ())
        elif host in sites:
            yield item
        else:
            held[host].append(item)
    if held and sites:
        say(f"Left out {counted(len(held), 'host')} with no HTML page.")


def _as_folder(base_url: str) -> str:
    url = read_seed(base_url).url.partition("?")[0]
    return index_folder(url) or f"{url}/"


def _summarise(outcome: Outcome, repeats: int) -> None:
    if repeats:
        say(f"Skipped {counted(repeats, 'later record')} of a URL that was already read.")
    for site, counts in list(outcome.finished.items())[:_SITES_LISTED]:
        for line in summary("Imported", site, counts):
            say(line)
    if len(outcome.finished) > _SITES_LISTED:
        say(f"And {counted(len(outcome.finished) - _SITES_LISTED, 'more site')}.")
    if any(origin(site).endswith(".invalid") for site in outcome.finished):
        say("That address is a stand-in. For links that work, import with --base-url.")
