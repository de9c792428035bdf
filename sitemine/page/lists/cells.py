"""Read a page's tables as plain text, without footnote marks and sort keys."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from sitemine.page.html.tables import placed_rows, rows_of
from sitemine.page.html.tree import Node, attribute, children
from sitemine_analysis.topk.lexicon import UNIT_SIZES
from sitemine_analysis.topk.lines import clean
from sitemine_analysis.topk.source import Cell, Table

_MOST_COLUMNS = 60
_MOST_ROWS = 5000
_DEEPEST = 30
_ABBREVIATION = 5
_BOX = re.compile("navbox|infobox|sidebar|toc")
_UNSEEN = re.compile(
    r"display\s*:\s*none|\bsortkey|\breference\b|noprint|mw-editsection|geo-nondefault|sr-only"
)
_FOOTNOTE = re.compile(
    r"\s*\[(?:\d+|[a-zA-Z]{1,2}|[^\[\]]{0,14}\d+|[a-z ]+ needed|update|edit)\]|"
    r"(?<=\S)\s?[†‡§*]+(?=$|\s)"
)
_POWER_OF_TEN = re.compile(r"[×x]\s?10$")
_BREAKS = frozenset({"br", "p", "div", "li", "td", "hr"})


def read_tables(root: Node) -> Iterator[Table]:
    headings: dict[str, str] = {}
    for element in root.css("h2, h3, h4, table"):
        if (tag := element.tag or "") != "table":
            headings = {above: text for above, text in headings.items() if above < tag}
            headings[tag] = _visible_text(element)
        elif not _BOX.search(attribute(element, "class")):
            captions = map(_visible_text, _captions(element))
            yield Table(list(_rows(element)), [*headings.values(), *captions])


def _rows(table: Node) -> Iterator[list[Cell]]:
    cells: dict[int, Cell] = {}
    for row, slots in placed_rows(rows_of(table)[:_MOST_ROWS]):
        if (group := row.parent and row.parent.tag) != "tfoot":
            filled = list(filter(None, takewhile(bool, slots[:_MOST_COLUMNS])))
            for element in filled:
                if element.mem_id not in cells:
                    cells[element.mem_id] = _cell(element, in_head=group == "thead")
            yield [cells[element.mem_id] for element in filled]


def _cell(element: Node, *, in_head: bool) -> Cell:
    text = _visible_text(element)
    # A link around a flag is not the cell's, unless the cell has nothing but a picture.
    links = (
        link
        for link in element.css("a")
        if ((own := link.text(deep=False).strip()) and own in text) or not element.text().strip()
    )
    href = next((attribute(link, "href") for link in links), "")
    is_header = in_head or element.tag == "th"
    titled = element.css_first("[title]") if is_header and len(text) <= _ABBREVIATION else None
    return Cell(text, is_header, href, attribute(titled, "title") if titled else "")


def _captions(table: Node) -> list[Node]:
    """Of tables that stand side by side in another, each has the cell above it."""
    captions, cell = children(table, "caption"), table.parent
    if cell and cell.tag == "td" and (row := cell.parent) and row.parent:
        for above, own in pairwise(map(children, children(row.parent))):
            if len(above) == len(own):
                captions += (a for a, c in zip(above, own, strict=True) if c.mem_id == cell.mem_id)
    return captions


def _visible_text(element: Node) -> str:
    """A line break is kept as a line feed."""
    pieces = [""]
    _add_pieces(element, pieces, 0)
    text = "\n".join(filter(None, map(clean, "".join(pieces).split("\0"))))
    # A flag beside a name adds nothing, but an icon alone is the cell's value.
    text = text or clean(" ".join(attribute(image, "alt") for image in element.css("img")))
    return _FOOTNOTE.sub("", text).strip()


def _add_pieces(element: Node, pieces: list[str], depth: int) -> None:
    for child in element.iter(include_text=True):
        if (text := child.text_content) is not None:
            pieces.append(text)
        elif (tag := child.tag) == "sup":
            pieces.append(_raised(child, pieces[-1]))
        elif child.is_element_node and tag not in ("style", "script") and depth < _DEEPEST:
            pieces += ["\0"] * (tag in _BREAKS)
            if not _UNSEEN.search(f"{attribute(child, 'style')} {attribute(child, 'class')}"):
                _add_pieces(child, pieces, depth + 1)


def _raised(element: Node, before: str) -> str:
    """A power of ten, a unit's square or an ordinal's ending. Anything else marks a footnote."""
    text = "" if children(element) else element.text().replace("−", "-")
    if _POWER_OF_TEN.search(before):
        return f"^{text}"
    is_square = text in ("2", "3") and re.split(r"[\W\d]", before)[-1] in UNIT_SIZES
    return text if is_square or text in ("st", "nd", "rd", "th") else ""
