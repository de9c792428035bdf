"""A crawl ends by itself, holds every real page, and names the trap."""

import calendar
import re
import secrets
from datetime import date, timedelta

import pytest

from tests.support.server import Reply, page

NOT_FOUND = Reply("Not here", 404)


def crawled(work, serve, routes, fallback):
    server = serve(routes)
    server.fallback = lambda handler: fallback(handler.path) or NOT_FOUND
    done = work.sitemine("crawl", server.url, "-s", "SITEMINE_TRAP_PAGES=60")
    return server, done.stderr


@pytest.mark.parametrize("address", ["/cal/{}/{:02}/", "/cal?year={}&month={}"])
def test_an_endless_calendar_with_days_and_events(work, serve, address):
    def at(months):
        return address.format(months // 12, months % 12 + 1)

    def answer(path):
        if path.startswith("/day/"):
            return page(f"Nothing on {path[5:]}")
        if path.startswith("/cal"):
            year, month = map(int, re.findall(r"\d+", path))
            now = 12 * year + month - 1
            days = [f"/day/{year}-{month:02}-{day:02}" for day in (1, 11, 21)]
            events = ["/fair"] * ((year, month) == (2027, 9))
            return page(
                f"{calendar.month_name[month]} {year}", at(now - 1), at(now + 1), *days, *events
            )
        return None

    routes = {
        "/": page("Home", at(12 * 2026), "/about"),
        "/about": page("About"),
        "/fair": page("Fair"),
    }
    server, said = crawled(work, serve, routes, answer)
    assert {"/about", "/fair"} <= set(work.pages)
    assert len(server.seen) < 600
    assert "an endless calendar at /cal" in said
    assert "trap-endless" in work.skipped.values()


def test_a_day_by_day_calendar_stays_out_of_the_map_and_of_changes(work, serve):
    def answer(path):
        if path.startswith("/agenda?d="):
            day = date.fromisoformat(path[10:])
            steps = (f"/agenda?d={day + timedelta(step)}" for step in (-1, 1))
            return page("Agenda", *steps, body=f"<p>No events on {day:%A %d}.</p>")
        return None

    server, _ = crawled(work, serve, {"/": page("Home", "/agenda?d=2026-03-01")}, answer)
    assert work.json("map")["root"]["page_count"] < 15
    first = len(work.pages)
    work.sitemine("crawl", server.url, "-s", "SITEMINE_TRAP_PAGES=60")
    assert len(work.pages) < first + 10


@pytest.mark.parametrize(
    "address", ["/{name}?visit={token}", "/s/{token}/{name}", "/{name};k={token}"]
)
def test_session_ids(work, serve, address):
    names = ["tea", "milk", "cups", "pots", "deep"]

    def linked(name):
        shown = names if name == "pots" else names[:-1]
        links = "".join(
            f'<a href="{address.format(name=n, token=secrets.token_hex(8) + "a1")}">{n}</a>'
            for n in shown
        )
        return page(name, body=f"<p>All about {name}.</p>{links}")

    def answer(path):
        return next((linked(name) for name in names if f"/{name}" in path), None)

    server, said = crawled(work, serve, {"/": linked("home")}, answer)
    assert work.column("SELECT title FROM pages WHERE duplicate_of IS NULL") == sorted(
        [*names, "home"]
    )
    assert len(server.seen) < 120
    assert "session ids" in said


@pytest.mark.parametrize("links", [["more/"], ["a/", "b/", "c/index.html"]])
def test_paths_that_keep_growing(work, serve, links):
    def answer(path):
        return (
            page(path, *links, body="<p>The same old story.</p>")
            if path.startswith("/loop/")
            else None
        )

    server, said = crawled(
        work, serve, {"/": page("Home", "/loop/", "/real"), "/real": page("Real")}, answer
    )
    assert "/real" in work.pages
    assert len(server.seen) < 120
    assert "a path that keeps growing" in said


def test_a_listing_with_an_endless_tail_keeps_its_products(work, serve):
    def answer(path):
        number = int(re.sub(r"\D", "", path) or 0)
        if path.startswith("/list?page="):
            products = [f"/item?id={n}" for n in range(3 * number, 3 * number + 3) if n < 300]
            return page("List", *products, f"/list?page={number + 1}")
        return page(f"Item {number}") if path.startswith("/item") else None

    crawled(work, serve, {"/": page("Home", "/list?page=0")}, answer)
    assert len(work.column("SELECT url FROM pages WHERE url LIKE '%item%' AND note IS NULL")) == 300
    assert "trap-endless" in work.skipped.values()


def test_a_shop_whose_5000_pages_differ_only_in_their_numbers_is_whole(work, serve):
    """The server would answer any id, and each page leads on to others."""

    def answer(path):
        if path.startswith("/product?id="):
            number = int(path[12:])
            others = (
                f"/product?id={n}"
                for n in (number - 1, 2 * number, 2 * number + 1)
                if 0 < n <= 5000 or n == number - 1 > 0
            )
            return page(f"Product {number}", *others, body=f"<p>It costs {number % 97} euros.</p>")
        return None

    crawled(work, serve, {"/": page("Home", "/product?id=1")}, answer)
    assert len(work.column("SELECT url FROM pages WHERE note IS NULL")) == 5001
    assert work.skipped == {}
