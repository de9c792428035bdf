"""An upgrade is no change, though the new release reads the same pages otherwise."""

import os
import re
import subprocess

import pytest

from tests.analysis.test_main_text import NAMES, post
from tests.support import needs
from tests.support.server import Reply, page
from tests.support.workspace import ROOT


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    return release("b7c1259", tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def second_release(tmp_path_factory):
    return release("68e4757", tmp_path_factory.mktemp("release"))


def release(commit, folder):
    """The environment in which `python -m sitemine` is that release."""
    command = ["git", "archive", commit, "sitemine", "analysis"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        needs.missing("needs the repository's history")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return {"PYTHONPATH": f"{folder}{os.pathsep}{folder / 'analysis'}", "PYTHONWARNINGS": "ignore"}


def site(night):
    more = f'<p>Now <del>24</del><ins>18</ins>.</p></div><meta name="csrf" content="{night}">'
    posts = {f"/{name}": post(name).replace("</p></div>", f"</p>{more}", 1) for name in NAMES}
    byline = '<meta name="author" content="Ada Potter"><meta name="pubdate" content="2024-05-06">'
    posts["/kiln"] = byline + posts["/kiln"] + '<img src="/kiln.jpg" alt="The kiln">'
    return {"/": page("Home", *posts), **posts}


def test_only_real_edits_are_reported_after_an_upgrade(either, serve, first_release):
    server = serve(site(night=1))
    either.run("python", "-m", "sitemine", "crawl", server.url, env=first_release)
    assert "Elsewhere kiln" in either.mapping("SELECT url, text FROM pages")["/kiln"]

    either.sitemine("sql", "SELECT 1")
    assert ("All about kiln", "Ada Potter") in either.rows("SELECT h1, author FROM pages")
    assert "Ada Potter" in either.sitemine("export").stdout
    lacking = "SELECT url FROM pages WHERE status = 200 AND (role IS NULL OR link_score IS NULL)"
    assert either.rows(lacking) == []
    assert ("/kiln", "/kiln.jpg", "The kiln") in either.rows(
        "SELECT page_url, url, alt FROM resources"
    )

    server.routes = site(night=2)
    server.routes["/clay"] = server.routes["/clay"].replace("clay 1a is fired", "clay 1a is dried")
    either.sitemine("crawl", server.url)
    assert "Elsewhere kiln" not in either.mapping("SELECT url, text FROM pages")["/kiln"]
    found = either.json("changes")
    assert [found[kind] for kind in ("added", "removed", "moved")] == [[], [], []]
    assert found["edited"] == [f"{server.url}/clay"]


def test_the_second_releases_extents_pins_and_robots_rules(either, serve, second_release):
    def old(*arguments):
        either.run("python", "-m", "sitemine", *arguments, env=second_release)

    routes = {
        "/a": page("A", head='<meta name="googlebot" content="noindex">'),
        "/b": page("B", body='<p>Bee</p><link rel="canonical" href="/c">'),
        "/c": page("C", head='<link rel="canonical" href="/c">'),
        "/d": Reply(page("D"), headers={"X-Robots-Tag": "googlebot: noindex"}),
    }
    server = serve({"/": page("Home", *routes), **routes})
    members = serve({"/": page("Members", "/logout")})
    old("crawl", server.url)
    old("crawl", server.url, "--max-pages", "2")
    old("crawl", members.url, "--cookie", "a=b")
    pins = either.write("pins.toml", '[titles]\n"/c" = "Sea"\n[roles]\n"/d" = "utility"\n')
    old("map", "--site", server.url, "--pins", pins)

    either.sitemine("crawl", server.url)
    extents = either.rows("SELECT is_whole, is_private FROM crawls ORDER BY id")
    assert extents == [(True, False), (False, False), (True, True), (True, False)]
    either.sitemine("changes", "--site", server.url, "--fail-on", "any")
    assert either.mapping("SELECT url, role FROM pages")["/d"] == "utility"
    assert {"title": "Sea"} in either.json("sql", "SELECT title FROM sections")


def test_an_upgraded_snapshot_reads_as_a_new_one_does(work, serve, first_release):
    routes = site(night=1)
    routes["/"] += '<a href="/kiln#gone">Gone</a><a href="/clay#here">Here</a>'
    routes["/clay"] += '<h1 id="here">A second headline</h1>'
    server = serve(routes)
    work.run("python", "-m", "sitemine", "crawl", server.url, env=first_release)
    work.sitemine("crawl", server.url, "--db", "new.db")
    for command in (["export", "--format", "markdown"], ["map", "--format", "markdown"]):
        assert work.sitemine(*command).stdout == work.sitemine(*command, "--db", "new.db").stdout
    findings = work.sitemine("audit", "--format", "csv").stdout
    assert "/kiln#gone" in findings
    assert "#here" not in findings
    assert re.search(r"several-h1,.*/clay", findings)
