"""The tools. An assistant reads their docstrings and the descriptions of their parameters."""

import re
from collections import Counter
from typing import Annotated, Any

from pydantic import Field

from sitemine.errors import UsageError
from sitemine.features.changes.run import find_changes
from sitemine.features.export.run import markdown_of
from sitemine.features.mcp.paging import MOST_CHARACTERS, MOST_ROWS, counted_page_of, page_of
from sitemine.features.mcp.sites import ServedSites
from sitemine.features.search.run import search_site
from sitemine.features.sql.run import unsaved_views
from sitemine.features.status.run import read_status
from sitemine.output.rows import TableReport
from sitemine.snapshot.results import SiteResults
from sitemine.store import crawls, public
from sitemine.store.backends.protocol import Bounds
from sitemine_analysis.audit.registry import kinds

Site = Annotated[
    str | None, Field(description="The site's address, or a part of it. Needless if there is one.")
]
Offset = Annotated[int, Field(ge=0, le=10**8, description="`next_offset` of the last reply.")]
Reply = dict[str, Any]

_SECONDS_FOR_QUERY = 5
_LAST_ROW = 10_000


class Tools:
    def __init__(self, served: ServedSites) -> None:
        self._served = served

    def sites(self, offset: Offset = 0) -> Reply:
        """List the stored sites, with how each one's last crawl went and what it found new."""
        with self._served.open() as database:
            served = {crawl.site: crawl for crawl in self._served.snapshots(database)}
            with database.read() as connection:
                attempts = crawls.latest_attempts(connection)
                latest = [crawls.by_id(connection, attempt.id) for attempt in attempts]
            hidden = {c.site for c in latest if c and c.is_private and not self._served.private}
            status = {
                row["site"]: row
                for row in read_status(database).to_dict()["sites"]
                if row["site"] in served or row["site"] not in hidden
            }
        rows = [
            ({"site": site} if site in hidden else status.get(site, {"site": site}))
            | {"crawled_at": served[site].started_at if site in served else None}
            for site in status | dict.fromkeys(served)
        ]
        return counted_page_of(rows, offset)

    def site_map(
        self,
        site: Site = None,
        depth: Annotated[int, Field(ge=0, description="How many levels down.")] = 1,
        under: Annotated[str | None, Field(description="A section's URL or title.")] = None,
        offset: Offset = 0,
    ) -> Reply:
        """Outline a site: its sections in order, each with its depth, size and summary."""
        root = self._result("map", site).root
        if under:
            found = (s for _, s in root.walk() if under in (s.url, s.title))
            if (root := next(found, None)) is None:
                raise UsageError(f"No section has the URL or the title {under!r}.")
        rows = [
            {"depth": at, "title": s.title, "url": s.url, "pages": s.page_count}
            | ({"summary": s.summary} if s.page_count > 1 else {})
            for at, s in root.walk()
            if at <= depth
        ]
        return counted_page_of(rows, offset)

    def search(
        self,
        query: Annotated[str, Field(description='A question or words. "Quotes" match exactly.')],
        site: Site = None,
        limit: Annotated[int, Field(ge=1, le=50)] = 8,
        offset: Offset = 0,
    ) -> Reply:
        """Find the passages of a site that best answer a query, with their pages."""
        with self._served.site(site) as (database, crawl):
            found = search_site(database, crawl.site, query, limit)
        shown = ("title", "heading", "link", "snippet")
        rows = [{name: row[name] for name in shown} for row in found.rows()]
        return page_of(rows, offset) | (
            {"did_you_mean": found.suggestion} if found.suggestion else {}
        )

    def page(
        self,
        url: Annotated[str, Field(description="The page's address, or the end of it.")],
        site: Site = None,
        offset: Offset = 0,
    ) -> Reply:
        """Read a stored page's main text as Markdown, without its menus."""
        with self._served.site(site or (url if re.match("https?://", url) else None)) as chosen:
            url, text = markdown_of(*chosen, url)
        end = offset + MOST_CHARACTERS
        following = end if end < len(text) else None
        return {"url": url, "markdown": text[offset:end], "next_offset": following}

    def findings(
        self,
        site: Site = None,
        kind: Annotated[str | None, Field(description="Such as broken-link.")] = None,
        offset: Offset = 0,
    ) -> Reply:
        """Count what is wrong with a site, by kind and the worst first; or list one kind."""
        findings, known = self._result("audit", site).findings, kinds()
        if kind is None:
            rows = [
                {"kind": name, "severity": known[name].severity, "count": count}
                | {"advice": known[name].advice}
                for name, count in Counter(finding.kind for finding in findings).items()
            ]
        elif kind in known:
            rows = [finding._asdict() for finding in findings if finding.kind == kind]
        else:
            raise UsageError(f"The kinds are {', '.join(known)}.")
        return counted_page_of(rows, offset)

    def changes(self, site: Site = None, offset: Offset = 0) -> Reply:
        """List what was added, removed, edited or moved between a site's last two crawls."""
        with self._served.site(site) as (database, crawl):
            report = self._served.remembered(
                "changes", crawl, lambda: find_changes(database, crawl)
            )
        values = [{"kind": "value", "url": v.url, "diff": v.in_words} for v in report.values]
        table = report.table()
        rows = [*values, *TableReport(table.columns, list(table.rows)).to_dict()]
        return {"summary": report.verdict} | counted_page_of(rows, offset)

    def sql(
        self,
        query: Annotated[str | None, Field(description="Leave out to list the views.")] = None,
        offset: Annotated[Offset, Field(le=_LAST_ROW)] = 0,
    ) -> Reply:
        """Run one SELECT on views such as pages, links and changes, for at most 5 seconds."""
        with self._served.open() as database:
            with database.read() as connection:
                if not self._served.private and crawls.has_private(connection):
                    raise UsageError(
                        "The database holds pages from behind a login, which SQL could read. Use "
                        "the other tools, or ask the user to start the server with --private."
                    )
                if not query:
                    views = TableReport(("view", "columns"), public.listing(connection))
                    return counted_page_of(views.to_dict(), offset)
            bounds = Bounds(offset + MOST_ROWS + 1, _SECONDS_FOR_QUERY)
            reply = page_of(TableReport(*database.select(query, (), bounds)).to_dict(), offset)
            if unsaved := ", ".join(unsaved_views(database, query)):
                reply["note"] = f"Not yet computed for every site's latest crawl: {unsaved}."
            return reply

    def _result(self, kind: str, site: str | None) -> Any:
        with self._served.site(site) as (database, crawl):
            return self._served.remembered(
                kind, crawl, lambda: SiteResults(database, crawl).get(kind)
            )
