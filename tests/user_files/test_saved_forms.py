"""Each file reads the same however it was saved, or is refused with the cause."""

import json
import ssl
from pathlib import Path

import certifi
import pytest
from openpyxl import Workbook

from sitemine.config.certificates import read_certificates
from sitemine.errors import SitemineError
from sitemine.importers import json_lines
from sitemine.user_files.accepted import read_accepted
from sitemine.user_files.jobs import read_jobs
from sitemine.user_files.map_files import read_examples
from sitemine.user_files.taxonomy import read_pairs

A, B, C = (f"https://site.test/{name}" for name in ("a", "b", "c_(d)"))


def test_a_taxonomy_has_plain_names_and_no_remarks(work):
    path = work.write("pairs.csv", "# cities, mostly\ncity,Sa\u0303o\xa0Paulo\ncity,#N/A\n")
    warnings = []
    assert list(read_pairs(path, warn=warnings.append)) == [("city", "São Paulo")]
    assert warnings[0].endswith("line 3.")


def test_a_taxonomy_takes_the_label_of_a_link_and_a_zero(work):
    book = Workbook()
    book.active.append(["tree", "oak"])
    book.active.append(["number", 0])
    book.active["B1"].hyperlink = A
    book.save(path := work.folder / "pairs.xlsx")
    assert list(read_pairs(path, warn=pytest.fail)) == [("tree", "oak"), ("number", "0")]


def test_accepted_findings_come_from_every_sheet(work):
    book = Workbook()
    for url in (A, B):
        sheet = book.create_sheet()
        sheet.append(["kind", "url"])
        sheet.append(["broken-link", url])
    book.save(path := work.folder / "known.xlsx")
    assert read_accepted(path) == {("broken-link", A), ("broken-link", B)}


@pytest.mark.parametrize(
    "content",
    [
        f"{A};;\n;{B};\n;;{C}\n",
        f"{A}\n  {B}\n    \u200b{C}\n",
        f'# [A](<{A}>)\n1. **[B]({B} "Tip")**\n   - [C]({C})\n',
        f"# [A]({A})\n- {B}\n  - <{C}>\n",
        "```json\n"
        + json.dumps({"root": {"children": [{"url": A, "children": [{"url": B, "pages": [C]}]}]}})
        + "\n```\n",
    ],
    ids=["spreadsheet", "invisible", "restyled", "bare", "fenced"],
)
def test_examples_keep_every_page_and_its_leader(work, content):
    assert dict(read_examples(work.write("sections", content))).items() >= {(B, A), (C, B)}


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("sections.txt", f"{A}\n{B} {C}\n", "line 2, has several URLs"),
        ("map.json", '// mine\n{"root": {}}', "is not a map"),
        ("sections.xlsx", b"PK\x03\x04\x00\x00a\nb\n", "not plain text"),
    ],
)
def test_examples_that_would_be_misread_are_refused(work, name, content, words):
    with pytest.raises(SitemineError, match=words):
        read_examples(work.write(name, content))


def test_a_windows_path_whose_backslash_is_an_escape_is_refused(work):
    with pytest.raises(SitemineError, match="single quotes"):
        read_jobs(work.write("jobs.toml", '[jobs.a]\nurls = "lists\\new.txt"'))
    (job,) = read_jobs(work.write("jobs.toml", "[jobs.a]\nurls = 'lists\\new.txt'")).jobs
    assert "--urls=lists\\new.txt" in job.command


def test_the_records_after_a_bad_one_in_an_array_are_kept(work):
    first, last = (json.dumps({"url": url, "title": "Tea"}) for url in (A, B))
    path, warnings = work.write("pages.json", f"[{first}, {{oops}}, {last}]"), []
    pages = json_lines.read_json_lines(path, None, warn=warnings.append, largest=1000)
    assert [page.url for page in pages] == [A, B]
    assert len(warnings) == 1


def test_json_lines_that_change_their_encoding_are_refused(work):
    line = json.dumps({"url": A, "title": "Café"}, ensure_ascii=False) + "\n"
    path = work.write("pages.jsonl", line.encode("utf-8-sig") + line.encode("cp1252"))
    with pytest.raises(SitemineError, match="Save it as UTF-8"):
        list(json_lines.read_json_lines(path, None, warn=pytest.fail, largest=1000))


@pytest.mark.parametrize("line_end", ["\r", "\n    ", " "])
def test_certificates_are_all_read_or_refused(work, line_end):
    end = "-----END CERTIFICATE-----"
    text = end.join(Path(certifi.where()).read_text("utf-8").split(end)[:2]) + end
    text = text.replace("\n", line_end)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=read_certificates(str(work.write("ca.pem", text))))
    assert len(context.get_ca_certs()) == 2
    with pytest.raises(SitemineError, match="damaged"):
        read_certificates(str(work.write("ca.pem", text[:-200])))
