from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.clusters import hierarchical
from sitemine_analysis.clusters.auto import auto_topics
from sitemine_analysis.clusters.labels import Labeller
from sitemine_analysis.clusters.layout import lay_out
from sitemine_analysis.clusters.model import Branch, Cluster, Clustering, Method, Options
from sitemine_analysis.clusters.partitions import members
from sitemine_analysis.clusters.space import latent_space
from sitemine_analysis.clusters.threshold import DEFAULT_THRESHOLD, threshold_groups
from sitemine_analysis.pages import Page
from sitemine_analysis.text.vectors import PageVectors, pages_per_term, unit_rows

_SMALL_CORPUS = 50
_SMALLEST_CHILD = 3

_Topic = tuple[np.ndarray, list[np.ndarray]]
"""The pages of a topic, and those of each of its finer topics."""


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
    pages: Iterable[Page], options: Options | None = None, vectors: PageVectors | None = None
) -> Clustering:
    """Each page is in one cluster, or is unclustered because it is like no other.

    `vectors` spares the counting, if they are at hand for these pages and options.
    """
    options, pages = options or Options(), list(pages)
    if not pages:
        raise ValueError("there are no pages to cluster")
    check_size(len(pages), options)
    vectors = vectors or PageVectors(pages, options.fields, options.weighting)
    if not vectors.matrix.nnz:
        raise ValueError(f"no page has a word in these fields: {', '.join(options.fields)}")
    labeller = Labeller(vectors)

    tree = None
    if options.method == Method.AUTO:
        topics = _auto(vectors.matrix, options.k)
    else:
        rows = np.flatnonzero(np.diff(vectors.matrix.indptr))
        groups, tree = _by_cosine(vectors.matrix[rows], rows, options, labeller)
        topics = [(rows[group], []) for group in members(groups)]
    # Unless a number of clusters was asked for, one page is no cluster.
    topics = [topic for topic in topics if len(topic[0]) > 1 or options.k]
    topics.sort(key=lambda topic: (-len(topic[0]), topic[0][0]))
    clusters = _described(topics, labeller)
    clustered = {int(page) for group, _ in topics for page in group}
    places = lay_out(vectors.matrix, [rows for rows, _ in topics])
    return Clustering(
        clusters=clusters,
        unclustered=tuple(labeller.entry(p) for p in range(len(pages)) if p not in clustered),
        dendrogram=tree or _topic_dendrogram(vectors.matrix, topics, clusters),
        places={vectors.pages[row].url: place for row, place in places.items()},
    )


def informative_terms(matrix: csr_array) -> tuple[np.ndarray, csr_array]:
    """The pages that share a term, and their vectors less the unique and the commonest terms."""
    count, used_by = matrix.shape[0], pages_per_term(matrix)
    shared = used_by >= 2
    informative = shared & (used_by <= count * (0.5 if count >= _SMALL_CORPUS else 1))
    # Pages that differ in none of their words still belong together.
    has_informative = np.diff(matrix[:, np.flatnonzero(informative)].indptr) > 0
    kept = matrix[:, np.flatnonzero(informative if has_informative.mean() > 0.9 else shared)]
    rows = np.flatnonzero(np.diff(kept.indptr))
    return rows, unit_rows(kept[rows]).astype(np.float32)


def fine_topics(matrix: csr_array) -> list[np.ndarray]:
    """The rows of each of the narrowest topics."""
    return [part for rows, parts in _auto(matrix, None) for part in parts or [rows]]


def _auto(matrix: csr_array, k: int | None) -> list[_Topic]:
    rows, terms = informative_terms(matrix)
    if k is not None and (matrix.shape[0] < _SMALL_CORPUS or len(rows) < k):
        rows = np.flatnonzero(np.diff(matrix.indptr))
        terms = matrix[rows]
    if len(rows) < 2:
        return [(rows, [])] if len(rows) else []
    topics, finer = auto_topics(latent_space(terms), k)
    found = []
    for topic in members(topics):
        parts = sorted((rows[topic[part]] for part in members(finer[topic])), key=len, reverse=True)
        parts = [part for part in parts if len(part) >= _SMALLEST_CHILD]
        found.append((rows[topic], parts if len(parts) > 1 else []))
    return found


def _by_cosine(
    matrix: csr_array, rows: np.ndarray, options: Options, labeller: Labeller
) -> tuple[np.ndarray, Branch | None]:
    threshold = options.threshold
    if options.method == Method.THRESHOLD or len(rows) < 2:
        return threshold_groups(matrix, DEFAULT_THRESHOLD if threshold is None else threshold), None

    def name(leaf: list[int]) -> tuple[str, int]:
        pages = rows[leaf]
        title = labeller.entry(int(pages[0])).title
        return title if len(leaf) == 1 else labeller.describe(pages).label, len(leaf)

    merges = hierarchical.average_linkage(matrix)
    if options.k is not None:
        groups = hierarchical.cut_into(merges, options.k)
    else:
        threshold = hierarchical.default_threshold(matrix) if threshold is None else threshold
        groups = hierarchical.cut_at_threshold(merges, threshold)
    return groups, hierarchical.dendrogram(merges, name)


def _described(topics: list[_Topic], labeller: Labeller) -> tuple[Cluster, ...]:
    clusters: list[Cluster] = []
    taken: set[str] = set()
    for pages, _ in topics:
        clusters.append(labeller.describe(pages, taken=taken))
        taken.add(clusters[-1].label)
    for number, (pages, parts) in enumerate(topics):
        children = []
        for part in parts:
            children.append(labeller.describe(part, within=pages, taken=taken))
            taken.add(children[-1].label)
        clusters[number] = replace(clusters[number], children=tuple(children))
    return tuple(clusters)


def _topic_dendrogram(
    matrix: csr_array, topics: list[_Topic], clusters: tuple[Cluster, ...]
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
