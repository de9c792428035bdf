"""The rows of a query in each of their formats."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from rich.text import Text

from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import shortened, table_lines

_LONGEST_CELL = 200


class TableReport(Tabular):
    def __init__(self, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        uses: Counter[str] = Counter()
        self._columns = []
        for name in columns:
            uses[name] += 1
            self._columns.append(name if uses[name] == 1 else f"{name}_{uses[name]}")
        self._rows = [list(map(_plain, row)) for row in rows]

    def to_dict(self) -> list[dict[str, Any]]:
        return [dict(zip(self._columns, row, strict=True)) for row in self._rows]

    def table(self) -> Table:
        return Table(self._columns, self._rows)

    def lines(self, width: int) -> Iterator[Text]:
        """Every column is shown, however wide, since the user asked for each."""
        cells = [
            ["" if cell is None else shortened(str(cell), _LONGEST_CELL) for cell in row]
            for row in self._rows
        ]
        return table_lines(self._columns, cells, 4 * _LONGEST_CELL, whole=len(self._columns))


def _plain(value: object) -> object:
    """JSON has no bytes, dates or infinity."""
    if isinstance(value, bytes):
        return value.hex()
    if isinstance(value, Decimal):
        value = int(value) if value.is_finite() and value == int(value) else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if isinstance(value, str | int | None) else str(value)
