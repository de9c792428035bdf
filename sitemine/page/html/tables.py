"""A table's rows, with each cell in its column."""

from itertools import groupby
from typing import NamedTuple

from sitemine.page.html.spans import arrange_cells
from sitemine.page.html.tree import Node, attribute, children
from sitemine_analysis.content.zones import is_hidden

_SLOTS_FOR_ANY_TABLE = 1000
_MOST_SLOTS_FOR_EACH_CELL = 30


class Row(NamedTuple):
    element: Node
    cells: list[Node | None]
    """For each column. A cell is in all the slots that it spans."""


def rows_of(table: Node) -> list[Node]:
    """As a browser shows them: the head first and the foot last."""
    groups = [group for tag in ("thead", "tbody", "tfoot") for group in children(table, tag)]
    return [
        row for group in groups for row in children(group, "tr") if not is_hidden(row.attributes)
    ]


def cells_of(row: Node) -> list[Node]:
    return children(row, "td", "th")


def placed_rows(rows: list[Node]) -> list[Row]:
    """None of them, if their spans would make a small page into a huge table."""
    cells = sum(len(cells_of(row)) for row in rows)
    most_slots = cells * _MOST_SLOTS_FOR_EACH_CELL + _SLOTS_FOR_ANY_TABLE
    groups = (
        [[(c, attribute(c, "colspan"), attribute(c, "rowspan")) for c in cells_of(r)] for r in own]
        for _, own in groupby(rows, lambda row: row.parent and row.parent.mem_id)
    )
    if (slots := arrange_cells(groups, most_slots)) is None:
        return []
    # A column in which no cell starts says nothing.
    columns = sorted({at for own in slots for at in own if own.get(at - 1) is not own[at]})
    if len(rows) * len(columns) > most_slots:
        return []
    return [Row(row, list(map(own.get, columns))) for row, own in zip(rows, slots, strict=True)]
