"""Find the pages most like one page, or compare two, and save the result."""

from collections.abc import Iterable

from sitemine.errors import SitemineError, UsageError
from sitemine.operations.corpus import load_corpora
from sitemine.operations.sites import checked_arguments, choose_crawls, read_fields, save_result
from sitemine.report.similar import SimilarReport
from sitemine.store import results
from sitemine.store.database import Database
from sitemine_analysis.dig.similarity import Comparer
from sitemine_analysis.text.fields import Weighting
from sitemine_analysis.text.vectors import PageVectors


def find_similar(
    database: Database,
    site: str | None,
    url: str,
    other: str | None,
    *,
    limit: int,
    fields: str | Iterable[str] | None,
    weighting: str,
) -> SimilarReport:
    if limit < 1:
        raise UsageError(f"The limit must be at least 1, not {limit}.")
    with checked_arguments():
        wanted, weights = read_fields(fields), Weighting(weighting)
    chosen = choose_crawls(database, site, url, other)
    corpus = load_corpora(database, chosen)
    url, other = corpus.find(url), other and corpus.find(other)
    with checked_arguments(SitemineError):
        comparer = Comparer(PageVectors(corpus.pages, wanted, weights), url)
    found = (comparer.compare(other),) if other else comparer.nearest(limit)
    parameters = {
        "url": url,
        "other": other,
        "limit": limit,
        "fields": wanted,
        "weighting": weights,
    }
    save_result(database, chosen, "similar", parameters, results.similar_rows(url, found))
    return SimilarReport(url=url, pages=found)
