"""A list of URLs as text, CSV or an Excel workbook."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sitemine.errors import SitemineError, UsageError
from sitemine.frontier.seeds import Seed, read_seed
from sitemine.user_files.files import Warn, name_lines
from sitemine.user_files.tables import URL_HEADERS, WITH_SCHEME, Row, is_remark, read_tables

_WITHOUT_SCHEME = re.compile(
    r"(?:(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--\w+)|localhost|\d+(?:\.\d+){3})(?::\d+)?(?:[/?]\S*)?"
)
_BETWEEN_URLS = re.compile(r"[,;]?\s+(?=https?://)", re.I)


def read_url_list(path: Path, *, warn: Warn) -> list[Seed]:
    seeds: list[Seed] = []
    unread, crowded = [], []
    for rows in read_tables(path):
        column, is_named = _url_column(rows)
        for number, cells in rows:
            # The usual column first, in case another one holds a URL too.
            candidates = (*cells[column : column + 1], *filter(WITH_SCHEME.match, cells))
            if found := next(filter(None, map(_seeds_in, candidates)), None):
                seeds += found
                if not is_named and len(set(filter(WITH_SCHEME.match, cells))) > 1:
                    crowded.append(number)
            elif any(cells) and not is_remark(cells[0]):
                unread.append(number)
    if not seeds:
        raise SitemineError(
            f"{path} holds no URL. Put one on each line, like https://example.org/."
        )
    if unread:
        warn(f"{path}: no URL on {name_lines(unread)}.")
    if crowded:
        warn(
            f"{path}: only one of the URLs on {name_lines(crowded)} is read. "
            "Put one on each line, or head their column with URL."
        )
    return seeds


def _seeds_in(cell: str) -> list[Seed]:
    """There are none unless every part is one, so that a cell is read whole or is named."""
    parts = _BETWEEN_URLS.split(cell)
    seeds = list(filter(None, map(_as_seed, parts)))
    return seeds if len(seeds) == len(parts) else []


def _as_seed(cell: str) -> Seed | None:
    if not (WITH_SCHEME.match(cell) or _WITHOUT_SCHEME.fullmatch(cell)):
        return None
    try:
        return read_seed(cell)
    except UsageError:
        return None


def _url_column(rows: Sequence[Row]) -> tuple[int, bool]:
    """The column of URLs, and whether its header says so. If none does, it is the fullest."""
    counts: Counter[int] = Counter()
    named: set[int] = set()
    for _, cells in rows:
        for column, cell in enumerate(cells):
            counts[column] += 2 * bool(WITH_SCHEME.match(cell)) + bool(
                _WITHOUT_SCHEME.fullmatch(cell)
            )
            if cell.lower() in URL_HEADERS:
                named.add(column)
    best = min(
        +counts, key=lambda column: (column not in named, -counts[column], column), default=0
    )
    return best, best in named
