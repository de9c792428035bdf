"""Rows of cells from text, CSV or an Excel workbook, however it was saved."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from sitemine.errors import SitemineError
from sitemine.user_files.files import as_text, opened

Row = tuple[int, list[str]]
"""A line's number and its cells."""

WITH_SCHEME = re.compile(r"https?://\S", re.I)
URL_HEADERS = ("url", "urls", "address", "link", "links", "page", "website", "site", "seed", "loc")
EXCEL_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
_LONE_URL = re.compile(r"https?://(?!.*[,;|]https?://)[^\s/,;|]+/\S*[^\s,;|]", re.I)
_QUOTED = re.compile(r'(?<![^\n\t;,| ])"(?:[^"]|"")*+"(?![^\n\t;,| ])')
_HYPERLINK = re.compile(r'=HYPERLINK\("([^"]+)"', re.I)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
_DELIMITERS = "\t;,|"


def read_tables(path: Path, *, links: bool = True) -> list[list[Row]]:
    """One table for a text file, and one for each visible sheet of a workbook.

    With `links`, a workbook's cell that is only the label of a link gives the link's address.
    """
    with opened(path) as file:
        data = file.read()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SitemineError(f"{path} is in Excel's old format. Save it as .xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        return list(_sheets(path, data, links=links))
    return [list(_text_rows(path, as_text(path, data).translate(_INVISIBLE)))]


def is_remark(text: str) -> bool:
    return text.startswith("#") and not EXCEL_ERROR.match(text)


def _text_rows(path: Path, text: str) -> Iterator[Row]:
    lines = io.StringIO(text).readlines()
    delimiter = _delimiter(path, text)
    if delimiter is None:
        # A remark may follow the URL, and a lone cell may be in quotes.
        for number, line in enumerate(lines, 1):
            yield number, [as_cell(re.sub(r"\s+#.*", "", line).strip().strip('"'))]
        return
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    reader, done = read(lines), 0
    try:
        for cells in reader:
            # A stray quote is harmless within its line, but beyond it, it swallows rows.
            if reader.line_num > done + 1:
                next(read(lines[done : reader.line_num], strict=True))
            yield done + 1, list(map(as_cell, cells))
            done = reader.line_num
    except csv.Error:
        raise SitemineError(
            f"{path}, line {done + 1}: a quote is left open, or a cell is too long. "
            "Close the quote, or shorten the cell."
        ) from None


def _delimiter(path: Path, text: str) -> str | None:
    """The separator that most rows have. A comma within URLs does not make a table."""
    lines = [line for line in _QUOTED.sub("_", text).split("\n") if line.strip()]
    lines = [line for line in lines if not is_remark(line)]
    for line in lines[:1]:
        if line.lower().startswith("sep=") and len(line) == 5:
            return line[4]
    marked = {mark: [line for line in lines if mark in line] for mark in _DELIMITERS}
    best = max(marked, key=lambda mark: len(marked[mark]))
    if len(marked[best]) <= 0.6 * len(lines):
        return None
    is_one_column = path.suffix.lower() == ".txt" or lines[0].strip().lower() in URL_HEADERS
    if is_one_column and all(_LONE_URL.fullmatch(line.strip()) for line in marked[best]):
        return None
    return best


def _sheets(path: Path, data: bytes, *, links: bool) -> Iterator[list[Row]]:
    from openpyxl import load_workbook  # Slow to import, and rarely needed.

    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(io.BytesIO(data), data_only=False)
            values = load_workbook(io.BytesIO(data), data_only=True)
    except Exception:
        raise SitemineError(f"{path} is not a workbook that can be read. Save it as CSV.") from None
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            computed = values[sheet.title].iter_rows()
            yield [
                (number, [_cell_text(*cell, links=links) for cell in zip(*row, strict=False)])
                for number, row in enumerate(zip(sheet.iter_rows(), computed, strict=False), 1)
            ]


def _cell_text(written: Any, computed: Any, *, links: bool) -> str:
    text = "" if computed.value is None else as_cell(str(computed.value))
    if links and not WITH_SCHEME.match(text):
        formula = _HYPERLINK.match(str(written.value))
        text = getattr(written.hyperlink, "target", None) or (formula[1] if formula else text)
    # A script saves a formula without its result, and that row must not pass for an empty one.
    is_uncomputed = written.data_type == "f" and computed.data_type == "n"
    return text or "#N/A" * is_uncomputed


def as_cell(text: str) -> str:
    text = text.translate(_INVISIBLE).strip()
    formula = _HYPERLINK.match(text)
    return formula[1] if formula else text.strip("<>'")
