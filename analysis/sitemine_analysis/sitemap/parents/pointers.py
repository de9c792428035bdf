"""Signals that name at most one parent for a page. Each is an array of pages, or of NONE."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from sitemine_analysis.addresses import is_archive
from sitemine_analysis.sitemap.lists import Listing
from sitemine_analysis.sitemap.parents.tables import NONE
from sitemine_analysis.sitemap.site import Site

_SECTION_NUMBER = re.compile(r"(?:[^\W\d]+\s)?((?:\d{1,3}|[A-Z](?=\.))(?:\.\d+)*)[.:]?\s")
_WORD_END = re.compile(r"(?<=[^\W_])(?=[\W_])")
_SHORTEST_STEM = 3
_MOST_NAMESAKES = 100


def as_array(pages: Iterable[int | None]) -> np.ndarray:
    return np.array([NONE if page is None else page for page in pages], np.intc)


def by_relation(site: Site, relation: str) -> np.ndarray:
    return as_array(site.related(page, relation) for page in range(len(site)))


def by_folder(site: Site) -> np.ndarray:
    """The page at the nearest address above. A month's archive holds no post, though."""

    def above(steps: tuple[str, ...]) -> int | None:
        routes = (steps[:end] for end in range(len(steps) - 1, -1, -1))
        found = (site.at_route.get(r) for r in routes if is_archive(steps) or not is_archive(r))
        return next((page for page in found if page is not None), None)

    return as_array(map(above, site.routes))


def section_number(title: str) -> str:
    match = _SECTION_NUMBER.match(title)
    return match[1] if match else ""


def section_numbers(site: Site, listed: Sequence[Sequence[Listing]]) -> list[str]:
    """From a page's title, or else from an entry that names it in a table of contents."""
    in_lists: dict[int, str] = {}
    for source, entries in zip(site.pages, listed, strict=True):
        for page, link, *_ in entries:
            if not (link.fragment or in_lists.get(page)):
                in_lists[page] = section_number(source.blocks[link.block or 0].text)
    titles = enumerate(site.titles.pages)
    return [section_number(title) or in_lists.get(page, "") for page, title in titles]


def by_number(site: Site, numbers: Sequence[str]) -> np.ndarray:
    """Section 2.3 belongs under section 2: the only one, or the only one that links to it."""
    numbered: defaultdict[str, list[int]] = defaultdict(list)
    for page, (number, title) in enumerate(zip(numbers, site.titles.pages, strict=True)):
        # "A Glossary" is an appendix only if there is an A.1.
        numbered[number or title.partition(" ")[0]].append(page)

    targets = lru_cache(_MOST_NAMESAKES)(site.targets)

    def above(page: int) -> int | None:
        found = numbered.get(numbers[page].rpartition(".")[0], []) if "." in numbers[page] else []
        if len(found) > 1:
            found = [other for other in found[:_MOST_NAMESAKES] if page in targets(other)]
        return found[0] if len(found) == 1 else None

    return as_array(map(above, range(len(site))))


def by_stem(names: Sequence[str]) -> np.ndarray:
    """The page with the longest name that opens this one's, as "tea" does "tea-green"."""
    named: dict[str, int | None] = {}
    for page, name in enumerate(names):
        named[name] = None if name in named else page

    def above(name: str) -> int | None:
        ends = [match.start() for match in _WORD_END.finditer(name, _SHORTEST_STEM)]
        found = (named.get(name[:end]) for end in reversed(ends))
        return next((page for page in found if page is not None), None)

    return as_array(map(above, names))
