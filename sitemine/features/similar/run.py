"""The pages most like one page, or a comparison of two."""

from typing import TYPE_CHECKING, Annotated

from sitemine.arguments import checked_arguments, read_fields
from sitemine.errors import SitemineError, UsageError
from sitemine.registry.commands import Fields, Help, Weights
from sitemine.snapshot.choice import choose_crawls
from sitemine.snapshot.corpus import load_corpora
from sitemine.snapshot.results import DefaultRun, SiteResults
from sitemine.snapshot.saving import save_result
from sitemine.store.database import Database
from sitemine.store.rows import as_json
from sitemine_analysis.text.fields import Weighting

if TYPE_CHECKING:
    from sitemine.features.similar.forms import SimilarReport

_NEAREST = 5


def similar(
    database: Database,
    url: Annotated[str, Help("A stored page, or the end of its address.", metavar="URL")],
    other: Annotated[str | None, Help("A page to compare it with.", metavar="OTHER")] = None,
    *,
    site: str | None,
    limit: Annotated[int, Help("How many pages to list.", metavar="N", min=1)] = 10,
    fields: Fields = None,
    weighting: Weights = Weighting.SUBLINEAR,
) -> "SimilarReport":
    """List the pages most like a page, with the phrases that they share."""
    from sitemine.features.similar.forms import SimilarReport
    from sitemine.meaning.stored import StoredMeaning
    from sitemine_analysis.dig.similarity import Comparer
    from sitemine_analysis.text.vectors import PageVectors

    if limit < 1:
        raise UsageError(f"The limit must be at least 1, not {limit}.")
    with checked_arguments():
        wanted, weights = read_fields(fields), Weighting(weighting)
    chosen = choose_crawls(database, site, url, other)
    corpus = load_corpora(database, chosen)
    url, other = corpus.find(url), other and corpus.find(other)
    named = [page for page in corpus.pages if page.url in (url, other)]
    pages = {page.url: page for page in (*corpus.shown.pages, *named)}.values()
    meaning = StoredMeaning(database, chosen)
    with checked_arguments(SitemineError):
        # The model reads a page's opening whatever the fields.
        comparer = Comparer(PageVectors(pages, wanted, weights), url, None if fields else meaning)
    found = (comparer.compare(other),) if other else comparer.nearest(limit)
    parameters = {
        "url": url,
        "other": other,
        "limit": limit,
        "fields": wanted,
        "weighting": weights,
        "model": meaning.used,
    }
    rows = (
        (
            url,
            p.url,
            p.similarity,
            p.cosine,
            p.phrase_similarity,
            as_json(p.shared_phrases),
            p.meaning,
        )
        for p in found
    )
    save_result(database, chosen, "similar", parameters, {"similar_pages": rows})
    return SimilarReport(url=url, pages=found)


def _nearest(site: SiteResults) -> list[tuple[object, ...]]:
    from sitemine.meaning.stored import StoredMeaning
    from sitemine_analysis.dig.similarity import nearest_of_each

    vectors, meaning = site.corpus.shown.vectors, StoredMeaning(site.database, [site.crawl])
    urls = [page.url for page in vectors.pages]
    rows: list[tuple[object, ...]] = [
        (urls[row], urls[other], *(score and round(score, 3) for score in scores))
        for row, other, *scores in nearest_of_each(vectors, _NEAREST, meaning)
    ]
    parameters = {"model": meaning.used}
    save_result(site.database, [site.crawl], "nearest", parameters, {"nearest_pages": rows})
    return rows


DEFAULT_RUN = DefaultRun(
    views=("nearest_pages",),
    compute=_nearest,
    load=lambda saved, crawl: list(map(tuple, saved.rows("nearest_pages"))),
    activity="Comparing the pages",
    order=45,
)
