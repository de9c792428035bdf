"""Rows of cells from text, CSV or an Excel workbook, however it was saved."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from sitemine.errors import SitemineError
from sitemine.page.decoding import decode_text
from sitemine.user_files.files import opened

Row = tuple[int, list[str]]
"""A line's number and its cells."""

WITH_SCHEME = re.compile(r"https?://\S", re.I)
_HYPERLINK = re.compile(r'=HYPERLINK\("([^"]+)"', re.I)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
_DELIMITERS = "\t;,|"


def read_tables(path: Path) -> list[list[Row]]:
    """One table for a text file, and one for each visible sheet of a workbook."""
    with opened(path) as file:
        data = file.read()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SitemineError(f"{path} is in Excel's old format. Save it as .xlsx or CSV.")
    return (
        list(_sheets(path, data))
        if data.startswith(b"PK\x03\x04")
        else [_text_rows(decode_text(data))]
    )


def _text_rows(text: str) -> list[Row]:
    text = text.translate(_INVISIBLE).replace("\r\n", "\n").replace("\r", "\n")
    delimiter = _delimiter(text.split("\n"))
    if delimiter is None:
        # A remark may follow the URL, and a lone cell may be in quotes.
        lines = (re.sub(r"\s+#.*", "", line).strip().strip('"') for line in text.split("\n"))
        return [(number, [as_cell(line)]) for number, line in enumerate(lines, 1)]
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, list(map(as_cell, cells))) for cells in reader]
    except csv.Error as error:
        raise SitemineError(f"Line {reader.line_num} of the file is not CSV: {error}.") from None


def _delimiter(lines: list[str]) -> str | None:
    """The separator that most lines have. A comma within a few URLs does not make a table."""
    lines = [re.sub('"[^"]*"', "", line) for line in lines if line.strip()]
    for line in lines[:1]:
        if line.lower().startswith("sep=") and len(line) == 5:
            return line[4]
    counts = {mark: sum(mark in line for line in lines) for mark in _DELIMITERS}
    best = max(counts, key=lambda mark: counts[mark])
    return best if counts[best] > 0.6 * len(lines) else None


def _sheets(path: Path, data: bytes) -> Iterator[list[Row]]:
    from openpyxl import load_workbook  # Slow to import, and rarely needed.

    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(io.BytesIO(data), data_only=False)
            values = load_workbook(io.BytesIO(data), data_only=True)
    except Exception:
        raise SitemineError(f"{path} is not a workbook that can be read. Save it as CSV.") from None
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            computed = values[sheet.title].iter_rows(values_only=True)
            yield [
                (number, [_linked_cell(cell, value) for cell, value in zip(*row, strict=False)])
                for number, row in enumerate(zip(sheet.iter_rows(), computed, strict=False), 1)
            ]


def _linked_cell(cell: object, value: object) -> str:
    """The cell's text, or the address behind it if the text is only a label."""
    text = as_cell(str(value or ""))
    link = getattr(getattr(cell, "hyperlink", None), "target", None)
    formula = _HYPERLINK.match(str(getattr(cell, "value", "")))
    return text if WITH_SCHEME.match(text) else link or (formula[1] if formula else text)


def as_cell(text: str) -> str:
    text = text.translate(_INVISIBLE).strip()
    formula = _HYPERLINK.match(text)
    return formula[1] if formula else text.strip("<>'")
