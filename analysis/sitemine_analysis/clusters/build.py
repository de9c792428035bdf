from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.clusters import hierarchical
from sitemine_analysis.clusters.auto import SAMPLE, auto_topics, is_divisible
from sitemine_analysis.clusters.labels import Labeller
from sitemine_analysis.clusters.layout import lay_out
from sitemine_analysis.clusters.model import (
    Branch,
    Cluster,
    Clustering,
    Method,
    Options,
    Similarity,
)
from sitemine_analysis.clusters.partitions import fitting, members
from sitemine_analysis.clusters.sections import Sections
from sitemine_analysis.clusters.space import blended_points, latent_points, one_thread
from sitemine_analysis.clusters.threshold import threshold_groups
from sitemine_analysis.dig.paths import SharedPaths
from sitemine_analysis.pages import Page, Role
from sitemine_analysis.shards import one_by_one
from sitemine_analysis.sitemap.model import Section
from sitemine_analysis.text.vectors import PageVectors, pages_per_term, unit_rows

_SMALL_CORPUS = 50
_SMALLEST_CHILD = 3
_FEWEST_TO_SPLIT = 4
_FEWEST_TERMS_OF_LISTING = 25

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
    pages: Iterable[Page],
    options: Options | None = None,
    vectors: PageVectors | None = None,
    maps: Sequence[Section] = (),
) -> Clustering:
    """Each page is in one cluster, or is unclustered because it fits none.

    `vectors` spares the counting, if they are at hand for these pages and options. `maps` are
    those of the pages' sites, whose sections lend their names and are compared with the topics.
    """
    options, pages = options or Options(), list(pages)
    if not pages:
        raise ValueError("there are no pages to cluster")
    check_size(len(pages), options)
    vectors = vectors or PageVectors(pages, options.fields, options.weighting)
    if not vectors.matrix.nnz:
        raise ValueError(f"no page has a word in these fields: {', '.join(options.fields)}")
    labeller = Labeller(vectors, maps)

    paths = SharedPaths(vectors) if options.similarity == Similarity.PHRASES else None
    tree, has_topics = None, True
    if options.method == Method.AUTO:
        rows = _in_sample_order(vectors, _with_text(vectors, options))
        topics, has_topics = _auto(vectors.matrix, rows, options.k, paths)
    else:
        topics, tree = _by_pairs(vectors, options, paths, labeller)
    # Unless a number of clusters was asked for, one page is no cluster.
    topics = [topic for topic in topics if len(topic[0]) > 1 or options.k]
    topics.sort(key=lambda topic: (-len(topic[0]), topic[0][0]))
    sections = Sections(maps)
    clusters = tuple(_placed(cluster, sections) for cluster in _described(topics, labeller))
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


def informative_terms(matrix: csr_array, pages: np.ndarray) -> tuple[np.ndarray, csr_array]:
    """Which of the pages share a term, and their vectors less the unique and commonest terms."""
    kept = matrix[pages]
    count, used_by = len(pages), pages_per_term(kept)
    shared = used_by >= 2
    informative = shared & (used_by <= count * (0.5 if count >= _SMALL_CORPUS else 1))
    # Pages that differ in none of their words still belong together.
    has_informative = kept @ informative.astype(np.float32) > 0
    kept = _narrowed(kept, informative if has_informative.mean() > 0.9 else shared)
    rows = np.flatnonzero(np.diff(kept.indptr))
    # No copy if they are all of them, as they usually are.
    kept = kept if len(rows) == count else kept[rows]
    return rows, unit_rows(kept).astype(np.float32, copy=False)


def _narrowed(matrix: csr_array, is_kept: np.ndarray) -> csr_array:
    """With only these columns. It takes over the matrix's memory, where slicing would double it."""
    matrix.data *= is_kept[matrix.indices]
    matrix.eliminate_zeros()
    columns = (is_kept.cumsum(dtype=np.intc) - 1)[matrix.indices]
    return csr_array((matrix.data, columns, matrix.indptr), (matrix.shape[0], is_kept.sum()))


def fine_topics(vectors: PageVectors, runs: Sequence[np.ndarray]) -> Iterator[list[np.ndarray]]:
    """For each run of pages, the pages of each of the narrowest topics in it."""
    in_order = [np.sort(run) for run in runs]
    # Each run's own rows are all that another machine needs.
    calls = (
        (vectors.matrix[pages], np.searchsorted(pages, _in_sample_order(vectors, run)))
        for run, pages in zip(runs, in_order, strict=True)
    )
    for pages, (topics, _) in zip(in_order, one_by_one(_auto, calls), strict=True):
        yield [pages[part] for rows, parts in topics for part in parts or [rows]]


def _in_sample_order(vectors: PageVectors, pages: np.ndarray) -> np.ndarray:
    """In this order, a sample keeps nearly the same pages as the site grows.

    The order also decides where k-means starts. It ignores the scheme, the host and the port, so
    that a site has the same topics wherever it is served.
    """
    paths = (vectors.pages[page].url.split("/", 3)[-1] for page in pages)
    hashes = [crc32(path.encode()) for path in paths]
    return pages[np.argsort(hashes, kind="stable")]


def _with_text(vectors: PageVectors, options: Options) -> np.ndarray:
    """Listings that say next to nothing of their own would make a topic of their formula."""
    is_bare = np.array([page.role == Role.LISTING for page in vectors.pages])
    terms = np.diff(vectors.matrix.indptr)
    is_bare &= terms < min(_FEWEST_TERMS_OF_LISTING, 0.75 * np.median(terms))
    return np.flatnonzero(~is_bare | ((~is_bare).sum() < (options.k or 1)))


def _auto(
    matrix: csr_array, pages: np.ndarray, k: int | None = None, paths: SharedPaths | None = None
) -> tuple[list[_Topic], bool]:
    """The topics, and whether they are real. `pages` are rows of `matrix`, in sample order."""
    rows, terms = informative_terms(matrix, pages)
    if k is not None and (len(pages) < _SMALL_CORPUS or len(rows) < k):
        rows = np.flatnonzero(np.diff(matrix.indptr)[pages])
        terms = matrix[pages[rows]]
    pages = pages[rows]
    if len(pages) < (2 if k else _FEWEST_TO_SPLIT):
        return [(np.sort(pages), [])] if len(pages) else [], True
    with one_thread():
        points = blended_points(terms, paths.of(pages), SAMPLE) if paths else latent_points(terms)
        broad, fine, are_real = auto_topics(terms, points, k)
    if not (are_real or k):
        return [], False
    fits = np.ones(len(pages), bool) if k else fitting(matrix, pages, broad)
    found = []
    for topic in (topic[fits[topic]] for topic in members(broad) if fits[topic].any()):
        parts = (np.sort(pages[topic[part]]) for part in members(fine[topic]))
        large = sorted(
            (part for part in parts if len(part) >= _SMALLEST_CHILD), key=len, reverse=True
        )
        is_divided = len(large) > 1 and is_divisible(terms, topic, len(large))
        found.append((np.sort(pages[topic]), large if is_divided else []))
    return found, are_real


def _by_pairs(
    vectors: PageVectors, options: Options, paths: SharedPaths | None, labeller: Labeller
) -> tuple[list[_Topic], Branch | None]:
    rows = np.flatnonzero(np.diff(vectors.matrix.indptr))
    matrix, threshold, paths = vectors.matrix[rows], options.threshold, paths and paths.of(rows)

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


def _described(topics: list[_Topic], labeller: Labeller) -> tuple[Cluster, ...]:
    clusters = labeller.describe_siblings([pages for pages, _ in topics])
    taken = {cluster.label for cluster in clusters}
    for number, (pages, parts) in enumerate(topics):
        children = labeller.describe_siblings(parts, within=pages, taken=taken)
        taken.update(child.label for child in children)
        clusters[number] = replace(clusters[number], children=tuple(children))
    return tuple(clusters)


def _placed(cluster: Cluster, sections: Sections) -> Cluster:
    children = tuple(_placed(child, sections) for child in cluster.children)
    return replace(cluster, sections=sections.shares(cluster.pages), children=children)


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
