"""What was added, removed, edited and moved between two snapshots."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from sitemine.errors import UsageError
from sitemine.items import Note
from sitemine.operations.each_site import choose_sites
from sitemine.operations.site_map import whole_map
from sitemine.reasons import TRANSIENT_STATUSES, Reason
from sitemine.report.by_site import BySite
from sitemine.report.changes import Change, ChangeReport
from sitemine.snapshot import reading
from sitemine.store import Connection, crawls, earlier, snapshot
from sitemine.store.crawls import Crawl, Source
from sitemine.store.database import Database
from sitemine.store.snapshot import Content, Visit
from sitemine.version import __version__
from sitemine_analysis.addresses import route
from sitemine_analysis.changes import find_moves, text_diff
from sitemine_analysis.content.selection import Selector, learn_selector
from sitemine_analysis.content.template import as_text, sample

_GONE = (404, 410)


def compare_sites(
    database: Database, site: str | None, since: int | None
) -> ChangeReport | BySite[ChangeReport]:
    chosen = choose_sites(database, site)
    if chosen.is_all and since is not None:
        raise UsageError("--since names a snapshot of one site. Leave it out, or use --site URL.")
    return chosen.run(lambda crawl: find_changes(database, crawl, since))


def find_changes(database: Database, crawl: Crawl, since: int | None = None) -> ChangeReport:
    with database.read() as connection:
        before = crawls.finished_before(connection, crawl)
        if since is not None and since not in (ids := [c.id for c in before]):
            known = ", ".join(map(str, ids[:10])) or "none"
            raise UsageError(
                f"Crawl {since} is no earlier snapshot of {crawl.site}. Those are: {known}."
            )
        before = [c for c in before if since is None or c.id <= since]
        found = _Comparison(connection, crawl, before).changes() if before else []
    return ChangeReport(
        site=crawl.site,
        before=before[0].started_at if before else None,
        after=crawl.started_at,
        changes=_by_section(database, crawl, before, found),
    )


class _Comparison:
    def __init__(self, connection: Connection, crawl: Crawl, before: Sequence[Crawl]) -> None:
        self._connection = connection
        self._crawl = crawl
        self._last = before[0]
        seen = list(earlier.last_seen(connection, before))
        self._old = {visit.url: visit for _, visit in seen}
        self._new = {visit.url: visit for visit in snapshot.visits(connection, crawl.id)}
        self._by_id = {visit.url_id: visit for visit in self._new.values()}
        self._follow_sessions()
        versions = [
            *((c.version, v) for c, v in seen),
            *((crawl.version, v) for v in self._new.values()),
        ]
        is_mixed = len({version for version, _ in versions}) > 1
        self._outdated = {v for version, v in versions if is_mixed and version != __version__}

    def _follow_sessions(self) -> None:
        """File a page under the address that it had, session id and all."""
        twins = snapshot.session_twins(self._connection, self._crawl.id, Reason.TRAP_SESSION)
        for url, visit in self._old.items():
            twin = self._by_id.get(twins.get(visit.url_id, 0))
            if twin and visit.is_page and not visit.duplicate_of_id:
                original = self._by_id[twin.duplicate_of_id or twin.url_id]
                if original.url not in self._old:
                    self._new.pop(original.url, None)
                self._new[url] = original._replace(url=url)

    @cached_property
    def _selectors(self) -> list[Selector]:
        """Those of the old snapshot and of the new one."""
        originals = (
            [v for v in side.values() if v.is_page and not v.duplicate_of_id]
            for side in (self._old, self._new)
        )
        return [learn_selector(self._read(sample(pages))) for pages in originals]

    def _read(self, pages: Sequence[Visit]) -> list[Content]:
        return [page for _, page in reading.contents(self._connection, pages, self._outdated)]

    def changes(self) -> list[Change]:
        old, new = self._old, self._new
        had = {url for url, visit in old.items() if visit.is_page}
        has = {url for url, visit in new.items() if visit.is_page}
        kept = {old[url].fingerprint for url in had & has}
        # A page that the last crawl knew of and did not get to is not new. Nor is a copy.
        unreached = earlier.unreached_urls(self._connection, self._last.id)
        came = {
            u for u in has - had if not new[u].duplicate_of_id and new[u].fingerprint not in kept
        }
        came -= unreached - old.keys() if self._last.source != Source.IMPORT else set()
        came = {url for url in came if not self._was_unread(new[url])}
        left = {url for url in had - has if not old[url].duplicate_of_id}
        moves = {url: to for url in left if (to := self._redirect_of(url))}
        went = {url for url in left - moves.keys() if self._is_gone(url)}
        came -= set(moves.values())
        touched = {url for url in had & has if old[url].document_id != new[url].document_id}
        touched -= {url for url in touched if new[url].duplicate_of_id and old[url].duplicate_of_id}
        was, now = (
            self._texts(old, went | moves.keys()),
            self._texts(new, came | {*moves.values()} & has),
        )
        moves |= find_moves({url: was[url] for url in went}, {url: now[url] for url in came})
        found = [Change("added", url, _title(now[url])) for url in came - set(moves.values())]
        found += [Change("removed", url, _title(was[url])) for url in went - moves.keys()]
        found += [
            Change("moved", to, _title(was[url]), text_diff(was[url], now.get(to, was[url])), url)
            for url, to in moves.items()
        ]
        for url in filter(self._has_other_bytes, touched):
            versions = self._read([old[url], new[url]])
            first, second = (self._text(page, versions) for page in versions)
            if first != second:
                found.append(Change("edited", url, _title(second), text_diff(first, second)))
        return sorted(found, key=lambda change: (change.kind, change.url, change.moved_from or ""))

    def _was_unread(self, visit: Visit) -> bool:
        """True of a PDF that was there before, when it was not read or could not be."""
        if visit.is_html:
            return False
        if old := self._old.get(visit.url):
            return old.status < 300 and old.document_id is None
        # An import of a folder once passed over its PDFs.
        was_blind = "reads_files" not in json.loads(self._last.options).get("parsing", ())
        return was_blind and self._last.source == Source.IMPORT

    def _redirect_of(self, url: str) -> str | None:
        """Where a page now redirects, unless that is only the home page or an error."""
        visit, steps = self._new.get(url), 0
        while visit and visit.redirect_id and visit.note != Note.REDIRECT_LOOP:
            if visit.redirect_id not in self._by_id:
                return snapshot.url_of(self._connection, visit.redirect_id)
            visit, steps = self._by_id[visit.redirect_id], steps + 1
        if not (visit and steps and (visit.is_page or visit.status in TRANSIENT_STATUSES)):
            return None
        return None if visit.is_seed and visit.url in self._old else visit.url

    def _is_gone(self, url: str) -> bool:
        """A page that was merely not reached is not gone. An import has all that there is."""
        if (visit := self._new.get(url)) is None:
            return self._crawl.source == Source.IMPORT and self._last.source == Source.IMPORT
        return visit.status in _GONE or visit.note == Note.SOFT_404 or bool(visit.redirect_id)

    def _has_other_bytes(self, url: str) -> bool:
        was, now = (snapshot.body_of(self._connection, s[url])[0] for s in (self._old, self._new))
        return was != now

    def _texts(self, side: Mapping[str, Visit], urls: Iterable[str]) -> dict[str, str]:
        pages = reading.contents(self._connection, [side[url] for url in urls], self._outdated)
        return {visit.url: self._text(page, [page]) for visit, page in pages}

    def _text(self, page: Content, versions: Sequence[Content]) -> str:
        """Title, description and main text, less what either snapshot takes for template.

        A paragraph counts if it is main text in any of the page's `versions`, since the model
        may judge it otherwise when something else on the page has changed.
        """
        if not page.is_html:
            return f"{page.title}\n{as_text(page.blocks)}"
        main = {v.blocks[at][:4] for v in versions for at in self._selectors[1].main(v)}
        own = set.intersection(
            *(
                set(selector.template.own_and_content(page.blocks)[0])
                for selector in self._selectors
            )
        )
        blocks = (b for at, b in enumerate(page.blocks) if at in own and b[:4] in main)
        return "\n".join((page.title, *filter(None, (page.description, as_text(blocks)))))


def _title(text: str) -> str:
    return text.partition("\n")[0]


def _by_section(
    database: Database, crawl: Crawl, before: Sequence[Crawl], found: Sequence[Change]
) -> tuple[Change, ...]:
    if not found:
        return ()
    root = whole_map(database, crawl).root
    sections = {url: section.title for url, section in root.top_sections().items()}
    if any(change.kind == "removed" for change in found):
        was = whole_map(database, before[0]).root
        sections = {url: section.title for url, section in was.top_sections().items()} | sections
    by_folder = {route(url)[:-1]: title for url, title in sorted(sections.items(), reverse=True)}
    order = {title: at for at, title in enumerate([root.title, *(c.title for c in root.children)])}
    placed = [
        change._replace(
            section=sections.get(change.url) or by_folder.get(route(change.url)[:-1], root.title)
        )
        for change in found
    ]
    return tuple(
        sorted(placed, key=lambda change: (order.get(change.section, len(order)), change.section))
    )
