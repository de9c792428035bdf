"""A list of URLs as text, CSV or an Excel workbook."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sitemine.errors import SitemineError, UsageError
from sitemine.frontier.seeds import Seed, read_seed
from sitemine.user_files.files import Warn, name_lines
from sitemine.user_files.tables import WITH_SCHEME, Row, read_tables

_WITHOUT_SCHEME = re.compile(
    r"(?:(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--\w+)|localhost|\d+(?:\.\d+){3})(?::\d+)?(?:[/?]\S*)?"
)
_URL_HEADERS = ("url", "urls", "address", "link", "links", "page", "website", "site", "seed", "loc")


def read_url_list(path: Path, *, warn: Warn) -> list[Seed]:
    seeds, unread = [], []
    for rows in read_tables(path):
        column = _url_column(rows)
        for number, cells in rows:
            # The usual column first, in case another one holds a URL too.
            candidates = (*cells[column : column + 1], *filter(WITH_SCHEME.match, cells))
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
    if not (WITH_SCHEME.match(cell) or _WITHOUT_SCHEME.fullmatch(cell)):
        return None
    try:
        return read_seed(cell)
    except UsageError:
        return None


def _url_column(rows: Sequence[Row]) -> int:
    """Of the columns that hold URLs, the one whose header says so, or else the fullest."""
    counts: Counter[int] = Counter()
    named: set[int] = set()
    for _, cells in rows:
        for column, cell in enumerate(cells):
            counts[column] += 2 * bool(WITH_SCHEME.match(cell)) + bool(
                _WITHOUT_SCHEME.fullmatch(cell)
            )
            if cell.lower() in _URL_HEADERS:
                named.add(column)
    return min(
        +counts, key=lambda column: (column not in named, -counts[column], column), default=0
    )
