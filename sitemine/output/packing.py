"""The form in which the report carries its data."""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

MOST_ROWS = 100_000


def packed(value: object) -> str:
    """Text that no crawled markup can end early, and that the browser unpacks when it needs it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return b64encode(gzip.compress(text.encode(errors="replace"), 6, mtime=0)).decode()


def by_column(
    names: Sequence[str], rows: Iterable[Sequence[object]], source: str, most: int = MOST_ROWS
) -> dict[str, Any]:
    """A table, whose columns pack smaller than its rows. `source` is where to get every row."""
    rows = iter(rows)
    kept = list(islice(rows, most))
    return {
        "columns": {name: [row[at] for row in kept] for at, name in enumerate(names)},
        "leftOut": left_out(sum(1 for _ in rows), "of these rows", source),
    }


def left_out(count: int, what: str, source: str) -> str:
    if not count:
        return ""
    return f"To stay one file, this report leaves out {count:,} {what}. {source} has them all."
