"""The compressed columns of `bodies`."""

import json
from collections.abc import Sequence
from itertools import count, repeat

import zstandard

from sitemine.store.rows import as_json
from sitemine_analysis.pages import Block

_COMPRESSOR = zstandard.ZstdCompressor(level=1)


def pack(data: bytes) -> bytes:
    return _COMPRESSOR.compress(data)


def unpack(blob: bytes) -> bytes:
    return zstandard.decompress(blob)


def pack_blocks(blocks: Sequence[Block]) -> bytes:
    """A line of JSON, and each block's text, with a NUL before it. No text has a NUL of its own.

    The JSON has the distinct shapes (every field but text and link size), the number of each
    block's shape, and each block's link size.
    """
    columns = zip(*blocks, strict=True) if blocks else repeat((), len(Block._fields))
    texts, kinds, zones, places, levels, link_chars, quotable = columns
    shapes = list(zip(kinds, zones, places, levels, quotable, strict=True))
    numbers = dict(zip(dict.fromkeys(shapes), count()))
    head = as_json([list(numbers), list(map(numbers.__getitem__, shapes)), link_chars])
    return pack("\0".join((head, *texts)).encode())


def unpack_blocks(blob: bytes) -> tuple[Block, ...]:
    head, *texts = unpack(blob).decode().split("\0")
    if not texts:
        return ()
    shapes, numbers, link_chars = json.loads(head)
    kinds, zones, places, levels, quotable = zip(*map(shapes.__getitem__, numbers), strict=True)
    rows = zip(texts, kinds, zones, places, levels, link_chars, quotable, strict=True)
    # Calling `Block` would run Python code for each of millions.
    return tuple(map(tuple.__new__, repeat(Block), rows))
