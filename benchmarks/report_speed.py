"""The report's size, and how long Chromium takes to open, filter, sort and search it."""

import argparse
import re
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks import made_up_site
from benchmarks.costs import crawl, sitemine
from training import real_sites

# Types, and waits until the browser has drawn the answer.
_TYPE = """async (box, text) => {
    box.value = text;
    box.dispatchEvent(new Event("input"));
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
}"""


def steps(tab: Page, report: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    view = tab.get_by_role("region")

    def show(name: str, awaited: str) -> None:
        tab.goto(f"{report.as_uri()}#{name}")
        tab.locator(f"#view-{name} {awaited}").first.wait_for()

    def search() -> None:
        show("search", "input")
        view.get_by_role("searchbox").fill("bal")
        view.get_by_text(re.compile(r"^[\d,]+ pages?$")).first.wait_for()

    yield "open at the table of pages", lambda: show("pages", "tbody tr")
    yield "first filter", lambda: view.get_by_role("searchbox").evaluate(_TYPE, "a")
    yield "next filter", lambda: view.get_by_role("searchbox").evaluate(_TYPE, "al")
    yield "sort", lambda: view.locator("th button").first.evaluate("head => head.click()")
    yield "first search", search


def measure(report: Path) -> None:
    print(f"{report.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, step in steps(tab, report):
            start = time.perf_counter()
            step()
            print(f"{name}: {time.perf_counter() - start:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--made-up", type=int, metavar="PAGES", help="in place of the OpenJDK API")
    size = parser.parse_args().made_up
    site = made_up_site.served(size) if size else real_sites.served("openjdk")
    with TemporaryDirectory() as folder, site as url:
        crawl(url, db := Path(folder, "site.db"))
        sitemine("report", "--db", db, "--out", folder)
        measure(Path(folder, "index.html"))


if __name__ == "__main__":
    main()
