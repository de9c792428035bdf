from pathlib import PurePosixPath
from unittest.mock import ANY

import pytest
import yaml

from sitemine.errors import UsageError
from sitemine.features.export.command import export
from sitemine.features.export.file_names import file_names
from tests.support.corpus import SITE


def store(work, *paths, site=SITE):
    pages = {path: f"<title>Page {n}</title><p>Text {n}" for n, path in enumerate(paths)}
    work.store(pages, site)


def exported(work, **options):
    """The address of the page in each file."""
    folder = work.folder / "out"
    export(db=str(work.db), output=f"{folder}/", **options)
    texts = {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.md")}
    return {
        name: yaml.safe_load(text.split("---\n")[1])["url"].removeprefix(SITE)
        for name, text in texts.items()
        if text.startswith("---\n")
    }


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/", "index.md"),
        ("/a/b.html", "a/b.md"),
        ("/a/?p=1&q=/x", "a/index_p=1-q=-x.md"),
        ("/..%2F..%5Cx/%2E%2E/.git/y", "_.-..-x/__/_git/y.md"),
        ("/con/NUL.txt", "_con/_NUL.txt.md"),
        ("/a.md/b.//c%00", "a.md_/b_/_/c-.md"),
        ("/caf%C3%A9", "café.md"),
    ],
)
def test_a_name_mirrors_the_address(path, name):
    assert next(file_names(SITE + path, with_host=False)) == PurePosixPath(name)


def test_no_two_pages_share_a_file_on_any_system(work):
    long = "/" + "%E8%8C%B6" * 200
    paths = ["/", "/index", "/a", "/A", "/a.html", "/a/", "/a/b", "/%C3%A9", "/e%CC%81"]
    paths += [f"{long}1", f"{long}2", "/d" * 300 + "/1/x", "/d" * 300 + "/2/x"]
    store(work, *paths)
    files = exported(work)
    assert sorted(files.values()) == sorted(paths)
    assert len({name.casefold() for name in files}) == len(paths)
    assert max(len(name.encode()) for name in files) < 220
    assert exported(work) == files


def test_each_of_several_sites_has_a_folder(work):
    store(work, "/")
    store(work, "/", site="http://b.test:81")
    assert set(exported(work, site="all")) == {"site.test/index.md", "b.test-81/index.md"}


def test_the_users_files_and_other_folders_are_left_alone(work):
    store(work, "/", "/a/x", "/b/x", "/c")
    mine = [work.write(name, "Mine") for name in ("out/index.md", "out/a", "other/c.md")]
    (work.folder / "out/b").symlink_to(work.folder / "other")
    (work.folder / "out/c.md").symlink_to(mine[2])
    assert sorted(exported(work).values()) == ["/", "/a/x", "/b/x", "/c"]
    assert [path.read_text() for path in mine] == ["Mine"] * 3
    assert list((work.folder / "other").iterdir()) == [mine[2]]


def test_front_matter_holds_any_title(work):
    title = '--- a: "b" \\ <b> [c](javascript:d) \uffff 🍵'
    work.store({"/": f"<html lang=en><title>{title}</title><h1>Tea</h1><p>Green"})
    (work.folder / "out").mkdir()
    assert "Wrote 1 page" in work.sitemine("export", "-o", "out").stderr
    _, front, body = (work.folder / "out/index.md").read_text().split("---\n")
    assert yaml.safe_load(front) == {
        "checksum": ANY,
        "url": f"{SITE}/",
        "title": title,
        "role": "content",
        "lang": "en",
        "language": "en",
    }
    assert "<" not in front
    assert "](" not in front
    assert body == "\n# Tea\n\nGreen\n"


def test_a_folder_takes_no_other_format(work):
    with pytest.raises(UsageError, match="Markdown only"):
        exported(work, format="csv")
