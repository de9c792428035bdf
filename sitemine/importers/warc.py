"""WARC archives, versions 1.0 and 1.1, gzipped or not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from sitemine.errors import SitemineError
from sitemine.importers.importer import Importer
from sitemine.items import Fetched
from sitemine.page.document import may_be_html
from sitemine.page.urls import normalise
from sitemine.terminal import counted
from sitemine.user_files.files import Warn, opened


def read_warcs(paths: Sequence[Path], *, warn: Warn, largest: int) -> Iterator[Fetched]:
    """The responses in all the files, then the revisits, whose content may lie in any of them."""
    revisits: defaultdict[str, list[Fetched]] = defaultdict(list)
    for record, fetched in _records(paths):
        if record.rec_type == "revisit":
            revisits[_referent(record, fetched)].append(fetched)
        elif (body := _body(record, fetched, largest)) is None:
            yield replace(fetched, too_large=True)
        else:
            # warcio passes over a record that the file's end cuts short.
            yield replace(fetched, body=body, truncated=fetched.truncated or _is_cut(record))

    for record, fetched in _records(paths if revisits else []):
        if record.rec_type != "revisit":
            header = record.rec_headers.get_header
            names = (header("WARC-Payload-Digest"), header("WARC-Record-ID"), fetched.url)
            if waiting := [revisit for name in names for revisit in revisits.pop(name, ())]:
                body = _body(record, fetched, largest) or b""
                for revisit in waiting:
                    yield replace(
                        fetched, url=revisit.url, fetched_at=revisit.fetched_at, body=body
                    )
    if unresolved := sum(map(len, revisits.values())):
        warn(
            f"Skipped {counted(unresolved, 'revisit record')} whose original is in another archive."
        )


def _records(paths: Sequence[Path]) -> Iterator[tuple[Any, Fetched]]:
    for path in paths:
        with opened(path) as file:
            try:
                for record in ArchiveIterator(file):
                    if fetched := _without_body(record):
                        yield record, fetched
            except ArchiveLoadFailed:
                raise SitemineError(f"{path} is a damaged WARC file. Get a whole copy.") from None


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
    else:
        headers["content-type"].append(header("Content-Type") or "")
    if not (status.isdecimal() and len(status) == 3):
        return None
    return Fetched(
        url=url,
        status=int(status),
        headers=dict(headers),
        fetched_at=_date(header("WARC-Date") or ""),
        truncated=header("WARC-Truncated") is not None,
    )


def _body(record: Any, fetched: Fetched, largest: int) -> bytes | None:
    if not may_be_html(fetched.header("content-type")):
        return b""
    body: bytes = record.content_stream().read(largest + 1)
    return body if len(body) <= largest else None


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
    recognises=lambda sample: sample.text.startswith("WARC/"),
    read=lambda paths, base, *, warn, largest: read_warcs(paths, warn=warn, largest=largest),
    reads_together=True,
)
