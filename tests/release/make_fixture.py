"""Write the database of the current format, which every later version must open whole.

python -m tests.release.make_fixture

Run it once for each new format. The file of a released format never changes.
"""

import lzma
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from sitemine.snapshot.choice import choose_crawl
from sitemine.snapshot.saving import save_result
from sitemine.store.database import Database
from sitemine.store.migrate import FORMAT
from tests.support.lists import TREE_PAGE
from tests.support.server import Server, page, redirect
from tests.support.workspace import Workspace

HEAD = '<meta name="keywords" content="green tea, 緑茶"><meta name="description" content="Tea.">'
HEAD += '<meta property="product:price:amount" content="4.50">'
JOBS = '[jobs.nightly]\nquery = "3 best trees for small gardens"\noffline = true\n'


def prose(words, number):
    sentences = (f"This page explains the {word} of batch {number} in full." for word in words)
    return f"<p>{' '.join(sentences)}</p>"


def site():
    """Something for every public table."""
    routes = {"/trees": TREE_PAGE, "/old": redirect("/tea/1")}
    topics = {"tea": ("leaf", "kettle", "café"), "bikes": ("chain", "brake", "wheel")}
    for name, words in topics.items():
        paths = [f"/{name}/{number}" for number in range(1, 9)]
        routes[f"/{name}/"] = page(name.title(), *paths, body=prose(words, 0))
        for number, path in enumerate(paths, 1):
            title = f"{name.title()} {words[number % 3]} {number}"
            routes[path] = page(title, f"/{name}/", "/gone", body=prose(words, number))
    routes["/tea/8"] = page("Bikes wheel 9", "/tea/", body=prose(topics["bikes"], 9))
    routes["/copy"] = routes["/tea/2"]
    routes["/peaks"] = page(
        "The 3 tallest hills",
        body="<h1>The 3 tallest hills</h1><table><tr><th>Rank<th>Hill<th>Height (m)"
        "<tr><td>1<td>Crow Fell<td>610<tr><td>2<td>Long Edge<td>540<tr><td>3<td>Grey Knoll<td>480",
    )
    links = ("/tea/", "/bikes/#none", "/trees", "/peaks", "/old", "/copy", "https://other.test/")
    picture = '<img src="/pot.png" alt="A pot">'
    return routes | {"/": page("Home", *links, head=HEAD, body=picture)}


def fill(work):
    server = Server(site())
    work.sitemine("crawl", server.url)
    server.routes["/tea/3"] = server.routes["/tea/3"].replace("in full", "in brief")
    server.routes["/tea/"] += '<a href="/tea/new">New</a><a href="/bikes/moved">Moved</a>'
    server.routes["/tea/new"] = page("New blends", body=prose(("blend", "tin", "scent"), 9))
    server.routes["/bikes/moved"] = server.routes["/bikes/1"]
    server.routes["/bikes/1"] = redirect("/bikes/moved")
    del server.routes["/bikes/4"]
    work.sitemine("run", server.url, "--extract", "heading=h1")
    server.stop()
    work.sitemine("attach", work.write("a.csv", "Page,Clicks\n/tea/1,12").name, "--name", "search")
    # The site is too small to earn advice, and has no rival.
    one, other = f"{server.url}/tea/1", f"{server.url}/tea/4"
    advice = {
        "competing": {
            "competing_pages": [(1, "Tea", one, url, "Tea", 1, 12, 1, 2) for url in (one, other)]
        },
        "suggest-links": {"suggested_links": [(one, other, "leaf", "The leaf.", 0.9, "Tea", 1)]},
        "gaps": {"gap_pages": [("https://other.test/", 1, "cups", "cup", 0, "ours", one, "Tea")]},
    }
    with Database(work.db) as database:
        for kind, rows in advice.items():
            save_result(database, [choose_crawl(database, None)], kind, {"figure": None}, rows)
    work.sitemine("similar", "/tea/1")
    work.sitemine("schedule", work.write("jobs.toml", JOBS).name, "--once")


def main():
    with tempfile.TemporaryDirectory() as folder:
        work = Workspace(Path(folder))
        fill(work)
        with closing(sqlite3.connect(work.db)) as connection:
            connection.execute("VACUUM")
        assert folder.encode() not in work.db.read_bytes()
        target = Path(__file__).with_name(f"format_{FORMAT}.sqlite.xz")
        with target.open("xb") as file:
            file.write(lzma.compress(work.db.read_bytes()))


if __name__ == "__main__":
    main()
