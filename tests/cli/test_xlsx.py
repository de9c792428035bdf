import io
from datetime import datetime
from zipfile import ZipFile

from openpyxl import load_workbook

from sitemine.output.formats import xlsx
from sitemine.output.formats.table import Table
from tests.support.server import page


def written(columns, rows):
    return load_workbook(io.BytesIO(b"".join(xlsx.write(Table(columns, iter(rows))))))


def test_a_query_is_a_sheet_with_a_header_filters_numbers_and_dates(work):
    work.store({"/": page("=HYPERLINK(1)", body="<p>Two words")})
    work.sitemine("sql", "SELECT title, status, fetched_at FROM pages", "-o", "pages.xlsx")
    sheet = load_workbook(work.folder / "pages.xlsx").active
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:C2")
    title, status, fetched = sheet[2]
    assert (title.value, title.data_type, status.value) == ("=HYPERLINK(1)", "s", 200)
    assert isinstance(fetched.value, datetime)


def test_crawled_text_stays_text():
    texts = ["=1+1", "#N/A", "007", "2024-05-01", "two\nlines"]
    rows = [*([text] for text in texts), ["bell\x07\uffff"]]
    cells = [cell for (cell,) in written(["title"], rows).active.iter_rows(min_row=2)]
    assert [cell.value for cell in cells] == [*texts, "bell \ufffd"]
    assert {cell.data_type for cell in cells} == {"s"}


def test_past_the_limits_of_excel_it_says_so(monkeypatch, capsys):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 2)
    book = written(["text"], [["a" * 40_000], ["b"], ["c"]])
    assert [[len(text) for (text,) in sheet.values] for sheet in book] == [[4, 32_767, 1], [4, 1]]
    said = capsys.readouterr().err
    assert "has 2 sheets" in said
    assert "Cut 1 cell" in said


def test_an_empty_table_keeps_its_header():
    assert list(written(["url"], []).active.values) == [("url",)]


def test_text_that_looks_like_one_of_excels_escapes_is_escaped(work):
    work.store({"/": "<title>Home</title>"})
    work.sitemine("sql", "SELECT 'a_x0041_b' AS name", "-o", "a.xlsx")
    with ZipFile(work.folder / "a.xlsx") as book:
        assert any(b"a_x005F_x0041_b" in book.read(name) for name in book.namelist())
