"""A finished snapshot's template, and which blocks it makes each page's main text."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict

from sqlalchemy import Connection, literal, select

from sitemine.store.pages.blobs import pack, unpack
from sitemine.store.rows import chunks, insert_rows
from sitemine.store.schema import main_blocks, templates
from sitemine_analysis.content.selection import Selector, Split
from sitemine_analysis.content.template import Template

# The bits of the byte that each block has in `main_blocks.flags`.
_LEFT, _MAIN = 1, 2


def save_selector(connection: Connection, crawl_id: int, selector: Selector) -> None:
    stored = pack(json.dumps(asdict(selector), default=sorted).encode())
    insert_rows(connection, templates, [(crawl_id, stored)])


def load_selector(connection: Connection, crawl_id: int) -> Selector | None:
    """None if the snapshot is unfinished or unsound."""
    stored = connection.scalar(select(templates.c.selector).where(templates.c.crawl_id == crawl_id))
    if stored is None:
        return None
    fields = json.loads(unpack(stored))
    template = Template(
        **{name: frozenset(texts) for name, texts in fields.pop("template").items()}
    )
    return Selector(template=template, **fields)


def save_splits(connection: Connection, crawl_id: int, splits: Iterable[tuple[int, Split]]) -> None:
    """Each is given with its URL's id."""
    for chunk in chunks((crawl_id, url_id, _as_flags(split)) for url_id, split in splits):
        insert_rows(connection, main_blocks, chunk)


def load_splits(
    connection: Connection, crawl_id: int, url_ids: Collection[int]
) -> dict[int, Split]:
    query = select(*main_blocks.c["url_id", "flags"]).where(
        main_blocks.c.crawl_id == crawl_id, main_blocks.c.url_id.in_(url_ids)
    )
    return {url_id: _as_split(flags) for url_id, flags in connection.execute(query)}


def copy_template(connection: Connection, from_crawl_id: int, to_crawl_id: int) -> None:
    """Give a snapshot the template and the main blocks of one that has the same pages."""
    for table in (templates, main_blocks):
        crawl_id, *rest = table.columns
        rows = select(literal(to_crawl_id), *rest).where(crawl_id == from_crawl_id)
        connection.execute(table.insert().from_select([crawl_id, *rest], rows))


def _as_flags(split: Split) -> bytes:
    flags = bytearray(1 + max(split.left[-1:] + split.main[-1:], default=-1))
    for at in split.left:
        flags[at] = _LEFT
    for at in split.main:
        flags[at] |= _MAIN
    return pack(bytes(flags))


def _as_split(stored: bytes) -> Split:
    flags = unpack(stored)
    return Split(*([at for at, flag in enumerate(flags) if flag & bit] for bit in (_LEFT, _MAIN)))
