"""An Excel workbook, with a frozen header and filters."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import chain, islice
from tempfile import gettempdir
from typing import TYPE_CHECKING, Any

from lxml.etree import SerialisationError
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from sitemine.errors import SitemineError, UsageError
from sitemine.output.terminal import counted, printable_lines, say

if TYPE_CHECKING:
    from sitemine.output.formats.table import Table

# Excel's own limits.
MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767

_ROWS_MEASURED = 200
_WIDEST = 60
# Excel reads _x0041_ as A, unless its first sign is escaped in the same way.
_EXCEL_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def write(table: "Table") -> Iterator[bytes]:
    if len(table.columns) > MOST_COLUMNS:
        raise UsageError(f"Excel takes at most {MOST_COLUMNS:,} columns. Use --format csv.")
    book = Workbook(write_only=True)
    try:
        yield _filled(book, table)
    except (OSError, SerialisationError):
        # An open sheet would fail again, with a traceback, when Python collects it.
        for sheet in book.worksheets:
            with suppress(Exception):
                sheet.close()
        raise SitemineError(
            f"There is no room for the workbook in {gettempdir()}. Free some space, or name "
            "another folder in TMPDIR."
        ) from None


def _filled(book: Workbook, table: "Table") -> bytes:
    cells = _Cells()
    if table.summary:
        _add_sheets(book, "Summary", table.summary, cells)
    if (sheets := _add_sheets(book, "Rows", table, cells)) > 1:
        say(f"A sheet takes {MOST_ROWS:,} rows, so the workbook has {sheets} sheets.")
    if cells.cut:
        say(
            f"Cut {counted(cells.cut, 'cell')} to Excel's limit of {LONGEST_CELL:,} characters. "
            "--format csv has them whole."
        )
    book.save(file := io.BytesIO())
    return file.getvalue()


class _Cells:
    def __init__(self) -> None:
        self.cut = 0

    def of(self, sheet: Any, column: str, value: Any) -> Any:
        if value is None or isinstance(value, int | float):
            return value
        return (column.endswith("_at") and _as_date(str(value))) or self.text(sheet, str(value))

    def text(self, sheet: Any, value: str) -> Any:
        text = _EXCEL_ESCAPE.sub("_x005F_", _NOT_XML.sub("\ufffd", printable_lines(value)))
        # Excel counts an emoji as two characters.
        units = text.encode("utf-16-le")
        self.cut += len(units) > 2 * LONGEST_CELL
        cell = WriteOnlyCell(sheet, units[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore"))
        # Otherwise "=1+1" would be a formula, and "#N/A" an error.
        cell.data_type = "s"
        return cell


def _add_sheets(book: Workbook, name: str, table: "Table", cells: _Cells) -> int:
    """Returns how many sheets the table took."""
    rows, number = iter(table.rows), 0
    while (first := list(islice(rows, min(_ROWS_MEASURED, MOST_ROWS)))) or not number:
        number += 1
        sheet = book.create_sheet(name if number == 1 else f"{name} {number}")
        _add_header(sheet, table.columns, first, cells)
        last_row = 1
        for row in chain(first, islice(rows, MOST_ROWS - len(first))):
            sheet.append([cells.of(sheet, *pair) for pair in zip(table.columns, row, strict=False)])
            last_row += 1
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(table.columns) or 1)}{last_row}"
    return number


def _add_header(
    sheet: Any, columns: Sequence[str], rows: Sequence[Sequence[object]], cells: _Cells
) -> None:
    for at, name in enumerate(columns):
        longest = max((len(str(row[at] or "")) for row in rows if at < len(row)), default=0)
        width = min(_WIDEST, max(longest, len(name) + 2) + 2)
        sheet.column_dimensions[get_column_letter(at + 1)].width = width
    sheet.freeze_panes = "A2"
    header = [cells.text(sheet, name) for name in columns]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)


def _as_date(text: str) -> date | None:
    """Excel knows no time zones, and no day before 1900."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    if moment.year < 1900:
        return None
    moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return moment if ":" in text else moment.date()
