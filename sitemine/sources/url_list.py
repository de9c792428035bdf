"""A list of URLs as text, CSV or an Excel workbook."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from sitemine.crawling.seeds import Seed, read_seed
from sitemine.errors import SitemineError, UsageError
from sitemine.page.decoding import decode_text
from sitemine.sources.files import Warn, name_lines, opened

_Row = tuple[int, list[str]]

_WITH_SCHEME = re.compile(r"https?://\S", re.I)
_WITHOUT_SCHEME = re.compile(
    r"(?:(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--\w+)|localhost|\d+(?:\.\d+){3})(?::\d+)?(?:[/?]\S*)?"
)
_HYPERLINK = re.compile(r'=HYPERLINK\("([^"]+)"', re.I)
_URL_HEADERS = ("url", "urls", "address", "link", "links", "page", "website", "site", "seed", "loc")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x1a"))
_DELIMITERS = "\t;,|"


def read_url_list(path: Path, *, warn: Warn) -> list[Seed]:
    with opened(path) as file:
        data = file.read()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SitemineError(f"{path} is in Excel's old format. Save it as .xlsx or CSV.")
    tables = (
        _sheets(path, data) if data.startswith(b"PK\x03\x04") else [_text_rows(decode_text(data))]
    )

    seeds, unread = [], []
    for rows in tables:
        column = _url_column(rows)
        for number, cells in rows:
            # The usual column first, in case another one holds a URL too.
            candidates = (*cells[column : column + 1], *filter(_WITH_SCHEME.match, cells))
            if seed := next(filter(None, map(_as_seed, candidates)), None):
                seeds.append(seed)
            elif any(cells) and not cells[0].startswith("#"):
                unread.append(number)
    if not seeds:
        raise SitemineError(
            f"{path} holds no URL. Put one on each line, like https://example.org/."
        )
    if unread:
        warn(f"{path}: no URL on {name_lines(unread)}.")
    return seeds


def _as_seed(cell: str) -> Seed | None:
    if not (_WITH_SCHEME.match(cell) or _WITHOUT_SCHEME.fullmatch(cell)):
        return None
    try:
        return read_seed(cell)
    except UsageError:
        return None


def _url_column(rows: Sequence[_Row]) -> int:
    """Of the columns that hold URLs, the one whose header says so, or else the fullest."""
    counts: Counter[int] = Counter()
    named: set[int] = set()
    for _, cells in rows:
        for column, cell in enumerate(cells):
            counts[column] += 2 * bool(_WITH_SCHEME.match(cell)) + bool(
                _WITHOUT_SCHEME.fullmatch(cell)
            )
            if cell.lower() in _URL_HEADERS:
                named.add(column)
    return min(
        +counts, key=lambda column: (column not in named, -counts[column], column), default=0
    )


def _text_rows(text: str) -> list[_Row]:
    text = text.translate(_INVISIBLE).replace("\r\n", "\n").replace("\r", "\n")
    delimiter = _delimiter(text.split("\n"))
    if delimiter is None:
        # A remark may follow the URL, and a lone cell may be in quotes.
        lines = (re.sub(r"\s+#.*", "", line).strip().strip('"') for line in text.split("\n"))
        return [(number, [_cell(line)]) for number, line in enumerate(lines, 1)]
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [(reader.line_num, list(map(_cell, cells))) for cells in reader]
    except csv.Error as error:
        raise SitemineError(
            f"Line {reader.line_num} of the URL list is not CSV: {error}."
        ) from None


def _delimiter(lines: list[str]) -> str | None:
    """The separator that most lines have. A comma within a few URLs does not make a table."""
    lines = [re.sub('"[^"]*"', "", line) for line in lines if line.strip()]
    for line in lines[:1]:
        if line.lower().startswith("sep=") and len(line) == 5:
            return line[4]
    counts = {mark: sum(mark in line for line in lines) for mark in _DELIMITERS}
    best = max(counts, key=lambda mark: counts[mark])
    return best if counts[best] > 0.6 * len(lines) else None


def _sheets(path: Path, data: bytes) -> Iterator[list[_Row]]:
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
    text = _cell(str(value or ""))
    link = getattr(getattr(cell, "hyperlink", None), "target", None)
    formula = _HYPERLINK.match(str(getattr(cell, "value", "")))
    return text if _WITH_SCHEME.match(text) else link or (formula[1] if formula else text)


def _cell(text: str) -> str:
    text = text.translate(_INVISIBLE).strip()
    formula = _HYPERLINK.match(text)
    return formula[1] if formula else text.strip("<>'")
