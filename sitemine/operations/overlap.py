"""Find pages that repeat each other, and save them."""

from sitemine.operations.corpus import load_corpora
from sitemine.operations.sites import checked_arguments, choose_crawls, save_result
from sitemine.report.overlap import OverlapReport
from sitemine.store import results
from sitemine.store.database import Database
from sitemine_analysis.overlap import find_overlap


def overlap_of_site(database: Database, site: str | None, threshold: float) -> OverlapReport:
    chosen = choose_crawls(database, site)
    corpus = load_corpora(database, chosen)
    with checked_arguments():
        groups = find_overlap(corpus.pages, corpus.copies.items(), threshold=threshold)
    save_result(database, chosen, "overlap", {"threshold": threshold}, results.overlap_rows(groups))
    return OverlapReport(groups=groups)
