"""Tell a table of data from one that lays out a page, and put each cell in its column."""

from itertools import groupby, takewhile
from typing import NamedTuple

from sitemine.page.html.tree import Node, attribute
from sitemine.page.markdown.elements import children
from sitemine_analysis.content.zones import is_hidden
from sitemine_analysis.spans import arrange_cells

_OF_A_PAGE = "table, h1, h2, h3, nav, main, article, header, footer, aside, pre, blockquote, hr"
_MOST_LINES_IN_VALUE = 4
_LONGEST_VALUE = 500
_SLOTS_FOR_ANY_TABLE = 1000
_MOST_SLOTS_FOR_EACH_CELL = 30


class Row(NamedTuple):
    element: Node
    cells: list[Node | None]
    """For each column. A cell is in all the slots that it spans."""


class Grid(NamedTuple):
    head: list[Row]
    body: list[Row]


def rows_of(table: Node) -> list[Node]:
    """As a browser shows them: the head first and the foot last."""
    groups = [group for tag in ("thead", "tbody", "tfoot") for group in children(table, tag)]
    return [
        row for group in groups for row in children(group, "tr") if not is_hidden(row.attributes)
    ]


def cells_of(row: Node) -> list[Node]:
    return children(row, "td", "th")


def read_grid(table: Node) -> Grid | None:
    """None if the table only lays out what it holds."""
    elements = rows_of(table)
    cells = [cell for row in elements for cell in cells_of(row)]
    if attribute(table, "role") in ("presentation", "none") or len(cells) < 2:
        return None
    rows = _placed(elements, len(cells) * _MOST_SLOTS_FOR_EACH_CELL + _SLOTS_FOR_ANY_TABLE)
    if not rows:
        return None
    is_labelled = any(cell.tag == "th" for cell in cells) or bool(children(table, "thead"))
    if len(rows[0].cells) == 1 and (not is_labelled or table.css_first("p, pre, li")):
        return None
    if not is_labelled and (any(map(_is_part_of_page, cells)) or _is_strip(rows)):
        return None
    head = list(takewhile(_is_heading, rows[:-1]))
    if not is_labelled and len(rows) > 1 and _is_bold(rows[0]) and not _is_bold(rows[1]):
        head = rows[:1]
    return Grid(head, rows[len(head) :])


def _placed(rows: list[Node], most_slots: int) -> list[Row]:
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


def _is_part_of_page(cell: Node) -> bool:
    if cell.css_first(_OF_A_PAGE):
        return True
    lines = len(cell.css("p, li, div, br"))
    return lines > _MOST_LINES_IN_VALUE or (lines > 0 and len(cell.text()) > _LONGEST_VALUE)


def _is_strip(rows: list[Row]) -> bool:
    """One row that sets paragraphs or pictures side by side."""
    return len(rows) == 1 and rows[0].element.css_first("p, div, ul, ol, img, br") is not None


def _is_heading(row: Row) -> bool:
    if row.element.parent and row.element.parent.tag == "thead":
        return True
    first, *others = cells_of(row.element) or [row.element]
    # The corner above a column of row headings is often an empty `td`.
    is_corner = first.tag == "td" and bool(others) and not first.text().strip()
    return (first.tag == "th" or is_corner) and all(cell.tag == "th" for cell in others)


def _is_bold(row: Row) -> bool:
    bold = "".join(node.text() for node in row.element.css("b, strong"))
    return bool(bold) and "".join(bold.split()) == "".join(row.element.text().split())
