"""Show a snapshot to the audit's checks, and save what they find."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import partial

from sitemine.errors import DatabaseError, SitemineError
from sitemine.features.audit.ages import read_ages
from sitemine.features.audit.forms import AuditReport
from sitemine.features.map.section_paths import PATH_STEP, section_paths
from sitemine.importers.folder_files import NOT_AMONG_FILES
from sitemine.items import Note
from sitemine.output.terminal import say
from sitemine.reasons import UNCHECKED, Reason
from sitemine.registry.tabs import Heading, Tab
from sitemine.snapshot.depths import forwards
from sitemine.snapshot.opening import open_snapshot
from sitemine.snapshot.reader import SnapshotReader
from sitemine.snapshot.results import DefaultRun, SiteResults
from sitemine.snapshot.saving import save_result
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import links, markup, resources, snapshot
from sitemine.store.pages.snapshot import Details, Fetch
from sitemine.store.results.analyses import SavedResult
from sitemine.urls.identity import host_key
from sitemine_analysis.audit.model import USUAL, Finding, Thresholds
from sitemine_analysis.audit.registry import kinds, run_checks
from sitemine_analysis.audit.site import Link, Resource, Response, Site
from sitemine_analysis.pages import Declarations

_BROKEN = (Reason.MALFORMED, Reason.UNREACHABLE, Reason.TOO_SLOW, Reason.NOT_IMPORTED)
_PAGE_ENDINGS = ("/", ".html", ".htm")


def audit(database: Database, crawl: Crawl, thresholds: Thresholds = USUAL) -> AuditReport:
    with open_snapshot(database, crawl) as stored:
        reader = _SiteReader(stored)
        findings = run_checks(reader.site(thresholds))
        unchecked_resources = reader.count_unchecked_resources()
    known = kinds()
    rows = [(*finding, known[finding.kind].severity.value) for finding in findings]
    save_result(database, [crawl], "audit", thresholds._asdict(), {"findings": rows})
    return AuditReport(
        site=crawl.site,
        findings=findings,
        unchecked=reader.count_unchecked(),
        unchecked_resources=unchecked_resources,
    )


class _SiteReader:
    """Translates between the store, which numbers URLs, and the checks, which name them."""

    def __init__(self, stored: SnapshotReader) -> None:
        connection, crawl, fetches = stored.connection, stored.crawl, stored.fetches
        self._stored = stored
        self._connection = connection
        self._crawl = crawl
        self._details = snapshot.details(connection, crawl.id)
        self._fetches = {fetch.url_id: fetch for fetch in fetches}
        self._forwards = forwards(connection, crawl, fetches)
        self._unfetched = links.unfetched(connection, crawl.id, {*_BROKEN, *UNCHECKED})
        self._link_checks = links.checks(connection, crawl.id)
        self._urls = {url_id: row.url for url_id, row in self._unfetched.items()}
        self._urls |= {fetch.url_id: fetch.url for fetch in fetches}
        for url_id in {*self._forwards, *self._forwards.values()} - self._urls.keys():
            self._urls[url_id] = snapshot.url_of(connection, url_id)
        self._ids = {url: url_id for url_id, url in self._urls.items()}

    def site(self, thresholds: Thresholds) -> Site:
        """It reads through the connection, so it is valid only while that is open."""
        fetches, connection, crawl_id = self._fetches.values(), self._connection, self._crawl.id
        return Site(
            is_finished=self._crawl.finished,
            is_whole=self._crawl.is_whole,
            thresholds=thresholds,
            responses={v.url: _response(v, self._details[v.url_id]) for v in fetches},
            unreachable={
                row.url: cause
                for url_id, row in self._unfetched.items()
                if (cause := self._failure(url_id, row))
            },
            blocked=snapshot.unfetched_ids(connection, crawl_id, Reason.ROBOTS),
            in_sitemap=links.in_sitemap(connection, crawl_id),
            redirects=self._by_url({v.url_id: v.redirect_id for v in fetches if v.redirect_id}),
            forwards=self._by_url(self._forwards),
            links_to=self._links_to,
            fragments=self._fragments,
            dead_elsewhere={
                self._urls[url_id]: answer.dead_fragments
                for url_id, answer in self._link_checks.items()
                if answer.dead_fragments and url_id in self._unfetched
            },
            element_names=self._element_names,
            declarations=self._declarations(),
            resources=self._resources,
            day=date.fromisoformat(self._crawl.started_at[:10]),
            ages=partial(read_ages, self._stored),
        )

    def count_unchecked(self) -> int:
        return sum(
            row.reason in UNCHECKED and url_id not in self._link_checks
            for url_id, row in self._unfetched.items()
        )

    def count_unchecked_resources(self) -> int:
        """Of those on the site's own host."""
        used, host = (
            resources.addresses(self._connection, self._crawl.id),
            host_key(self._crawl.site),
        )
        return sum(host_key(used[url_id]) == host for url_id in used.keys() - self._link_checks)

    def _by_url(self, targets: Mapping[int, int]) -> dict[str, str]:
        return {self._urls[source]: self._urls[target] for source, target in targets.items()}

    def _failure(self, url_id: int, row: links.Unfetched) -> str | None:
        if url_id in self._forwards:
            return None
        if answer := self._link_checks.get(url_id):
            return answer.problem
        if row.reason == Reason.NOT_IMPORTED:
            # An archive holds the pages, and may well leave other files out.
            return NOT_AMONG_FILES if row.url.endswith(_PAGE_ENDINGS) else None
        if row.reason not in _BROKEN:
            return None
        return row.detail or "the address is malformed"

    def _links_to(self, targets: Iterable[str]) -> Iterator[Link]:
        ids = [self._ids[url] for url in targets]
        for link in links.links_to(self._connection, self._crawl.id, ids):
            source = self._fetches[link.source_id]
            if source.is_original:
                yield Link(source.url, self._urls[link.target_id], *link[2:])

    def _fragments(self) -> dict[str, set[str]]:
        named = links.fragments(self._connection, self._crawl.id)
        return {self._urls[url_id]: named[url_id] for url_id in named if url_id in self._urls}

    def _declarations(self) -> dict[str, Declarations]:
        stored = markup.load_declarations(self._connection, self._crawl.id)
        listed = links.languages_in_sitemap(self._connection, self._crawl.id)
        return {
            page.url: own._replace(languages=own.languages + listed.get(page.url_id, []))
            for page in self._fetches.values()
            if page.is_original and page.is_html and (own := stored.get(page.url_id))
        }

    def _resources(self) -> Iterator[Resource]:
        unknown = links.Answer()
        for use in resources.uses(self._connection, self._crawl.id):
            if (page := self._fetches.get(use.page_id)) and page.is_original:
                problem, _, size, _ = self._link_checks.get(use.url_id, unknown)
                yield Resource(page.url, use.url, use.kind, use.lacks_alt, problem, size)

    def _element_names(self, url: str) -> set[str]:
        document_id = self._fetches[self._ids[url]].document_id
        return markup.load_element_names(self._connection, document_id)


def _response(fetch: Fetch, details: Details) -> Response:
    return Response(
        url=fetch.url,
        status=fetch.status,
        depth=fetch.depth,
        is_seed=fetch.is_seed,
        is_page=fetch.is_page,
        is_html=fetch.is_html,
        is_duplicate=bool(fetch.duplicate_of_id),
        is_complete=fetch.note is None,
        is_soft_404=fetch.note == Note.SOFT_404,
        noindex=fetch.is_noindex,
        canonical=fetch.canonical,
        title=details.title,
        description=details.description,
        role=fetch.role,
        word_count=details.word_count,
        response_ms=details.response_ms,
    )


def _load(saved: SavedResult, crawl: Crawl) -> AuditReport:
    findings = tuple(Finding(*row[:-1]) for row in saved.rows("findings"))
    return AuditReport(site=crawl.site, findings=findings)


DEFAULT_RUN = DefaultRun(
    views=("findings",),
    compute=lambda site: audit(site.database, site.crawl),
    load=_load,
    activity="Auditing",
    tabs=(
        Tab(
            "findings",
            "Findings",
            Heading.TO_MEND,
            data=AuditReport.report_data,
            count=lambda result: len(result.findings),
        ),
    ),
    order=60,
)


def with_sections(database: Database, crawl: Crawl, report: AuditReport) -> AuditReport:
    """This maps the site, unless its map is saved."""
    if not report.findings:
        return report
    try:
        paths = section_paths(SiteResults(database, crawl).get("map").root)
    except DatabaseError:
        raise
    except SitemineError as error:
        say(f"The findings have no sections, since the site has no map: {error}")
        return report
    return replace(report, sections={url: PATH_STEP.join(path) for url, path in paths})
