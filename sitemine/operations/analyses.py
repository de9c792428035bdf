"""A snapshot's analyses, each read from the database, or run if it is missing or stale."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from typing import Any, TypeVar

from sitemine.operations.audit import audit
from sitemine.operations.corpus import Corpus, load_corpus
from sitemine.operations.site_map import MapOptions, map_corpus, whole_map
from sitemine.operations.sites import save_result
from sitemine.report.audit import AuditReport
from sitemine.report.lists import PageList
from sitemine.report.site_map import SiteMap
from sitemine.store import Connection, lists, results, saved
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine_analysis.clusters.model import Clustering, Options
from sitemine_analysis.dig.build import CountedEdge, build_dig
from sitemine_analysis.overlap import DEFAULT_THRESHOLD, Group, find_overlap
from sitemine_analysis.text.fields import DIG_FIELDS

_T = TypeVar("_T")


class Analyses:
    """They share one loading of the pages, and one counting of their words."""

    def __init__(self, database: Database, crawl: Crawl, *, links: bool = True) -> None:
        """Only the site map needs the `links`."""
        self._links = links
        self.database = database
        self.crawl = crawl

    @cached_property
    def _corpus(self) -> Corpus:
        return load_corpus(self.database, self.crawl, links=self._links)

    def fill(self, method: str) -> None:
        """Run an analysis only if the database has no result of that kind, whatever its options."""
        if not self.is_saved(method):
            getattr(self, method)()

    def is_saved(self, method: str) -> bool:
        return self._saved("map" if method == "site_map" else method, lambda *_: True) is not None

    def site_map(self, options: MapOptions | None = None) -> SiteMap:
        if options is None:
            return whole_map(self.database, self.crawl, lambda: self._corpus)
        return map_corpus(self.database, self.crawl, self._corpus, options)

    def clusters(self) -> Clustering:
        if found := self._saved("clusters", saved.clustering):
            return found
        from sitemine_analysis.clusters.build import find_clusters  # Slow to import.

        found = Clustering(clusters=(), unclustered=(), dendrogram=None, places={})
        # Pages with no words have no topics.
        with suppress(ValueError):
            found = find_clusters(self._corpus.pages, vectors=self._corpus.vectors)
        self._save("clusters", asdict(Options()), results.cluster_rows(found))
        return found

    def dig(self) -> tuple[list[CountedEdge], list[tuple[str, int]]]:
        """The whole site's edges and phrases."""

        def read(
            connection: Connection, analysis: int
        ) -> tuple[list[CountedEdge], list[tuple[str, int]]]:
            return saved.dig_edges(connection, analysis), saved.dig_phrases(connection, analysis)

        if found := self._saved("dig", read, url=None, base=None):
            return found
        dig = build_dig(self._corpus.pages)
        self._save("dig", {"url": None, "base": None, "fields": DIG_FIELDS}, results.dig_rows(dig))
        return dig.counted_edges(), list(dig.phrases)

    def overlap(self) -> tuple[Group, ...]:
        if (groups := self._saved("overlap", saved.overlap)) is None:
            groups = find_overlap(self._corpus.pages, self._corpus.copies.items())
            self._save("overlap", {"threshold": DEFAULT_THRESHOLD}, results.overlap_rows(groups))
        return groups

    def lists(self) -> list[PageList]:
        found = self._saved(
            "lists", lambda connection, _: lists.lists_of_site(connection, self.crawl.site)
        )
        if found is None:
            from sitemine.operations.lists import lists_in  # Slow to import.

            return lists_in(self.database, self.crawl)
        return list(map(PageList._make, found))

    def audit(self) -> AuditReport:
        findings = self._saved("audit", saved.findings)
        if findings is None:
            return audit(self.database, self.crawl)
        return AuditReport(site=self.crawl.site, findings=findings)

    def _saved(self, kind: str, read: Callable[[Connection, int], _T], **needed: Any) -> _T | None:
        """A result for an unfinished crawl may be from when that held fewer pages."""
        with self.database.read() as connection:
            found = results.latest(connection, self.crawl.id, kind)
            if (
                found is None
                or not self.crawl.finished
                or any(found[1].get(k) != v for k, v in needed.items())
            ):
                return None
            return read(connection, found[0])

    def _save(self, kind: str, parameters: dict[str, Any], rows: results.Rows) -> None:
        save_result(self.database, [self.crawl], kind, parameters, rows)
