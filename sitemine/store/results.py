"""Saved results of analyses. A snapshot keeps the latest of each kind."""

from collections.abc import Mapping
from datetime import UTC, datetime

from sqlalchemy import Connection

from sitemine.items import timestamp
from sitemine.store.rows import as_json, insert_rows
from sitemine.store.schema import analyses, map_pages, map_sections
from sitemine.version import __version__
from sitemine_analysis.sitemap.model import Section


def replace_analysis(
    connection: Connection, crawl_id: int, kind: str, parameters: Mapping[str, object]
) -> int:
    """Delete the earlier result with its rows, and return the id for the new one's."""
    connection.execute(
        analyses.delete().where(analyses.c.crawl_id == crawl_id, analyses.c.kind == kind)
    )
    row = {
        "crawl_id": crawl_id,
        "kind": kind,
        "parameters": as_json(parameters),
        "version": __version__,
        "created_at": timestamp(datetime.now(UTC)),
    }
    key = connection.execute(analyses.insert(), row).inserted_primary_key
    assert key is not None
    return int(key[0])


def save_site_map(connection: Connection, analysis_id: int, root: Section) -> None:
    sections, pages = [], []
    above: list[int] = []
    for number, (depth, section) in enumerate(root.walk()):
        above[depth:] = [number]
        parent = above[depth - 1] if depth else None
        described = (section.title, section.url, section.page_count, as_json(section.keywords))
        sections.append((analysis_id, number, parent, depth, *described, section.summary))
        pages += [(number, *entry) for entry in section.pages]
    insert_rows(connection, map_sections, sections)
    insert_rows(connection, map_pages, [(analysis_id, at, *page) for at, page in enumerate(pages)])
