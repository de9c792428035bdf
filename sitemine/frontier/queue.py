"""What one site's crawl has seen, what it fetches next, and what became of each URL."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Container, Iterator, Mapping

from scrapy import Request

from sitemine.errors import SitemineError
from sitemine.frontier.detours import rank_of_link
from sitemine.frontier.lifecycle import (
    Limits,
    crawl_options,
    find_resumable,
    reload_queue,
    skip_leftovers,
)
from sitemine.frontier.lockout import leads_to_login
from sitemine.frontier.priority import UNLINKED, Rank, depth_in, priority_of, rank_in
from sitemine.frontier.rechecks import Recheck
from sitemine.frontier.scope import Scope
from sitemine.frontier.seen import SeenUrls
from sitemine.frontier.traps import Traps
from sitemine.frontier.views import ViewSamples
from sitemine.items import Fetched, ParsedResponse
from sitemine.output.terminal import counted
from sitemine.reasons import DISCARDED, TRANSIENT, TRANSIENT_STATUSES, Reason
from sitemine.snapshot.finish import finish_snapshot
from sitemine.store import Connection, crawls
from sitemine.store.crawl import earlier, extent, queue
from sitemine.store.crawl.earlier import StoredCopy
from sitemine.store.crawl.locks import lock_site, unlock_site
from sitemine.store.crawl.queue import DONE, QUEUED, SKIPPED, Entry
from sitemine.store.crawl.writer import SnapshotWriter
from sitemine.store.crawls import Crawl, SnapshotCounts, Source
from sitemine.store.database import Database
from sitemine.urls.actions import action_in, is_login_address

_READ_AHEAD = 500
_DETOURS_AT_ONCE = 20
_FOUND_BY_PARSING = (Reason.DUST_PARAMETER, Reason.NEEDS_RENDER)


class Frontier:
    """The queue is in the database, so a crawl that dies resumes from its last batch."""

    def __init__(
        self,
        database: Database,
        scope: Scope,
        source: Source,
        limits: Limits,
        *,
        parsing: Mapping[str, object] | None = None,
        resume: bool = False,
        is_private: bool = False,
    ) -> None:
        """`parsing` holds the settings that bear on what is stored of a response.

        With `resume`, an unfinished snapshot of the site from the same source is continued, unless
        only one of the two is logged in.
        """
        self.scope = scope
        self.fetched = 0
        self.queued = 0
        self.transient_failures = 0
        self.failures_in_a_row = 0
        self.has_real_404 = False
        self.answers: Counter[bool] = Counter()
        """Of the responses in this run, by whether they lead to a login."""
        self.has_other_workers = False
        self.has_user_requests = False
        """True once the user's code has sent requests of its own, which may bring more links."""
        self.custom_requests: dict[str, Request] = {}
        """For queued URLs, the requests to which the user's code has given headers or data."""
        self.on_settled: Callable[[], None] = lambda: None
        self._database = database
        self._source = source
        self._limits = limits
        self._seen = SeenUrls()
        self._ready: deque[str] = deque()
        self._in_flight: dict[str, int] = {}
        """The priority of each URL that is being fetched."""
        self._held_back: set[str] = set()
        """URLs that only a plain link, and no sitemap, can bring into the crawl."""
        self.halt: SitemineError | None = None
        """Why the crawl must stop, to be resumed later."""
        self._open(parsing or {}, resume=resume, is_private=is_private)
        self.writer = SnapshotWriter(database, self.crawl)
        self.recheck = Recheck(database, self.crawl)
        self._views = ViewSamples(limits.view_sample, self._seen)
        self.traps = Traps(
            limits.trap_pages,
            site=scope.site,
            is_new=self._seen.is_new,
            on_empty=self.writer.note_trap,
            known_empty=self.recheck.trap_pages(),
        )

    def _open(self, parsing: Mapping[str, object], *, resume: bool, is_private: bool) -> None:
        site, source = self.scope.site, self._source
        if self._source in (Source.CRAWL, Source.IMPORT):
            lock_site(self._database, site, shared=self._source == Source.CRAWL)
        with self._database.write(site) as connection:
            found = None
            if resume:
                found = find_resumable(connection, self.scope, source, is_private=is_private)
            options = crawl_options(self.scope, self._limits, parsing, found)
            self.resumed = found is not None
            self.crawl = (
                crawls.resume(connection, found, options)
                if found
                else crawls.begin(connection, site, source, options, is_private=is_private)
            )
            self._check_options(connection, found)
        self._database.wait_for_writers()
        self._join()

    def _check_options(self, connection: Connection, found: Crawl | None) -> None:
        """May refuse to join. `found` is the crawl as it was before it was resumed."""

    def _join(self) -> None:
        self._load()

    @property
    def has_work_elsewhere(self) -> bool:
        """Whether other workers hold URLs that may yet lead to more."""
        return False

    def take_lead(self) -> bool:
        """Try to become the one worker that reads the sitemaps and finishes the snapshot."""
        return True

    def counts_if_ended(self) -> SnapshotCounts | None:
        """What the snapshot holds, if another worker has finished it."""
        return None

    def close(self) -> None:
        self.flush()
        unlock_site(self._database, self.scope.site, shared=self._source == Source.CRAWL)

    def retry_failures(self) -> None:
        """Queue again what failed for a reason that may have passed."""
        self.flush()
        self._load()

    def _load(self) -> None:
        self.fetched = self.queued = self.transient_failures = self.failures_in_a_row = 0
        with self._database.write() as connection:
            for entry in reload_queue(connection, self.crawl, self.scope):
                self._remember(entry)
                self.queued += entry.state == QUEUED
                self.fetched += entry.state == DONE or entry.reason in DISCARDED

    @property
    def in_flight(self) -> int:
        return len(self._in_flight)

    @property
    def pages_left(self) -> int:
        """How many more URLs may be fetched."""
        return (self._limits.max_pages or sys.maxsize) - self.fetched - self.in_flight

    def add(self, url: str, priority: int, barrier: Reason | None = None) -> None:
        """Note a URL that a link, a redirect or a sitemap gives. `barrier` is the link's own."""
        seen = self._seen
        is_known = url in seen
        if is_known and (barrier or not seen.would_advance(url, priority)):
            return
        if barrier == Reason.ACTION:
            why = "the markup of its link marks an action"
            self._save(Entry(url, priority, SKIPPED, barrier, why))
        elif not seen.is_queued(url) and (reason := self.scope.refusal(url)):
            if not is_known:
                self._refuse(url, priority, reason)
        elif barrier:
            self._save(Entry(url, priority, SKIPPED, barrier))
        elif trap := self.traps.cut(url):
            if not is_known:
                self._save(Entry(url, priority, SKIPPED, *trap))
        else:
            self._queue(url, priority)

    def add_unlinked(self, url: str) -> None:
        """Note a URL that a sitemap or an earlier snapshot gives."""
        if url not in self._held_back and not self.is_queued(url):
            self.add(url, UNLINKED, Reason.NOT_LISTED if self.scope.rules.is_list else None)

    def add_seed(self, url: str) -> None:
        """Queue a URL whatever the scope and the patterns say, since the user named it."""
        if self._seen.would_advance(url, 0):
            if reason := self.scope.guard(url):
                self._refuse(url, 0, reason)
            else:
                self._queue(url, 0)

    def _queue(self, url: str, priority: int) -> None:
        self.queued += self._seen.is_new(url)
        self._save(Entry(url, priority))

    def _refuse(self, url: str, priority: int, reason: Reason) -> None:
        detail = action_in(url, has_credentials=True) if reason == Reason.ACTION else None
        self._save(Entry(url, priority, SKIPPED, reason, detail))

    def claim(self, url: str, priority: int = sys.maxsize) -> bool:
        """Put a URL in flight. False if it was fetched before.

        It takes that priority, or the one that it was queued with if that goes first.
        """
        if self._seen.is_fetched(url):
            return False
        queued_at = self._seen.mark_fetched(url)
        self.queued -= queued_at is not None
        self._in_flight[url] = priority if queued_at is None else min(priority, queued_at)
        return True

    def take(self) -> str | None:
        """The next URL to fetch. None if there is none, at least until one in flight settles."""
        if self.pages_left <= 0 or self.halt:
            return None
        while self._ready or self._read_queue():
            url = self._ready.popleft()
            if self.is_queued(url) and self.claim(url):
                if (refusal := self.traps.refusal(url) or self._sampled_out(url)) is None:
                    return url
                self._settle(url, SKIPPED, *refusal)
        return None

    def _sampled_out(self, url: str) -> tuple[Reason, str] | None:
        # A seed, or a URL that a sitemap lists, is wanted whatever it looks like.
        is_view = rank_in(self._in_flight[url]) == Rank.VIEW
        why = (is_view or self.depth_of(url)) and self._views.refusal(url, is_view=is_view)
        return (Reason.SAMPLED, why) if why else None

    def is_queued(self, url: str) -> bool:
        return self._seen.is_queued(url)

    def depth_of(self, url: str) -> int | None:
        """For a URL in flight. None if no link has led to it."""
        depth = depth_in(self._in_flight[url])
        return depth if depth < UNLINKED else None

    def new_links(self, parsed: ParsedResponse) -> Iterator[str]:
        """The URLs that `settle` would queue for the first time on account of this response."""
        for url, barrier in dict.fromkeys((u, b) for u, _, b in self.scope.links_of(parsed)):
            if not barrier and self._seen.is_new(url) and not self.scope.refusal(url):
                yield url

    def settle(
        self,
        parsed: ParsedResponse,
        *,
        filtered: Container[str] = (),
        if_not_stored: tuple[Reason, str] = (Reason.DROPPED, "it did not reach the store"),
    ) -> None:
        """Mark a URL in flight as fetched, and queue its links, whether or not its page is stored.

        `filtered` holds the links whose requests a spider middleware has dropped.
        """
        url, status = parsed.url, parsed.fetched.status
        depth, seen = depth_in(self._in_flight[url]), self._seen
        parsed.remove_dust(self.scope.rules.dust)
        self.traps.observe(parsed, depth)
        has_new_links = has_views = False
        for target, rel, barrier in self.scope.links_of(parsed):
            # A redirect is no click.
            clicks = depth + (target != parsed.redirect_to)
            if not seen.would_advance(target, clicks):
                continue
            if target not in filtered:
                has_new_links |= self._follow(url, target, rel, clicks, barrier)
                has_views |= "?" in target and self.is_queued(target)
            elif seen.is_new(target):
                self._save(Entry(target, clicks, SKIPPED, Reason.FILTERED))
        if parsed.document or parsed.redirect_to or status == 404:
            canonical = parsed.redirect_to or (parsed.document and parsed.document.canonical)
            is_disowned = status == 404 or "noindex" in parsed.robots or (canonical or url) != url
            self._views.observe(
                url,
                lambda: (
                    [page.title, *(b.text for b in page.blocks)] if (page := parsed.page) else ()
                ),
                is_disowned=is_disowned,
                has_new_links=has_new_links,
                has_views=has_views,
            )
        for dusty, clean in (parsed.clean_urls or {}).items():
            if dusty not in seen and dusty != parsed.redirect_to:
                self._save(Entry(dusty, depth + 1, SKIPPED, Reason.DUST_PARAMETER, clean))
        for route in parsed.routes_left_out:
            if route not in seen:
                self._save(Entry(route, depth + 1, SKIPPED, Reason.NEEDS_RENDER))
        self.has_real_404 |= status == 404
        if not (is_locked := leads_to_login(parsed)) or not is_login_address(url):
            self.answers[is_locked] += 1
        self._count_attempt(failed=status in TRANSIENT_STATUSES)
        self.fetched += 1
        if self.writer.release_page(url):
            self._settle(url, DONE)
        else:
            self._settle(url, SKIPPED, *if_not_stored)

    def settle_unchanged(self, fetched: Fetched, copy: StoredCopy) -> None:
        """As `settle`, for a page that the last snapshot holds just as it is."""
        self.writer.add_unchanged(fetched, copy, self.depth_of(fetched.url))
        url, links = fetched.url, self.recheck.links_in(copy)
        clicks, has_new_links = depth_in(self._in_flight[url]) + 1, False
        has_views = False
        self.traps.trust(target for target, _ in links)
        for target, rel in links:
            if self._seen.would_advance(target, clicks):
                follows = "nofollow" not in copy.robots
                barrier = self.scope.barrier(target, rel, page_follows=follows)
                has_new_links |= self._follow(url, target, rel, clicks, barrier)
                has_views |= "?" in target and self.is_queued(target)
        self._views.observe(
            url,
            lambda: self.recheck.texts_of(copy),
            is_disowned="noindex" in copy.robots or (copy.canonical or url) != url,
            has_new_links=has_new_links,
            has_views=has_views,
        )
        self.answers[False] += 1
        self._count_attempt(failed=False)
        self.fetched += 1
        self._settle(fetched.url, DONE)

    def _follow(
        self, source: str, target: str, rel: str, clicks: int, barrier: Reason | None
    ) -> bool:
        """Note a link's target. True if it is new, and looks like content."""
        is_new, rank = target not in self._seen, 0
        # A limit on depth needs each URL to be reached by its shortest path first.
        if not barrier and self._limits.depth_limit is None and self.scope.holds(target):
            rank = rank_of_link(source, rank_in(self._in_flight[source]), target, rel)
        self.add(target, priority_of(rank, clicks), barrier)
        return is_new and not rank and self.is_queued(target)

    def skip(self, url: str, reason: Reason, detail: str | None = None) -> None:
        """Give up on a URL in flight that has no response to go by."""
        if reason in TRANSIENT:
            self._count_attempt(failed=True)
        self.fetched += reason in DISCARDED
        self._settle(url, SKIPPED, reason, detail)

    def put_back(self, url: str, halt: SitemineError) -> None:
        """Leave a URL in flight to the next run. It was not at fault."""
        self.halt = self.halt or halt
        self._queue(url, self._in_flight.pop(url))
        self.on_settled()

    def _count_attempt(self, *, failed: bool) -> None:
        self.transient_failures += failed
        self.failures_in_a_row = self.failures_in_a_row + 1 if failed else 0

    def skip_file(self, url: str, reason: Reason, detail: str) -> None:
        """Record that a file which is no page, such as a sitemap, could not be read."""
        if url not in self._seen:
            self._save(Entry(url, UNLINKED, SKIPPED, reason, detail))

    def flush(self) -> None:
        self.writer.flush()

    def flush_if_due(self) -> None:
        """For whoever drives the crawl to call, since it is they who must stop if it fails."""
        self.writer.flush_if_due()

    def mark_private(self) -> None:
        with self._database.write(self.scope.site) as connection:
            self.crawl = crawls.set_private(connection, self.crawl)

    def finish(
        self,
        not_found: bytes | None = None,
        *,
        is_accepted: bool = False,
        is_cut_short: bool = False,
        problem: str | None = None,
    ) -> SnapshotCounts:
        """Close the snapshot, which makes it the one that readers see.

        `not_found` is the signature of what the site answers, with 200, for an unknown address.
        A snapshot with a `problem` is set aside. So is one that looks like an outage, and a small
        one is taken for a part of the site, unless it `is_accepted`.
        """
        self.flush()
        # Finishing lists every page, and a crawl of many sites goes on. Make room for both.
        self._seen.forget()
        self.writer.forget_ids()
        self.traps.forget_pages()
        with self._database.rework(self.scope.site) as connection:
            left = skip_leftovers(connection, self.crawl, self._limits)
            if left and self._source == Source.CRAWL and self.pages_left > 0:
                raise SitemineError(
                    f"The crawl of {self.scope.site} has {counted(left, 'URL')} left to fetch. "
                    "What was fetched is saved; run the same command again to finish."
                )
            last = self.recheck.last if self.recheck.parses_alike else None
            if last:
                earlier.carry_over(connection, last, self.crawl, _FOUND_BY_PARSING)
            is_whole = (
                not is_cut_short
                and self.pages_left > 0
                and self.scope.holds(self.scope.site)
                and extent.is_whole(connection, self.crawl, is_accepted=is_accepted)
            )
            self.crawl = crawls.set_whole(connection, self.crawl, is_whole)
            # Files are what the user says they are, and a live site may be having a bad night.
            is_judged = self._source in (Source.CRAWL, Source.ADDON) and not is_accepted
            return finish_snapshot(
                connection, self.crawl, not_found, last, is_judged=is_judged, problem=problem
            )

    def _read_queue(self) -> bool:
        """Make more URLs ready. False if there are none for now."""
        limits = self._limits
        # Under a limit, go level by level: which pages make the cut must not depend on timing.
        by_level = limits.max_pages is not None or limits.depth_limit is not None
        if not self.queued or (by_level and self._in_flight):
            return False
        self.flush()
        with self._database.read() as connection:
            if by_level:
                entries = sorted(queue.next_level(connection, self.crawl.id), key=_shortest_first)
                if entries and rank_in(entries[0].depth) != Rank.CONTENT:
                    # Content that the first of these lead to goes before the others.
                    entries = entries[: max(_DETOURS_AT_ONCE, len(entries) // _DETOURS_AT_ONCE)]
            else:
                entries = queue.shallowest(connection, self.crawl.id, _READ_AHEAD + self.in_flight)
        deepest = sys.maxsize if limits.depth_limit is None else limits.depth_limit
        # A URL in flight is still queued in the database.
        self._ready.extend(e.url for e in entries if e.depth <= deepest and self.is_queued(e.url))
        return bool(self._ready)

    def _settle(
        self, url: str, state: str, reason: Reason | None = None, detail: str | None = None
    ) -> None:
        self._save(Entry(url, self._in_flight.pop(url), state, reason, detail), is_settled=True)
        self.on_settled()

    def _save(self, entry: Entry, *, is_settled: bool = False) -> None:
        self._remember(entry)
        self.writer.add_entry(entry, is_settled=is_settled)

    def _remember(self, entry: Entry) -> None:
        self._seen.remember(entry)
        if entry.reason in (Reason.FILTERED, Reason.ACTION):
            self._held_back.add(entry.url)


def _shortest_first(entry: Entry) -> tuple[int, int, str]:
    """Short addresses tend to be overviews, which a partial crawl needs most."""
    return entry.url.rstrip("/").count("/"), len(entry.url), entry.url
