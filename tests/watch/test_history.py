"""Earlier snapshots: reading them, a page's life, and what outlives them."""

import json

import pytest

import sitemine
from tests.support.nights import BAD_NIGHT, crawl_nights, jug, shop
from tests.support.server import page, redirect
from tests.support.workspace import Workspace


def test_the_history_is_in_sql_with_no_command_run_and_outlives_pruning(either, serve):
    crawl_nights(either, serve(shop()), {}, BAD_NIGHT)
    statuses = "SELECT status FROM page_history WHERE url LIKE '%/firing' ORDER BY snapshot"
    assert either.rows(statuses) == [(200,), (200,), (500,)]
    prices = either.rows("SELECT field, value FROM value_history ORDER BY snapshot")
    assert prices == [("price", "£24"), ("price", "£24"), ("price", "£31")]
    changes = 'SELECT url, kind, field, "before", "after" FROM changes'
    assert set(either.rows(changes)) == {
        ("/firing", "signal", "status", "200", "500"),
        ("/firing", "error", "status", "200", "500"),
        ("/glazing", "signal", "status", "200", "404"),
        ("/glazing", "error", "status", "200", "404"),
        ("/glazing", "removed", None, "Glazing", None),
        ("/jug", "edited", None, "£24", "£31"),
        ("/jug", "value", "price", "£24", "£31"),
    }
    trend = "SELECT value FROM snapshot_stats WHERE name = 'pages' ORDER BY snapshot"
    either.sitemine("prune", "--keep", 1)
    assert either.rows(trend) == [(6,), (6,), (4,)]
    assert len(either.rows(changes)) == 7

    copy = Workspace(either.folder)
    copy.db = either.folder / "copy.db"
    either.sitemine("export", "--to", copy.db)
    assert (copy.rows(trend), len(copy.rows(changes))) == (either.rows(trend), 7)


def test_a_pages_history_follows_its_moves(work, serve):
    moved = {"/jug": redirect("/tall-jug"), "/tall-jug": jug(31)}
    crawl_nights(work, serve(shop()), {}, {"/jug": jug(31)}, moved, {"/tall-jug": jug(35)})
    for address in ("/jug", "tall-jug"):
        versions = work.json("history", address)["versions"]
        assert [(v["snapshot"], v["url"].rpartition("/")[2], v["status"]) for v in versions] == [
            (1, "jug", 200),
            (3, "jug", 200),
            (4, "tall-jug", 200),
            (5, "tall-jug", 200),
        ]
    assert "price: £31 → £35" in work.sitemine("history", "/jug").stdout
    assert "has had /vase" in work.sitemine("history", "/vase", status=1).stderr


@pytest.fixture
def nights(work, serve):
    crawl_nights(work, serve(shop()), {"/jug": jug(28)}, BAD_NIGHT)
    return work


def test_any_snapshot_can_be_read_and_any_two_compared(nights):
    for command in (
        ["map"],
        ["inventory"],
        ["export"],
        ["search", "bucket"],
        ["history", "/glazing"],
    ):
        assert "Glazing" in nights.sitemine(*command, "--snapshot", 1).stdout
    assert "Glazing" not in nights.sitemine("map").stdout
    [value] = nights.json("changes", "--snapshot", 2, "--since", 1)["values"]
    assert (value["before"], value["after"]) == (["£24"], ["£28"])
    assert "no finished snapshot 9" in nights.sitemine("map", "--snapshot", 9, status=2).stderr
    first = sitemine.open(nights.db, snapshot=1)
    assert {page["status"] for page in first.pages()} == {200}
    assert first.site_map().root.page_count == 6


def test_results_stay_in_view_after_a_plain_crawl_and_name_their_snapshot(either, serve):
    server = serve(shop())
    either.sitemine("run", server.url)
    either.sitemine("crawl", server.url)
    for view in ("findings", "sections"):
        assert either.column(f"SELECT DISTINCT snapshot FROM {view}") == [1]
    either.sitemine("map")
    either.sitemine("map", "--snapshot", 1)
    assert either.column("SELECT DISTINCT snapshot FROM sections") == [2]


def test_export_since_gives_what_changed_and_keeps_a_page_that_only_failed(nights):
    def changed(*options):
        lines = nights.sitemine("export", "--since", 1, *options).stdout.splitlines()
        return {(row["url"].rpartition("/")[2], row["change"]) for row in map(json.loads, lines)}

    assert changed() == changed("--passages") == {("jug", "edited"), ("glazing", "removed")}


def test_exporting_again_removes_only_unedited_files_of_pages_that_are_gone(work, serve):
    server = serve(shop())
    crawl_nights(work, server)
    work.sitemine("export", "-o", "pages/")
    folder = work.folder / "pages"
    (folder / "notes.md").write_text("Mine")
    (folder / "trimming.md").write_text((folder / "trimming.md").read_text() + "My note")
    server.routes |= BAD_NIGHT | {"/trimming": BAD_NIGHT["/glazing"]}
    work.sitemine("crawl", server.url, "--accept")
    assert "removed 1 file" in work.sitemine("export", "-o", "pages/").stderr
    left = {path.stem for path in folder.iterdir()}
    assert left == {"index", "jug", "throwing", "firing", "trimming", "notes"}


def test_python_does_what_the_command_line_does(nights):
    mine = sitemine.open(nights.db)
    assert mine.status().sites[0].signals == 2
    assert [version.status for version in mine.history("/glazing").versions] == [200, 404]
    assert [row["status"] for row in mine.inventory(status=404)] == [404]
    assert len(mine.export(since=1)) == 2
    assert mine.report(nights.folder / "out").is_file()
    assert mine.top("top 3 jugs").to_dict()["items"] == []
    assert mine.sql("SELECT status FROM pages WHERE status > ?", [404]) == [{"status": 500}]
    assert repr(mine.site_map()).startswith("Welcome  4 pages")


@pytest.mark.parametrize("sentences", [10, 60])
def test_an_edit_late_in_a_long_paragraph_is_shown(work, sentences):
    start = " ".join(f"Step {n} warms the kiln." for n in range(sentences))
    for hours in ("ten", "sixty"):
        body = f"<p>{start} It cools for {hours} hours.</p>"
        work.store({"/": page("Firing", body=body)})
    said = work.sitemine("history", "/").stdout.splitlines()[-1]
    kept = "…warms the kiln. It cools for"
    assert said == f"  edited: {kept} ten hours. → {kept} sixty hours."
