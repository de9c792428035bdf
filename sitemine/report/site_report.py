"""The report: one HTML file with every analysis of a site."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from sitemine.report.audit import AuditReport
from sitemine.report.changes import ChangeReport
from sitemine.report.dendrogram import draw_dendrogram
from sitemine.report.dig_picture import draw_dig
from sitemine.report.html import render
from sitemine.report.lines import shortened
from sitemine.report.lists import PageList
from sitemine.report.overlap import HEADINGS
from sitemine.report.site_map import SiteMap
from sitemine.store.crawls import SnapshotCounts
from sitemine_analysis.clusters.model import Clustering
from sitemine_analysis.dig.build import CountedEdge
from sitemine_analysis.overlap import Group
from sitemine_analysis.sitemap.model import Section

_STYLES = ["outline.css", "tables.css", "report.css", "charts.css"]
_SCRIPTS = ["views.js", "outline.js", "treemap.js", "topic_map.js", "page_search.js"]
_CHARACTERS_TO_SEARCH = 12_000_000
_PHRASES_LISTED = 40
_WORD = re.compile(r"\w+")


def characters_per_page(pages: int) -> int:
    """How much of each page's text the report's search indexes, so that the file stays small."""
    return _CHARACTERS_TO_SEARCH // max(1, pages)


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteReport:
    site_map: SiteMap
    counts: SnapshotCounts
    is_outdated: bool
    """True if a later crawl is unfinished."""
    clustering: Clustering
    edges: Sequence[CountedEdge]
    phrases: Sequence[tuple[str, int]]
    lists: Sequence[PageList]
    answers: Sequence[PageList]
    overlap: Sequence[Group]
    audit: AuditReport
    changes: ChangeReport
    texts: Mapping[str, tuple[str, str]]
    """Each page's title and the start of its text, by URL."""

    def to_html(self) -> str:
        root, tree = self.site_map.root.by_topic(), self.clustering.dendrogram
        phrases = [pair for pair in self.phrases if " " in pair[0] or not pair[0].isascii()]
        return render(
            "report.html",
            styles=_STYLES,
            scripts=_SCRIPTS,
            report=self,
            root=root,
            kinds=self.audit.kinds(),
            overlap_headings=HEADINGS,
            dendrogram=Markup(draw_dendrogram(tree)) if tree else None,
            dig=Markup(draw_dig(self.edges)) if self.edges else None,
            phrases=(phrases or self.phrases)[:_PHRASES_LISTED],
            characters=characters_per_page(self.counts.pages),
            data={"tree": _tree(root), "topics": self._topics(), "pages": self._pages()},
        )

    def _topics(self) -> list[dict[str, Any]]:
        places = self.clustering.places
        return [
            {
                "label": cluster.label,
                "points": [[*places[url], url, title] for url, title in cluster.pages],
            }
            for cluster in self.clustering.clusters
            if cluster.pages[0].url in places
        ]

    def _pages(self) -> list[tuple[str, str, str, str, str]]:
        """URL, title, section, summary, and each distinct word once."""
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
                " ".join(dict.fromkeys(_WORD.findall(text.lower()))),
            )
            for url, (title, text) in self.texts.items()
        ]


def _tree(section: Section) -> list[Any]:
    """Title, URL, size and children. Lists, since names would be repeated for every page."""
    held = [[title, url, 1, []] for url, title in section.pages if url != section.url]
    return [section.title, section.url, section.page_count, [*map(_tree, section.children), *held]]
