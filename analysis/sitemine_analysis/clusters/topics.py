"""Divide a corpus into topics by the auto method."""

from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, eye_array

from sitemine_analysis.clusters.auto import SAMPLE, auto_topics, is_divisible
from sitemine_analysis.clusters.halves import has_subjects
from sitemine_analysis.clusters.kinds import by_language, series
from sitemine_analysis.clusters.meanings import PageMeanings
from sitemine_analysis.clusters.model import Options, Similarity
from sitemine_analysis.clusters.partitions import centroids, fitting, members
from sitemine_analysis.clusters.space import blended_points, joint_points, latent_points, one_thread
from sitemine_analysis.dig.paths import SharedPaths
from sitemine_analysis.pages import Role
from sitemine_analysis.shards import one_by_one
from sitemine_analysis.text.vectors import PageVectors, pages_per_term, unit_rows

_SMALL_CORPUS = 50
_SMALLEST_CHILD = 3
_FEWEST_TO_SPLIT = 4
_FEWEST_TERMS_OF_LISTING = 25
_LEAST_FIT_OF_POINT = 0.5

Topic = tuple[np.ndarray, list[np.ndarray]]
"""The pages of a topic, and those of each of its finer topics."""


def find_topics(
    vectors: PageVectors, options: Options, paths: SharedPaths | None, meanings: PageMeanings | None
) -> tuple[list[Topic], bool]:
    """The topics, and whether they are real. Unless k is given, each language has its own."""
    rows = _in_sample_order(vectors, _with_text(vectors, options))
    apart = [] if options.k else series(vectors, rows)
    rows = rows[~np.isin(rows, np.concatenate([[], *apart]))]
    by_meaning = options.similarity == Similarity.MEANING
    topics: list[Topic] = [(group, []) for group in apart]
    are_real = bool(apart)
    for part in [rows] if options.k or by_meaning else by_language(vectors, rows):
        own = meanings if meanings and meanings.reads(part) else None
        found, is_real = _auto(vectors.matrix, part, options.k, paths, own, by_meaning=by_meaning)
        topics += found
        are_real |= is_real
    return topics, are_real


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
    matrix: csr_array,
    pages: np.ndarray,
    k: int | None = None,
    paths: SharedPaths | None = None,
    meanings: PageMeanings | None = None,
    *,
    by_meaning: bool = False,
) -> tuple[list[Topic], bool]:
    """The topics, and whether they are real. `pages` are rows of `matrix`, in sample order."""
    rows, terms = informative_terms(matrix, pages)
    with_words = np.flatnonzero(np.diff(matrix.indptr)[pages])
    is_too_few = k is not None and (len(pages) < _SMALL_CORPUS or len(rows) < k)
    if is_too_few or (meanings and not len(rows)):
        rows, terms = with_words, matrix[pages[with_words]]
    elif meanings and len(rows) < len(with_words):
        # A page that shares no word with another still has a meaning.
        spread = eye_array(len(pages), dtype=np.float32, format="csr")[with_words][:, rows]
        rows, terms = with_words, spread @ terms
    pages = pages[rows]
    if len(pages) < (2 if k else _FEWEST_TO_SPLIT):
        return [(np.sort(pages), [])] if len(pages) else [], True
    encoded = meanings.of_pages(pages if by_meaning else pages[:SAMPLE]) if meanings else None
    with one_thread():
        points = _points(terms, paths and paths.of(pages), encoded, by_meaning=by_meaning)
        broad, fine, are_real = auto_topics(terms, points, k, encoded is not None)
        are_real = are_real or (encoded is not None and has_subjects(encoded))
    if not (are_real or k):
        return [], False
    fits = np.ones(len(pages), bool) if k else fitting(matrix, pages, broad)
    if meanings:
        own = np.einsum("ij,ij->i", points, centroids(points, broad)[broad])
        usual = np.array([np.median(own[topic]) for topic in members(broad)])
        fits |= own > _LEAST_FIT_OF_POINT * usual[broad]
    found = []
    for topic in (topic[fits[topic]] for topic in members(broad) if fits[topic].any()):
        parts = (np.sort(pages[topic[part]]) for part in members(fine[topic]))
        large = sorted(
            (part for part in parts if len(part) >= _SMALLEST_CHILD), key=len, reverse=True
        )
        is_divided = len(large) > 1 and is_divisible(terms, topic, len(large))
        found.append((np.sort(pages[topic]), large if is_divided else []))
    return found, are_real


def _points(
    terms: csr_array, paths: SharedPaths | None, meanings: np.ndarray | None, *, by_meaning: bool
) -> np.ndarray:
    if meanings is None:
        return blended_points(terms, paths, SAMPLE) if paths else latent_points(terms)
    return latent_points(meanings) if by_meaning else joint_points(latent_points(terms), meanings)
