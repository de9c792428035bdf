"""The report: one HTML file with every analysis of a site."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sitemine.features.audit.forms import KindGroup, to_mend_by_severity
from sitemine.features.changes.forms import ChangeReport
from sitemine.features.lists.forms import ListsReport, PageList
from sitemine.features.map.forms import SiteMap
from sitemine.features.status.forms import Row as StatusRow
from sitemine.features.status.forms import Status
from sitemine.output.html import render
from sitemine.output.packing import by_column, packed
from sitemine.registry.tabs import Heading, Tab
from sitemine.report.advice import count_advice
from sitemine.report.page_data import Row, kind_of, largest_sections, page_data
from sitemine.report.page_search import search_data
from sitemine.report.past import Past
from sitemine.report.references import References
from sitemine.report.wording import REASONS, with_plain_times
from sitemine.store.pages.links import Unfetched
from sitemine.urls.identity import origin
from sitemine_analysis.audit.model import Severity
from sitemine_analysis.sitemap.model import Section

_STYLES = ["outline.css", "tables.css", "report.css", "data_table.css", "charts.css"]


class SiteFigures(NamedTuple):
    """What the index of several reports says of one."""

    site: str
    title: str
    pages: int
    findings: dict[Severity, int]
    changes: int | None
    """None after a first crawl."""


@dataclass(frozen=True, kw_only=True)
class SiteReport:
    results: Mapping[str, Any]
    """Each analysis's result, by its name."""
    tabs: Sequence[tuple[Tab, Any]]
    """The analyses' tabs, each with the result that it shows."""
    is_outdated: bool
    """True if a later crawl is unfinished."""
    answers: Sequence[PageList]
    changes: ChangeReport
    inventory: Sequence[Row]
    kept: Sequence[Row]
    """The rows of the inventory that the file has room for."""
    links: References
    resources: References
    unfetched: Sequence[Unfetched]
    texts: Mapping[str, str]
    """The start of each page's text, by URL."""
    cut_at: int | None
    """None if every text is whole."""
    advice: dict[str, Any]
    past: Past

    @property
    def site_map(self) -> SiteMap:
        site_map: SiteMap = self.results["map"]
        return site_map

    @cached_property
    def root(self) -> Section:
        return self.site_map.root.by_topic()

    @cached_property
    def kinds(self) -> Counter[str]:
        return Counter(map(kind_of, self.inventory))

    @cached_property
    def findings(self) -> list[KindGroup]:
        """By severity, then by reach."""
        ranks = list(Severity)
        groups: list[KindGroup] = self.results["audit"].by_kind()
        return sorted(groups, key=lambda g: (ranks.index(g.kind.severity), -g.page_count))

    @cached_property
    def figures(self) -> SiteFigures:
        counts = dict.fromkeys(Severity, 0)
        for group in self.findings:
            counts[group.kind.severity] += group.size
        found = self.changes
        changes = (
            sum(map(len, (found.changes, found.signals, found.values))) if found.before else None
        )
        return SiteFigures(self.site_map.site, self.root.title, self.kinds["page"], counts, changes)

    def to_html(self) -> str:
        tabs = [*self.tabs, *((tab, self) for tab in _OWN_TABS)]
        tabs.sort(key=lambda pair: pair[0].name != "findings")
        parts = {tab.name: packed(tab.data(result)) for tab, result in tabs if tab.data}
        return render(
            "report.html",
            styles=_STYLES,
            scripts=["report/main.js"],
            report=self,
            root=self.root,
            menu={
                heading: [pair for pair in tabs if pair[0].heading is heading]
                for heading in Heading
            },
            to_mend=to_mend_by_severity(self.findings),
            sections=largest_sections(self.root, 10),
            roles=Counter(
                row["role"] for row in self.inventory if row["role"] and kind_of(row) == "page"
            ).most_common(),
            reasons=Counter(url.reason for url in self.unfetched).most_common(),
            reason_words=REASONS,
            plain_times=with_plain_times,
            changed=Counter(change.kind for change in self.changes.changes).most_common(),
            parts=parts | {name: packed(data(self)) for name, data in _SHARED_PARTS.items()},
        )


def index_of(status: Status, reports: Mapping[str, SiteFigures]) -> str:
    """`sitemine status` as a page. `reports` has each site's figures by its folder's name."""
    by_site = {figures.site: (folder, figures) for folder, figures in reports.items()}

    def rank(row: StatusRow) -> tuple[object, ...]:
        counts = by_site[row.name][1].findings.values() if row.name in by_site else ()
        return row.rank[:-1], [-count for count in counts], row.name

    return render(
        "reports.html",
        styles=["tables.css", "status.css"],
        scripts=[],
        sites=[
            (row, *by_site.get(row.name, (None, None))) for row in sorted(status.sites, key=rank)
        ],
        jobs=status.jobs,
        plain_times=with_plain_times,
    )


def _site_data(report: SiteReport) -> dict[str, Any]:
    return page_data(report.inventory, report.kept, report.root, report.findings) | {
        "reasons": REASONS,
        "origin": origin(report.site_map.site),
        "crawledAt": report.site_map.crawled_at,
        "kinds": [
            {name: getattr(group.kind, name) for name in ("name", "heading", "severity", "advice")}
            for group in report.findings
        ],
    }


_OWN_TABS = (
    Tab("overview", "Overview", Heading.START),
    Tab(
        "search",
        "Search",
        Heading.START,
        data=lambda report: search_data(report.kept, report.texts),
    ),
    Tab(
        "changes",
        "Changes",
        Heading.TO_MEND,
        data=lambda report: report.changes.report_data(),
        count=lambda report: report.figures.changes or 0,
    ),
    Tab(
        "advice",
        "Advice",
        Heading.TO_MEND,
        data=lambda report: report.advice,
        count=lambda report: count_advice(report.advice),
    ),
    Tab("pages", "Pages", Heading.ADDRESSES, data=_site_data, count=lambda r: len(r.inventory)),
    Tab("redirects", "Redirects", Heading.ADDRESSES, count=lambda r: r.kinds["redirect"]),
    Tab(
        "resources",
        "Resources",
        Heading.ADDRESSES,
        data=lambda report: report.resources.data(
            ("url", "kind", "status", "size"), "uses of resources", "resources"
        ),
        count=lambda report: len(report.resources),
    ),
    Tab(
        "unfetched",
        "Not fetched",
        Heading.ADDRESSES,
        data=lambda r: by_column(Unfetched._fields, r.unfetched, "The SQL view “skipped”"),
        count=lambda report: len(report.unfetched),
    ),
)
_SHARED_PARTS: dict[str, Callable[[SiteReport], object]] = {
    "links": lambda report: report.links.data(("url", "anchor", "zone"), "links", "links"),
    "history": lambda report: report.past.history,
    "nearest": lambda report: by_column(
        ("url", "other_url", "similarity", "cosine", "phrase_similarity", "meaning"),
        report.results["nearest"],
        "The SQL view “nearest_pages”",
    ),
    "answers": lambda report: ListsReport(lists=tuple(report.answers)).report_data(),
}
