"""The pins and the profile that a site was last mapped with. They outlive its snapshots."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from sitemine.store.rows import as_json, insert_rows
from sitemine.store.schema import site_files


class SiteFile(NamedTuple):
    path: str
    content: dict[str, Any]
    """As it was last read, for when the file has moved or is on another machine."""


def load_files(connection: Connection, site: str) -> dict[str, SiteFile]:
    """By kind: `pins` or `profile`."""
    rows = connection.execute(select(site_files).where(site_files.c.site == site))
    return {row.kind: SiteFile(row.path, json.loads(row.content)) for row in rows}


def replace_files(connection: Connection, site: str, files: Mapping[str, SiteFile]) -> None:
    connection.execute(site_files.delete().where(site_files.c.site == site))
    rows = [(site, kind, file.path, as_json(file.content)) for kind, file in files.items()]
    insert_rows(connection, site_files, rows)
