"""A site map in each of its formats."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rich.text import Text

from sitemine.features.map.sitemap_xml import sitemaps
from sitemine.output.by_site import BySite, Gist
from sitemine.output.escaping import markdown_link, markdown_text
from sitemine.output.formats.table import Table, Tabular
from sitemine.output.html import render, render_fragment
from sitemine.output.lines import wrapped
from sitemine.output.terminal import counted, printable, say
from sitemine.urls.secrets import without_secrets
from sitemine_analysis.sitemap.model import Section


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteMap(Tabular):
    site: str
    crawled_at: str
    finished: bool
    """False if the crawl behind the map is unfinished."""
    is_whole: bool = field(default=True, repr=False)
    root: Section = field(repr=False)
    noindex: frozenset[str] = field(default=frozenset(), repr=False)
    not_canonical: frozenset[str] = field(default=frozenset(), repr=False)
    modified: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The Last-Modified header, by URL."""

    def _repr_html_(self) -> str:
        return render_fragment("notebook_map.html", root=self.root.by_topic())

    def sitemap_files(self) -> list[str]:
        urls = [entry.url for _, section in self.root.walk() for entry in section.pages]
        if 2 * (lost := len(self.not_canonical.intersection(urls))) > len(urls):
            say(
                f"Warning: {lost:,} of {counted(len(urls), 'page')} name another address as their "
                "canonical, so sitemap.xml leaves them out, and search engines may too. Check the "
                "canonical link in the site's template."
            )
        left_out = self.noindex | self.not_canonical
        # Search engines drop the route after "#".
        listed = (without_secrets(url) for url in urls if url not in left_out and "#" not in url)
        return sitemaps(self.site, dict.fromkeys(filter(None, listed)), self.modified)

    def to_dict(self) -> dict[str, Any]:
        return {
            "site": self.site,
            "crawled_at": self.crawled_at,
            "finished": self.finished,
            "root": _as_dict(self.root),
        }

    def gist(self) -> Gist:
        root = self.root
        return Gist(root.page_count, f"{counted(root.page_count, 'page')}: {root.title}")

    def lines(self, width: int) -> Iterator[Text]:
        return tree_lines(self, width)

    def to_html(self) -> str:
        return render("site_map.html", styles=["outline.css"], scripts=["outline.js"], map=self)

    def to_markdown(self) -> str:
        return "\n".join(_markdown_lines(self)) + "\n"

    def table(self) -> Table:
        columns = ("depth", "title", "url", "page_count", "keywords", "summary")
        return Table(
            columns,
            (
                (depth, s.title, s.url, s.page_count, ", ".join(s.keywords), s.summary)
                for depth, s in self.root.walk()
            ),
        )


class SiteMaps(BySite[SiteMap]):
    def _repr_html_(self) -> str:
        return render_fragment("notebook_map.html", root=self._outline())

    def to_markdown(self) -> str:
        return "\n".join(site_map.to_markdown() for site_map in self.sites.values())

    def to_html(self) -> str:
        return render(
            "site_maps.html",
            styles=["outline.css"],
            scripts=["outline.js"],
            root=self._outline(),
            unfinished=[site for site, site_map in self.sites.items() if not site_map.finished],
        )

    def _outline(self) -> Section:
        """One tree, whose top sections are the sites."""
        roots = tuple(
            # Many home pages are called "Home".
            replace(site_map.root.by_topic(), title=f"{site_map.root.title} · {site}")
            for site, site_map in self.sites.items()
        )
        return Section(
            title=counted(len(roots), "site"),
            url=None,
            pages=(),
            page_count=sum(root.page_count for root in roots),
            keywords=(),
            summary="",
            children=roots,
        )


def _as_dict(section: Section) -> dict[str, Any]:
    return {
        "title": section.title,
        "url": section.url,
        "pages": [entry.url for entry in section.pages],
        "page_titles": [entry.title for entry in section.pages],
        "page_count": section.page_count,
        "keywords": list(section.keywords),
        "summary": section.summary,
        "topic": section.topic or None,
        "children": [_as_dict(child) for child in section.children],
    }


def _markdown_lines(site_map: SiteMap) -> Iterator[str]:
    """The root and the top sections are headings; below them are nested lists."""
    for depth, section in site_map.root.by_topic().walk():
        link = markdown_link(section.title, section.url)
        facts = [counted(section.page_count, "page")] if section.page_count > 1 else []
        facts += [markdown_text(", ".join(section.keywords))] if section.keywords else []
        notes = [markdown_text(section.summary)] if section.summary else []
        notes += [f"*{' · '.join(facts)}*"] if facts else []
        others = [markdown_link(e.title, e.url) for e in section.pages if e.url != section.url]
        if depth < 2:
            yield from ([""] if depth else [])
            yield "\n\n".join((f"{'#' * (depth + 1)} {link}", *notes))
            yield from [""] if others or (depth and section.children) else []
            yield from (f"- {other}" for other in others)
        else:
            indent = "  " * (depth - 2)
            yield f"{indent}- {link}{': ' if notes else ''}{' '.join(notes)}"
            yield from (f"{indent}  - {other}" for other in others)


def tree_lines(site_map: SiteMap, width: int, *, deepest: int | None = None) -> Iterator[Text]:
    """The map as a terminal tree, down to the depth `deepest`."""

    def branch(section: Section, first: str, rest: str, depth: int) -> Iterator[Text]:
        children = () if depth == deepest else section.children
        count = f"  {counted(section.page_count, 'page')}" if section.page_count > 1 else ""
        url = section.url or ""
        address = (url.removeprefix(site_map.site) or url) if depth else url
        yield Text.assemble(
            (first, "dim"),
            (printable(section.title), "bold"),
            (count, "cyan"),
            (f"  {address}" if address else "", "dim"),
        )
        margin = rest + ("│ " if children else "  ")
        yield from wrapped(section.summary, margin, width)
        yield from wrapped(" · ".join(section.keywords), margin, width, "green")
        for child in children:
            last = child is children[-1]
            corner, bar = ("└─ ", "   ") if last else ("├─ ", "│  ")
            yield from branch(child, rest + corner, rest + bar, depth + 1)

    return branch(site_map.root.by_topic(), "", "", 0)
