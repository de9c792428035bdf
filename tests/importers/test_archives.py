import gzip
import io
import random
import tracemalloc
import zipfile
import zlib

import brotli
import pytest
import zstandard
from openpyxl import Workbook
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from sitemine.errors import SitemineError
from sitemine.features.importing.run import import_pages
from sitemine.importers.warc import decompress
from tests.support.corpus import SITE
from tests.support.server import page

TEXT = " ".join(f"Tea number {number} is green." for number in range(60))
HTML = page("Café", body=f"<p>{TEXT}</p>").encode()
NOISE = random.Random(0).randbytes(100_000)
PACKERS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": zstandard.compress,
}


class Warc:
    def __init__(self, *, gzipped=True):
        self._file = io.BytesIO()
        self._writer = WARCWriter(self._file, gzip=gzipped)
        self._digests = {}

    def respond(self, path, body, *headers, status="200 OK"):
        fields = [("Content-Type", "text/html"), *(line.split(": ") for line in headers)]
        record = self._writer.create_warc_record(
            SITE + path,
            "response",
            payload=io.BytesIO(body),
            length=len(body),
            http_headers=StatusAndHeaders(status, list(map(tuple, fields)), protocol="HTTP/1.1"),
        )
        self._writer.write_record(record)
        self._digests[path] = record.rec_headers["WARC-Payload-Digest"]
        return self

    def revisit(self, path, original, *, within=None, status=None, headers=()):
        digest = (within or self)._digests[original]
        head = status and StatusAndHeaders(status, list(headers), protocol="HTTP/1.1")
        self._writer.write_record(
            self._writer.create_revisit_record(SITE + path, digest, SITE + original, "2020", head)
        )
        return self

    def __bytes__(self):
        return self._file.getvalue()


def zipped(members, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as package:
        for name, content in members.items():
            package.writestr(name, bytes(content))
    return file.getvalue()


def wacz(*warcs, method=zipfile.ZIP_STORED):
    members = {f"archive/{number}.warc.gz": warc for number, warc in enumerate(warcs)}
    return zipped({"datapackage.json": b"{}", "pages/pages.jsonl": b"{}", **members}, method)


def load(work, content, **settings):
    import_pages([work.write("archive", bytes(content))], None, {"SITEMINE_DB": work.db} | settings)


def chunked(data):
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (data[:9], data[9:], b""))


BODIES = {
    **{name: (pack(HTML), f"Content-Encoding: {name}") for name, pack in PACKERS.items()},
    **{f"undone-{name}": (b"\n" + HTML, f"Content-Encoding: {name}") for name in PACKERS},
    "raw-deflate": (zlib.compress(HTML, wbits=-15), "Content-Encoding: deflate"),
    "stacked": (brotli.compress(gzip.compress(HTML)), "Content-Encoding: X-Gzip, identity,BR"),
    "two-headers": (
        zstandard.compress(brotli.compress(HTML)),
        "Content-Encoding: br",
        "Content-Encoding: zstd",
    ),
    "chunked": (
        chunked(brotli.compress(HTML)),
        "Content-Encoding: br",
        "Transfer-Encoding: Chunked",
    ),
    "unchunked": (brotli.compress(HTML), "Content-Encoding: br", "Transfer-Encoding: chunked"),
    "undone-utf-16": (HTML.decode().encode("utf-16"), "Content-Encoding: br"),
    "undone-with-mark": (HTML.decode().encode("utf-8-sig"), "Content-Encoding: zstd"),
    "no-coding": (HTML, "Content-Encoding: UTF-8"),
}


def test_every_coding_gives_the_same_page(work):
    warc = Warc()
    for name, (body, *headers) in BODIES.items():
        warc.respond(f"/{name}", body, *headers)
    load(work, warc.revisit("/again", "/zstd"))
    assert work.mapping("SELECT url, title FROM pages") == {
        f"{SITE}/{name}": "Café" for name in (*BODIES, "again")
    }
    assert work.column("SELECT text FROM pages WHERE duplicate_of IS NULL") == [TEXT]


@pytest.mark.parametrize("coding", PACKERS)
@pytest.mark.parametrize("body", [b"", b"OK", b"\nMoved"])
def test_a_tiny_body_is_read_compressed_or_not(coding, body):
    assert decompress(PACKERS[coding](body), [coding], largest=99) == body
    assert decompress(body, [coding], largest=99) == body


def test_a_body_that_cannot_be_decoded_is_named_and_not_stored(work, capsys):
    warc = Warc().respond("/", page("Home", "/br").encode())
    for coding in (*PACKERS, "compress"):
        warc.respond(f"/{coding}", NOISE[:2000], f"Content-Encoding: {coding}")
    warc.respond("/checksum", gzip.compress(HTML)[:-8] + bytes(8), "Content-Encoding: gzip")
    warc.revisit("/again", "/checksum")
    warc.respond("/retried", NOISE[:2000], "Content-Encoding: br").respond("/retried", HTML)
    warc.respond("/old", NOISE[:2000], "Content-Encoding: br", "Location: /", status="301 Moved")
    load(work, warc)
    assert work.pages == [f"{SITE}/", f"{SITE}/old", f"{SITE}/retried"]
    assert work.skipped == {
        f"{SITE}/{name}": "error" for name in (*PACKERS, "compress", "checksum", "again")
    }
    assert f"{SITE}/zstd: its body cannot be decoded as zstd." in capsys.readouterr().err


def test_the_size_limit_holds_after_decompression(work):
    warc = Warc()
    for name, pack in PACKERS.items():
        warc.respond(f"/fits-{name}", pack(HTML), f"Content-Encoding: {name}")
        warc.respond(f"/{name}", pack(HTML + b" "), f"Content-Encoding: {name}")
    load(work, warc.revisit("/again", "/br"), DOWNLOAD_MAXSIZE=len(HTML))
    assert work.pages == sorted(f"{SITE}/fits-{name}" for name in PACKERS)
    assert work.skipped == {f"{SITE}/{name}": "too-large" for name in (*PACKERS, "again")}


def test_the_size_limit_can_be_lifted(work):
    warc = Warc()
    for name, pack in PACKERS.items():
        warc.respond(f"/{name}", pack(HTML), f"Content-Encoding: {name}")
    load(work, warc, DOWNLOAD_MAXSIZE=0)
    assert work.column("SELECT title FROM pages") == ["Café"] * len(PACKERS)


@pytest.mark.parametrize("coding", PACKERS)
def test_a_huge_body_is_never_held_whole(coding):
    body = gzip.compress(PACKERS[coding](b" " * 50_000_000))
    tracemalloc.start()
    try:
        assert len(decompress(body, [coding, "gzip"], largest=100_000)) == 100_001
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "package",
    [
        wacz,
        lambda *warcs: wacz(*warcs, method=zipfile.ZIP_DEFLATED),
        lambda *warcs: gzip.compress(wacz(*warcs)),
        lambda a, b: zipped({"a.wacz": wacz(a), "b.wacz": wacz(b), "datapackage.json": b"{}"}),
        lambda a, b: zipped({"a.WARC.gz": a, "__MACOSX/._a.warc.gz": NOISE, "b.warc": b}),
    ],
    ids=["stored", "deflated", "gzipped", "multi", "zip-of-warcs"],
)
def test_a_wacz_gives_the_pages_of_all_its_warcs(work, package):
    second = Warc(gzipped=False).respond("/a", brotli.compress(HTML), "Content-Encoding: br")
    first = Warc().respond("/", page("Home", "/a").encode()).revisit("/b", "/a", within=second)
    load(work, package(first, second))
    assert work.rows("SELECT url, title, duplicate_of FROM pages ORDER BY url") == [
        (f"{SITE}/", "Home", None),
        (f"{SITE}/a", "Café", None),
        (f"{SITE}/b", "Café", f"{SITE}/a"),
    ]


def workbook():
    Workbook().save(file := io.BytesIO())
    return file.getvalue()


def with_password(package):
    """Set the flag that says so on the last member."""
    flags = package.rindex(b"PK\x01\x02") + 8
    return package[:flags] + b"\x01" + package[flags + 1 :]


LONG = bytes(Warc().respond("/", HTML + NOISE.hex().encode()))
USELESS = {
    "html": (zipped({"index.html": HTML}), "no WARC file in it. If it holds HTML .* unzip it"),
    "empty": (zipped({}), "no WARC file in it"),
    "workbook": (workbook(), "is a workbook. .* sitemine crawl --urls"),
    "cut": (wacz(LONG)[:-200], "archive is cut short or damaged"),
    "cut-warc": (LONG[:-9000], "archive is cut short or damaged"),
    "cut-member": (wacz(LONG[:-9000]), "archive is cut short or damaged"),
    "no-warc": (wacz(b"Some notes\n"), "archive/0.warc.gz in .* is a damaged WARC file"),
    "inner": (zipped({"a.wacz": NOISE}), "a.wacz in .* is cut short or damaged"),
    "too-nested": (zipped({"a.wacz": zipped({"b.wacz": wacz(LONG)})}), "a.wacz in .* no WARC"),
    "password": (with_password(wacz(LONG)), "has a password"),
}


@pytest.mark.parametrize("name", USELESS)
def test_a_useless_archive_gets_advice_and_changes_nothing(work, name):
    content, words = USELESS[name]
    work.store({"/": page("Kept")})
    with pytest.raises(SitemineError, match=words):
        load(work, content)
    assert work.column("SELECT title FROM pages") == ["Kept"]


def test_a_revisit_has_its_own_status_and_headers(work):
    warc = Warc().respond("/", HTML).respond("/a", b"Moved", "Location: /x", status="301 Moved")
    warc.revisit("/b", "/a", status="301 Moved", headers=[("Location", "/y")])
    warc.revisit("/c", "/", status="404 Not Found", headers=[("Server", "a")])
    warc.revisit("/d", "/", status="200 OK", headers=[("X-Robots-Tag", "noindex")])
    warc.revisit("/e", "/", status="304 Not Modified", headers=[("ETag", "1")])
    load(work, warc)
    assert work.rows("SELECT status, redirect_to, robots, title FROM pages ORDER BY url")[2:] == [
        (301, f"{SITE}/y", "[]", None),
        (404, None, "[]", None),
        (200, None, '["noindex"]', "Café"),
        (200, None, "[]", "Café"),
    ]


@pytest.mark.parametrize("first", ["503 Busy", "304 Not Modified", "206 Part", "302 Found"])
def test_an_earlier_try_does_not_hide_the_page(work, first):
    warc = Warc().respond("/", b"<title>Not yet", "Location: /", status=first)
    load(work, warc.respond("/", HTML).respond("/", page("Later").encode()))
    assert work.rows("SELECT status, title FROM pages") == [(200, "Café")]


def test_an_arc_file_is_read_under_its_own_addresses(work):
    about = b"1 0 Kiln\nURL IP-address Archive-date Content-type Archive-length\n"
    reply = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + HTML
    records = (("filedesc://old.arc", about), (f"{SITE}/a", reply), (f"{SITE}/b", reply))
    head = b"%b 127.0.0.1 20090102030405 text/html %d\n%b\n"
    load(work, b"".join(head % (url.encode(), len(body), body) for url, body in records))
    assert work.rows("SELECT url, title, fetched_at FROM pages ORDER BY url") == [
        (f"{SITE}/{name}", "Café", "2009-01-02T03:04:05Z") for name in "ab"
    ]
