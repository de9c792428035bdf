"""Find what is broken in a snapshot, and save it."""

from collections.abc import Iterator, Mapping
from http.client import responses

from sitemine.items import Note
from sitemine.operations.sites import save_result
from sitemine.reasons import UNCHECKED, Reason
from sitemine.report.audit import AuditReport
from sitemine.snapshot.depths import forwards
from sitemine.store import Connection, links, schema, snapshot
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine_analysis.audit import (
    DEEPEST,
    Finding,
    Listed,
    Problem,
    dead_fragments,
    in_order,
    naming_findings,
    redirect_path,
)
from sitemine_analysis.shards import for_each

_BROKEN = (Reason.MALFORMED, Reason.UNREACHABLE, Reason.TOO_SLOW, Reason.NOT_IMPORTED)
_PAGE_ENDINGS = ("/", ".html", ".htm")


def audit(database: Database, crawl: Crawl, *, deepest: int = DEEPEST) -> AuditReport:
    with database.read() as connection:
        auditor = _Auditor(connection, crawl)
        findings = in_order(
            [*auditor.of_links(), *auditor.of_fragments(), *auditor.of_pages(deepest)]
        )
    save_result(database, [crawl], "audit", {"deepest": deepest}, {schema.findings: findings})
    return AuditReport(site=crawl.site, findings=findings, unchecked=auditor.unchecked)


class _Auditor:
    def __init__(self, connection: Connection, crawl: Crawl) -> None:
        self._connection = connection
        self._crawl = crawl
        visits = snapshot.visits(connection, crawl.id)
        self._visits = {visit.url_id: visit for visit in visits}
        self._redirects = {v.url_id: v.redirect_id for v in visits if v.redirect_id}
        self._forwards = forwards(connection, crawl, visits)
        self._unfetched = links.unfetched(connection, crawl.id, {*_BROKEN, *UNCHECKED})
        self._checks = links.checks(connection, crawl.id)
        self.unchecked = sum(
            row.reason in UNCHECKED and id not in self._checks
            for id, row in self._unfetched.items()
        )

    def of_links(self) -> Iterator[Finding]:
        troubles = {
            url_id: trouble
            for url_id in (*self._visits, *self._unfetched)
            if (trouble := self._trouble(url_id))
        }
        reached = set(self._redirects.values())
        for source, target, _, anchor in self._links_to(troubles):
            reached.add(target)
            kind, cause = troubles[target]
            yield Finding(kind, self._url(target), cause, source, anchor)
        for url_id, (kind, cause) in troubles.items():
            # A seed or a sitemap's entry has no link. A page that is gone and unlinked is no fault.
            visit = self._visits.get(url_id)
            if visit and url_id not in reached and (visit.is_seed or kind != Problem.BROKEN_LINK):
                yield Finding(kind, visit.url, cause)

    def of_fragments(self) -> Iterator[Finding]:
        named = links.fragments(self._connection, self._crawl.id)
        documents = {}
        for url_id in named:
            page = self._visits.get(redirect_path(url_id, self._forwards)[-1])
            if page and page.document_id and page.is_page and page.note is None:
                documents[url_id] = page.document_id
        calls = (
            (links.html_of(self._connection, document), named[url_id])
            for url_id, document in documents.items()
        )
        dead = dict(zip(documents, for_each(dead_fragments, calls), strict=True))
        for source, target, fragment, anchor in self._links_to(
            {id: found for id, found in dead.items() if found}
        ):
            if fragment in dead[target]:
                yield Finding(
                    Problem.DEAD_FRAGMENT, f"{self._url(target)}#{fragment}", "", source, anchor
                )

    def of_pages(self, deepest: int) -> Iterator[Finding]:
        pages = [v for v in self._visits.values() if v.is_page and not v.duplicate_of_id]
        has_start = self._crawl.finished and any(page.is_seed for page in pages)
        for page in pages:
            if page.depth is None and has_start:
                yield Finding(Problem.ORPHAN, page.url)
            elif page.depth is not None and page.depth > deepest:
                yield Finding(Problem.DEEP_PAGE, page.url, f"{page.depth} clicks")
        names = snapshot.names(self._connection, self._crawl.id)
        # A search engine lists neither these pages nor those that name another as canonical.
        fetched = {page.url for page in pages}
        yield from naming_findings(
            Listed(page.url, *names[page.url_id])
            for page in pages
            if "noindex" not in page.robots
            and (page.canonical == page.url or page.canonical not in fetched)
        )

    def _trouble(self, url_id: int) -> tuple[Problem, str] | None:
        path = redirect_path(url_id, self._redirects)
        stops = " → ".join(map(self._url, path[1:]))
        if path[-1] in path[:-1]:
            return Problem.REDIRECT_LOOP, f"→ {stops}"
        if cause := self._failure(path[-1]):
            return Problem.BROKEN_LINK, cause + ", after a redirect" * (len(path) > 1)
        if (end := self._visits.get(path[-1])) and end.note == Note.SOFT_404:
            return Problem.SOFT_404, ""
        return (Problem.REDIRECT_CHAIN, f"→ {stops}") if len(path) > 2 else None

    def _failure(self, url_id: int) -> str | None:
        if visit := self._visits.get(url_id):
            return (
                f"{visit.status} {responses.get(visit.status, '')}".strip()
                if visit.status >= 400
                else None
            )
        row = self._unfetched.get(url_id)
        if row is None or row.reason not in _BROKEN:
            return self._checks.get(url_id)
        if row.reason == Reason.NOT_IMPORTED:
            # An import reads only pages, so it cannot tell whether other files are there.
            is_missing = url_id not in self._forwards and row.url.endswith(_PAGE_ENDINGS)
            return "not among the imported files" if is_missing else None
        return row.detail or "the address is malformed"

    def _links_to(self, targets: Mapping[int, object]) -> Iterator[tuple[str, int, str, str]]:
        """A copy of a page has the same faults as its original, so its links do not count again."""
        for link in links.links_to(self._connection, self._crawl.id, targets):
            source = self._visits[link.source_id]
            if source.is_page and not source.duplicate_of_id:
                yield source.url, link.target_id, link.fragment, link.anchor

    def _url(self, url_id: int) -> str:
        known = self._visits.get(url_id) or self._unfetched.get(url_id)
        return known.url if known else snapshot.url_of(self._connection, url_id)
