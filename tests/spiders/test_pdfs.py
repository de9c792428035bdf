"""PDFs in crawls, recrawls, imports and the add-on, and in what is made of them."""

import gzip
import json
import sqlite3
import threading
import zipfile
from contextlib import closing
from io import BytesIO

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from sitemine.features.importing.run import import_pages
from tests.support.pdfs import Text, encrypted, letter, pdf, scanned, served
from tests.support.server import Reply, Server, page
from tests.support.workspace import Workspace

BINARY = "application/octet-stream"
FAST = ("-s", "AUTOTHROTTLE_ENABLED=False")
FOOTER = "Oakfield School is a charity."
PLAN = letter("Building plan", "The hall will have a sprung floor.")
LARGE = PLAN + b"%" * 300_000


def html(title, *links):
    head = f'<meta name="description" content="About {title}">'
    return page(title, *links, body=f"<h1>{title}</h1><p>All of {title}.<p>{FOOTER}", head=head)


def changed(work, site):
    found = work.json("changes")
    kinds = ("added", "removed", "edited")
    return [(kind, url.removeprefix(site)) for kind in kinds for url in found[kind]]


def without_length(handler):
    handler.send_response(200)
    handler.send_header("Content-Type", BINARY)
    handler.end_headers()
    handler.wfile.write(LARGE)


def stalls(handler):
    handler.send_response(200)
    handler.send_header("Content-Type", "application/pdf")
    handler.end_headers()
    # Until the crawler hangs up.
    handler.rfile.read(1)


def cut_short(handler):
    handler.close_connection = True
    return served(PLAN, **{"Content-Length": 5000})


def revalidated(handler):
    is_same = handler.headers["If-None-Match"] == '"1"'
    return Reply(status=304, type="") if is_same else served(PLAN, ETag='"1"')


UNREAD = {
    "/scan.pdf": (served(scanned()), "no-text"),
    "/locked.pdf": (served(encrypted()), "encrypted"),
    "/torn.pdf": (served(PLAN[:60]), "damaged"),
    "/cut.pdf": (cut_short, "damaged"),
    "/large.pdf": (served(LARGE), "too-large"),
    "/endless": (without_length, "too-large"),
    "/stalls.pdf": (stalls, "too-slow"),
}


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    policies = ("/plan.pdf#page=2", "/get?id=1", "/lost.pdf", "/copy.pdf", "/a.zip", *UNREAD)
    server = Server(
        {
            "/": html("Home", "/policies/", "/news/", "/plan.pdf"),
            "/policies/": html("Policies", *policies),
            "/news/": html("News", "/plan.pdf"),
            "/plan.pdf": served(PLAN),
            "/copy.pdf": served(gzip.compress(PLAN), BINARY, **{"Content-Encoding": "gzip"}),
            "/get?id=1": served(
                pdf(
                    [Text(FOOTER, link="/hidden"), Text("Annex", 600, link="/annex.pdf")],
                    title="Top 3 rules",
                ),
                BINARY,
            ),
            "/lost.pdf": served(letter("Page not found", "A story."), "text/html"),
            "/annex.pdf": served(letter("Top 3 rules", "Walk.", link="/gone")),
            "/hidden": html("Hidden"),
            "/a.zip": served(b"PK\x03\x04" + bytes(100_000), BINARY),
            **{path: reply for path, (reply, _) in UNREAD.items()},
        }
    )
    work = Workspace(tmp_path_factory.mktemp("school"))
    limits = ("DOWNLOAD_MAXSIZE=200000", "DOWNLOAD_TIMEOUT=3", "RETRY_TIMES=0")
    settings = [part for limit in limits for part in ("-s", limit)]
    work.said = work.sitemine("crawl", server.url, *FAST, *settings).stderr
    work.site = server.url
    server.stop()
    return work


def test_pdfs_are_stored_as_pages(school):
    query = (
        "SELECT url, title, text, duplicate_of FROM pages WHERE content_type = ? AND note IS NULL"
    )
    assert sorted(school.rows(query, "application/pdf")) == [
        ("/annex.pdf", "Top 3 rules", "Walk.", None),
        ("/copy.pdf", "Building plan", "The hall will have a sprung floor.", "/plan.pdf"),
        ("/get?id=1", "Top 3 rules", f"{FOOTER}\nAnnex", None),
        ("/lost.pdf", "Page not found", "A story.", None),
        ("/plan.pdf", "Building plan", "The hall will have a sprung floor.", None),
    ]
    assert school.column("SELECT text FROM pages WHERE url LIKE '%/hidden'") == [
        "Hidden\nAll of Hidden."
    ]


def test_a_pdf_that_is_not_read_keeps_its_row(school):
    query = "SELECT url, status, content_type, note FROM pages WHERE status = 200 AND text IS NULL"
    assert set(school.rows(query)) == {
        ("/a.zip", 200, BINARY, None),
        *((path, 200, "application/pdf", note) for path, (_, note) in UNREAD.items()),
    }
    assert "not read: 1 no-text, 1 encrypted, 2 damaged, 2 too-large, 1 too-slow." in school.said


def test_the_audit_finds_only_the_link_that_is_broken(school):
    school.sitemine("report")
    assert school.rows("SELECT kind, url, source_url FROM findings WHERE severity <> 'notice'") == [
        ("broken-link", "/gone", "/annex.pdf")
    ]


def test_pdfs_are_searched_and_exported(school):
    assert f"{school.site}/plan.pdf" in school.sitemine("search", "sprung").stdout
    lines = school.sitemine("export", "--format", "jsonl").stdout.splitlines()
    texts = {row["url"]: row["text"] for row in map(json.loads, lines)}
    assert "sprung floor" in texts[f"{school.site}/plan.pdf"]


def test_a_recrawl_reports_only_what_changed(work, serve):
    notices = {f"/{n}.pdf": served(letter(f"Notice {n}", f"{n} " * 400)) for n in "abc"}
    server = serve({"/": html("Home", "/plan.pdf", *notices), "/plan.pdf": revalidated, **notices})

    def crawl(*options):
        work.sitemine("crawl", server.url, *FAST, *options)
        return changed(work, server.url)

    work.sitemine("crawl", server.url, *FAST, "-s", "SITEMINE_READ_PDFS=False")
    unread = work.rows("SELECT status, content_type, text, note FROM pages WHERE url LIKE '%.pdf'")
    assert unread == [(200, "application/pdf", None, None)] * 4
    assert crawl() == []
    server.routes["/a.pdf"] = served(letter("Closed", "Back in May."))
    server.routes["/d.pdf"] = served(letter("Notice d", "Bring boots."))
    server.routes["/b.pdf"] = served(letter("Notice b", "b " * 400, link="/d.pdf"))
    assert crawl() == [("added", "/d.pdf"), ("edited", "/a.pdf")]
    # Another setting has every page read again, and a 304 then stands for the stored PDF.
    assert crawl("-s", "SITEMINE_MAX_PDF_SECONDS=99") == []
    assert work.column("SELECT title FROM pages WHERE url LIKE '%plan.pdf'") == ["Building plan"]
    assert crawl("-s", "SITEMINE_READ_PDFS=False") == []


def test_a_series_of_pdfs_is_no_trap_and_parse_page_sees_only_html(work, serve):
    weeks = {
        f"/week/{n}.pdf": served(letter("Menu", f"Week {n}", link=f"/week/{n + 1}.pdf"))
        for n in range(30)
    }
    server = serve({"/": html("Home", "/week/0.pdf"), **weeks})
    server.fallback = lambda handler: served(letter("Menu", "Week 99"))
    spider = work.write(
        "own.py",
        "import sitemine.spiders.site as site\n"
        "class Own(site.SiteSpider):\n"
        "    def parse_page(self, response):\n"
        "        yield {'url': response.url}\n",
    )
    options = ("-a", f"url={server.url}", "-s", "SITEMINE_TRAP_PAGES=5", "-o", "items.json")
    work.run("scrapy", "runspider", spider, *FAST, *options)
    assert set(weeks) <= set(work.column("SELECT url FROM pages WHERE note IS NULL"))
    assert json.loads((work.folder / "items.json").read_text()) == [{"url": f"{server.url}/"}]


def test_downloads_go_on_while_a_large_pdf_is_read(work, serve):
    """The reader waits for a page that is only linked once the reader has started."""
    started, released = work.folder / "started", work.folder / "released"
    work.write(
        "waiting_reader.py",
        "import pathlib, time\n"
        "from sitemine.page.pdf import parse\n"
        "def read(*job):\n"
        "    pathlib.Path('started').touch()\n"
        "    while not pathlib.Path('released').exists():\n"
        "        time.sleep(0.02)\n"
        "    return parse.read(*job)\n",
    )
    spider = work.write(
        "own.py",
        "import sys, sitemine.spiders.site as site, sitemine.page.readers as readers\n"
        "readers.READERS = [readers.READERS[0]._replace(module='waiting_reader')]\n"
        "class Own(site.SiteSpider):\n"
        "    async def start(self):\n"
        f"        sys.path.append({str(work.folder)!r})\n"
        "        async for request in super().start():\n"
        "            yield request\n",
    )

    def once_started(handler):
        for _ in range(1500):
            if started.exists() or threading.Event().wait(0.02):
                break
        return html("Later", "/last")

    server = serve(
        {
            "/": html("Home", "/plan.pdf", "/later"),
            "/plan.pdf": served(PLAN.replace(b"xref\n0", b" " * 6_000_000 + b"xref\n0")),
            "/later": once_started,
            "/last": lambda handler: released.touch() or html("Last"),
        }
    )
    work.run("scrapy", "runspider", spider, "-a", f"url={server.url}", *FAST)
    assert started.exists()
    assert work.column("SELECT title FROM pages") == ["Building plan", "Home", "Last", "Later"]


def test_the_add_on_reads_pdfs(work, serve):
    server = serve({"/": html("Home"), "/plan": served(PLAN, BINARY), "/scan": served(scanned())})
    spider = work.write(
        "theirs.py",
        "import scrapy\n"
        "class Theirs(scrapy.Spider):\n"
        "    name = 'theirs'\n"
        f"    start_urls = {[server.url + path for path in server.routes]}\n"
        "    def parse(self, response): pass\n",
    )
    addons = 'ADDONS={"sitemine.addon.Addon": 0}'
    work.run("scrapy", "runspider", spider, "-s", addons, env={"SCRAPY_SETTINGS_MODULE": None})
    assert sorted(work.rows("SELECT url, title, note FROM pages")) == [
        ("/", "Home", None),
        ("/plan", "Building plan", None),
        ("/scan", None, "no-text"),
    ]


FILES = {"index.html": html("Home").encode(), "plan.pdf": PLAN, "get": PLAN, "large.pdf": LARGE}


def as_folder(work):
    for name, body in FILES.items():
        work.write(f"site/{name}", body)
    return work.folder / "site"


def as_warc(work):
    writer = WARCWriter(archive := BytesIO(), gzip=False)
    for name, body in FILES.items():
        # Already decompressed, as some archivers leave it.
        fields = [("Content-Type", "text/html" if "html" in name else BINARY)]
        headers = StatusAndHeaders("200 OK", [*fields, ("Content-Encoding", "gzip")], "HTTP/1.1")
        url = f"https://site.test/{name}"
        writer.write_record(
            writer.create_warc_record(
                url, "response", BytesIO(body), len(body), http_headers=headers
            )
        )
    return work.write("site.warc", archive.getvalue())


def as_wacz(work):
    with zipfile.ZipFile(path := work.folder / "site.wacz", "w") as package:
        package.write(as_warc(work), "archive/data.warc")
    return path


@pytest.mark.parametrize("reads", [True, False])
@pytest.mark.parametrize("packed", [as_folder, as_warc, as_wacz])
def test_imports_read_pdfs(work, packed, reads):
    settings = {"SITEMINE_DB": work.db, "DOWNLOAD_MAXSIZE": 200_000, "SITEMINE_READ_PDFS": reads}
    import_pages([packed(work)], "https://site.test/", settings)
    title, note = ("Building plan", "too-large") if reads else (None, None)
    assert sorted(work.rows("SELECT substr(url, 19), status, title, note FROM pages")) == [
        ("get", 200, title, None),
        ("index.html", 200, "Home", None),
        ("large.pdf", 200, None, note),
        ("plan.pdf", 200, title, None),
    ]


def test_pdfs_that_an_older_import_passed_over_are_not_added(work):
    def load():
        import_pages([work.folder / "site"], "https://site.test/", {"SITEMINE_DB": work.db})

    work.write("site/index.html", html("Home", "plan.pdf"))
    load()
    with closing(sqlite3.connect(work.db)) as connection, connection:
        connection.execute("UPDATE crawls SET options = json_remove(options, '$.parsing')")
    work.write("site/plan.pdf", PLAN)
    load()
    assert changed(work, "https://site.test") == []
    work.write("site/menu.pdf", letter("Menu", "Fish."))
    load()
    assert changed(work, "https://site.test") == [("added", "/menu.pdf")]
