"""What is kept of each page of the old site and the new: its names, and a sketch of its text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote
from zlib import crc32

import numpy as np

from sitemine_analysis.addresses import route
from sitemine_analysis.pages import Page
from sitemine_analysis.text.titles import short_titles
from sitemine_analysis.text.words import split_words

HASHES = 48

_FEWEST_WORDS = 20
_WORDS_READ = 3000
_MOST_SHARING = 20
"""A key that more pages have, such as a stock sentence, proposes none of them."""
_FACTORS = np.random.default_rng(0).integers(1 << 62, size=(HASHES, 1), dtype=np.uint64) * 2 + 1
_NAME_WORD = re.compile(r"[^\W_]+")


class Side:
    def __init__(self, pages: Iterable[tuple[Page, str]], home: str | None) -> None:
        """Each page comes with its main text, which is not kept."""
        bare, sketches = [], bytearray()
        for page, text in pages:
            bare.append(replace(page, blocks=(), links=()))
            sketches += _sketch(text).tobytes()
        self.urls, self.roles = [page.url for page in bare], [page.role for page in bare]
        self.home = self.urls.index(home) if home in self.urls else None
        self.sketches = np.frombuffer(sketches, np.uint32).reshape(-1, HASHES)
        self.has_text = np.asarray(self.sketches.any(axis=1))
        self.titles = list(map(_plain, short_titles(bare).pages))
        self.routes = list(map(route, self.urls))
        self.slugs = [_plain(unquote("".join(steps[-1:]))) for steps in self.routes]

    def names_of(self, page: int) -> Iterator[object]:
        """Keys that a page may share with its counterpart."""
        yield self.routes[page]
        for name in filter(None, (self.titles[page], self.slugs[page])):
            yield from (name, *name.split())

    @cached_property
    def _named(self) -> dict[object, list[int]]:
        named: defaultdict[object, list[int]] = defaultdict(list)
        for page in range(len(self.urls)):
            for key in set(self.names_of(page)):
                named[key].append(page)
        return {key: pages for key, pages in named.items() if len(pages) <= _MOST_SHARING}

    @cached_property
    def _sorted_hashes(self) -> tuple[np.ndarray, np.ndarray]:
        hashes = self.sketches.ravel()
        order = np.argsort(hashes, kind="stable")
        return hashes[order], order // HASHES

    def like(self, other: "Side", page: int) -> list[int]:
        """Our pages that share a rare name, word or passage with a page of the `other` side."""
        found = {own for key in other.names_of(page) for own in self._named.get(key, ())}
        if other.has_text[page]:
            (hashes, pages), sketch = self._sorted_hashes, other.sketches[page]
            starts, ends = (hashes.searchsorted(sketch, side) for side in ("left", "right"))
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
                if 0 < end - start <= _MOST_SHARING:
                    found.update(pages[start:end].tolist())
        return sorted(found)


def _plain(name: str) -> str:
    return " ".join(_NAME_WORD.findall(name.casefold()))


def _sketch(text: str) -> np.ndarray:
    """MinHash of the runs of three words. It is all 0 for a text too short to tell by."""
    words = split_words(text[: 10 * _WORDS_READ])[:_WORDS_READ]
    if len(words) < _FEWEST_WORDS:
        return np.zeros(HASHES, np.uint32)
    codes = np.array([crc32(word.encode("utf-8", "replace")) for word in words], np.uint64)
    runs = codes[:-2] * _FACTORS[0] + codes[1:-1] * _FACTORS[1] + codes[2:]
    return np.asarray((runs * _FACTORS).min(axis=1) >> np.uint64(24), np.uint64).astype(np.uint32)
