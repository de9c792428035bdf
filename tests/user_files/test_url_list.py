import pytest
from openpyxl import Workbook

from sitemine.errors import SitemineError
from sitemine.user_files.url_list import read_url_list

A, B = "https://site.test/a", "https://site.test/b?x=1,2"


def read(path):
    warnings = []
    return [seed.url for seed in read_url_list(path, warn=warnings.append)], warnings


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}",
        f"\ufeff  {A}  \r\n\r\n# a remark\r\n{B}\r\n",
        f"{A}\r{B}\r",
        f"Address\tTitle\r\n{A}\tCafé\r\n{B}\tTea\r\n".encode("utf-16"),
        f"My pages;;\n;;\nOwner;URL;Note\nann@site.test;{A};Café\nb;{B};\n".encode("cp1252"),
        f'sep=,\nReferrer,URL\nhttps://other.test/,{A}\nhttps://other.test/,"{B}"\n',
        f'URL\n"{A}"\n"{B}"\n',
        "site.test/a\nsite.test/b?x=1,2\n",
    ],
)
def test_every_way_of_saving_a_list_reads_the_same(work, content):
    assert read(work.write("list.csv", content))[0] == [A, B]


def test_a_workbook_with_a_title_and_linked_labels(work):
    book = Workbook()
    for row in (["Pages to check"], [], ["No.", "Page"], [1, A], [2, "Second"]):
        book.active.append(row)
    book.active["B5"].hyperlink = B
    book.save(work.folder / "list.xlsx")
    assert read(work.folder / "list.xlsx")[0] == [A, B]


def test_other_lines_are_named_by_number(work):
    _, (warning,) = read(work.write("list.txt", f"My list\n{A}\n\nask Sam\n"))
    assert warning.endswith("no URL on lines 1, 4.")


def test_a_missing_or_empty_file(work):
    with pytest.raises(SitemineError, match="Cannot read"):
        read(work.folder / "none.txt")
    with pytest.raises(SitemineError, match="holds no URL"):
        read(work.write("empty.txt", ""))


@pytest.mark.parametrize(
    ("name", "content", "urls"),
    [
        ("list.txt", f"{B}\n", [B]),
        ("list.csv", f"URL\n{B}\n{B}3\n", [B, f"{B}3"]),
        ("list.txt", f"{A} {B}\n{A}/c\n", [A, B, f"{A}/c"]),
        ("list.csv", f"# one\n# two\n{A},200\n", [A]),
        ("list.csv", f'{A},"a\nlong\nnote"\n"{B}","Best" tea\n', [A, B]),
        ("list.csv", f"```csv\n{A},Tea\n```\n", [A]),
    ],
)
def test_each_url_is_read_whole_and_alone(work, name, content, urls):
    assert read(work.write(name, content))[0] == urls


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f'URL,Title\n{A},"Open\n{A}/b,Tea\n', "line 2: a quote is left open"),
        (f'URL,Title\n{A},"Open\n{A}/b,"Tea"\n', "line 2: a quote is left open"),
        (f"{A}\n".encode() + f"{B}\n".encode("utf-16-le"), "Save it as UTF-8"),
        (f"{A}\n".encode("utf-8-sig") + f"{A}é\n".encode("cp1252"), "Save it as UTF-8"),
        (f"{{\\rtf1\n{A}\\\n{B}}}", "not plain text"),
    ],
)
def test_a_list_that_would_be_misread_is_refused(work, content, words):
    with pytest.raises(SitemineError, match=words):
        read(work.write("list.csv", content))


def test_urls_beside_the_first_are_named_unless_a_header_chose_it(work):
    assert "only one of the URLs on line 1" in read(work.write("a.txt", f"{A},{A}/b"))[1][0]
    assert "only one" not in str(read(work.write("a.csv", f"URL,From\n{A},{A}/b")))


def test_cells_that_a_workbook_could_not_compute_are_named(work):
    book = Workbook()
    for cell in (A, "#REF!", '=A1&"/b"'):
        book.active.append([cell])
    book.save(work.folder / "list.xlsx")
    assert read(work.folder / "list.xlsx")[1][0].endswith("no URL on lines 2, 3.")
