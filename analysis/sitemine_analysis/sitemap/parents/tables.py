"""A site's links and list entries as columns of numbers, to be counted without loops."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.pages import Kind, Zone
from sitemine_analysis.sitemap.lists import Listing
from sitemine_analysis.sitemap.site import STEPS, Site
from sitemine_analysis.text.titles import headline
from sitemine_analysis.trails import first_paragraph

NONE = -1
_STOCK_SHARE = 0.1
_LONGEST_LINE = 160
_BESIDE = frozenset({Zone.NAV, Zone.ASIDE, Zone.HIDDEN})


class Links(NamedTuple):
    """The links in the bodies of pages."""

    source: np.ndarray
    target: np.ndarray
    slot: np.ndarray
    """The same for links that stand in the same place of their pages."""
    in_template: np.ndarray
    sideways: np.ndarray
    """Marked as next or previous."""
    whole: np.ndarray
    """To the page, and not to a passage."""
    opening: np.ndarray
    """Before the page's first paragraph."""
    in_list: np.ndarray
    beside: np.ndarray
    """In a menu or a sidebar."""
    files: np.ndarray
    """Marked as the page's category."""


class Entries(NamedTuple):
    """The entries of lists, as in `Listing`."""

    source: np.ndarray
    page: np.ndarray
    under: np.ndarray
    first_of_label: np.ndarray
    """The first page under the same entry without a page."""
    slot: np.ndarray
    loosely: np.ndarray
    in_template: np.ndarray
    in_body: np.ndarray
    """Not in what the markup calls a menu, a header, a footer or an aside."""
    in_nav: np.ndarray
    """In a menu, by its markup or its name."""
    in_footer: np.ndarray
    opening: np.ndarray
    """Before the page's main text."""
    whole: np.ndarray
    titled: np.ndarray
    """Its text is the page's title."""
    is_heading: np.ndarray


def link_table(site: Site) -> Links:
    slots: defaultdict[Hashable, int] = defaultdict(count().__next__)
    roles = _role_names(site)
    values, marks, numbers = array("i"), bytearray(), site.numbers
    for source, page in enumerate(site.pages):
        blocks, template, opening = page.blocks[:], set(page.template), first_paragraph(page)
        label = ""
        for url, fragment, anchor, rel, at, leads in page.links:
            target = numbers.get(url, source)
            if target != source and at is not None:
                text, kind, zone, place, level, _, _ = blocks[at]
                label = "" if leads or len(text) > _LONGEST_LINE else _label(text, anchor, label)
                slot = slots[place, kind, rel, anchor if anchor in roles else label]
                sideways = "next" in rel or "prev" in rel
                in_list = level > 0 and zone != Zone.BREADCRUMB
                values.extend((source, target, slot))
                marks.extend((at in template, sideways, not fragment, at < opening, in_list))
                marks.extend((zone in _BESIDE, "category" in rel))
    return Links(*_columns(values, np.intc, 3), *_columns(marks, np.bool_, 7))


def _label(line: str, anchor: str, previous: str) -> str:
    """The word before a link, which tells "In Travel" from "By Ann" and from "Tags: trains"."""
    word = line.partition(anchor or "\0")[0].rstrip().rpartition(" ")[2]
    return previous if word.endswith(",") else word.strip("0123456789")[-3:]


def entry_table(site: Site, listed: Sequence[Sequence[Listing]]) -> Entries:
    slots: defaultdict[Hashable, int] = defaultdict(count().__next__)
    stock = _stock(Counter(h for page in listed for h in {e.heading for e in page}), site)
    titles = [title.lower() for title in site.titles.pages]
    headlines = [headline(page).lower() for page in site.pages]
    # Some generators end every link to a page with the fragment of its top.
    tops = {k[:2] for page in site.pages for k in page.links if k.fragment and k.rel in STEPS}
    values, marks = array("i"), bytearray()
    for source, entries in enumerate(listed):
        blocks = site.pages[source].blocks[:] if entries else ()
        start = next(iter(site.pages[source].main_indexes), len(blocks))
        firsts: dict[Hashable, int] = {}
        for page, link, in_template, under, loosely, labels, heading in entries:
            block = blocks[link.block or 0]
            anchor = link.anchor.lower()
            titled = _is_title(anchor, titles[page]) or _is_title(anchor, headlines[page])
            whole = titled or not link.fragment or (link.target, link.fragment) in tops
            first = firsts.setdefault((under, labels), page) if labels else NONE
            kind = "h" if block.kind in Kind.HEADINGS else block.kind
            slot = slots[block.place, kind, heading if heading in stock else ""]
            values.extend((source, page, NONE if under is None else under, first, slot))
            marks.extend((loosely, in_template, *_parts(block.zone, block.place)))
            marks.extend(((link.block or 0) < start, whole, titled, kind == "h"))
    return Entries(*_columns(values, np.intc, 5), *_columns(marks, np.bool_, 9))


@lru_cache(maxsize=4096)
def _parts(zone: str, place: str) -> tuple[bool, bool, bool]:
    """Whether a place is in the body, in a menu and in the footer."""
    name = place.lower()
    in_nav = zone in (Zone.NAV, Zone.HEADER) or "menu" in name or "nav" in name
    return zone in (Zone.MAIN, Zone.BODY), in_nav, zone == Zone.FOOTER or "footer" in name


def constancy(slot: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Of the pages that have each row's slot, the share that name the same target there."""
    pages = np.bincount(np.unique(_keys(slot, source)) >> 32)
    same, sizes = groups(slot, target)
    repeats = np.bincount(np.unique(_keys(same, source)) >> 32, minlength=len(sizes))
    shares: np.ndarray = (repeats[same] - 1) / (pages[slot] + 1)
    return shares


def company(slot: np.ndarray, source: np.ndarray) -> np.ndarray:
    """How many rows stand in each row's slot on its page."""
    same, sizes = groups(slot, source)
    found: np.ndarray = sizes[same]
    return found


def groups(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row, the same for equal pairs, and how many rows have each number."""
    keys = _keys(first, second)
    # Asking `unique` for the inverse takes twice the memory.
    distinct, sizes = np.unique(keys, return_counts=True)
    return distinct.searchsorted(keys).astype(np.intc), sizes.astype(np.intc)


def _keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    keys = first.astype(np.int64)
    keys <<= 32
    keys |= second
    return keys


def counts(size: int, rows: np.ndarray, columns: np.ndarray, where: np.ndarray) -> csr_array:
    """How often each pair of different pages occurs."""
    where = (where > 0) & (rows != columns) & (columns != NONE)
    pairs = (rows[where], columns[where])
    return csr_array((np.ones(len(pairs[0]), np.float32), pairs), shape=(size, size))


def flags(size: int, rows: np.ndarray, columns: np.ndarray, where: np.ndarray) -> csr_array:
    return counts(size, rows, columns, where).sign()


def greatest(size: int, rows: np.ndarray, columns: np.ndarray, values: np.ndarray) -> csr_array:
    """The greatest value of each pair. None is negative."""
    rows, columns, values = (column[values > 0] for column in (rows, columns, values))
    order = np.argsort(-values, kind="stable")
    at = order[np.unique(_keys(rows, columns)[order], return_index=True)[1]]
    return csr_array((values[at], (rows[at], columns[at])), shape=(size, size))


def values_at(matrix: csr_array, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    if not len(rows):
        return np.zeros(0, np.float32)
    matrix.sum_duplicates()
    return np.asarray(matrix[rows.astype(np.intc), columns.astype(np.intc)], np.float32)


def _is_title(anchor: str, title: str) -> bool:
    """Either may leave out a number, a kind or a qualifier: "Queue", "Class util.Queue"."""
    shorter, longer = (anchor, title) if len(anchor) < len(title) else (title, anchor)
    if len(shorter) < 3 or shorter not in longer:
        return anchor == title
    return 3 * len(shorter) > len(longer) or longer.endswith((f".{shorter}", f":{shorter}"))


def _role_names(site: Site) -> set[str]:
    """Anchors such as "Package" or "Back", which many pages have, each for its own target."""
    pages_with: Counter[str] = Counter()
    targets: Counter[str] = Counter()
    for page in site.pages:
        pages_with.update({link.anchor for link in page.links})
    stock = _stock(pages_with, site)
    pairs = {(k.anchor, k.target) for page in site.pages for k in page.links if k.anchor in stock}
    targets.update(anchor for anchor, _ in pairs)
    return {anchor for anchor in stock if targets[anchor] > 2}


def _stock(pages_with: Counter[str], site: Site) -> set[str]:
    least = max(3, _STOCK_SHARE * len(site))
    return {text for text, pages in pages_with.items() if pages >= least}


def _columns(values: "array[int] | bytearray", kind: type, width: int) -> np.ndarray:
    return np.frombuffer(values, kind).reshape(-1, width).T
