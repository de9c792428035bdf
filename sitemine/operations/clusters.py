"""Find a site's topics and save them."""

from collections.abc import Iterable
from dataclasses import asdict

from sitemine.errors import SitemineError
from sitemine.operations.corpus import load_corpora
from sitemine.operations.sites import checked_arguments, choose_crawls, read_fields, save_result
from sitemine.report.clusters import ClusterReport
from sitemine.store import crawls, results
from sitemine.store.database import Database
from sitemine_analysis.clusters.model import Method, Options
from sitemine_analysis.text.fields import Weighting


def read_options(
    method: str,
    threshold: float | None,
    k: int | None,
    fields: str | Iterable[str] | None,
    weighting: str,
) -> Options:
    with checked_arguments():
        return Options(
            method=Method(method),
            threshold=threshold,
            k=k,
            fields=read_fields(fields),
            weighting=Weighting(weighting),
        )


def cluster_site(database: Database, site: str | None, options: Options) -> ClusterReport:
    from sitemine_analysis.clusters.build import check_size, find_clusters  # Slow to import.

    chosen = choose_crawls(database, site)
    with database.read() as connection, checked_arguments():
        check_size(sum(crawls.count_snapshot(connection, crawl).pages for crawl in chosen), options)
    corpus = load_corpora(database, chosen)
    with checked_arguments(SitemineError):
        found = find_clusters(corpus.pages, options)
    save_result(database, chosen, "clusters", asdict(options), results.cluster_rows(found))
    return ClusterReport(
        clusters=found.clusters, unclustered=found.unclustered, dendrogram=found.dendrogram
    )
