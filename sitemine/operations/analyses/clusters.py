"""A site's topics: clusters of pages with similar words."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

from sitemine.errors import SitemineError
from sitemine.operations.analysis import (
    AllPages,
    Analysis,
    Command,
    DefaultRun,
    Fields,
    Help,
    Weights,
)
from sitemine.operations.corpus import load_corpora
from sitemine.operations.saved_trees import build_trees, numbered, pages_by_node
from sitemine.operations.site_results import SiteResults
from sitemine.operations.sites import checked_arguments, choose_crawls, read_fields, save_result
from sitemine.report.clusters import ClusterReport
from sitemine.report.tabs import Tab
from sitemine.store import crawls
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.results import Rows, SavedResult, SavedRow
from sitemine.store.rows import as_json
from sitemine_analysis.clusters.model import Branch, Cluster, Clustering, Method, Options
from sitemine_analysis.text.fields import Weighting


def clusters(
    database: Database,
    *,
    site: str | None,
    method: Annotated[Method | str, Help("How pages are grouped.")] = Method.AUTO,
    threshold: Annotated[
        float | None, Help("The least cosine, for the other two methods.", metavar="T")
    ] = None,
    k: Annotated[int | None, Help("The number of clusters.", metavar="N")] = None,
    fields: Fields = None,
    weighting: Weights = Weighting.SUBLINEAR,
    all_pages: AllPages = False,
) -> ClusterReport:
    """Group pages by topic."""
    with checked_arguments():
        options = Options(
            method=Method(method),
            threshold=threshold,
            k=k,
            fields=read_fields(fields),
            weighting=Weighting(weighting),
        )
    from sitemine_analysis.clusters.build import check_size, find_clusters

    chosen = choose_crawls(database, site)
    with database.read() as connection, checked_arguments():
        check_size(sum(crawls.count_snapshot(connection, crawl).pages for crawl in chosen), options)
    corpus = load_corpora(database, chosen).chosen(all_pages=all_pages)
    with checked_arguments(SitemineError):
        found = find_clusters((corpus if all_pages else corpus.indexable).pages, options)
    save_result(
        database, chosen, "clusters", asdict(options) | {"all_pages": all_pages}, _rows(found)
    )
    return _report(found)


def _compute(site: SiteResults) -> ClusterReport:
    from sitemine_analysis.clusters.build import find_clusters

    found = Clustering(clusters=(), unclustered=(), dendrogram=None, places={})
    # Pages with no words have no topics.
    corpus = site.corpus.shown.indexable
    with suppress(ValueError):
        found = find_clusters(corpus.pages, vectors=corpus.vectors)
    save_result(site.database, [site.crawl], "clusters", asdict(Options()), _rows(found))
    return _report(found)


def _report(found: Clustering) -> ClusterReport:
    return ClusterReport(
        clusters=found.clusters,
        unclustered=found.unclustered,
        dendrogram=found.dendrogram,
        places=found.places,
    )


def _rows(found: Clustering) -> Rows:
    tree = list(numbered(pair for cluster in found.clusters for pair in cluster.walk()))
    members = [
        (place[0], rank, *entry, *found.places.get(entry.url, (None, None)))
        for place, c in tree
        for rank, entry in enumerate(c.pages, 1)
    ]
    return {
        "clusters": ((*place, c.label, len(c.pages), as_json(c.keywords)) for place, c in tree),
        "cluster_tree": (
            (*place, branch.label, branch.size, float(branch.similarity))
            for place, branch in numbered(found.dendrogram.walk() if found.dendrogram else ())
        ),
        "cluster_pages": [
            *members,
            *((None, None, *entry, None, None) for entry in found.unclustered),
        ],
    }


def _load(saved: SavedResult, crawl: Crawl) -> ClusterReport:
    members = saved.rows("cluster_pages")
    pages = pages_by_node(members, "cluster")

    def cluster(row: SavedRow, children: tuple[Cluster, ...]) -> Cluster:
        keywords = tuple(json.loads(row.keywords))
        return Cluster(
            label=row.label, keywords=keywords, pages=tuple(pages[row.number]), children=children
        )

    def branch(row: SavedRow, children: tuple[Branch, ...]) -> Branch:
        return Branch(
            label=row.label, size=row.page_count, similarity=row.similarity, children=children
        )

    return ClusterReport(
        clusters=build_trees(saved.rows("clusters"), cluster),
        unclustered=tuple(pages[None]),
        dendrogram=next(iter(build_trees(saved.rows("cluster_tree"), branch)), None),
        places={row.url: (row.x, row.y) for row in members if row.x is not None},
    )


ANALYSIS = Analysis(
    command=Command(
        run=clusters,
        examples=(
            "sitemine clusters",
            "sitemine clusters --method threshold --threshold 0.4 --fields keywords,description",
            "sitemine clusters --method hierarchical -o dendrogram.svg",
        ),
        activity="Clustering",
        formats=("svg",),
        uses_shards=True,
    ),
    # It stays in the main process, where the map has already counted the words.
    default=DefaultRun(
        views=("clusters", "cluster_pages", "cluster_tree"),
        compute=_compute,
        load=_load,
        activity="Clustering",
        tabs=(Tab("topics", "Topics", data=ClusterReport.scatter_points),),
        order=20,
    ),
)
