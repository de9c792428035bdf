"""Pages that repeat each other, wholly or in large part.

After Broder, "On the resemblance and containment of documents" (1997). A page is the set of its
shingles, the runs of five words in its main text. A few shingles of each page find the
candidates through an index, and then each candidate is measured exactly.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache, partial
from hashlib import blake2b
from itertools import groupby

import numpy as np
from networkx.utils import UnionFind

from sitemine_analysis.addresses import route
from sitemine_analysis.pages import Page, Role
from sitemine_analysis.progress import tracked
from sitemine_analysis.shards import for_each
from sitemine_analysis.shelves import Packing, Shelf
from sitemine_analysis.text.spelling import fold
from sitemine_analysis.text.words import locate_words, split_words

DEFAULT_THRESHOLD = 0.8

_SHINGLE = 5
_FEWEST_WORDS = 20
_PROBES = 48
_HOLDERS_PER_PROBE = 24
_CANDIDATES = 8
_PASSAGE_WORDS = 40
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SHINGLE_SETS = Packing[np.ndarray](np.ndarray.tobytes, partial(np.frombuffer, dtype=np.uint64))


class Relation(StrEnum):
    DUPLICATE = "duplicate"
    NEAR_DUPLICATE = "near-duplicate"
    CONTAINED = "contained"


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    url: str
    share: float
    """How much of this page's text is in the group's page."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    kind: Relation
    url: str
    """The page that the members repeat: the original, the longest, or the one that holds them."""
    title: str
    members: tuple[Member, ...]
    passage: str


def find_overlap(
    pages: Iterable[Page],
    copies: Iterable[tuple[str, str]] = (),
    *,
    threshold: float = DEFAULT_THRESHOLD,
) -> tuple[Group, ...]:
    """`copies` pairs the URL of each known duplicate with that of its original among `pages`."""
    if not 0 < threshold <= 1:
        raise ValueError(f"threshold must be above 0 and at most 1, got {threshold}")
    ordered = sorted(pages, key=lambda page: (len(page.url), page.url))
    by_url = {page.url: page for page in ordered}
    same, distinct, shingles = _exact(ordered, copies)
    groups = [
        _group(
            Relation.DUPLICATE, by_url[url], [Member(url=u, share=1.0) for u in urls], by_url[url]
        )
        for url, urls in same.items()
    ]
    parents = {route(page.url)[:-1] for page in ordered}
    # An index page is there for its links, whoever quotes its introduction.
    is_index = [page.role == Role.LISTING or route(page.url) in parents for page in distinct]
    for kind, keeper, others in _partial(shingles, is_index, threshold):
        members = [
            Member(url=distinct[p].url, share=_share(shingles[p], shingles[keeper])) for p in others
        ]
        groups.append(_group(kind, distinct[keeper], members, distinct[others[0]]))
    order = list(Relation)
    return tuple(sorted(groups, key=lambda g: (order.index(g.kind), -len(g.members), g.url)))


def _exact(
    pages: list[Page], copies: Iterable[tuple[str, str]]
) -> tuple[dict[str, list[str]], list[Page], Sequence[np.ndarray]]:
    """Each page's copies; and the pages left to compare, longest first, with their shingles."""
    first_with: dict[bytes, str] = {}
    original_of: dict[str, str] = {}
    distinct, shelf = [], Shelf(_SHINGLE_SETS)
    summaries = tracked("reading words", for_each(_summary, zip(pages)), len(pages))
    for page, summary in zip(pages, summaries, strict=True):
        if summary:
            digest, runs = summary
            first = first_with.setdefault(digest, page.url)
            if first == page.url:
                distinct.append((page, len(shelf), len(runs)))
                shelf.append(runs)
            else:
                original_of[page.url] = first
    same: defaultdict[str, list[str]] = defaultdict(list)
    for copy, original in (*original_of.items(), *copies):
        same[original_of.get(original, original)].append(copy)
    distinct.sort(key=lambda found: -found[2])
    shingles = Shelf(_SHINGLE_SETS, (shelf[number] for _, number, _ in distinct))
    return same, [page for page, _, _ in distinct], shingles


def _summary(page: Page) -> tuple[bytes, np.ndarray] | None:
    """A digest of the words, and the set of shingles. None for too few words."""
    if len(words := _words(page)) < _FEWEST_WORDS:
        return None
    runs = _shingles(words)
    return blake2b(runs.tobytes()).digest(), _as_set(runs)


def _as_set(values: np.ndarray) -> np.ndarray:
    """What `np.unique` gives, in a fraction of its time for hashes."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _partial(
    shingles: Sequence[np.ndarray], is_index: Sequence[bool], threshold: float
) -> Iterator[tuple[Relation, int, list[int]]]:
    alike: UnionFind[int] = UnionFind()
    holder_of: dict[int, int] = {}
    for page, other in _candidates(shingles, threshold):
        if (
            alike[page] != alike[other]
            and (share := _share(shingles[page], shingles[other])) >= threshold
        ):
            if share * len(shingles[page]) >= threshold * len(shingles[other]):
                alike.union(page, other)
            elif not is_index[page]:
                # The smallest page that holds it says the most about where it came from.
                holder_of[page] = max(other, holder_of.get(page, other))
    for keeper, *others in map(sorted, alike.to_sets()):
        if others:
            yield Relation.NEAR_DUPLICATE, keeper, others
    held: defaultdict[int, list[int]] = defaultdict(list)
    for page, holder in holder_of.items():
        if alike[page] != alike[holder]:
            held[holder].append(page)
    yield from ((Relation.CONTAINED, holder, pages) for holder, pages in held.items())


def _candidates(shingles: Sequence[np.ndarray], threshold: float) -> Iterator[tuple[int, int]]:
    """Pairs of a page and a longer one that holds many of the page's least hashes."""
    if not shingles:
        return
    probes = _as_set(np.concatenate([runs[:_PROBES].copy() for runs in shingles]))
    holders = _Holders(probes, shingles)
    for page, runs in enumerate(tracked("comparing pages", shingles, len(shingles))):
        own = runs[:_PROBES]
        found = holders.of(own)
        others, hits = np.unique(found[found < page], return_counts=True)
        for at in np.argsort(-hits, kind="stable")[:_CANDIDATES]:
            if hits[at] >= 0.4 * threshold * len(own):
                yield page, int(others[at])


class _Holders:
    """The first few pages that have each probe. One pass counts them, and another files them."""

    def __init__(self, probes: np.ndarray, shingles: Sequence[np.ndarray]) -> None:
        self._probes = probes
        sizes = np.zeros(len(probes), np.uint8)
        for runs in shingles:
            sizes[self._with_room(runs, sizes)] += 1
        self._starts = np.concatenate([[0], sizes.cumsum(dtype=np.int64)])
        self._pages = np.empty(self._starts[-1], np.intc)
        sizes[:] = 0
        for page, runs in enumerate(shingles):
            held = self._with_room(runs, sizes)
            self._pages[self._starts[held] + sizes[held]] = page
            sizes[held] += 1

    def of(self, probes: np.ndarray) -> np.ndarray:
        at = self._probes.searchsorted(probes)
        slots = self._starts[at, None] + np.arange(_HOLDERS_PER_PROBE)
        return np.asarray(self._pages[slots[slots < self._starts[at + 1, None]]])

    def _with_room(self, runs: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        at = self._probes.searchsorted(runs).clip(max=len(sizes) - 1)
        return np.asarray(at[(self._probes[at] == runs) & (sizes[at] < _HOLDERS_PER_PROBE)])


def _group(kind: Relation, page: Page, members: list[Member], witness: Page) -> Group:
    return Group(
        kind=kind,
        url=page.url,
        title=page.title,
        members=tuple(sorted(members, key=lambda member: (-member.share, member.url))),
        passage=_passage(witness, _as_set(_shingles(_words(page)))),
    )


def _passage(page: Page, others: np.ndarray) -> str:
    """The page's first long run of shared words."""
    best = (0, 0, "")
    for block in page.content:
        words = split_words(block.text)
        if len(words) < _SHINGLE or min(len(words), _PASSAGE_WORDS) <= best[0]:
            continue
        shared = np.concatenate([[0], _is_in(_shingles(words), others), [0]])
        runs = np.flatnonzero(np.diff(shared)).reshape(-1, 2)
        for start, end in runs.tolist():
            length = min(end - start + _SHINGLE - 1, _PASSAGE_WORDS)
            if length > best[0]:
                best = (length, start, block.text)
    length, start, text = best
    run = locate_words(text)[start : start + length]
    return " ".join(text[run[0].start : run[-1].end].split()) if run else ""


def _words(page: Page) -> list[str]:
    runs = groupby((block.text for block in page.content), str.isascii)
    return [word for _, texts in runs for word in split_words("\n".join(texts))]


def _shingles(words: list[str]) -> np.ndarray:
    """A hash of each run of words, in order."""
    codes = np.fromiter(map(_code, words), np.uint64, len(words))
    count = max(0, len(words) - _SHINGLE + 1)
    hashes = np.zeros(count, np.uint64)
    for offset in range(_SHINGLE):
        hashes = (hashes + codes[offset : offset + count]) * _MIXER
    return hashes


@lru_cache(maxsize=1 << 16)
def _code(word: str) -> int:
    return zlib.crc32(fold(word).encode())


def _is_in(values: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    if not len(ordered):
        return np.zeros(len(values), bool)
    found: np.ndarray = (
        ordered[np.searchsorted(ordered, values).clip(max=len(ordered) - 1)] == values
    )
    return found


def _share(part: np.ndarray, whole: np.ndarray) -> float:
    return float(_is_in(part, whole).mean())
