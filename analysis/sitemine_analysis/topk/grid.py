"""Find a table's column names, and the rows of data under them."""

from dataclasses import dataclass

from sitemine_analysis.topk.source import Cell


@dataclass(frozen=True, slots=True, kw_only=True)
class Grid:
    columns: list[str]
    rows: list[list[Cell]]
    spelled: list[str]
    """The columns, with their abbreviations written out where the page does so."""


def read_grid(rows: list[list[Cell]]) -> Grid | None:
    width = max(map(len, rows), default=0)
    # A row that is one cell across is a title, a note or a divider.
    rows = [row for row in rows if len({id(cell) for cell in row}) > 1 and 2 * len(row) > width]
    header_rows = next((at for at, row in enumerate(rows) if not _is_header(row)), len(rows)) or 1
    if width < 2 or len(rows) - header_rows < 2:
        return None
    names: list[str] = []
    for column in range(width):
        parts = dict.fromkeys(row[column].text for row in rows[:header_rows] if column < len(row))
        name = " ".join(" ".join(filter(None, parts)).split()) or f"Column {column + 1}"
        names.append(f"{name} ({column + 1})" if name in names else name)
    body = [row for row in rows[header_rows:] if not _is_header(row)]
    blank = Cell("")
    hints = (
        row[at].hint if at < len(row) else ""
        for row in [rows[header_rows - 1]]
        for at in range(width)
    )
    spelled = [f"{name} {hint}".strip() for name, hint in zip(names, hints, strict=True)]
    return Grid(
        columns=names, spelled=spelled, rows=[[*row, *[blank] * (width - len(row))] for row in body]
    )


def _is_header(row: list[Cell]) -> bool:
    return all(cell.is_header or not cell.text for cell in row) and any(cell.text for cell in row)
