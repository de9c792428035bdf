"""Keep replies small."""

from collections.abc import Mapping, Sequence
from typing import Any

from sitemine.output.escaping import json_line
from sitemine.output.lines import shortened

MOST_CHARACTERS = 12_000
MOST_ROWS = 100
_LONGEST_CELL = 600


def page_of(rows: Sequence[Mapping[str, Any]], offset: int) -> dict[str, Any]:
    """As many rows as fit, without their empty cells, and the offset of the next."""
    kept: list[dict[str, Any]] = []
    room = MOST_CHARACTERS
    for whole in rows[offset : offset + MOST_ROWS]:
        longest = min(_LONGEST_CELL, MOST_CHARACTERS // max(1, len(whole)))
        row = {
            name: shortened(cell, longest) if isinstance(cell, str) else cell
            for name, cell in whole.items()
            if cell not in (None, "")
        }
        if (room := room - len(json_line(row))) < 0 and kept:
            break
        kept.append(row)
    end = offset + len(kept)
    return {"rows": kept, "next_offset": end if end < len(rows) else None}


def counted_page_of(rows: Sequence[Mapping[str, Any]], offset: int) -> dict[str, Any]:
    return {"total": len(rows), **page_of(rows, offset)}
