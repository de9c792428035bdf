"""Several processes on one crawl, through a PostgreSQL database."""

import json
import math
import time
from typing import Any
from uuid import uuid4

from sitemine.errors import SitemineError
from sitemine.frontier.queue import Frontier
from sitemine.output.terminal import say
from sitemine.store import Connection, crawls
from sitemine.store.crawl import leases, queue
from sitemine.store.crawls import Crawl, SnapshotCounts, State
from sitemine.store.database import Database

_LEASED_AT_ONCE = 32
_MOST_URLS_REMEMBERED = 300_000
_SILENT_SECONDS = 10


class SharedFrontier(Frontier):
    """Leases its URLs from the database. Its memory of seen URLs is only a cache."""

    def __init__(self, *arguments: Any, lease_seconds: float, **options: Any) -> None:
        self._worker = uuid4().hex
        self._lease_seconds = lease_seconds
        self._renewed_at = time.monotonic()
        self._leads = False
        self._announce_wait_at = time.monotonic() + _SILENT_SECONDS
        super().__init__(*arguments, **options)
        self._cutoffs = {
            "max_pages": self._limits.max_pages,
            "depth_limit": self._limits.depth_limit,
        }

    def _check_options(self, connection: Connection, found: Crawl | None) -> None:
        self.has_other_workers = not leases.join(connection, self.crawl.id)
        if found and self.has_other_workers and found.options != self.crawl.options:
            theirs, ours = json.loads(found.options), json.loads(self.crawl.options)
            differing = {name: value for name, value in theirs.items() if ours.get(name) != value}
            raise SitemineError(
                f"Other workers are crawling {found.site} with {json.dumps(differing)}. "
                "Give this one the same options, or stop them all first."
            )

    def _join(self) -> None:
        """Only the leading worker queues the failures again, so a new one has nothing to load."""
        with self._database.read() as connection:
            self.fetched = queue.count_fetched(connection, self.crawl.id)

    @property
    def has_work_elsewhere(self) -> bool:
        if time.monotonic() > self._announce_wait_at:
            self._announce_wait_at = math.inf
            say(
                "Waiting for the URLs that other workers hold. Those of one that has died are "
                f"free after {self._lease_seconds:g} seconds."
            )
        self.flush()
        with self._database.read() as connection:
            # Its own count has pages that were stored before, as the seed is when it joins.
            if self._leads or self._limits.max_pages:
                self.fetched = queue.count_fetched(connection, self.crawl.id)
            if self._leads:
                self.transient_failures = queue.count_failures(connection, self.crawl.id)
            return leases.has_work(connection, self.crawl.id, **self._cutoffs)

    def take_lead(self) -> bool:
        """If the leader dies, its lock passes to the next that asks."""
        self._leads = (
            self._database.lock(f"lead {self.crawl.id}") and self.counts_if_ended() is None
        )
        if self._leads and self.resumed:
            self.retry_failures()
        return self._leads

    def counts_if_ended(self) -> SnapshotCounts | None:
        with self._database.read() as connection:
            return self._counts_if_ended(connection)

    def hand_back(self, database: Database) -> SnapshotCounts | None:
        """As `counts_if_ended`, once the connection is lost. It frees this worker's URLs too."""
        with database.write(self.crawl.site) as connection:
            leases.release(connection, self._worker)
            return self._counts_if_ended(connection)

    def _counts_if_ended(self, connection: Connection) -> SnapshotCounts | None:
        known = crawls.of_site(connection, self.crawl.site)
        has_ended = any(c.id == self.crawl.id and c.state != State.UNFINISHED for c in known)
        return crawls.count_snapshot(connection, self.crawl) if has_ended else None

    def flush_if_due(self) -> None:
        super().flush_if_due()
        if time.monotonic() - self._renewed_at > self._lease_seconds / 3:
            with self._database.write() as connection:
                leases.renew(connection, self._worker, self._lease_seconds)
            self._renewed_at = time.monotonic()

    def close(self) -> None:
        super().close()
        with self._database.write() as connection:
            leases.release(connection, self._worker)
        if self._leads:
            self._database.unlock(f"lead {self.crawl.id}")

    def _read_queue(self) -> bool:
        self.flush()
        if len(self._seen) > _MOST_URLS_REMEMBERED:
            self._seen.forget(but_fetched=self._in_flight)
        with self._database.write() as connection:
            entries = leases.take(
                connection,
                self.crawl.id,
                self._worker,
                most=_LEASED_AT_ONCE,
                seconds=self._lease_seconds,
                **self._cutoffs,
            )
        for entry in entries:
            if entry.url not in self._in_flight:
                self._seen.remember(entry)
                self._ready.append(entry.url)
        self.queued = len(self._ready)
        if (entries or self._in_flight) and self._announce_wait_at < math.inf:
            self._announce_wait_at = time.monotonic() + _SILENT_SECONDS
        return bool(self._ready)
