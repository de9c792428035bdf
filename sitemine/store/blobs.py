"""The compressed columns of `bodies`."""

import json
from collections.abc import Sequence

import zstandard

from sitemine.store.rows import as_json
from sitemine_analysis.pages import Block


def pack(data: bytes) -> bytes:
    return zstandard.compress(data, 3)


def unpack(blob: bytes) -> bytes:
    return zstandard.decompress(blob)


def pack_blocks(blocks: Sequence[Block]) -> bytes:
    """JSON: the distinct shapes (every field but text and link size), then three columns."""
    shapes: dict[tuple[object, ...], int] = {}
    numbers = [
        shapes.setdefault((kind, zone, place, level, quotable), len(shapes))
        for _, kind, zone, place, level, _, quotable in blocks
    ]
    texts, link_chars = [block.text for block in blocks], [block.link_chars for block in blocks]
    return pack(as_json([list(shapes), numbers, texts, link_chars]).encode())


def unpack_blocks(blob: bytes) -> tuple[Block, ...]:
    shapes, numbers, texts, link_chars = json.loads(unpack(blob))
    return tuple(
        Block(text, kind, zone, place, level, links, quotable)
        for (kind, zone, place, level, quotable), text, links in zip(
            map(shapes.__getitem__, numbers), texts, link_chars, strict=True
        )
    )
