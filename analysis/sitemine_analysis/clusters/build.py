from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, hstack

from sitemine_analysis.clusters import hierarchical
from sitemine_analysis.clusters.labels import Labeller
from sitemine_analysis.clusters.layout import lay_out
from sitemine_analysis.clusters.meanings import PageMeanings
from sitemine_analysis.clusters.model import (
    Branch,
    Cluster,
    Clustering,
    Method,
    Options,
    Similarity,
)
from sitemine_analysis.clusters.partitions import members
from sitemine_analysis.clusters.sections import Sections
from sitemine_analysis.clusters.threshold import threshold_groups
from sitemine_analysis.clusters.topics import Topic, find_topics
from sitemine_analysis.dig.paths import SharedPaths
from sitemine_analysis.meaning import Meaning
from sitemine_analysis.pages import Page
from sitemine_analysis.sitemap.model import Section
from sitemine_analysis.text.vectors import PageVectors, unit_rows

_MOST_OF_SITE = 1 / 3
_FEWEST_TO_OPEN = 100


def check_size(pages: int, options: Options) -> None:
    """Refuse what cannot be done before any work is spent on it."""
    if options.method == Method.HIERARCHICAL and pages > hierarchical.MOST_PAGES:
        raise ValueError(
            f"the hierarchical method compares every pair of pages and takes at most "
            f"{hierarchical.MOST_PAGES:,}, not {pages:,}; the auto method has no limit"
        )
    if options.k is not None and options.k > pages:
        raise ValueError(f"k is {options.k}, which is more than the number of pages, {pages}")


def find_clusters(
    pages: Iterable[Page],
    options: Options | None = None,
    vectors: PageVectors | None = None,
    maps: Sequence[Section] = (),
    meaning: Meaning | None = None,
    names: Mapping[str, str] | None = None,
) -> Clustering:
    """Each page is in one cluster, or is unclustered because it fits none.

    `vectors` spares the counting, if they are at hand for these pages and options. `maps` are
    those of the pages' sites, whose sections lend their names and are compared with the topics.
    With no `meaning`, pages are compared by their words. `names` has a name for the topic of a URL.
    """
    options, pages = options or Options(), list(pages)
    if not pages:
        raise ValueError("there are no pages to cluster")
    check_size(len(pages), options)
    vectors = vectors or PageVectors(pages, options.fields, options.weighting)
    if not vectors.matrix.nnz:
        raise ValueError(f"no page has a word in these fields: {', '.join(options.fields)}")
    is_by_meaning = options.similarity in (Similarity.BLEND, Similarity.MEANING)
    meanings = PageMeanings(vectors.pages, meaning) if meaning and is_by_meaning else None
    labeller = Labeller(vectors, maps, meanings)

    paths = SharedPaths(vectors) if options.similarity == Similarity.PHRASES else None
    tree, has_topics = None, True
    if options.method == Method.AUTO:
        topics, has_topics = find_topics(vectors, options, paths, meanings)
        if not options.k and any(part.children for root in maps for part in root.children):
            topics = list(_opened(topics))
    else:
        topics, tree = _by_pairs(vectors, options, paths, meanings, labeller)
    # Unless a number of clusters was asked for, one page is no cluster.
    topics = [topic for topic in topics if len(topic[0]) > 1 or options.k]
    topics.sort(key=lambda topic: (-len(topic[0]), topic[0][0]))
    sections = Sections(maps)
    described = (_named(cluster, names or {}) for cluster in _described(topics, labeller))
    clusters = tuple(_placed(cluster, sections) for cluster in described)
    clustered = {int(page) for group, _ in topics for page in group}
    coordinates = lay_out(vectors.matrix, [rows for rows, _ in topics])
    return Clustering(
        clusters=clusters,
        unclustered=tuple(labeller.entry(p) for p in range(len(pages)) if p not in clustered),
        dendrogram=tree or _topic_dendrogram(vectors.matrix, topics, clusters),
        coordinates={vectors.pages[row].url: point for row, point in coordinates.items()},
        has_topics=has_topics and bool(clusters),
        misfiled=sections.misfiled(vectors),
    )


def _opened(topics: list[Topic]) -> Iterator[Topic]:
    """On a site, a topic that holds much of it says too little, and gives way to its finer ones."""
    most = max(_FEWEST_TO_OPEN, _MOST_OF_SITE * sum(len(pages) for pages, _ in topics))
    for pages, parts in topics:
        is_opened = parts and len(pages) > most
        yield from ((part, []) for part in parts) if is_opened else [(pages, parts)]


def _by_pairs(
    vectors: PageVectors,
    options: Options,
    paths: SharedPaths | None,
    meanings: PageMeanings | None,
    labeller: Labeller,
) -> tuple[list[Topic], Branch | None]:
    rows = np.flatnonzero(np.diff(vectors.matrix.indptr))
    matrix, threshold, paths = vectors.matrix[rows], options.threshold, paths and paths.of(rows)
    if meanings and meanings.reads(rows):
        encoded = csr_array(meanings.of_pages(rows))
        is_blend = options.similarity == Similarity.BLEND
        matrix = unit_rows(hstack([matrix, encoded], format="csr")) if is_blend else encoded

    def name(leaf: list[int]) -> tuple[str, int]:
        pages = rows[leaf]
        title = labeller.entry(int(pages[0])).title
        return title if len(leaf) == 1 else labeller.describe(pages).label, len(leaf)

    if options.method == Method.THRESHOLD or len(rows) < 2:
        groups, tree = threshold_groups(matrix, threshold, paths), None
    else:
        merges = hierarchical.average_linkage(matrix, paths)
        tree = hierarchical.dendrogram(merges, name)
        if options.k is not None:
            groups = hierarchical.cut_into(merges, options.k)
        else:
            threshold = hierarchical.default_threshold(merges) if threshold is None else threshold
            groups = hierarchical.cut_at_threshold(merges, threshold)
    return [(rows[group], []) for group in members(groups)], tree


def _described(topics: list[Topic], labeller: Labeller) -> tuple[Cluster, ...]:
    clusters = labeller.describe_siblings([pages for pages, _ in topics])
    taken = {cluster.label for cluster in clusters}
    for number, (pages, parts) in enumerate(topics):
        children = labeller.describe_siblings(parts, within=pages, taken=taken)
        taken.update(child.label for child in children)
        clusters[number] = replace(clusters[number], children=tuple(children))
    return tuple(clusters)


def _named(cluster: Cluster, names: Mapping[str, str]) -> Cluster:
    """A topic takes the name that most of its pinned pages give it."""
    given = Counter(names[url] for url, _ in cluster.pages if url in names)
    return replace(cluster, label=given.most_common(1)[0][0]) if given else cluster


def _placed(cluster: Cluster, sections: Sections) -> Cluster:
    children = tuple(_placed(child, sections) for child in cluster.children)
    return replace(cluster, sections=sections.shares(cluster.pages), children=children)


def _topic_dendrogram(
    matrix: csr_array, topics: list[Topic], clusters: tuple[Cluster, ...]
) -> Branch | None:
    """How the largest clusters would go on merging, by the cosine of their centroids."""
    drawn = [pages for pages, _ in topics[: hierarchical.MOST_LEAVES]]
    if len(drawn) < 2:
        return None
    centres = unit_rows(csr_array(np.array([matrix[pages].sum(axis=0) for pages in drawn])))
    return hierarchical.dendrogram(
        hierarchical.average_linkage(centres),
        lambda leaf: (clusters[leaf[0]].label, len(clusters[leaf[0]].pages)),
    )
