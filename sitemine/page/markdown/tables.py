"""Tell a table of data from one that lays out a page."""

from itertools import takewhile
from typing import NamedTuple

from sitemine.page.html.tables import Row, cells_of, placed_rows, rows_of
from sitemine.page.html.tree import Node, attribute, children

_OF_A_PAGE = "table, h1, h2, h3, nav, main, article, header, footer, aside, pre, blockquote, hr"
_MOST_LINES_IN_VALUE = 4
_LONGEST_VALUE = 500


class Grid(NamedTuple):
    head: list[Row]
    body: list[Row]


def read_grid(table: Node) -> Grid | None:
    """None if the table only lays out what it holds."""
    elements = rows_of(table)
    cells = [cell for row in elements for cell in cells_of(row)]
    if attribute(table, "role") in ("presentation", "none") or len(cells) < 2:
        return None
    rows = placed_rows(elements)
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
