"""The report's pages, and the sections that they lie in."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sitemine.features.audit.forms import PAGES_OF_A_TEMPLATE, KindGroup
from sitemine.items import Note
from sitemine.output.lines import shortened
from sitemine.output.packing import MOST_ROWS, by_column, left_out
from sitemine.urls.identity import path_of
from sitemine_analysis.sitemap.model import Section

Row = Mapping[str, Any]
_FACTS = """url status redirect_to content_type role title h1 description author published_at
word_count depth unindexable_because canonical inlinks outlinks duplicate_of findings in_sitemap
link_score response_ms size extracted attached modified_at""".split()
_LONGEST_SUMMARY = 200


class _InMap(NamedTuple):
    section: int | None = None
    position: int | None = None
    """In the map's reading order."""
    name: str = ""
    """The title without the site's name."""
    summary: str = ""
    placed_by: str = ""
    confidence: float | None = None


def kind_of(row: Row) -> str:
    if row["status"] is None:
        return "blocked"
    if row["redirect_to"]:
        return "redirect"
    if row["status"] >= 300 or row["note"] == Note.SOFT_404:
        return "error"
    if row["duplicate_of"] or row["note"] == Note.TRAP:
        return "duplicate"
    return "file" if row["word_count"] is None else "page"


def rows_that_fit(rows: Sequence[Row]) -> Sequence[Row]:
    """Of too many, those nearest to the seed."""
    if len(rows) <= MOST_ROWS:
        return rows
    return sorted(rows, key=lambda row: (row["depth"] is None, row["depth"]))[:MOST_ROWS]


def page_data(
    rows: Sequence[Row], kept: Sequence[Row], root: Section, findings: Sequence[KindGroup]
) -> dict[str, Any]:
    """`findings` has the gravest kinds first."""
    counts, worst = _by_page(findings, root.page_count)
    sections, in_map = _flattened(root)
    cells = (
        (
            *(row[name] for name in _FACTS),
            kind_of(row),
            counts[row["url"]],
            worst.get(row["url"]),
            *in_map.get(row["url"], _InMap()),
        )
        for row in kept
    )
    source = "“sitemine inventory”"
    missing = left_out(len(rows) - len(kept), "URLs, those farthest from the seed", source)
    return {
        "pages": by_column(
            [*_FACTS, "kind", "finding_count", "worst", *_InMap._fields], cells, source
        )
        | {"leftOut": missing},
        "sections": sections,
    }


def _by_page(findings: Sequence[KindGroup], pages: int) -> tuple[Counter[str], dict[str, str]]:
    """How many concern each URL; and the worst of its own, which a fault of most pages is not."""
    counts, worst = Counter[str](), dict[str, str]()
    for group in findings:
        for holders, url, is_shared in _faults(group, pages):
            counts.update(own for holder in holders for own in {holder, url})
            if not is_shared:
                for holder in holders:
                    worst.setdefault(holder, group.kind.severity.value)
    return counts, worst


def _faults(group: KindGroup, pages: int) -> Iterator[tuple[list[str], str, bool]]:
    """The pages that hold each faulty URL, that URL, and whether most pages share the fault."""
    for cause in group.causes:
        is_widespread = cause.size >= PAGES_OF_A_TEMPLATE and 2 * cause.size > pages
        for target in cause.targets:
            if holders := [link.page for link in target.links]:
                yield holders, target.url, target.is_in_template and 2 * len(set(holders)) > pages
            else:
                yield [target.url], target.url, is_widespread


def _flattened(root: Section) -> tuple[list[dict[str, Any]], dict[str, _InMap]]:
    """A page on its own is no section."""
    sections: list[dict[str, Any]] = []
    in_map: dict[str, _InMap] = {}

    def visit(part: Section, parent: int | None) -> None:
        own, placed = {}, (part.placed_by.value, part.confidence)
        if parent is None or part.page_count > 1:
            sections.append(
                dict(_described(part), key=section_key(part), parent=parent, position=len(in_map))
            )
            parent = len(sections) - 1
        else:
            own = {part.url: shortened(part.summary, _LONGEST_SUMMARY)}
        for url, title in part.pages:
            in_map[url] = _InMap(parent, len(in_map), title, own.get(url, ""), *placed)
        for child in part.children:
            visit(child, parent)

    visit(root, None)
    return sections, in_map


def _described(section: Section) -> Iterator[tuple[str, object]]:
    for name in ("title", "url", "page_count", "summary", "keywords", "is_made"):
        yield name, getattr(section, name)


def section_key(section: Section) -> str:
    """What names it in an address after the next crawl too: its page's path, or else its title."""
    return path_of(section.url) if section.url else section.title


def largest_sections(root: Section, most: int) -> list[tuple[str, Section]]:
    """The largest top sections, each with its key."""
    tops = sorted((top for top in root.children if top.page_count > 1), key=lambda s: -s.page_count)
    return [(section_key(section), section) for section in tops[:most]]
