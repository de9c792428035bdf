"""Styled lines for a terminal. Crawled text goes through `printable` on its way in."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from rich.cells import cell_len
from rich.text import Text

from sitemine.output.formats.table import Table
from sitemine.output.terminal import printable

_NARROWEST_TEXT = 30
_NARROWEST_CELL = 12
_WIDEST_CELL = 32


class Result(Protocol):
    """What a command prints: as JSON, in a table format, or as text."""

    def to_dict(self) -> object: ...

    def table(self) -> Table: ...

    def lines(self, width: int) -> Iterable[Text]: ...


def line(*parts: tuple[str, str]) -> Text:
    """Pairs of text and style."""
    return Text.assemble(*((printable(text), style) for text, style in parts))


def wrapped(text: str, margin: str, width: int, style: str = "") -> Iterator[Text]:
    text, cells = printable(text), max(_NARROWEST_TEXT, width - len(margin))
    # Chinese and Japanese characters fill two cells each.
    characters = cells if text.isascii() else cells * len(text) // max(1, cell_len(text))
    for part in textwrap.wrap(text, characters, break_on_hyphens=False):
        yield Text.assemble((margin, "dim"), (part, style))


def not_listed(count: int, listed: int, margin: str = "") -> Iterator[Text]:
    if count > listed:
        yield Text(f"{margin}and {count - listed:,} more, which --format csv lists", "dim")


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1].rstrip()}…"


def table_lines(
    header: Sequence[str], rows: Sequence[Sequence[str]], width: int, *, whole: int = 1
) -> Iterator[Text]:
    """One line a row. After the first `whole` columns, cells are cut and columns dropped to fit."""
    cells = [[printable(cell) for cell in row] for row in (header, *rows)]
    needed = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    widths = [min(size, max(_WIDEST_CELL, width * 2 // 3)) for size in needed[:whole]]
    for size in needed[whole:]:
        if (room := width - sum(widths) - 2 * len(widths)) < min(size, _NARROWEST_CELL):
            break
        widths.append(min(size, room, room if len(widths) == len(needed) - 1 else _WIDEST_CELL))
    for number, row in enumerate(cells):
        parts = [Text(cell) for cell in row[: len(widths)]]
        for part, size in zip(parts, widths, strict=True):
            part.truncate(max(size, 1), overflow="ellipsis", pad=True)
        joined = Text("  ").join(parts)
        joined.rstrip()
        joined.style = "" if number else "cyan"
        yield joined
    if len(widths) < len(needed):
        yield Text(f"{len(needed) - len(widths)} more columns are in --format csv.", "dim")
