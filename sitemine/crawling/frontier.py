"""What one site's crawl has seen, what it fetches next, and what became of each URL."""

import sys
from collections import deque
from collections.abc import Callable
from dataclasses import asdict, dataclass

from sitemine.crawling.finish import finish_snapshot
from sitemine.crawling.reasons import BY_RULE, TRANSIENT, Reason
from sitemine.crawling.scope import Scope
from sitemine.items import PageItem
from sitemine.store import crawls, queue
from sitemine.store.crawls import Source, Tally
from sitemine.store.database import Database
from sitemine.store.queue import DONE, QUEUED, SKIPPED, Entry
from sitemine.store.rows import number_urls
from sitemine.store.writer import SnapshotWriter

UNLINKED = 1_000_000
"""The depth of a URL that no link has led to yet, such as one from a sitemap."""

# Marks that stand in for a depth.
_FETCHED = -2
_REFUSED = -1
_NOFOLLOW = sys.maxsize - 1
_UNSEEN = sys.maxsize
_READ_AHEAD = 500
_PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504, *range(520, 531)})


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    max_pages: int | None = None
    depth_limit: int | None = None


class Frontier:
    """The queue is in the database, so a crawl that dies resumes from its last batch."""

    def __init__(self, database: Database, scope: Scope, source: Source, limits: Limits) -> None:
        self.scope = scope
        self.fetched = 0
        self.queued = 0
        self.transient_failures = 0
        self.on_settled: Callable[[], None] = lambda: None
        self._database = database
        self._source = source
        self._limits = limits
        # The depth of each URL that is still open to a shorter path, or a mark.
        self._seen: dict[str, int] = {}
        self._ready: deque[str] = deque()
        self._in_flight: dict[str, int] = {}
        self._open()
        self._writer = SnapshotWriter(database, self.crawl)

    def _open(self) -> None:
        site, rules = self.scope.site, self.scope.rules
        options = asdict(self._limits) | {
            "include": rules.include.patterns,
            "exclude": rules.exclude.patterns,
        }
        with self._database.write() as connection:
            found = (
                crawls.resume(connection, site, options) if self._source == Source.CRAWL else None
            )
            self.resumed = found is not None
            self.crawl = found or crawls.begin(connection, site, self._source, options)
            queue.requeue(connection, self.crawl.id, TRANSIENT, _PASSING_STATUSES)
            changed = []
            for stored in queue.load(connection, self.crawl.id):
                entry = self._under_present_rules(stored)
                changed += [entry] if entry != stored else []
                self._seen[entry.url] = _mark(entry)
                self.queued += entry.state == QUEUED
                self.fetched += entry.state == DONE
            ids = number_urls(connection, [entry.url for entry in changed])
            queue.save(connection, self.crawl.id, changed, ids)

    def _under_present_rules(self, entry: Entry) -> Entry:
        """The user may have stopped the crawl in order to change them."""
        if entry.depth == 0 or not (entry.state == QUEUED or entry.reason in BY_RULE):
            return entry
        reason = self.scope.refusal(entry.url)
        return Entry(entry.url, entry.depth, SKIPPED if reason else QUEUED, reason)

    @property
    def in_flight(self) -> int:
        return len(self._in_flight)

    @property
    def room(self) -> int:
        """How many more URLs may be fetched."""
        return (self._limits.max_pages or sys.maxsize) - self.fetched - self.in_flight

    def add(self, url: str, depth: int, *, follow: bool = True) -> None:
        """Note a URL that a link, a redirect or a sitemap gives."""
        known = self._seen.get(url, _UNSEEN)
        if known <= (depth if follow else _NOFOLLOW):
            return
        if known == _UNSEEN and (reason := self.scope.refusal(url)):
            self._save(Entry(url, depth, SKIPPED, reason))
        elif follow:
            self.queued += known >= _NOFOLLOW
            self._save(Entry(url, depth))
        else:
            self._save(Entry(url, depth, SKIPPED, Reason.NOFOLLOW))

    def add_seed(self, url: str) -> None:
        """Queue a URL whatever the rules say, since the user named it."""
        self._seen.setdefault(url, _NOFOLLOW)
        self.add(url, 0)

    def claim(self, url: str, depth: int) -> bool:
        """Put in flight a URL whose response is at hand. False if it was fetched before."""
        known = self._seen.get(url, _UNSEEN)
        if known == _FETCHED:
            return False
        self.queued -= 0 <= known < _NOFOLLOW
        self._seen[url] = _FETCHED
        self._in_flight[url] = depth if known == _REFUSED else min(depth, known)
        return True

    def take(self) -> str | None:
        """The next URL to fetch. None if there is none, at least until one in flight settles."""
        if self.room <= 0:
            return None
        if not self._ready:
            self._read_queue()
        while self._ready:
            url = self._ready.popleft()
            if self._seen[url] >= 0 and self.claim(url, _UNSEEN):
                return url
        return None

    def depth_of(self, url: str) -> int | None:
        depth = self._in_flight[url]
        return depth if depth < UNLINKED else None

    def record(self, item: PageItem) -> None:
        """Store a page that is in flight, and queue what it leads to."""
        self._writer.add_page(item)
        depth = self._in_flight[item.url]
        if item.redirect_to:
            self.add(item.redirect_to, depth)
        page_follows = "nofollow" not in item.robots
        seen = self._seen
        for link in item.reading.links:
            # Nearly every link has been seen before, so spare it the call.
            if seen.get(link.target, _UNSEEN) > depth + 1:
                self.add(link.target, depth + 1, follow=page_follows and "nofollow" not in link.rel)
        for url, clean in item.reading.cleaned.items():
            if url not in seen and url != item.redirect_to:
                self._save(Entry(url, depth + 1, SKIPPED, Reason.DUST_PARAMETER, clean))
        self.fetched += 1
        self.transient_failures += item.status in _PASSING_STATUSES
        self._settle(item.url, DONE)

    def skip(self, url: str, reason: Reason, detail: str | None = None) -> None:
        """Give up on a URL that is in flight."""
        if url in self._in_flight:
            self.transient_failures += reason in TRANSIENT
            self._settle(url, SKIPPED, reason, detail)

    def flush(self) -> None:
        self._writer.flush()

    def flush_if_due(self) -> None:
        """For whoever drives the crawl to call, since it is they who must stop if it fails."""
        self._writer.flush_if_due()

    def finish(self) -> Tally:
        """Close the snapshot, which makes it the one that readers see."""
        self.flush()
        leftover = Reason.NOT_IMPORTED if self._source == Source.IMPORT else Reason.MAX_PAGES
        with self._database.write() as connection:
            if (limit := self._limits.depth_limit) is not None:
                queue.skip_queued(
                    connection, self.crawl.id, Reason.DEPTH_LIMIT, from_depth=limit + 1
                )
            queue.skip_queued(connection, self.crawl.id, leftover)
            return finish_snapshot(connection, self.crawl)

    def _read_queue(self) -> None:
        limits = self._limits
        # Under a limit, go level by level: which pages make the cut must not depend on timing.
        by_level = limits != Limits()
        if not self.queued or (by_level and self._in_flight):
            return
        self.flush()
        with self._database.read() as connection:
            if by_level:
                entries = sorted(queue.next_level(connection, self.crawl.id), key=_shortest_first)
            else:
                entries = queue.shallowest(connection, self.crawl.id, _READ_AHEAD + self.in_flight)
        deepest = _UNSEEN if limits.depth_limit is None else limits.depth_limit
        self._ready.extend(entry.url for entry in entries if entry.depth <= deepest)

    def _settle(
        self, url: str, state: str, reason: Reason | None = None, detail: str | None = None
    ) -> None:
        self._save(Entry(url, self._in_flight.pop(url), state, reason, detail))
        self.on_settled()

    def _save(self, entry: Entry) -> None:
        self._seen[entry.url] = _mark(entry)
        self._writer.add_entry(entry)


def _mark(entry: Entry) -> int:
    if entry.state == SKIPPED:
        return _NOFOLLOW if entry.reason == Reason.NOFOLLOW else _REFUSED
    return entry.depth if entry.state == QUEUED else _FETCHED


def _shortest_first(entry: Entry) -> tuple[int, int, str]:
    """Short addresses tend to be overviews, which a partial crawl needs most."""
    return entry.url.rstrip("/").count("/"), len(entry.url), entry.url
