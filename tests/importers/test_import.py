import gzip
import io
import json

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import sitemine
from sitemine.errors import SitemineError
from sitemine.features.importing.run import import_pages
from tests.support.corpus import SITE, shape
from tests.support.server import page

RECORDS = [
    {"url": f"{SITE}/", "html": page("Café", "/b")},
    {"url": f"{SITE}/b", "title": "1 < 2", "text": "First <b>.\n\nSecond."},
]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


def load(work, *paths, base_url=None):
    import_pages(paths, base_url, {"SITEMINE_DB": work.db})


def test_a_folder_gives_the_rows_of_a_crawl(work, serve, sample_site):
    query = "SELECT url, title, text, depth FROM pages ORDER BY url"
    server = serve(sample_site)
    work.sitemine("crawl", f"{server.url}/index.html")
    crawled = work.rows(query), work.rows("SELECT * FROM links ORDER BY 2, position")
    work.db.unlink()
    for path, html in sample_site.items():
        work.write(f"site{path}", html)
    work.sitemine("import", "site", "--base-url", server.url)
    assert (work.rows(query), work.rows("SELECT * FROM links ORDER BY 2, position")) == crawled


def test_links_to_folders_and_odd_names_reach_their_files(work):
    work.write("My Site/index.html", page("Home", "guide/", "a b%231.html"))
    work.write("My Site/guide/index.html", page("Guide"))
    work.write("My Site/a b#1.html", page("Odd"))
    work.write("My Site/.git/x.html", page("Hidden"))
    work.write("My Site/LICENSE", "Plain text")
    load(work, work.folder / "My Site")
    assert work.mapping("SELECT title, depth FROM pages") == {"Home": 0, "Guide": 1, "Odd": 1}
    assert work.column("SELECT site FROM crawls") == ["https://my-site.invalid/"]
    assert shape(sitemine.open(work.db).site_map().root) == {"Home": ["Guide", "Odd"]}


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        "\ufeff" + "\r\n\r\n".join(LINES) + "\r\n",
        "\r\n".join(LINES).encode("utf-16"),
        "\n".join(LINES).encode("cp1252"),
        gzip.compress("\n".join(LINES).encode(), mtime=0),
        json.dumps(RECORDS, indent=2),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    ],
    ids=["plain", "windows", "utf-16", "ansi", "gzip", "array", "indented"],
)
def test_json_lines_read_the_same_however_they_were_saved(work, content):
    load(work, work.write("pages.data", content))
    assert work.rows("SELECT url, title, text FROM pages ORDER BY url") == [
        (f"{SITE}/", "Café", "/b"),
        (f"{SITE}/b", "1 < 2", "First <b>.\nSecond."),
    ]


def test_bad_lines_are_named_and_the_rest_are_kept(work, capsys):
    load(
        work,
        work.write("a.jsonl", "\n".join([LINES[0], "{oops", '{"html": "x"}', LINES[1], LINES[1]])),
    )
    assert len(work.pages) == 2
    messages = capsys.readouterr().err
    assert "line 2: not a JSON object" in messages
    assert 'line 3: no "url"' in messages
    assert "1 later record" in messages


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.jsonl", "", "There is no page"),
        ("urls.txt", f"{SITE}/\n", "sitemine crawl --urls"),
        ("a.jsonl.gz", gzip.compress(LINES[0].encode() * 99, mtime=0)[:-9], "cut short"),
    ],
    ids=["empty", "url-list", "truncated"],
)
def test_a_useless_file_leaves_the_database_as_it_was(work, name, content, words):
    work.store({"/": page("Kept")})
    with pytest.raises(SitemineError, match=words):
        load(work, work.write(name, content))
    assert work.column("SELECT title FROM pages") == ["Kept"]


@pytest.mark.parametrize("zipped", [False, True])
def test_a_warc_with_redirects_revisits_and_compressed_bodies(work, zipped, capsys):
    archive = io.BytesIO()
    writer = WARCWriter(archive, gzip=zipped)

    def respond(url, body=b"", status="200 OK", extra=None, **headers):
        fields = {"Content-Type": "text/html"} | {
            n.replace("_", "-"): v for n, v in headers.items()
        }
        record = writer.create_warc_record(
            url,
            "response",
            payload=io.BytesIO(body),
            length=len(body),
            http_headers=StatusAndHeaders(status, list(fields.items()), protocol="HTTP/1.1"),
            warc_headers_dict={"WARC-Date": "2020-05-06T07:08:09Z", **(extra or {})},
        )
        writer.write_record(record)
        return record.rec_headers["WARC-Payload-Digest"]

    respond("https://fonts.test/a.css", b"a{}", **{"Content-Type": "text/css"})
    respond(f"{SITE}/old", status="301 Moved", Location="/")
    respond(f"{SITE}/", gzip.compress(page("Home", "/a").encode()), Content_Encoding="gzip")
    digest = respond(f"{SITE}/a", page("A").encode())
    respond(f"{SITE}/cut", b"<title>Cut</title><p>Half", extra={"WARC-Truncated": "length"})
    for path, refers_to in (("/copy", digest), ("/lost", "sha1:UNKNOWN")):
        writer.write_record(
            writer.create_revisit_record(SITE + path, refers_to, f"{SITE}/x", "2020")
        )
    load(work, work.write("site.warc", archive.getvalue()))

    assert work.rows("SELECT url, status, title, duplicate_of, note FROM pages ORDER BY url") == [
        (f"{SITE}/", 200, "Home", None, None),
        (f"{SITE}/a", 200, "A", None, None),
        (f"{SITE}/copy", 200, "A", f"{SITE}/a", None),
        (f"{SITE}/cut", 200, "Cut", None, "truncated"),
        (f"{SITE}/old", 301, None, None, None),
    ]
    assert work.column("SELECT fetched_at FROM pages WHERE depth = 0") == ["2020-05-06T07:08:09Z"]
    assert "1 revisit record" in capsys.readouterr().err
