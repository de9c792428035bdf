"""Comma-separated values."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sitemine.report.escaping import csv_row

if TYPE_CHECKING:
    from sitemine.report.formats.table import Table


def write(table: "Table") -> Iterator[str]:
    yield csv_row(table.columns)
    yield from map(csv_row, table.rows)
