"""Choose the reader for a body, by its media type and its first bytes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sitemine.page.document import Document
from sitemine.page.header_links import page_links
from sitemine.page.html.parse import may_be_html, media_type
from sitemine.page.limits import PageLimits, Unread
from sitemine.page.links import Resolver
from sitemine_analysis.pages import Link


class Reader(NamedTuple):
    """For a kind of file, which is anything but HTML."""

    module: str
    """Its `read(url, body, limits)` gives a `Document`, or raises `UnreadError`."""
    signature: bytes
    suffix: str
    media_types: tuple[str, ...]
    """The first is the one that is stored."""


READERS = (
    Reader("sitemine.page.pdf.parse", b"%PDF-", ".pdf", ("application/pdf", "application/x-pdf")),
)

OPENING_BYTES = 64
"""Enough to tell a file by."""

# What servers say of a file that they know nothing about, or want to have saved.
_VAGUE_TYPES = frozenset(
    """
    application/octet-stream binary/octet-stream application/binary application/download
    application/force-download application/x-download application/unknown
    """.split()
)


class Reading(NamedTuple):
    """What came of reading a file."""

    media_type: str
    result: Document | Unread


def may_have_reader(content_type: str) -> bool:
    """Whether a body that is not declared as HTML is worth a look."""
    return media_type(content_type) in _VAGUE_TYPES or reader_for(content_type, b"") is not None


def reader_for(content_type: str, body: bytes) -> Reader | None:
    """None for HTML, and for a file that nothing reads."""
    declared = media_type(content_type)
    may_be_any = declared in _VAGUE_TYPES or may_be_html(declared)
    # A script that serves a file may print a blank line or a byte order mark first.
    opening = body[:OPENING_BYTES].lstrip(b"\xef\xbb\xbf \t\r\n") if may_be_any else b""
    for reader in READERS:
        if declared in reader.media_types or opening.startswith(reader.signature):
            return reader
    return None


def read_file(
    reader: Reader,
    url: str,
    body: bytes,
    limits: PageLimits,
    headers: Mapping[str, Sequence[str]],
) -> Reading:
    """This waits for a worker process, so call it in a thread if downloads are under way."""
    from sitemine.page.workers import read_in_worker  # Most crawls meet no file.

    result = read_in_worker(reader.module, url, body, limits)
    if isinstance(result, Document):
        # A header is the only place where a file can name its canonical page.
        resolve = Resolver(url, "utf-8")
        named = (Link(*resolve(to), rel=rel) for to, rel in page_links(headers.get("link", ())))
        result = replace(result, links=[*result.links, *(link for link in named if link.target)])
    return Reading(reader.media_types[0], result)
