"""What a year of nightly snapshots costs, when 1% of a site's pages change each night."""

import argparse
import json
import random
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import sitemine
from sitemine.features.importing.run import import_pages

_SITE = "https://shop.test"
_TREND = "SELECT started_at, value FROM snapshot_stats WHERE name = 'words' ORDER BY snapshot"


def _page(number: int, version: int) -> str:
    chance = random.Random(f"{number} {version}")
    words = ("".join(chance.choices("abdeiklmnoprstu", k=6)) for _ in range(200))
    html = f'<html lang="en"><title>Item {number}</title><p>{" ".join(words)}'
    return json.dumps({"url": f"{_SITE}/{number or ''}", "html": html})


def _milliseconds(ask: Callable[[], object]) -> float:
    def once() -> float:
        start = time.process_time()
        ask()
        return 1000 * (time.process_time() - start)

    return min(once() for _ in range(5))


def _report(db: Path, night: int) -> None:
    def trend() -> object:
        with closing(sqlite3.connect(db)) as connection:
            return connection.execute(_TREND).fetchall()

    mine = sitemine.open(db)
    asked = {"status": mine.status, "history": lambda: mine.history("/1"), "trend": trend}
    times = ", ".join(f"{name} {_milliseconds(ask):.1f} ms" for name, ask in asked.items())
    print(f"night {night}: {db.stat().st_size / 1e6:.1f} MB, {times}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--nights", type=int, default=365)
    options = parser.parse_args()
    pages, chance = [_page(number, 0) for number in range(options.pages)], random.Random(0)
    with TemporaryDirectory() as folder:
        db, file = Path(folder, "site.db"), Path(folder, "pages.jsonl")
        for night in range(1, options.nights + 1):
            for number in chance.sample(range(options.pages), max(1, options.pages // 100)):
                pages[number] = _page(number, night)
            file.write_text("\n".join(pages))
            import_pages([file], None, {"SITEMINE_DB": db})
            if night in (1, options.nights // 10, options.nights):
                _report(db, night)


if __name__ == "__main__":
    main()
