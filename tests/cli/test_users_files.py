"""Nothing of the user's is destroyed or laid open."""

import lzma
import random
import resource
from functools import partial

import pytest

from sitemine.errors import SitemineError
from sitemine.report.run import write_report
from sitemine.snapshot.choice import choose_crawl
from sitemine.store.database import Database
from tests.support.corpus import made_up_words
from tests.support.server import page
from tests.support.workspace import ROOT

SITE = {"/": page("Kiln", "/jugs", "/mugs"), "/jugs": page("Jugs"), "/mugs": page("Mugs")}
PINS = '[titles]\n"/jugs" = "Pitchers"\n[roles]\n"/mugs" = "utility"\n'


def mode_of(path):
    return path.stat().st_mode & 0o777


def with_little_room(size):
    """A limit on the size of files stands for a full disk."""
    return {"preexec_fn": partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))}


@pytest.mark.parametrize("command", ["report", "all", "run", "job"])
def test_an_index_page_of_the_users_is_not_replaced(work, serve, command):
    work.store(SITE)
    server = serve(SITE)
    own = work.write("out/site.test/index.html" if command == "all" else "out/index.html", "Mine")
    work.write("jobs.toml", '[jobs.a]\nquery = "top 3 jugs"\noffline = true\nout = "out"\n')
    arguments = {
        "report": ["report", "--out", "out"],
        "all": ["report", "--out", "out", "--site", "all"],
        "run": ["run", server.url, "--out", "out"],
        "job": ["schedule", "jobs.toml", "--once"],
    }
    assert "not written by sitemine" in work.sitemine(*arguments[command], status=1).stderr
    assert (own.read_text(), server.paths) == ("Mine", [])


def test_a_file_that_is_replaced_or_copied_keeps_its_permissions(work):
    old = lzma.decompress((ROOT / "tests/release/format_2.sqlite.xz").read_bytes())
    work.write(work.db.name, old).chmod(0o600)
    work.write("pages.jsonl", "").chmod(0o640)
    work.sitemine("export", "-o", "pages.jsonl")
    work.sitemine("export", "--to", "copy.db")
    names = ("pages.jsonl", "copy.db", "sitemine.db.format-2.backup")
    assert [mode_of(work.folder / name) for name in names] == [0o640, 0o600, 0o600]
    assert all((work.folder / name).stat().st_size for name in names)


def test_pins_outlive_pruning_their_file_and_a_copy(either):
    either.store(SITE)
    pins = either.write("pins.toml", PINS)
    either.sitemine("map", "--pins", "pins.toml")
    either.store(SITE)
    either.sitemine("prune", "--keep", 1)
    pins.write_text(PINS.replace("Pitchers", "Ewers"))
    either.sitemine("report")
    assert either.column("SELECT title FROM sections") == ["Ewers", "Kiln"]

    pins.unlink()
    either.store(SITE)
    assert "[Ewers]" in either.sitemine("map", "--format", "llms").stdout
    either.sitemine("export", "--to", "copy.db")
    rows = either.json("sql", "SELECT title FROM sections ORDER BY 1", "--db", "copy.db")
    assert rows == [{"title": "Ewers"}, {"title": "Kiln"}]


@pytest.mark.parametrize("step", ["Mapping", "Auditing", "Writing the report"])
@pytest.mark.parametrize("is_pruned", [False, True])
def test_a_report_reads_one_snapshot_or_fails(work, step, is_pruned):
    def meanwhile(begun):
        if begun == step:
            work.store({"/": page("Kiln", "/urns"), "/urns": page("Urns")})
            work.sitemine("prune", "--keep", 1 if is_pruned else 2)

    work.store(SITE)
    with Database(work.db) as database:
        report = partial(write_report, database, choose_crawl(database, None), work.folder, None)
        if is_pruned:
            with pytest.raises(SitemineError, match="was pruned while"):
                report(meanwhile)
            assert not (work.folder / "index.html").exists()
        else:
            written = report(meanwhile)
            assert {row["title"] for row in written.inventory} == {"Kiln", "Jugs", "Mugs"}
            assert len(written.texts) == 3


def test_a_prune_that_was_cut_off_frees_its_space_at_the_next_run(work):
    for night in range(2):
        words = partial(made_up_words, random.Random(night), 3000)
        work.store(
            {"/": page("Home")} | {f"/{n}": page(n, body=" ".join(words())) for n in range(30)}
        )
    size = work.db.stat().st_size
    work.sitemine("prune", "--keep", 1, status=1, **with_little_room(200_000))
    assert "Deleted 0" in work.sitemine("prune", "--keep", 1).stderr
    assert work.rows("SELECT count(*) FROM documents") == [(31,)]
    assert work.db.stat().st_size < 0.6 * size


def test_a_workbook_on_a_full_disk_names_the_cure(work):
    work.store(SITE)
    query = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 9000) SELECT * FROM n"
    done = work.sitemine("sql", query, "-o", "n.xlsx", status=1, **with_little_room(100_000))
    assert "TMPDIR" in done.stderr
