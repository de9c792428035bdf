"""The examples in docs/contributing.md, added to a copy of the source, do what it says."""

import marshal
import os
import pty
import re
import shutil
from functools import partial

import grimp
import networkx as nx
import pytest

from sitemine.store.migrate import FORMAT
from tests.support.lists import TREE_PAGE
from tests.support.report import unpacked
from tests.support.server import page
from tests.support.workspace import ROOT

GUIDE = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"(?s)```\w+\n\{?# (\S+)(?: #\})?\n(.*?)```", GUIDE))
PAGES = {
    "/": page("Home", "/short", "/trees", body="<p>" + "tea " * 500),
    "/short": page("SHORT", body="<p>Two words"),
    "/trees": TREE_PAGE,
}


class Source:
    """A copy of both packages, which notes the files that differ from the original."""

    def __init__(self, folder):
        self.folder = folder
        self.touched = set()
        self.env = {"PYTHONPATH": f"{folder}{os.pathsep}{folder / 'analysis'}"}
        for package in ("sitemine", "analysis"):
            shutil.copytree(ROOT / package, folder / package)

    def add_examples(self, word):
        for path, code in EXAMPLES.items():
            if word in path:
                self.write(path, code)

    def write(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text, encoding="utf-8")
        self.touched.add(path)

    def edit(self, path, pattern, replacement):
        text = (self.folder / path).read_text(encoding="utf-8")
        self.write(path, re.sub(pattern, replacement, text, count=1, flags=re.M))

    def register(self, path, name):
        self.edit(path, r"^\w+ = \(", rf'\g<0>"{name}", ')


@pytest.fixture
def source(tmp_path_factory):
    return Source(tmp_path_factory.mktemp("source"))


def test_a_feature_takes_a_folder_a_function_a_migration_and_a_line(either, source):
    source.add_examples("longest")
    [line] = re.findall(r'Feature\("features.longest".*', GUIDE)
    source.edit("sitemine/registry/__init__.py", r"^FEATURES = \(", rf"\g<0>{line}")
    versions = "sitemine/store/migrations/versions"
    migration = EXAMPLES[f"{versions}/format_9.py"]
    source.write(
        f"{versions}/format_{FORMAT + 1}.py",
        migration.replace('"9", "8"', f'"{FORMAT + 1}", "{FORMAT}"'),
    )
    assert sum("features/longest/" not in path for path in source.touched) == 3
    either.store(PAGES)
    sitemine, json = (partial(run, env=source.env) for run in (either.sitemine, either.json))
    urls = [f"https://site.test{path}" for path in ("/", "/trees", "/short")]

    # Nothing has run it yet, so the query must.
    rows = json("sql", "SELECT url, words FROM longest_pages ORDER BY position")
    assert [row["url"] for row in rows] == urls
    assert json("longest") == rows
    assert re.search(r"longest +List the pages with the most words", sitemine("--help").stdout)
    assert urls[2] in sitemine("longest").stdout
    method = "import sitemine; print(sitemine.open().longest(max_rows=1).to_csv(), end='')"
    first = f"url,words\n{urls[0]},{rows[0]['words']}\n"
    assert either.run("python", "-c", method, env=source.env).stdout == first
    assert sitemine("longest", "--max-rows", 1, "--format", "csv").stdout == first

    # The report shows the saved result, which is now the one with a single row.
    sitemine("report")
    report = (either.folder / "sitemine-report/index.html").read_text(encoding="utf-8")
    assert '<a href="#longest">Longest pages</a>' in report
    assert re.findall(r"<li>(\S+): \d+ words", report) == urls[:1]


def test_a_finding_takes_a_module_and_a_line(work, source):
    source.add_examples("capital_titles")
    source.register("analysis/sitemine_analysis/audit/registry.py", "capital_titles")
    assert len(source.touched) == 2
    work.store(PAGES)
    done = work.sitemine("audit", "--fail-on", "capital-title", env=source.env, status=4)
    assert "notice  Titles in capitals  1 page" in done.stdout
    assert work.column("SELECT cause FROM findings WHERE kind = 'capital-title'") == ["SHORT"]
    work.sitemine("report", env=source.env)
    assert "Titles in capitals" in unpacked(work.folder / "sitemine-report/index.html")


def test_an_importer_takes_a_module_and_a_line(work, source):
    source.add_examples("page_file")
    source.register("sitemine/importers/registry.py", "page_file")
    assert len(source.touched) == 2
    work.write("home.txt", f"PAGE https://site.test/\n{page('Home')}")
    work.sitemine("import", "home.txt", env=source.env)
    assert work.rows("SELECT url, title FROM pages") == [("https://site.test/", "Home")]
    work.write("notes.txt", "Buy tea")
    assert "is not PAGE, " in work.sitemine("import", "notes.txt", env=source.env, status=1).stderr


def test_a_binary_format_takes_a_module_and_a_line(work, source):
    source.add_examples("formats/marshal")
    source.register("sitemine/output/formats/registry.py", "marshal")
    assert len(source.touched) == 2
    work.store(PAGES)
    for command in (["map"], ["audit"], ["lists"], ["export"], ["sql", "SELECT url FROM pages"]):
        work.sitemine(*command, "-o", "out.marshal", env=source.env)
        header, *rows = marshal.loads((work.folder / "out.marshal").read_bytes())
        csv = work.sitemine(*command, "--format", "csv").stdout
        assert csv.startswith(f"{','.join(header)}\n{rows[0][0]}")

    query = ("sql", "SELECT 7 AS n", "--format", "marshal")
    with (work.folder / "piped").open("wb") as pipe:
        work.sitemine(*query, env=source.env, stdout=pipe)
    assert marshal.loads((work.folder / "piped").read_bytes()) == [["n"], ["7"]]
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb"), os.fdopen(terminal, "wb") as stdout:
        assert "with -o" in work.sitemine(*query, env=source.env, stdout=stdout, status=2).stderr


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("sitemine", "sitemine_analysis", cache_dir=None)
    imports = nx.DiGraph({m: graph.find_modules_directly_imported_by(m) for m in graph.modules})
    assert [part for part in nx.strongly_connected_components(imports) if len(part) > 1] == []
