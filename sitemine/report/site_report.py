"""The report: one HTML file with every analysis of a site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sitemine.report.changes import ChangeReport
from sitemine.report.html import render
from sitemine.report.lines import shortened
from sitemine.report.lists import PageList
from sitemine.report.page_search import search_data
from sitemine.report.site_map import SiteMap
from sitemine.report.tabs import Tab
from sitemine.store.crawls import SnapshotCounts
from sitemine_analysis.sitemap.model import Section

_STYLES = ["outline.css", "tables.css", "report.css", "charts.css"]
_SCRIPTS = [
    "views.js",
    "outline.js",
    "treemap.js",
    "topic_map.js",
    "stem.js",
    "search_query.js",
    "page_search.js",
]
_CHARACTERS_TO_SEARCH = 12_000_000


def characters_per_page(pages: int) -> int:
    """How much of each page's text the report's search indexes, so that the file stays small."""
    return _CHARACTERS_TO_SEARCH // max(1, pages)


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteReport:
    results: Mapping[str, Any]
    """Each analysis's result, by its name."""
    tabs: Sequence[tuple[Tab, Any]]
    """The analyses' tabs, each with the result that it shows."""
    counts: SnapshotCounts
    is_outdated: bool
    """True if a later crawl is unfinished."""
    answers: Sequence[PageList]
    changes: ChangeReport
    texts: Mapping[str, tuple[str, str, str]]
    """Each page's title, description and the start of its text, by URL."""

    @property
    def site_map(self) -> SiteMap:
        site_map: SiteMap = self.results["map"]
        return site_map

    def to_html(self) -> str:
        root = self.site_map.root.by_topic()
        data = {tab.name: tab.data(result) for tab, result in self.tabs if tab.data}
        return render(
            "report.html",
            styles=_STYLES,
            scripts=_SCRIPTS,
            report=self,
            root=root,
            tabs=[
                (Tab("overview", "Overview"), None),
                *self.tabs,
                (Tab("changes", "Changes"), None),
                (Tab("search", "Search"), None),
            ],
            characters=characters_per_page(self.counts.pages),
            data={
                "tree": _tree(root),
                **data,
                "pages": self._pages(),
                "search": search_data(self.texts.values()),
            },
        )

    def _pages(self) -> list[tuple[str, str, str, str]]:
        """URL, title, section and summary."""
        root = self.site_map.root
        sections = root.top_sections()
        titles = {url: title for _, section in root.walk() for url, title in section.pages}
        summaries = {section.url: section.summary for _, section in root.walk()}
        return [
            (
                url,
                titles.get(url, title) or url,
                sections.get(url, root).title,
                shortened(summaries.get(url, ""), 200),
            )
            for url, (title, _, _) in self.texts.items()
        ]


def _tree(section: Section) -> list[Any]:
    """Title, URL, size and children. Lists, since names would be repeated for every page."""
    held = [[title, url, 1, []] for url, title in section.pages if url != section.url]
    return [section.title, section.url, section.page_count, [*map(_tree, section.children), *held]]
