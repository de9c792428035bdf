"""A site map in each of its formats."""

from collections.abc import Iterator, Mapping, Sequence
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
from sitemine_analysis.sitemap.model import PlacedBy, Section

SHOWN_WHOLE = 30
MADE = "grouped by sitemine"
_PAGES_AT_TOP = 12
_PAGES_IN_SECTION = 3
_COLUMNS = "title url page_count keywords summary placed_by confidence made topic".split()


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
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
    """When each page was last changed, by URL."""
    in_full: bool = field(default=False, repr=False, compare=False)
    """Whether its text form describes every page."""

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

    @property
    def grounds(self) -> str:
        """How much of the map was declared, and how much guessed. Empty if it is only a root."""
        placed = [s.placed_by for depth, s in self.root.walk() if depth and s.url]
        if not placed:
            return ""
        declared = sum(by.is_declared for by in placed) / len(placed)
        guessed = placed.count(PlacedBy.GUESS) / len(placed)
        return (
            f"Of {counted(len(placed), 'placement')}, {declared:.0%} are declared, "
            f"{abs(1 - declared - guessed):.0%} inferred and {guessed:.0%} guessed."
        )

    def gist(self) -> Gist:
        root = self.root
        return Gist(root.page_count, f"{counted(root.page_count, 'page')}: {root.title}")

    def lines(self, width: int) -> Iterator[Text]:
        return tree_lines(self, width, in_full=self.in_full)

    def to_html(self) -> str:
        return render("site_map.html", styles=["outline.css"], scripts=["outline.js"], map=self)

    def to_markdown(self) -> str:
        return "\n".join(_markdown_lines(self)) + "\n"

    def table(self) -> Table:
        rows = ((depth, _fields(section)) for depth, section in self.root.walk())
        return Table(
            ("depth", *_COLUMNS),
            (
                (depth, *(", ".join(own[n]) if n == "keywords" else own[n] for n in _COLUMNS))
                for depth, own in rows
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
            placed_by=PlacedBy.ROOT,
        )


def _as_dict(section: Section) -> dict[str, Any]:
    return _fields(section) | {"children": [_as_dict(child) for child in section.children]}


def _fields(section: Section) -> dict[str, Any]:
    return {
        "title": section.title,
        "url": section.url,
        "pages": [entry.url for entry in section.pages],
        "page_titles": [entry.title for entry in section.pages],
        "page_count": section.page_count,
        "keywords": list(section.keywords),
        "summary": section.summary,
        "placed_by": str(section.placed_by),
        "confidence": section.confidence,
        "made": section.is_made,
        "topic": section.topic or None,
        "topics": [t._asdict() | {"keywords": list(t.keywords)} for t in section.topics],
    }


def _markdown_lines(site_map: SiteMap) -> Iterator[str]:
    """The root and the top sections are headings; below them are nested lists."""
    for depth, section in site_map.root.by_topic().walk():
        link = markdown_link(section.title, section.url)
        facts = [counted(section.page_count, "page")] if section.page_count > 1 else []
        facts += [MADE] if section.is_made else []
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
    if site_map.grounds:
        yield f"\n{site_map.grounds}"


def tree_lines(
    site_map: SiteMap, width: int, *, deepest: int | None = None, in_full: bool = False
) -> Iterator[Text]:
    """The map as a terminal tree, down to the depth `deepest`.

    Unless `in_full`, a larger map describes only its sections, and names a few pages of each.
    """
    in_full = in_full or site_map.root.page_count <= SHOWN_WHOLE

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
            (f"  ({MADE})" if section.is_made else "", "yellow"),
        )
        if in_full or section.page_count > 1:
            margin = rest + ("│ " if children else "  ")
            yield from wrapped(section.summary, margin, width)
            yield from wrapped(" · ".join(section.keywords), margin, width, "green")
        shown = children if in_full else _with_few_pages(children, is_top=not depth)
        left_out = len(children) - len(shown)
        for child in shown:
            corner, bar = ("└─ ", "   ") if child is shown[-1] and not left_out else ("├─ ", "│  ")
            yield from branch(child, rest + corner, rest + bar, depth + 1)
        if left_out:
            yield Text(f"{rest}└─ and {left_out:,} more pages", "dim")

    yield from branch(site_map.root.by_topic(), "", "", 0)
    yield from wrapped(site_map.grounds, "", width, "dim")


def _with_few_pages(children: Sequence[Section], *, is_top: bool) -> Sequence[Section]:
    """All the sections, and the first of the single pages."""
    most = _PAGES_AT_TOP if is_top else _PAGES_IN_SECTION
    pages = [at for at, child in enumerate(children) if child.page_count == 1]
    # A line that says "and 1 more" would save nothing.
    left_out = set(pages[most:] if len(pages) > most + 1 else ())
    return [child for at, child in enumerate(children) if at not in left_out]
