"""The compressed columns of `bodies`."""

import json
import struct
from collections import defaultdict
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
    """The count of blocks, each one's shape, and each one's link size, as 32-bit numbers. Then the
    distinct shapes (every other field but the text) as JSON, and each text with a NUL before it.

    No text has a NUL of its own.
    """
    columns = zip(*blocks, strict=True) if blocks else repeat((), len(Block._fields))
    texts, kinds, zones, places, levels, link_chars, quotable = columns
    distinct: defaultdict[tuple[object, ...], int] = defaultdict(count().__next__)
    shapes = map(distinct.__getitem__, zip(kinds, zones, places, levels, quotable, strict=True))
    numbers = struct.pack(f"<{1 + 2 * len(blocks)}I", len(blocks), *shapes, *link_chars)
    return pack(numbers + "\0".join((as_json(list(distinct)), *texts)).encode())


def unpack_blocks(blob: bytes) -> tuple[Block, ...]:
    data = unpack(blob)
    if not (size := int.from_bytes(data[:4], "little")):
        return ()
    numbers = struct.unpack_from(f"<{2 * size}I", data, 4)
    head, *texts = data[4 + 8 * size :].decode().split("\0")
    shapes = map(json.loads(head).__getitem__, numbers[:size])
    kinds, zones, places, levels, quotable = zip(*shapes, strict=True)
    rows = zip(texts, kinds, zones, places, levels, numbers[size:], quotable, strict=True)
    # Calling `Block` would run Python code for each of millions.
    return tuple(map(tuple.__new__, repeat(Block), rows))
