"""The Document Index Graph of a page, of what a page links to, or of a site."""

from typing import TYPE_CHECKING, Annotated

from sitemine.arguments import read_fields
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
    from sitemine_analysis.dig.build import Dig


def dig(
    database: Database,
    url: Annotated[str | None, Help("Only this page.", metavar="[URL]")] = None,
    *,
    site: str | None,
    base: Annotated[
        str | None, Help("This page, and all that its links reach.", metavar="URL")
    ] = None,
    fields: Fields = None,
    all_pages: AllPages = False,
) -> "DigReport":
    """Build the Document Index Graph: which words follow which.

    By default it reads every field but the body.
    """
    from sitemine.features.phrases.forms import DigReport
    from sitemine_analysis.dig.build import build_dig, reachable

    if url and base:
        raise UsageError("Give a page for its own graph, or a base for what it reaches, not both.")
    wanted = read_fields(fields, DIG_FIELDS)
    chosen = choose_crawls(database, site, url, base)
    corpus = load_corpora(database, chosen, links=bool(base))
    url, base = url and corpus.find(url), base and corpus.find(base)
    only = reachable(corpus.pages, base) if base else {url} if url else None
    pages = corpus.chosen(all_pages=all_pages or bool(url)).pages
    graph = build_dig(pages, only=only, fields=wanted)
    if not graph.nodes:
        raise SitemineError(f"There is no word in these fields: {', '.join(wanted)}. Name others.")
    parameters = {"url": url, "base": base, "fields": wanted, "all_pages": all_pages}
    save_result(database, chosen, "dig", parameters, _rows(graph))
    return DigReport(graph)


def _compute(site: SiteResults) -> "DigSummary":
    from sitemine.features.phrases.forms import DigSummary
    from sitemine_analysis.dig.build import build_dig

    graph = build_dig(site.corpus.shown.pages)
    parameters = {"url": None, "base": None, "fields": DIG_FIELDS}
    save_result(site.database, [site.crawl], "dig", parameters, _rows(graph))
    return DigSummary(edges=graph.counted_edges, phrases=graph.phrases)


def _rows(graph: "Dig") -> Rows:
    return {
        "dig_edges": graph.counted_edges,
        "dig_occurrences": (
            (source, target, *occurrence)
            for source, target, found in graph.edges
            for occurrence in found
        ),
        "dig_phrases": graph.phrases,
    }


def _load(saved: SavedResult, crawl: Crawl) -> "DigSummary | None":
    from sitemine.features.phrases.forms import DigSummary
    from sitemine_analysis.dig.build import CountedEdge

    if any(saved.parameters.get(name) is not None for name in ("url", "base")):
        return None
    return DigSummary(
        edges=list(map(CountedEdge._make, saved.rows("dig_edges"))),
        phrases=[(phrase, count) for phrase, count in saved.rows("dig_phrases")],
    )


DEFAULT_RUN = DefaultRun(
    views=("dig_edges", "dig_occurrences", "dig_phrases"),
    compute=_compute,
    load=_load,
    activity="Reading phrases",
    tabs=(Tab("phrases", "Phrases"),),
    order=30,
)
