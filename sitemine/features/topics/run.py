"""A site's topics: clusters of pages that are alike in words and meaning."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from sitemine.arguments import checked_arguments, read_fields
from sitemine.errors import SitemineError, UsageError
from sitemine.features.map.run import (
    MapOptions,
    outline_of,
    use_files,
    usual_options,
    with_usual_files,
)
from sitemine.features.topics.forms import ClusterReport
from sitemine.output.terminal import say
from sitemine.registry.commands import AllPages, Fields, Help, Weights
from sitemine.registry.tabs import Tab
from sitemine.snapshot.choice import choose_crawls
from sitemine.snapshot.corpus import Corpus, joined, load_corpus
from sitemine.snapshot.results import DefaultRun, SiteResults
from sitemine.snapshot.saved_trees import build_trees, numbered, pages_by_node
from sitemine.snapshot.saving import save_result
from sitemine.store import crawls
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.results.analyses import Rows, SavedResult, SavedRow
from sitemine.store.rows import as_json
from sitemine_analysis.clusters.model import (
    Branch,
    Cluster,
    Clustering,
    Method,
    Misfiled,
    Options,
    Share,
    Similarity,
)
from sitemine_analysis.text.fields import Weighting


def clusters(
    database: Database,
    *,
    site: str | None,
    method: Annotated[Method | str, Help("How pages are grouped.")] = Method.AUTO,
    similarity: Annotated[
        Similarity | str | None,
        Help("Compare pages by words, meaning, their blend or phrases. For auto, the blend."),
    ] = None,
    threshold: Annotated[
        float | None, Help("The least similarity, for the other two methods.", metavar="T")
    ] = None,
    k: Annotated[int | None, Help("The number of clusters.", metavar="N")] = None,
    fields: Fields = None,
    weighting: Weights = Weighting.SUBLINEAR,
    all_pages: AllPages = False,
    pins: Annotated[Path | str | None, Help("Names for topics, to keep.", metavar="FILE")] = None,
) -> ClusterReport:
    """Group pages by topic, and compare the topics with the sections."""
    # A threshold is a cosine of words, and the model reads a page's opening whatever the fields.
    is_usual = method == Method.AUTO and not fields and weighting == Weighting.SUBLINEAR
    with checked_arguments():
        options = Options(
            method=Method(method),
            similarity=Similarity(similarity or ("blend" if is_usual else "cosine")),
            threshold=threshold,
            k=k,
            fields=read_fields(fields),
            weighting=Weighting(weighting),
        )
    from sitemine.meaning.stored import StoredMeaning
    from sitemine_analysis.clusters.build import check_size, find_clusters

    chosen = choose_crawls(database, site)
    with database.read() as connection, checked_arguments():
        check_size(sum(crawls.count_snapshot(connection, crawl).pages for crawl in chosen), options)
    if pins:
        if len(chosen) > 1:
            raise UsageError("Pins belong to one site. Name it with --site URL.")
        given = MapOptions().with_files(profile=None, pins=Path(pins))
        use_files(database, chosen[0], with_usual_files(database, chosen[0], given))
    parts = [load_corpus(database, crawl) for crawl in chosen]
    maps = [
        outline_of(database, crawl, part)
        for crawl, part in zip(chosen, parts, strict=True)
        if part.shown.pages
    ]
    names = {
        url: name
        for crawl, part in zip(chosen, parts, strict=True)
        for url, name in _pinned_names(database, crawl, part).items()
    }
    corpus = joined(parts).chosen(all_pages=all_pages)
    corpus = corpus if all_pages else corpus.without_noindex
    is_counted = (options.fields, options.weighting) == (Options().fields, Options().weighting)
    meaning = StoredMeaning(database, chosen)
    with checked_arguments(SitemineError):
        vectors = corpus.vectors if is_counted and corpus.pages else None
        found = find_clusters(corpus.pages, options, vectors, maps, meaning, names)
    if options.similarity == Similarity.MEANING and not meaning.used:
        say("No model reads these pages, so they were compared by words. See SITEMINE_MODEL.")
    _save(database, chosen, asdict(options) | {"all_pages": all_pages}, found, meaning.used)
    return _report(found, meaning.used)


def _pinned_names(database: Database, crawl: Crawl, corpus: Corpus) -> dict[str, str]:
    if not (file := usual_options(database, crawl).pins):
        return {}
    names = file.content.get("topics", {})
    return {url: names[page] for page, url in corpus.find_all(names, Path(file.path).name).items()}


def _compute(site: SiteResults) -> ClusterReport:
    from sitemine.meaning.stored import StoredMeaning
    from sitemine_analysis.clusters.build import find_clusters

    found = Clustering(
        clusters=(), unclustered=(), dendrogram=None, coordinates={}, has_topics=False
    )
    corpus = site.corpus.shown.without_noindex
    maps = [outline_of(site.database, site.crawl, site.corpus)] if corpus.pages else []
    meaning = StoredMeaning(site.database, [site.crawl])
    names = _pinned_names(site.database, site.crawl, site.corpus)
    # Pages with no words have no topics.
    with suppress(ValueError):
        found = find_clusters(corpus.pages, None, corpus.vectors, maps, meaning, names)
    _save(site.database, [site.crawl], asdict(Options()), found, meaning.used)
    return _report(found, meaning.used)


def _save(
    database: Database,
    chosen: Sequence[Crawl],
    options: dict[str, object],
    found: Clustering,
    model: str | None,
) -> None:
    parameters = options | {"has_topics": found.has_topics, "model": model}
    save_result(database, chosen, "clusters", parameters, _rows(found))


def _report(found: Clustering, model: str | None) -> ClusterReport:
    return ClusterReport(
        model=model,
        clusters=found.clusters,
        unclustered=found.unclustered,
        dendrogram=found.dendrogram,
        coordinates=found.coordinates,
        has_topics=found.has_topics,
        misfiled=found.misfiled,
    )


def _rows(found: Clustering) -> Rows:
    tree = list(numbered(pair for cluster in found.clusters for pair in cluster.walk()))
    members = [
        (node_columns[0], rank, *entry, *found.coordinates.get(entry.url, (None, None)))
        for node_columns, c in tree
        for rank, entry in enumerate(c.pages, 1)
    ]
    return {
        "clusters": (
            (*node_columns, c.label, len(c.pages), as_json(c.keywords)) for node_columns, c in tree
        ),
        "cluster_tree": (
            (*node_columns, branch.label, branch.size, float(branch.similarity))
            for node_columns, branch in numbered(
                found.dendrogram.walk() if found.dendrogram else ()
            )
        ),
        "cluster_pages": [
            *members,
            *((None, None, *entry, None, None) for entry in found.unclustered),
        ],
        "cluster_sections": (
            (node_columns[0], *share, c.scattered)
            for node_columns, c in tree
            for share in c.sections
        ),
        "misfiled_pages": found.misfiled,
    }


def _load(saved: SavedResult, crawl: Crawl) -> ClusterReport:
    shares = defaultdict(list)
    for row in saved.rows("cluster_sections"):
        shares[row.cluster].append(Share(row.section, row.section_url, row.page_count))
    members = saved.rows("cluster_pages")
    pages = pages_by_node(members, "cluster")

    def cluster(row: SavedRow, children: tuple[Cluster, ...]) -> Cluster:
        keywords = tuple(json.loads(row.keywords))
        return Cluster(
            label=row.label,
            keywords=keywords,
            pages=tuple(pages[row.number]),
            children=children,
            sections=tuple(shares[row.number]),
        )

    def branch(row: SavedRow, children: tuple[Branch, ...]) -> Branch:
        return Branch(
            label=row.label, size=row.page_count, similarity=row.similarity, children=children
        )

    return ClusterReport(
        clusters=build_trees(saved.rows("clusters"), cluster),
        unclustered=tuple(pages[None]),
        dendrogram=next(iter(build_trees(saved.rows("cluster_tree"), branch)), None),
        coordinates={row.url: (row.x, row.y) for row in members if row.x is not None},
        has_topics=saved.parameters["has_topics"],
        model=saved.parameters.get("model"),
        misfiled=tuple(map(Misfiled._make, saved.rows("misfiled_pages"))),
    )


# It stays in the main process, where the map has already counted the words.
DEFAULT_RUN = DefaultRun(
    views=("clusters", "cluster_pages", "cluster_tree", "cluster_sections", "misfiled_pages"),
    compute=_compute,
    load=_load,
    activity="Clustering",
    tabs=(
        Tab(
            "topics",
            "Topics",
            data=ClusterReport.report_data,
            count=lambda result: len(result.clusters),
        ),
    ),
    order=20,
)
