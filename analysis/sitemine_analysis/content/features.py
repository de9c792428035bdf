"""What the model of main text sees of a batch of pages: numbers for each block and container.

No feature depends on a page's language. The words in it are those of class names and ids.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

import numpy as np

from sitemine_analysis.pages import PageBlocks, Zone

Array = Any

_KINDS = {"p": 0, "li": 1, "dt": 2, "tr": 3, "pre": 4, "h1": 5, "h2": 6, "h3": 7}
_LESSER_HEADING = 8
_ZONES = (Zone.MAIN, Zone.NAV, Zone.BREADCRUMB, Zone.HEADER, Zone.FOOTER, Zone.ASIDE, Zone.HIDDEN)
_ZONE_NUMBERS = {zone: number for number, zone in enumerate((*_ZONES, Zone.BODY))}
_CLASSES = (".!?。！？।؟", ",;、，،", "0123456789", " \t\n", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "©®|·•")
_ENDINGS = ('.!。！।"”)', "?？؟", ":：", "…]»›→>")
_LAST_CHARACTER = 0xFFFF
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_DIGITS = re.compile(r"\d+")
_SHORTEST_PROSE = 80
_DEEPEST = 40


@dataclass(slots=True, kw_only=True)
class Batch:
    """Blocks are in page order. Containers are in order of depth, and all hold some block."""

    blocks: Array
    sizes: Array
    """Of each block, as a share of its page's text. In double precision, for running sums."""
    holders: Array
    pages: Array
    """The root container of each block's page."""
    before: Array
    after: Array
    heading: Array
    """The last heading up to each block."""
    windows: list[tuple[Array, Array]]
    """Ranges of blocks around each block."""
    containers: Array
    starts: Array
    ends: Array
    roots: Array
    levels: list[tuple[int, int, Array]]
    """For each depth, the range of its containers, and their parents' places in the depth above."""
    label_numbers: Array
    labels: list[str]
    """The distinct labels, which `label_numbers` counts in."""


@lru_cache(maxsize=32768)
def label_words(label: str) -> tuple[str, ...]:
    """The tag, then the words of the class names and the id."""
    tag, _, names = label.partition(" ")
    return (f"<{tag}>", *dict.fromkeys(word.lower() for word in _WORD.findall(names)))


def make_batch(pages: Sequence[PageBlocks]) -> Batch:
    """Each page must have a block."""
    counts = np.array([len(page.blocks) for page in pages])
    firsts = np.cumsum(counts) - counts
    page_of = np.repeat(np.arange(len(pages)), counts)
    first, end, at = firsts[page_of], (firsts + counts)[page_of], np.arange(counts.sum())
    text = _TextFeatures(pages, first, end)
    tree = _Tree(pages, firsts)
    return Batch(
        blocks=_matrix(text.columns),
        sizes=text.lengths / text.over_page(text.lengths),
        holders=tree.holders,
        pages=page_of,
        before=np.maximum(at - 1, first),
        after=np.minimum(at + 1, end - 1),
        heading=np.maximum(np.maximum.accumulate(at * text.is_heading), first),
        windows=[
            (np.maximum(at + low, first), np.minimum(at + high, end))
            for low, high in ((-4, 1), (0, 5), (-15, 1), (0, 16), (-(10**9), 1))
        ],
        containers=_matrix(_container_columns(tree, text)),
        starts=tree.starts,
        ends=tree.ends,
        roots=tree.roots,
        levels=tree.levels,
        label_numbers=tree.label_numbers,
        labels=tree.labels,
    )


def _matrix(columns: list[Array]) -> Array:
    return np.array(columns, dtype=np.float32).T


def _table(classes: Sequence[str]) -> Array:
    """The number of each character's class, from 1."""
    table = np.zeros(_LAST_CHARACTER + 1, np.uint8)
    for number, characters in enumerate(classes, 1):
        table[list(map(ord, characters))] = number
    return table


_CLASS_OF, _ENDING_OF = _table(_CLASSES), _table(_ENDINGS)


class _TextFeatures:
    def __init__(self, pages: Sequence[PageBlocks], first: Array, end: Array) -> None:
        self._first, self._end = first, end
        blocks = list(chain.from_iterable(page.blocks for page in pages))
        texts, kinds, zones, _, levels, link_chars, _ = zip(*blocks, strict=True)
        size, at = len(texts), np.arange(len(texts))
        chars = np.fromiter(map(len, texts), np.int64, size)
        kind = np.fromiter(map(_KINDS.get, kinds, repeat(_LESSER_HEADING)), np.int8, size)
        zone = np.fromiter(map(_ZONE_NUMBERS.get, zones, repeat(0)), np.int8, size)
        counts, ending, wide = _count_characters(texts, chars)
        # A character of Chinese or Japanese says about as much as three letters.
        scale = 1 + 2 * wide / (chars + 1)
        self.lengths = chars * scale + 1
        self.linked = np.fromiter(link_chars, np.int64, size) * scale
        plain = self.lengths - self.linked
        self.prose = plain * (plain > _SHORTEST_PROSE) * (zone != _ZONE_NUMBERS[Zone.HIDDEN])
        self.stops = counts[0]
        self.is_heading = kind >= _KINDS["h1"]
        self.is_technical = (kind == _KINDS["pre"]) | (kind == _KINDS["tr"])
        in_title, described, times, is_repeat = _compare_texts(pages)
        self.is_described = described
        # The headline is the first of the blocks that look most like one.
        rank = in_title * np.minimum(chars, 40) / 20 + 1.5 * (kind == _KINDS["h1"])
        rank = (
            rank
            + 0.5 * in_title * self.is_heading
            + ((zone == 0) | (zone == len(_ZONES)))
            - at * 1e-7
        )
        starts = np.unique(first)
        best = np.maximum.reduceat(rank, starts)[np.searchsorted(starts, first)]
        self.is_headline = rank == best
        distance = (
            at
            - np.minimum.reduceat(np.where(self.is_headline, at, size), starts)[
                np.searchsorted(starts, first)
            ]
        )
        self.columns = [
            np.log(self.lengths) / 4,
            np.minimum(self.lengths, 400) / 400,
            self.linked / self.lengths,
            self.linked > 0,
            np.log1p(counts[0]) / 2,
            np.log1p(counts[1]) / 2,
            counts[2] / self.lengths * 3,
            counts[3] / self.lengths * 4,
            counts[4] / self.lengths * 2,
            counts[5] > 0,
            *(ending == number + 1 for number in range(len(_ENDINGS))),
            *(kind == number for number in range(1, _LESSER_HEADING + 1)),
            *(zone == number for number in range(len(_ZONES))),
            np.minimum(np.fromiter(levels, np.int64, size), 3) / 2,
            in_title,
            described,
            np.log(times),
            is_repeat,
            self.is_headline,
            distance > 0,
            np.sign(distance) * np.log1p(np.abs(distance)) / 4,
            (at - first) / (end - first),
            self.between(self.prose, first, at) / (self.over_page(self.prose) + 1),
            np.log1p(self.over_page(self.prose)) / 8,
            self.over_page(self.linked) / self.over_page(self.lengths),
        ]

    def between(self, values: Array, starts: Array, ends: Array) -> Array:
        sums = np.concatenate(([0], np.cumsum(values)))
        return sums[ends] - sums[starts]

    def over_page(self, values: Array) -> Array:
        return self.between(values, self._first, self._end)


def _count_characters(texts: Sequence[str], chars: Array) -> tuple[Array, Array, Array]:
    """For each text, how many characters it has of each class, its ending, and its wide ones."""
    data = " ".join(("", *texts)).encode("utf-32-le", "replace")
    codes = np.minimum(np.frombuffer(data, np.uint32), _LAST_CHARACTER).astype(np.uint16)
    lasts = np.cumsum(chars + 1) - 1
    starts, classes = lasts - chars, _CLASS_OF[codes]

    def count(is_one: Array) -> Array:
        return np.add.reduceat(is_one.view(np.uint8), starts, dtype=np.int32)

    counts = [count(classes == number + 1) for number in range(len(_CLASSES))]
    return counts, _ENDING_OF[codes[lasts]], count((codes >= 0x3000) & (codes < 0xD800))


def _compare_texts(pages: Sequence[PageBlocks]) -> tuple[Array, ...]:
    """Whether each block is in the title or is the description, and how it repeats on its page."""
    in_title: list[bool] = []
    described: list[bool] = []
    firsts: list[int] = []
    for title, description, blocks, _ in pages:
        texts = [block[0] for block in blocks]
        in_title += map(title.__contains__, texts)
        opening = description[:40] if len(description) >= 40 else "\0"
        described += map(str.__contains__, texts, repeat(opening))
        seen: dict[str, int] = {}
        firsts += map(seen.setdefault, texts, range(len(firsts), len(firsts) + len(texts)))
    first_at = np.array(firsts)
    is_repeat = first_at != np.arange(len(firsts))
    return np.array(in_title), np.array(described), np.bincount(first_at)[first_at], is_repeat


class _Tree:
    """The containers of all the pages, as arrays."""

    def __init__(self, pages: Sequence[PageBlocks], first_blocks: Array) -> None:
        outlines = [page.outline for page in pages]
        counts = np.array([len(outline.parents) for outline in outlines])
        firsts = np.cumsum(counts) - counts
        page = np.repeat(np.arange(len(pages)), counts)
        parents, starts, ends, holders = (
            np.fromiter(chain.from_iterable(outline[field] for outline in outlines), np.int64)
            for field in range(1, 5)
        )
        parents = np.maximum(parents, 0) + firsts[page]
        holders += np.repeat(firsts, [len(outline.holders) for outline in outlines])
        depths = _depths(parents)
        # Deeper containers count as the children of the last one that is not too deep.
        for too_deep in np.flatnonzero(depths > _DEEPEST):
            if depths[parents[too_deep]] >= _DEEPEST:
                parents[too_deep] = parents[parents[too_deep]]
            depths[too_deep] = _DEEPEST
        kept = np.flatnonzero(ends > starts)
        order = kept[np.argsort(depths[kept].astype(np.uint8), kind="stable")]
        place = np.zeros(len(parents), np.int64)
        place[order] = np.arange(len(order))
        self.parents, self.holders = place[parents[order]], place[holders]
        self.depths, self.roots = depths[order], page[order]
        self.starts = starts[order] + first_blocks[self.roots]
        self.ends = ends[order] + first_blocks[self.roots]
        bounds = [0, 0, *np.cumsum(np.bincount(self.depths)).tolist()]
        self.levels = [
            (start, end, self.parents[start:end] - above)
            for above, start, end in zip(bounds, bounds[1:], bounds[2:], strict=False)
        ]
        labels = list(chain.from_iterable(outline.labels for outline in outlines))
        plain: dict[str, int] = {}
        numbers = {
            label: plain.setdefault(_DIGITS.sub("", label) if " " in label else label, len(plain))
            for label in dict.fromkeys(labels)
        }
        self.labels = list(plain)
        self.label_numbers = np.fromiter(map(numbers.get, labels), np.int64, len(labels))[order]


def _depths(parents: Array) -> Array:
    """By doubling each step up. A root is its own parent."""
    depths, above = (parents != np.arange(len(parents))).astype(np.int64), parents
    while (further := depths[above]).any():
        depths, above = depths + further, above[above]
    return depths


def _container_columns(tree: _Tree, text: _TextFeatures) -> list[Array]:
    def inside(values: Array) -> Array:
        return text.between(values, tree.starts, tree.ends)

    lengths, prose, blocks = inside(text.lengths), inside(text.prose), tree.ends - tree.starts
    parents, roots = tree.parents, tree.roots
    _, twin_of, twins = np.unique(
        parents * len(tree.labels) + tree.label_numbers, return_inverse=True, return_counts=True
    )
    has_headline = inside(text.is_headline)
    return [
        np.log(lengths) / 8,
        np.log(blocks) / 4,
        np.log(lengths / blocks) / 4,
        lengths / lengths[roots],
        prose / (prose[roots] + 1),
        lengths / lengths[parents],
        prose / (prose[parents] + 1),
        prose / lengths,
        inside(text.linked) / lengths,
        inside(text.linked > 0) / blocks,
        inside(text.is_heading) / blocks,
        inside(text.is_technical) / blocks,
        np.minimum(inside(text.stops) / lengths * 100, 3),
        has_headline,
        has_headline[parents] - has_headline,
        inside(text.is_described) > 0,
        np.log(twins[twin_of]) / 2,
        np.log1p(np.bincount(parents, minlength=len(parents))) / 2,
        (tree.starts - tree.starts[parents]) / blocks[parents],
        tree.ends == tree.ends[parents],
        text.is_heading[tree.starts],
        text.linked[tree.starts] / text.lengths[tree.starts],
    ]
