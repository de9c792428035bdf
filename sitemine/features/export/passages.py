"""The corpus as passages, for a retrieval index."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any

from sitemine.features.export.forms import ExportedPage
from sitemine.output.formats.table import Table
from sitemine_analysis.text.passages import passages

PASSAGE_COLUMNS = ("id", "url", "title", "headings", "text", "hash")


def passage_records(pages: Iterable[ExportedPage]) -> Iterator[dict[str, Any]]:
    """An id goes by the page and the headings, so an edit under other headings leaves it alone."""
    for page in pages:
        seen = Counter[tuple[str, ...]]()
        for headings, text in passages(page.blocks, page.language or ""):
            if text:
                seen[headings] += 1
                yield {
                    "id": _digest(page.url, *headings, str(seen[headings])),
                    "url": page.url,
                    "title": page.title,
                    "headings": list(headings),
                    "text": text,
                    "hash": _digest(page.title, *headings, text),
                }


def record_table(records: Iterable[dict[str, Any]], columns: Sequence[str]) -> Table:
    def cell(value: object) -> object:
        return " > ".join(value) if isinstance(value, list) else value

    return Table(columns, ([cell(record.get(name)) for name in columns] for record in records))


def _digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=12).hexdigest()
