"""What was added, removed, edited and moved between two snapshots."""

import json
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import parse_qsl

from sitemine.items import Note
from sitemine.reasons import TRANSIENT_STATUSES, Reason
from sitemine.snapshot.comparison.model import SIGNALS, Change, Differences, Signal, Value, in_words
from sitemine.snapshot.comparison.signals import page_signals
from sitemine.snapshot.comparison.texts import Texts
from sitemine.snapshot.comparison.values import changed_values
from sitemine.store import Connection
from sitemine.store.crawl import earlier
from sitemine.store.crawls import Crawl, Source
from sitemine.store.pages import links, snapshot
from sitemine.store.pages.snapshot import Fetch
from sitemine.urls.patterns import Patterns
from sitemine_analysis.changes import (
    Sighting,
    Version,
    find_edits,
    find_moves,
    find_turnover,
    text_diff,
)
from sitemine_analysis.pages import Role

_GONE = (404, 410)
_SIGNATURES = ("sig", "signature", "token", "hmac", "expires")


def compare(
    connection: Connection, crawl: Crawl, before: Sequence[Crawl], ignored: Sequence[str] = ()
) -> Differences:
    """`before` has the earlier snapshots, the latest first. `ignored` has XPaths."""
    if not before:
        return Differences([], [], [])
    return _Comparison(connection, crawl, before, ignored).differences()


class _Comparison:
    def __init__(
        self, connection: Connection, crawl: Crawl, before: Sequence[Crawl], ignored: Sequence[str]
    ) -> None:
        self._connection = connection
        self._crawl = crawl
        self._last = before[0]
        self._before, self._leading = before, earlier.up_to_whole(before)
        seen = earlier.last_seen(connection, before, self._leading)
        self._old = {fetch.url: fetch for _, fetch in seen}
        self._new = {fetch.url: fetch for fetch in snapshot.load_fetches(connection, crawl.id)}
        self._by_id = {fetch.url_id: fetch for fetch in self._new.values()}
        self._follow_sessions()
        # Where the old pages come from several snapshots, no stored template is theirs.
        sides = ((self._last if len(self._leading) == 1 else None, self._old), (crawl, self._new))
        self._texts = Texts(connection, sides, ignored)

    def _follow_sessions(self) -> None:
        """File a page under the address that it had, session id and all."""
        twins = snapshot.session_twins(self._connection, self._crawl.id, Reason.TRAP_SESSION)
        for url, fetch in self._old.items():
            twin = self._by_id.get(twins.get(fetch.url_id, 0))
            if twin and fetch.is_original:
                original = self._by_id[twin.duplicate_of_id or twin.url_id]
                if original.url not in self._old:
                    self._new.pop(original.url, None)
                self._new[url] = original._replace(url=url)

    def differences(self) -> Differences:
        old, new = self._old, self._new
        sources = {crawl.source for crawl in (self._crawl, *self._leading)}
        came, went, moves, touched = find_turnover(
            {url: _sighting(fetch) for url, fetch in old.items()},
            {url: _sighting(fetch) for url, fetch in new.items()},
            redirect_of=self._redirect_of,
            # A page that was merely not reached is not gone. A whole import has all there is.
            is_exhaustive=self._crawl.is_whole and sources == {Source.IMPORT},
        )
        came = {url for url in self._without_unseen(came) if not self._was_unread(new[url])}
        arrivals = {to for to in moves.values() if to in new and _sighting(new[to]).is_written}
        was, now = (
            self._texts.of_pages(old[url] for url in went | moves.keys()),
            self._texts.of_pages(new[url] for url in came | arrivals),
        )
        moves |= find_moves({url: was[url] for url in went}, {url: now[url] for url in came})
        found = [Change("added", url, _title(now[url])) for url in came - set(moves.values())]
        found += [Change("removed", url, _title(was[url])) for url in went - moves.keys()]
        found += [
            Change("moved", to, _title(was[url]), text_diff(was[url], now.get(to, was[url])), url)
            for url, to in moves.items()
        ]
        both = ((url, self._texts.of_both(url)) for url in filter(self._has_other_bytes, touched))
        differing = {url: pair for url, pair in both if pair[0] != pair[1]}
        sides = ((old, was), (new, now))
        others = {side[url].url_id: text for side, texts in sides for url, text in texts.items()}
        arrived = {new[url].url_id for url in came}
        # A home page that shows the latest posts is a listing on the day when one is added.
        listings = {
            url
            for url, (first, second) in differing.items()
            if new[url].role == Role.LISTING
            or (new[url].depth == 0 and set() < second.links - first.links <= arrived)
        }
        ids = {url: new[url].url_id for url in differing}
        found += (
            Change("edited", url, _title(after), text_diff(before, after))
            for url, before, after in find_edits(differing, ids, listings, others)
        )
        unlisted = {url: pair for url, pair in differing.items() if url not in listings}
        signals = [
            *page_signals(self._connection, self._before, self._crawl, new),
            *self._link_signals(unlisted, {old[url].url_id: to for url, to in moves.items()}),
        ]
        pairs = [(old[url], new[url]) for url in sorted(old.keys() & new.keys())]
        values = list(changed_values(self._connection, self._last, self._crawl, pairs, touched))
        edits = _as_edits(values)
        shown = {change.url for change in found}
        pages = self._texts.of_pages(new[url] for url in edits.keys() - shown if new[url].is_page)
        found += (
            Change("edited", url, _title(pages.get(url, "")), diff)
            for url, diff in edits.items()
            if url not in shown
        )
        return Differences(
            sorted(found, key=lambda c: (c.kind, c.url, c.moved_from or "")),
            sorted(signals, key=lambda signal: (SIGNALS.index(signal.field), signal.url)),
            values,
        )

    def _without_unseen(self, urls: set[str]) -> set[str]:
        """Less the pages that may have been there before, where no earlier snapshot looked."""
        connection, base = self._connection, self._leading[-1]
        knows_site = base.is_whole and base.source in (Source.CRAWL, self._crawl.source)
        if knows_site and base.source == Source.IMPORT:
            return urls
        unseen = urls - self._old.keys()
        if knows_site:
            excluded = Patterns(json.loads(base.options).get("exclude", ()))
            unreached = earlier.unreached_urls(connection, base.id)
            return urls - {url for url in unseen if url in unreached or excluded.match(url)}
        # A part of a site proves a page new only by a new link on a page that it had.
        known = {fetch.url_id for fetch in self._old.values() if fetch.is_page}
        inlinks = links.links_to(connection, self._crawl.id, (self._new[u].url_id for u in unseen))
        linked = {self._by_id[link.target_id].url for link in inlinks if link.source_id in known}
        for crawl in self._leading:
            linked -= earlier.unreached_urls(connection, crawl.id)
        return urls - (unseen - linked)

    def _link_signals(
        self, differing: Mapping[str, list[Version]], moves: Mapping[int, str]
    ) -> Iterator[Signal]:
        """A link that follows its page to a new address has not changed."""
        # Links are stored as they were resolved and cleaned, which a release may do otherwise.
        if any(crawl.version != self._crawl.version for crawl in self._leading):
            return
        for url, (first, second) in differing.items():
            lost, gained = (
                {_unsigned(moves.get(to) or snapshot.url_of(self._connection, to)) for to in ids}
                for ids in (first.links - second.links, second.links - first.links)
            )
            if lost != gained:
                yield Signal(url, "links", sorted(lost - gained), sorted(gained - lost))

    def _was_unread(self, fetch: Fetch) -> bool:
        """True of a PDF that was there before, when it was not read or could not be."""
        if fetch.is_html:
            return False
        if old := self._old.get(fetch.url):
            return old.status < 300 and old.document_id is None
        # An import of a folder keeps no row for a file that it does not read.
        parsing = json.loads(self._last.options).get("parsing", {})
        return self._last.source == Source.IMPORT and not parsing.get("reads_files")

    def _redirect_of(self, url: str) -> str | None:
        """Where a page now redirects, unless that is only the home page or an error."""
        fetch, steps = self._new.get(url), 0
        while fetch and fetch.redirect_id and fetch.note != Note.REDIRECT_LOOP:
            if fetch.redirect_id not in self._by_id:
                return snapshot.url_of(self._connection, fetch.redirect_id)
            fetch, steps = self._by_id[fetch.redirect_id], steps + 1
        if not (fetch and steps and (fetch.is_page or fetch.status in TRANSIENT_STATUSES)):
            return None
        return None if fetch.is_seed and fetch.url in self._old else fetch.url

    def _has_other_bytes(self, url: str) -> bool:
        was, now = (snapshot.body_of(self._connection, s[url])[0] for s in (self._old, self._new))
        return was != now


def _sighting(fetch: Fetch) -> Sighting:
    return Sighting(
        is_page=fetch.is_page,
        is_made=fetch.role in (Role.ARCHIVE, Role.UTILITY),
        is_copy=bool(fetch.duplicate_of_id),
        is_gone=fetch.status in _GONE or fetch.note == Note.SOFT_404 or bool(fetch.redirect_id),
        fingerprint=fetch.fingerprint,
        version=fetch.document_id,
    )


def _title(text: str) -> str:
    return text.partition("\n")[0]


def _unsigned(url: str) -> str:
    """A link to a private file is signed anew at each visit, and most of its query with it."""
    address, _, query = url.partition("?")
    names = (name.lower().replace("_", "-").rpartition("-")[2] for name, _ in parse_qsl(query))
    return address if any(name in _SIGNATURES for name in names) else url


def _as_edits(values: Sequence[Value]) -> dict[str, str]:
    """The diff of each page, for those whose text does not show the change."""
    diffs: dict[str, str] = {}
    for url, field, before, after in values:
        lines = f"-{field}: {in_words(before)}\n+{field}: {in_words(after)}"
        diffs[url] = f"{diffs[url]}\n{lines}" if url in diffs else lines
    return diffs
