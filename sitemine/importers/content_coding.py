"""Undo the compression of an archived HTTP body."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence
from io import BytesIO

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError

from sitemine.page.readers import reader_for

# The others have no signature, so their decoders may make something of any bytes.
_SIGNED = ("gzip", "x-gzip", "zstd")
_PLAIN_OPENING = re.compile(rb"[\s -~]{16}|[\s -~]{2,}\Z")
_OPENING_BYTES = 1024
_CONTROLS = frozenset(range(32)) - frozenset(b"\t\n\f\r\x1b")
# A tenth of compressed bytes are control characters, and a page has at most a stray one.
_MOST_CONTROLS_IN_TEXT = 0.01
_LONGEST_EMPTY_STREAM = 20


def decompress(body: bytes, codings: Sequence[str], *, largest: int) -> bytes | None:
    """None if it cannot be done. A body of more than `largest` bytes is cut just past that.

    `codings` are in the order in which they were applied. Some archivers undo them and keep the
    header, so one that fails is passed over, and what is left must then be text or a known file.
    """
    is_certain = True
    for coding in reversed(codings):
        if len(body) > largest or _PLAIN_OPENING.match(body):
            return body
        decoded = _undo(body, coding, largest + 1)
        is_certain = decoded is not None and coding in _SIGNED
        body = body if decoded is None else decoded
    is_sound = is_certain or _is_text(body) or reader_for("", body)
    return body if is_sound or len(body) > largest else None


def _undo(body: bytes, coding: str, most_bytes: int) -> bytes | None:
    if coding not in HTTPResponse.CONTENT_DECODERS:
        return None
    response = HTTPResponse(BytesIO(body), {"content-encoding": coding}, preload_content=False)
    try:
        decoded = response.read(most_bytes)
    except DecodeError:
        return None
    # A decoder that still waits for its first whole block gives nothing, and does not complain.
    return decoded if decoded or len(body) <= _LONGEST_EMPTY_STREAM else None


def _is_text(body: bytes) -> bool:
    opening = body[:_OPENING_BYTES]
    controls = sum(byte in _CONTROLS for byte in opening)
    is_utf16 = body.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    return is_utf16 or controls <= _MOST_CONTROLS_IN_TEXT * len(opening)
