"""A crawl ends by itself, holds every real page, and names the trap."""

import calendar
import re
import secrets
import time
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from urllib.parse import quote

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
    ("address", "token"),
    [
        ("/{name}?visit={token}", lambda: secrets.token_hex(8) + "a1"),
        ("/{name};k={token}", lambda: secrets.token_hex(8) + "a1"),
        ("/s/{token}/{name}", lambda: f"A-{secrets.token_hex(9)}_b"),
        ("/s/{token}/{name}", lambda: 10**11 + secrets.randbelow(10**11)),
    ],
)
def test_session_ids(work, serve, address, token):
    names = ["tea", "milk", "cups", "pots", "deep"]

    def linked(name):
        shown = names if name == "pots" else names[:-1]
        links = "".join(f'<a href="{address.format(name=n, token=token())}">{n}</a>' for n in shown)
        return page(name, body=f"<p>All about {name}.</p>{links}")

    def answer(path):
        return next((linked(name) for name in names if f"/{name}" in path), None)

    server, said = crawled(work, serve, {"/": linked("home")}, answer)
    assert work.column("SELECT title FROM pages WHERE duplicate_of IS NULL") == sorted(
        [*names, "home"]
    )
    assert len(server.seen) < 120
    assert "session ids" in said
    work.sitemine("crawl", server.url)
    assert not any(work.json("changes")[kind] for kind in ("added", "removed", "edited"))


def test_session_ids_on_pages_that_show_the_time(work, serve):
    names = ["/tea", "/milk", "/cups"]

    def answer(path):
        name, token = path.partition("?")[0], secrets.token_hex(8) + "a1"
        links = "".join(f'<a href="{to}?s={token}">{to}</a>' for to in names)
        text = f"<p>All about {name}, at {time.time()}.</p>"
        return page(name, body=text + links) if name in ("/", *names) else None

    server, _ = crawled(work, serve, {}, answer)
    assert set(work.column("SELECT title FROM pages WHERE note IS NULL")) == {"/", *names}
    assert len(server.seen) < 80


def test_many_sold_out_products_do_not_make_their_id_a_session(work, serve):
    urls = [f"/{kind}?id={100000 + n}" for n in range(40) for kind in ("item", "reviews")]
    routes = {url: page("Gone" if at < 60 else f"On sale {url}") for at, url in enumerate(urls)}
    crawled(work, serve, {"/": page("Home", *urls), **routes}, lambda path: None)
    assert work.pages == sorted(["/", *urls])


def test_a_real_archive_within_an_endless_calendar_is_whole(work, serve):
    def answer(path):
        if path.startswith("/rates/"):
            day = date.fromisoformat(path[7:])
            is_real = date(2025, 1, 1) <= day <= date(2025, 6, 30)
            text = f"The euro closed at 1.{day.toordinal() % 997}." if is_real else "No data."
            steps = (f"/rates/{day + timedelta(step)}" for step in (-1, 1))
            return page(f"Rates {day}", *steps, body=f"<p>{text}</p>")
        return None

    crawled(work, serve, {"/": page("Home", "/rates/2025-06-30")}, answer)
    notes = work.rows("SELECT DISTINCT text LIKE '%euro%', note FROM pages WHERE depth > 0")
    assert set(notes) == {(1, None), (0, "trap")}
    assert len(work.column("SELECT url FROM pages WHERE text LIKE '%euro%'")) == 181


@pytest.mark.parametrize("address", ["/cal?yr=%Y&mo=%m", "/events/%B-%Y", "/cal/%Y/%m"])
def test_a_calendar_that_checks_its_dates(work, serve, address):
    def answer(path):
        with suppress(ValueError):
            month = datetime.strptime(path, address).replace(tzinfo=UTC)
            steps = ((month + timedelta(days)).replace(day=1) for days in (-1, 32))
            if 1900 <= month.year <= 2999:
                return page(f"{month:%B %Y}", *(step.strftime(address) for step in steps))
        return None

    home = page("Home", date(2026, 1, 1).strftime(address))
    server, said = crawled(work, serve, {"/": home}, answer)
    assert "an endless calendar" in said
    assert work.column("SELECT url FROM pages WHERE note IS NULL") == ["/"]
    work.sitemine("crawl", server.url, "-s", "SITEMINE_TRAP_PAGES=60")
    assert work.json("changes")["added"] == []


def test_a_growing_path_whose_pages_show_a_trail(work, serve):
    def answer(path):
        trail = " > ".join(path.split("/"))
        return page(trail, "guide/", "faq/") if path.startswith("/docs/") else None

    server, said = crawled(work, serve, {"/": page("Home", "/docs/")}, answer)
    assert "a path that keeps growing" in said
    assert len(server.seen) < 120


def test_links_that_carry_the_address_to_return_to(work, serve):
    def answer(path):
        links = (f'<a href="/{to}?next={quote(path, safe="")}">{to}</a>' for to in ("in", "join"))
        return page("Log in", body="".join(links)) if path.startswith(("/in", "/join")) else None

    server, said = crawled(work, serve, {"/": page("Home", "/in?next=%2F")}, answer)
    assert "a path that keeps growing" in said
    assert len(server.seen) < 120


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
