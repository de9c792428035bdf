"""Show a snapshot to the audit's checks, and save what they find."""

from collections.abc import Iterable, Iterator, Mapping

from sitemine.items import Note
from sitemine.operations.sites import save_result
from sitemine.reasons import UNCHECKED, Reason
from sitemine.report.audit import AuditReport
from sitemine.snapshot.depths import forwards
from sitemine.store import Connection, links, snapshot
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.snapshot import Visit
from sitemine_analysis.audit.model import DEEPEST
from sitemine_analysis.audit.registry import run_checks
from sitemine_analysis.audit.site import Link, Response, Site

_BROKEN = (Reason.MALFORMED, Reason.UNREACHABLE, Reason.TOO_SLOW, Reason.NOT_IMPORTED)
_PAGE_ENDINGS = ("/", ".html", ".htm")


def audit(database: Database, crawl: Crawl, *, deepest: int = DEEPEST) -> AuditReport:
    with database.read() as connection:
        reader = _SiteReader(connection, crawl)
        findings = run_checks(reader.site(deepest))
    save_result(database, [crawl], "audit", {"deepest": deepest}, {"findings": findings})
    return AuditReport(site=crawl.site, findings=findings, unchecked=reader.count_unchecked())


class _SiteReader:
    """Translates between the store, which numbers URLs, and the checks, which name them."""

    def __init__(self, connection: Connection, crawl: Crawl) -> None:
        self._connection = connection
        self._crawl = crawl
        visits = snapshot.visits(connection, crawl.id)
        self._visits = {visit.url_id: visit for visit in visits}
        self._forwards = forwards(connection, crawl, visits)
        self._unfetched = links.unfetched(connection, crawl.id, {*_BROKEN, *UNCHECKED})
        self._link_checks = links.checks(connection, crawl.id)
        self._urls = {url_id: row.url for url_id, row in self._unfetched.items()}
        self._urls |= {visit.url_id: visit.url for visit in visits}
        for url_id in {*self._forwards, *self._forwards.values()} - self._urls.keys():
            self._urls[url_id] = snapshot.url_of(connection, url_id)
        self._ids = {url: url_id for url_id, url in self._urls.items()}

    def site(self, deepest: int) -> Site:
        """It reads through the connection, so it is valid only while that is open."""
        visits, names = self._visits.values(), snapshot.names(self._connection, self._crawl.id)
        return Site(
            is_finished=self._crawl.finished,
            deepest=deepest,
            responses={v.url: _response(v, *names.get(v.url_id, ("", ""))) for v in visits},
            unreachable={
                row.url: cause
                for url_id, row in self._unfetched.items()
                if (cause := self._failure(url_id, row))
            },
            redirects=self._by_url({v.url_id: v.redirect_id for v in visits if v.redirect_id}),
            forwards=self._by_url(self._forwards),
            links_to=self._links_to,
            fragments=self._fragments,
            html_of=self._html_of,
        )

    def count_unchecked(self) -> int:
        return sum(
            row.reason in UNCHECKED and url_id not in self._link_checks
            for url_id, row in self._unfetched.items()
        )

    def _by_url(self, targets: Mapping[int, int]) -> dict[str, str]:
        return {self._urls[source]: self._urls[target] for source, target in targets.items()}

    def _failure(self, url_id: int, row: links.Unfetched) -> str | None:
        if row.reason not in _BROKEN:
            return self._link_checks.get(url_id)
        if row.reason == Reason.NOT_IMPORTED:
            # An import reads only pages, so it cannot tell whether other files are there.
            is_missing = url_id not in self._forwards and row.url.endswith(_PAGE_ENDINGS)
            return "not among the imported files" if is_missing else None
        return row.detail or "the address is malformed"

    def _links_to(self, targets: Iterable[str]) -> Iterator[Link]:
        ids = [self._ids[url] for url in targets]
        for link in links.links_to(self._connection, self._crawl.id, ids):
            source = self._visits[link.source_id]
            if source.is_page and not source.duplicate_of_id:
                yield Link(source.url, self._urls[link.target_id], link.fragment, link.anchor)

    def _fragments(self) -> dict[str, set[str]]:
        named = links.fragments(self._connection, self._crawl.id)
        return {self._urls[url_id]: named[url_id] for url_id in named if url_id in self._urls}

    def _html_of(self, url: str) -> str:
        document_id = self._visits[self._ids[url]].document_id
        return links.html_of(self._connection, document_id) if document_id else ""


def _response(visit: Visit, title: str, description: str) -> Response:
    return Response(
        url=visit.url,
        status=visit.status,
        depth=visit.depth,
        is_seed=visit.is_seed,
        is_page=visit.is_page,
        is_html=visit.is_html,
        is_duplicate=bool(visit.duplicate_of_id),
        is_complete=visit.note is None,
        is_soft_404=visit.note == Note.SOFT_404,
        noindex="noindex" in visit.robots,
        canonical=visit.canonical,
        title=title,
        description=description,
    )
