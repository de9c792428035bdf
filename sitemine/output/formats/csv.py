"""Comma-separated values."""

from collections.abc import Iterator

from sitemine.output.formats.table import Table


def write(table: Table) -> Iterator[str]:
    return table.csv_lines()
