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
