"""Build a Document Index Graph and save it."""

from collections.abc import Iterable

from sitemine.errors import SitemineError, UsageError
from sitemine.operations.corpus import load_corpora
from sitemine.operations.sites import choose_crawls, read_fields, save_result
from sitemine.report.dig import DigReport
from sitemine.store import results
from sitemine.store.database import Database
from sitemine_analysis.dig.build import build_dig, reachable
from sitemine_analysis.text.fields import DIG_FIELDS


def dig_site(
    database: Database,
    site: str | None,
    *,
    url: str | None = None,
    base: str | None = None,
    fields: str | Iterable[str] | None = None,
) -> DigReport:
    if url and base:
        raise UsageError("Give a page for its own graph, or a base for what it reaches, not both.")
    wanted = read_fields(fields, DIG_FIELDS)
    chosen = choose_crawls(database, site, url, base)
    corpus = load_corpora(database, chosen, links=bool(base))
    url, base = url and corpus.find(url), base and corpus.find(base)
    only = reachable(corpus.pages, base) if base else {url} if url else None
    dig = build_dig(corpus.pages, only=only, fields=wanted)
    if not dig.nodes:
        raise SitemineError(f"There is no word in these fields: {', '.join(wanted)}. Name others.")
    save_result(
        database, chosen, "dig", {"url": url, "base": base, "fields": wanted}, results.dig_rows(dig)
    )
    return DigReport(dig)
