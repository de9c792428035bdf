"""Which snapshots an assistant may read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from sitemine.errors import UsageError
from sitemine.runtime.chosen_snapshot import reading_snapshot
from sitemine.snapshot.choice import matching_crawls
from sitemine.store import crawls
from sitemine.store.crawls import Crawl, Source
from sitemine.store.database import Database

_T = TypeVar("_T")
_RESULTS_KEPT = 8


class ServedSites:
    def __init__(self, location: str, *, private: bool) -> None:
        self._location, self.private = location, private
        self._results: dict[tuple[str, Crawl], Any] = {}
        # A wrong path fails now, where the user sees it.
        self.open().close()

    def open(self) -> Database:
        return Database(self._location, sealed=True)

    def snapshots(self, database: Database) -> list[Crawl]:
        """Each site's current one, or in place of a private one its latest public one."""
        with database.read() as connection:
            current = [c for c in crawls.current(connection) if c.source != Source.SEARCH]
            if self.private:
                return current
            public = (
                [c for c in crawls.finished_snapshots(connection, crawl.site) if not c.is_private]
                if crawl.is_private
                else [crawl]
                for crawl in current
            )
            return [own[0] for own in public if own]

    @contextmanager
    def site(self, name: str | None) -> Iterator[tuple[Database, Crawl]]:
        with self.open() as database:
            known = self.snapshots(database)
            if len(found := matching_crawls(known, name) if name else known) != 1:
                listed = (
                    ", ".join(crawl.site for crawl in (found or known)[:10]) or "none is served"
                )
                raise UsageError(f"Give one of the sites as `site`: {listed}.")
            # A crawl that finishes meanwhile may be a private one.
            with reading_snapshot(found[0].id if found[0].finished else None):
                yield database, found[0]

    def remembered(self, kind: str, crawl: Crawl, compute: Callable[[], _T]) -> _T:
        """Nothing is saved, and the next page of a reply must not cost the analysis again."""
        kept, key = dict(self._results), (kind, crawl)
        result: _T = kept[key] if key in kept and crawl.finished else compute()
        self._results = dict([*kept.items(), (key, result)][-_RESULTS_KEPT:])
        return result
