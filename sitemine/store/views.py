"""Rows of the public views, for the Python API."""

import json
from typing import Any

from sqlalchemy import Connection, text

_JSON_COLUMNS = ("keywords", "robots", "open_graph", "headings", "json_ld", "headers")


def pages(connection: Connection, site: str | None, snapshot: int | None) -> list[dict[str, Any]]:
    source = "snapshot_pages WHERE snapshot = :snapshot AND" if snapshot else "pages WHERE"
    query = text(f"SELECT * FROM {source} site = coalesce(:site, site) ORDER BY site, url")
    return [
        {**row, **{name: json.loads(row[name]) for name in _JSON_COLUMNS if row[name]}}
        for row in connection.execute(query, {"site": site, "snapshot": snapshot}).mappings()
    ]
