"""WARC archives, versions 1.0 and 1.1, and the older ARC, gzipped or not."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import Any

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from sitemine.errors import SitemineError
from sitemine.importers.importer import Importer, Record, Unreadable
from sitemine.items import Fetched
from sitemine.output.terminal import counted
from sitemine.page.html.parse import may_be_html
from sitemine.page.readers import OPENING_BYTES, may_have_reader, reader_for
from sitemine.urls.identity import normalise
from sitemine.user_files.files import Warn, opened

_LONGEST_EMPTY_STREAM = 20
# How text and PDFs open. Some archivers decompress a body and keep its header.
_UNCOMPRESSED = re.compile(rb"[\s -~]{16}|[\s -~]{2,}\Z|\s*<[!?\w]|%PDF-|\xef\xbb\xbf|\xff\xfe")
_NOT_MODIFIED = 304

ReadWarc = Callable[[str, BufferedIOBase], Iterator[Record]]
"""Takes a WARC file's name and its bytes."""
Scan = Callable[[ReadWarc], Iterator[Record]]
"""Opens each WARC file in turn, and calls its argument while the file is open."""


def read_warcs(scan: Scan, *, warn: Warn, largest: int) -> Iterator[Record]:
    """The responses in all the files, then the revisits, whose content may lie in any of them."""
    revisits: defaultdict[str, list[Fetched]] = defaultdict(list)

    def responses(name: str, file: BufferedIOBase) -> Iterator[Record]:
        for record, fetched in _records(name, file):
            if record.rec_type == "revisit":
                revisits[_referent(record, fetched)].append(fetched)
            else:
                yield _with_body(record, fetched, largest)

    def revisited(name: str, file: BufferedIOBase) -> Iterator[Record]:
        for record, fetched in _records(name, file):
            if record.rec_type == "revisit":
                continue
            header = record.rec_headers.get_header
            keys = (header("WARC-Payload-Digest"), header("WARC-Record-ID"), fetched.url)
            if waiting := [revisit for key in keys for revisit in revisits.pop(key, ())]:
                original = _with_body(record, fetched, largest)
                for revisit in waiting:
                    yield _revisited(original, revisit)

    yield from scan(responses)
    if revisits:
        yield from scan(revisited)
    if unresolved := sum(map(len, revisits.values())):
        warn(
            f"Skipped {counted(unresolved, 'revisit record')} whose original is in another archive."
        )


def _revisited(original: Record, revisit: Fetched) -> Record:
    """A revisit has a status and headers of its own, and only its payload is the original's."""
    if isinstance(original, Unreadable):
        return replace(original, url=revisit.url)
    of_payload = {n: v for n, v in original.headers.items() if n.startswith("content-")}
    if revisit.status == _NOT_MODIFIED or not revisit.headers:
        status, headers = original.status, {**original.headers, **revisit.headers, **of_payload}
    else:
        status, headers = revisit.status, {**of_payload, **revisit.headers}
    return replace(
        original, url=revisit.url, status=status, headers=headers, fetched_at=revisit.fetched_at
    )


def _scan(paths: Sequence[Path], read: ReadWarc) -> Iterator[Record]:
    for path in paths:
        with opened(path) as file:
            yield from read(str(path), file)


def _records(name: str, file: BufferedIOBase) -> Iterator[tuple[Any, Fetched]]:
    try:
        for record in ArchiveIterator(file, arc2warc=True):
            if fetched := _without_body(record):
                yield record, fetched
    except ArchiveLoadFailed:
        raise SitemineError(f"{name} is a damaged WARC file. Get a whole copy.") from None


def _without_body(record: Any) -> Fetched | None:
    header = record.rec_headers.get_header
    url = normalise((header("WARC-Target-URI") or "").strip("<>"))
    if not url or record.rec_type not in ("response", "resource", "revisit"):
        return None
    status = "200"
    headers: defaultdict[str, list[str]] = defaultdict(list)
    if record.http_headers:
        status = record.http_headers.get_statuscode()
        for name, value in record.http_headers.headers:
            headers[name.lower()].append(value)
    elif record.rec_type != "revisit":
        headers["content-type"].append(header("Content-Type") or "")
    if not (status.isdecimal() and len(status) == 3):
        return None
    return Fetched(
        url=url,
        status=int(status),
        headers=dict(headers),
        fetched_at=_date(header("WARC-Date") or ""),
        truncated=header("WARC-Truncated") is not None or bool(header("WARC-Segment-Number")),
    )


def _with_body(record: Any, fetched: Fetched, largest: int) -> Record:
    body: bytes | None = b""
    transfer = _codings(fetched, "transfer-encoding")
    codings = _codings(fetched, "content-encoding") + [c for c in transfer if c != "chunked"]
    content_type = fetched.header("content-type")
    if may_be_html(content_type) or may_have_reader(content_type):
        # warcio's `content_stream` passes on as it is whatever it cannot decompress.
        stream = record.raw_stream
        sent = (ChunkedDataReader(stream) if "chunked" in transfer else stream).read(largest + 1)
        body = decompress(sent, codings, largest=largest)
    if not (may_be_html(content_type) or (body and reader_for(content_type, body))):
        # A file keeps its row, whatever its body is.
        body = b""
    # The body of a redirect or an error is never parsed, so such a record is still of use.
    if body is None and fetched.status < 300:
        return Unreadable(fetched.url, f"its body cannot be decoded as {', '.join(codings)[:80]}")
    if body and len(body) > largest:
        return replace(fetched, body=body[:OPENING_BYTES], too_large=True)
    # warcio passes over a record that the file's end cuts short.
    return replace(fetched, body=body or b"", truncated=fetched.truncated or _is_cut(record))


def _codings(fetched: Fetched, header: str) -> list[str]:
    names = " ".join(fetched.headers.get(header, ())).replace(",", " ").lower().split()
    return [name for name in names if name != "identity"]


def _is_cut(record: Any) -> bool:
    while record.raw_stream.read(1 << 16):
        pass
    return bool(getattr(record.raw_stream, "limit", 0))


def _referent(record: Any, fetched: Fetched) -> str:
    header = record.rec_headers.get_header
    by_url = normalise((header("WARC-Refers-To-Target-URI") or "").strip("<>"))
    by_digest = "not-modified" not in (header("WARC-Profile") or "") and header(
        "WARC-Payload-Digest"
    )
    return by_digest or header("WARC-Refers-To") or by_url or fetched.url


def _date(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return datetime.now(UTC)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


IMPORTER = Importer(
    label="WARC",
    recognises=lambda sample: sample.text.startswith(("WARC/", "filedesc://")),
    read=lambda paths, base, *, warn, largest: read_warcs(
        partial(_scan, paths), warn=warn, largest=largest
    ),
    reads_together=True,
)


def decompress(body: bytes, codings: Sequence[str], *, largest: int) -> bytes | None:
    """None if it cannot be done. A body of more than `largest` bytes is cut just past that."""
    if not codings or not body or len(body) > largest or _UNCOMPRESSED.match(body):
        return body
    if set(codings) <= set(HTTPResponse.CONTENT_DECODERS):
        headers = {"content-encoding": ", ".join(codings)}
        with suppress(DecodeError):
            plain = HTTPResponse(BytesIO(body), headers, preload_content=False).read(largest + 1)
            # Brotli and deflate have no signature, so they may make something of any bytes.
            is_sound = {"br", "deflate"}.isdisjoint(codings) or _UNCOMPRESSED.match(plain)
            return plain if is_sound or len(body) <= _LONGEST_EMPTY_STREAM else None
    return None
