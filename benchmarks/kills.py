"""Kill crawls 100 times at seeded random moments, and compare each result with an unbroken one."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.made_up_site import served

KILLS = 100
_QUERIES = (
    "SELECT url, status, title, text, depth, duplicate_of FROM pages",
    "SELECT * FROM links",
    "SELECT url, reason FROM skipped",
)


def rows(db: Path) -> list[list[tuple[object, ...]]]:
    with closing(sqlite3.connect(db)) as connection:
        return [sorted(connection.execute(query), key=repr) for query in _QUERIES]


def is_killed(url: str, db: Path, seconds: float | None) -> bool:
    try:
        command = [sys.executable, "-m", "sitemine", "crawl", url, "--db", str(db)]
        subprocess.run(command, timeout=seconds, check=True, capture_output=True)
    except subprocess.TimeoutExpired:
        return True
    return False


def main() -> None:
    chance = random.Random(0)
    kills = crawls = wrong = 0
    with TemporaryDirectory() as folder, served(1500) as url:
        start = time.monotonic()
        is_killed(url, Path(folder, "unbroken.db"), None)
        whole, expected = time.monotonic() - start, rows(Path(folder, "unbroken.db"))
        while kills < KILLS:
            crawls += 1
            db = Path(folder, f"{crawls}.db")
            # Any moment, from the making of the file to the end of the last transaction.
            while is_killed(url, db, chance.uniform(0.1, 0.9) * whole if kills < KILLS else None):
                kills += 1
            wrong += rows(db) != expected
    print(f"{kills} kills in {crawls} crawls; {wrong} of those differ from the unbroken one.")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
