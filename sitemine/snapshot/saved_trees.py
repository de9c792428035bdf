"""Save a tree as rows in depth-first order, and build it again from them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from sitemine.store.results.analyses import SavedRow
from sitemine_analysis.pages import Entry

_T = TypeVar("_T")


def numbered(walk: Iterable[tuple[int, _T]]) -> Iterator[tuple[tuple[int, int | None, int], _T]]:
    """Each node of a depth-first walk with its number, its parent's number and its depth."""
    above: list[int] = []
    for number, (depth, node) in enumerate(walk):
        above[depth:] = [number]
        yield (number, above[depth - 1] if depth else None, depth), node


def build_trees(
    rows: Sequence[SavedRow], node: Callable[[SavedRow, tuple[_T, ...]], _T]
) -> tuple[_T, ...]:
    """The roots. `node` makes a node from its row and its children."""
    below: defaultdict[int | None, list[_T]] = defaultdict(list)
    # Backwards, each row comes after its children.
    for row in reversed(rows):
        below[row.parent].append(node(row, tuple(reversed(below.pop(row.number, [])))))
    return tuple(reversed(below[None]))


def pages_by_node(rows: Iterable[SavedRow], column: str) -> defaultdict[int | None, list[Entry]]:
    """The pages of each node, whose number is in `column`."""
    pages: defaultdict[int | None, list[Entry]] = defaultdict(list)
    for row in rows:
        pages[getattr(row, column)].append(Entry(row.url, row.title))
    return pages
