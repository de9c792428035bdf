"""The list of table formats."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitemine.output.formats.table import Table

# Modules of this package, each with a function `write`. A module's name is also the value of
# `--format`, and the suffix of a file that implies the format.
TABLE_FORMATS = ("csv", "xlsx")


def write_table(table: "Table", format: str) -> Iterable[str | bytes]:
    """The table in pieces, which are bytes if the format is binary."""
    pieces: Iterable[str | bytes] = import_module(f"{__package__}.{format}").write(table)
    return pieces
