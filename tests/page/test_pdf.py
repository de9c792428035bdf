"""What is read from a PDF, and what becomes of one that cannot be read."""

import subprocess
import sys

import pytest

from sitemine.page.limits import PageLimits, Unread
from sitemine.page.pdf.parse import read
from sitemine.page.readers import READERS, read_file, reader_for
from sitemine.page.workers import read_in_worker
from tests.support.pdfs import Text, encrypted, greedy, letter, pdf, scanned

URL = "https://site.test/files/plan.pdf"
FULL = "The governors met on Monday and agreed that the school should build a"


def parsed(*pages, **options):
    return read(URL, pdf(*pages, **options), PageLimits())


def texts(*pages, **options):
    return [block.text for block in parsed(*pages, **options).blocks]


@pytest.mark.parametrize("turned", [False, True])
def test_lines_become_headings_paragraphs_items_and_code(turned):
    page = [
        Text("Building plan", 720, size=20),
        Text(f"{FULL}\nnew ofﬁce.\nIt will cost little.", 690),
        Text("Next steps", 640, font="Helvetica-Bold"),
        Text(f"• {FULL}\nhall\n• paint it\n1. Ask\n2. Pay", 620),
        Text("make plan\nmake hall", 540, font="Courier"),
        Text("12 Mill Lane\nOakfield", 500),
    ]
    assert [(block.kind, block.text) for block in parsed(page, turned=turned).blocks] == [
        ("h1", "Building plan"),
        ("p", f"{FULL} new office."),
        ("p", "It will cost little."),
        ("h2", "Next steps"),
        ("li", f"{FULL} hall"),
        ("li", "paint it"),
        ("li", "1. Ask"),
        ("li", "2. Pay"),
        ("pre", "make plan\nmake hall"),
        ("p", "12 Mill Lane"),
        ("p", "Oakfield"),
    ]


@pytest.mark.parametrize(
    ("broken", "elsewhere", "mended"),
    [
        ("gymna-\nsium", "", "gymnasium"),
        ("gymna\xad\nsium", "", "gymnasium"),
        ("well-\nlit", "A well-lit room.", "well-lit"),
        ("well-\nlit", "It is lit well.", "well-lit"),
        ("play-\nground", "We play on the ground of the playground.", "playground"),
        ("non-\nEnglish", "", "non-English"),
        ("2020-\n2021", "", "2020-2021"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(broken, elsewhere, mended):
    page = [Text(f"{FULL} {broken} wing."), Text(elsewhere or "The end.", 600)]
    assert texts(page)[0] == f"{FULL} {mended} wing."


def test_a_paragraph_goes_on_past_footnotes_running_heads_and_page_numbers():
    bodies = [
        [Text(FULL, 200), Text("1 As minuted.", 160, size=7)],
        [Text("new hall.")],
        [Text("Chapter 3", 720, size=18), Text("Costs are low.")],
    ]
    pages = [
        [Text(f"{name} {n + 10}", 760), *body, Text("Oakfield School", 52), Text(f"- {n} -", 40)]
        for n, (name, body) in enumerate(zip(("Plans", "Halls", "Costs"), bodies, strict=True))
    ]
    assert texts(*pages) == [f"{FULL} new hall.", "1 As minuted.", "Chapter 3", "Costs are low."]


def test_columns_are_read_one_after_the_other():
    left = "The governors met on Monday and they\nagreed that the school should build a"
    page = [Text(left), Text("new hall.", x=320)]
    assert texts(page) == [f"{left} new hall.".replace("\n", " ")]


def test_rows_of_figures_at_the_edge_of_each_page_are_kept():
    rows = [f"Bus {n * 7} leaves at {n * 3}.15" for n in range(1, 5)]
    assert texts(*([Text(row, 750)] for row in rows)) == rows


@pytest.mark.parametrize(
    "junk",
    ["", "Microsoft Word - x.doc", "untitled", "Untitled-1", "plan.indd", "Document1", "IMG_0042"],
)
def test_the_largest_type_stands_in_for_a_junk_title(junk):
    page = [Text("Oakfield School", 740), Text("Building plan", size=20), Text(FULL, 650)]
    assert parsed(page, title=junk).title == "Building plan"


def test_metadata():
    info = "/Subject(What we will build)/Keywords(hall; new wing)"
    document = parsed([Text(FULL)], title="Document retention, café", info=info)
    assert (document.title, document.description, document.keywords, document.lang) == (
        "Document retention, café",
        "What we will build",
        ["hall", "new wing"],
        "en-GB",
    )


def test_links_have_their_words_and_their_paragraph():
    page = [
        Text(FULL),
        Text("See site.test, please", 650, link="../news?year=1#may"),
        Text("Council", 600, link="www.council.test/"),
        Text("Print", 550, link="javascript:print"),
    ]
    assert [(a.target, a.fragment, a.anchor, a.block) for a in parsed(page).links] == [
        ("https://site.test/news?year=1", "may", "See site.test, please", 1),
        ("http://www.council.test/", "", "Council", 2),
    ]


@pytest.mark.parametrize(
    ("content_type", "body", "is_pdf"),
    [
        ("Application/PDF; qs=0.001", b"", True),
        ("application/octet-stream", b"\r\n%PDF-1.7", True),
        ("text/html", b"%PDF-1.7", True),
        ("", b"%PDF-1.7", True),
        ("application/octet-stream", b"PK\x03\x04a.pdf%PDF-1.7", False),
        ("text/plain", b"%PDF- is how one begins", False),
    ],
)
def test_a_pdf_is_known_by_its_type_or_its_content(content_type, body, is_pdf):
    assert (reader_for(content_type, body) is not None) == is_pdf


def test_a_file_names_its_canonical_in_a_header():
    body, headers = letter("Plan", "A new hall."), {"link": ["</p>; rel=canonical"]}
    document = read_file(READERS[0], URL, body, PageLimits(), headers).result
    assert (document.text, document.body, document.markup) == ("A new hall.", body, None)
    assert [(a.target, a.rel) for a in document.links] == [("https://site.test/p", "canonical")]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (scanned, Unread.NO_TEXT),
        (encrypted, Unread.ENCRYPTED),
        (lambda: letter("Plan", FULL)[:60], Unread.DAMAGED),
        (lambda: b"<html>Not found", Unread.DAMAGED),
        pytest.param(
            greedy,
            Unread.OUT_OF_MEMORY,
            marks=pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits memory."),
        ),
    ],
)
def test_a_pdf_that_cannot_be_read_has_a_cause_and_harms_no_other(make, cause):
    limits = PageLimits(file_memory=200 * 1024 * 1024)
    assert read_file(READERS[0], URL, make(), limits, {}).result == cause
    assert read_file(READERS[0], URL, letter("Plan", FULL), limits, {}).result.text == FULL


def test_a_reader_that_hangs_or_crashes_is_ended(tmp_path, monkeypatch):
    (tmp_path / "faulty_reader.py").write_text(
        "import os, signal, threading\n"
        "def read(url, body, limits):\n"
        "    os.kill(os.getpid(), signal.SIGSEGV) if body else threading.Event().wait()\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    # A worker from an earlier test would not find the module.
    monkeypatch.setattr("sitemine.page.workers._idle_worker", lambda: None)
    assert read_in_worker("faulty_reader", URL, b"", PageLimits(file_seconds=1)) == Unread.TOO_SLOW
    assert read_in_worker("faulty_reader", URL, b"crash", PageLimits()) == Unread.DAMAGED


def test_a_crawl_does_not_load_pdfium():
    code = (
        "import sys, sitemine.addon, sitemine.spiders.site, sitemine.middlewares.read_files\n"
        "print([name for name in sys.modules if 'pdf' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("operators", "text"),
    [
        (
            "(It has 4,210) Tj /Helvetica 6 Tf 4 Ts (3) Tj /Helvetica 10 Tf 0 Ts ( pots) Tj",
            "It has 4,210^3 pots",
        ),
        (
            "(Some SO) Tj /Helvetica 6 Tf -3 Ts (2) Tj /Helvetica 10 Tf 0 Ts ( is lost) Tj",
            "Some SO2 is lost",
        ),
        ("(Bowls) Tj 100 0 Td 30 Tc (47) Tj", "Bowls 4 7"),
        (r"[(Un gr) -100 (\140) 433 (es brun)] TJ", "Un grès brun"),
        ("(Model B52 and `quoted` words) Tj", "Model B52 and `quoted` words"),
    ],
)
def test_characters_are_read_by_where_they_are_drawn(operators, text):
    assert texts(f"BT /Helvetica 10 Tf 72 700 Td {operators} ET".encode()) == [text]


def test_a_title_that_is_drawn_last():
    rows = [Text(f"Shelf number {row}.", 700 - 15 * row, size=7) for row in range(40)]
    assert parsed([*rows, Text("Stock list", 750, size=16)], title="2041.exe").title == "Stock list"


@pytest.mark.parametrize(
    ("info", "author", "date"),
    [
        (
            "/Author(Ada Byron)/CreationDate(D:20190304120000+02'00')",
            "Ada Byron",
            "2019-03-04T10:00:00Z",
        ),
        ("/Author(abyron)/CreationDate(D:20190304)", None, "2019-03-04"),
        ("/Author(Microsoft Office User)/CreationDate(D:19800101)", None, None),
        ("/Author(Valued Customer)/CreationDate(D:29990101)", None, None),
    ],
)
def test_an_author_and_a_date_that_can_be_believed(info, author, date):
    document = parsed([Text(FULL)], info=info)
    assert (document.author, document.published_at) == (author, date)
