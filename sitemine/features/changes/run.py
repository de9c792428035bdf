"""What was added, removed, edited and moved between two snapshots."""

import json
from collections.abc import Iterator, Mapping, Sequence

from sitemine.errors import UsageError
from sitemine.features.changes.forms import SIGNALS, Change, ChangeReport, Signal
from sitemine.features.changes.signals import page_signals
from sitemine.features.changes.texts import Texts
from sitemine.features.map.page_sections import top_sections_of
from sitemine.items import Note
from sitemine.output.by_site import BySite
from sitemine.reasons import TRANSIENT_STATUSES, Reason
from sitemine.snapshot.each_site import choose_sites
from sitemine.store import Connection, crawls
from sitemine.store.crawl import earlier
from sitemine.store.crawls import Crawl, Source
from sitemine.store.database import Database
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


def compare_sites(
    database: Database, site: str | None, since: int | None, ignore: Sequence[str] = ()
) -> ChangeReport | BySite[ChangeReport]:
    """`ignore` has selectors of the parts of pages that do not count."""
    chosen, ignored = choose_sites(database, site), []
    if ignore:
        from sitemine.page.extraction import as_xpath  # Slow to import.

        ignored = [as_xpath("--ignore", selector.strip()) for selector in ignore]
    if chosen.is_all and since is not None:
        raise UsageError("--since names a snapshot of one site. Leave it out, or use --site URL.")
    return chosen.run(lambda crawl: find_changes(database, crawl, since, ignored))


def find_changes(
    database: Database, crawl: Crawl, since: int | None = None, ignored: Sequence[str] = ()
) -> ChangeReport:
    with database.read(crawl) as connection:
        before = crawls.finished_before(connection, crawl)
        login = "with a login" if crawl.is_private else "without a login"
        has_others = any(c.id < crawl.id for c in crawls.finished_snapshots(connection, crawl.site))
        if since is not None and since not in (ids := [c.id for c in before]):
            known = ", ".join(map(str, ids[:10])) or "none"
            raise UsageError(
                f"Crawl {since} is no earlier snapshot of {crawl.site} {login}. Those are: {known}."
            )
        before = (
            [c for c in before if c.id <= since] if since else crawls.baselines(connection, crawl)
        )
        found, signals = (
            _Comparison(connection, crawl, before, ignored).changes() if before else ([], [])
        )
    return ChangeReport(
        site=crawl.site,
        login=login if has_others else "",
        before=before[0].started_at if before else None,
        after=crawl.started_at,
        changes=_by_section(database, crawl, before, found),
        signals=tuple(
            sorted(signals, key=lambda signal: (SIGNALS.index(signal.field), signal.url))
        ),
    )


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

    def changes(self) -> tuple[list[Change], list[Signal]]:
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
        listings = {url for url in differing if new[url].role == Role.LISTING}
        ids = {url: new[url].url_id for url in differing}
        found += (
            Change("edited", url, _title(after), text_diff(before, after))
            for url, before, after in find_edits(differing, ids, listings, others)
        )
        signals = [
            *page_signals(self._connection, self._before, self._crawl, new),
            *self._link_signals(differing, {old[url].url_id: to for url, to in moves.items()}),
        ]
        return sorted(found, key=lambda c: (c.kind, c.url, c.moved_from or "")), signals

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
            if self._new[url].role != Role.LISTING:
                lost, gained = (
                    {moves.get(to) or snapshot.url_of(self._connection, to) for to in ids}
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


def _by_section(
    database: Database, crawl: Crawl, before: Sequence[Crawl], found: Sequence[Change]
) -> tuple[Change, ...]:
    removed = {change.url for change in found if change.kind == "removed"}
    by_url = top_sections_of(database, before[0], removed) if removed else {}
    by_url |= top_sections_of(database, crawl, {change.url for change in found} - removed)
    ranks = {top.section: top.rank for top in by_url.values()}
    changes = (change._replace(section=by_url[change.url].section) for change in found)
    return tuple(sorted(changes, key=lambda change: (ranks[change.section], change.section)))
