"""The Document Index Graph of a page, of what a page links to, or of a site."""

from enum import StrEnum
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from sitemine.arguments import checked_arguments, read_fields
from sitemine.errors import SitemineError, UsageError
from sitemine.registry.commands import AllPages, Fields, Help
from sitemine.registry.tabs import Tab
from sitemine.snapshot.choice import choose_crawls
from sitemine.snapshot.corpus import load_corpora
from sitemine.snapshot.results import DefaultRun, SiteResults
from sitemine.snapshot.saving import save_result
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.results.analyses import Rows, SavedResult
from sitemine_analysis.text.fields import DIG_FIELDS

if TYPE_CHECKING:
    from sitemine.features.phrases.forms import DigReport, DigSummary
    from sitemine.features.phrases.groups import PhraseGroup
    from sitemine_analysis.dig.build import Dig


class Part(StrEnum):
    SECTION = "section"
    TOPIC = "topic"


def dig(
    database: Database,
    url: Annotated[str | None, Help("Only this page.", metavar="[URL]")] = None,
    *,
    site: str | None,
    base: Annotated[
        str | None, Help("This page, and all that its links reach.", metavar="URL")
    ] = None,
    by: Annotated[
        Part | str | None, Help("List the shared phrases of each section, or of each topic.")
    ] = None,
    fields: Fields = None,
    all_pages: AllPages = False,
) -> "DigReport":
    """Build the Document Index Graph: which words follow which.

    By default it reads every field but the body.
    """
    from sitemine.features.phrases.forms import DigReport
    from sitemine.features.phrases.groups import phrase_groups
    from sitemine_analysis.dig.build import build_dig, reachable

    if url and base:
        raise UsageError("Give a page for its own graph, or a base for what it reaches, not both.")
    wanted = read_fields(fields, DIG_FIELDS)
    with checked_arguments():
        by = by and Part(by)
    chosen = choose_crawls(database, site, url, base)
    corpus = load_corpora(database, chosen, links=bool(base))
    url, base = url and corpus.find(url), base and corpus.find(base)
    only = reachable(corpus.pages, base) if base else {url} if url else None
    pages = corpus.chosen(all_pages=all_pages or bool(url)).pages
    graph = build_dig(pages, only=only, fields=wanted)
    if not graph.nodes:
        raise SitemineError(f"There is no word in these fields: {', '.join(wanted)}. Name others.")
    parameters = {"url": url, "base": base, "fields": wanted, "all_pages": all_pages}
    results = [SiteResults(database, crawl) for crawl in chosen]
    maps = [own.get("map").root for own in results if by == Part.SECTION]
    topics = [c for own in results if by == Part.TOPIC for c in own.get("clusters").clusters]
    groups = list(phrase_groups(graph.shared, maps, topics))
    save_result(database, chosen, "dig", parameters, _rows(graph, groups))
    return DigReport(graph, groups)


def _compute(site: SiteResults) -> "DigSummary":
    from sitemine.features.phrases.forms import DigSummary
    from sitemine.features.phrases.groups import phrase_groups
    from sitemine_analysis.dig.build import build_dig

    graph = build_dig(site.corpus.shown.pages)
    maps = [site.get("map").root] if graph.pages else []
    groups = list(phrase_groups(graph.shared, maps, site.get("clusters").clusters))
    parameters = {"url": None, "base": None, "fields": DIG_FIELDS, "has_all_groups": True}
    save_result(site.database, [site.crawl], "dig", parameters, _rows(graph, groups))
    return DigSummary(edges=graph.counted_edges, groups=groups)


def _rows(graph: "Dig", groups: "list[PhraseGroup]") -> Rows:
    return {
        "dig_edges": graph.counted_edges,
        "dig_occurrences": (
            (source, target, *occurrence)
            for source, target, found in graph.edges
            for occurrence in found
        ),
        "dig_phrases": graph.phrases,
        "shared_phrases": (
            (group.kind, group.name, group.url, *phrase)
            for group in groups
            for phrase in group.phrases
        ),
    }


def _load(saved: SavedResult, crawl: Crawl) -> "DigSummary | None":
    from sitemine.features.phrases.forms import DigSummary
    from sitemine.features.phrases.groups import PhraseGroup
    from sitemine_analysis.dig.build import CountedEdge
    from sitemine_analysis.dig.shared import SharedPhrase

    if not saved.parameters.get("has_all_groups"):
        return None
    groups = groupby(saved.rows("shared_phrases"), lambda row: (row.kind, row.name, row.url))
    return DigSummary(
        edges=list(map(CountedEdge._make, saved.rows("dig_edges"))),
        groups=[
            PhraseGroup(*key, [SharedPhrase(row.phrase, row.page_count) for row in rows])
            for key, rows in groups
        ],
    )


DEFAULT_RUN = DefaultRun(
    views=("dig_edges", "dig_occurrences", "dig_phrases", "shared_phrases"),
    compute=_compute,
    load=_load,
    activity="Reading phrases",
    tabs=(Tab("phrases", "Phrases"),),
    order=30,
)
