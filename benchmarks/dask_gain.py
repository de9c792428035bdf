"""What two workers, local or of Dask, gain for the report on one large site."""

import argparse
import os
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import LocalCluster

from benchmarks.costs import sitemine
from benchmarks.news_site import write_site

_VIEWS = ("sections", "clusters", "cluster_pages", "overlap_pages", "dig_edges", "findings")


def results(db: Path) -> list[object]:
    with closing(sqlite3.connect(db)) as connection:
        return [connection.execute(f"SELECT * FROM {view}").fetchall() for view in _VIEWS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", type=int, default=20_000)
    size = parser.parse_args().size
    workers = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with TemporaryDirectory() as name, workers:
        folder = Path(name)
        write_site(folder / "news.jsonl", size)
        sitemine("import", folder / "news.jsonl", "--db", folder / "imported.db")
        cores, dask = os.sched_getaffinity(0), ("--scheduler", workers.scheduler_address)
        for way, options in (("alone", ()), ("local", ()), ("dask", dask)):
            os.sched_setaffinity(0, {min(cores)} if way == "alone" else cores)
            db, start = shutil.copy(folder / "imported.db", folder / f"{way}.db"), time.monotonic()
            cost = sitemine("report", "--db", db, "--out", folder, *options)
            print(
                f"{way}: {cost.cpu_seconds:.0f} s of CPU, {cost.megabytes:.0f} MB, "
                f"{time.monotonic() - start:.0f} s in all",
                flush=True,
            )
        alone, *spread = (results(folder / f"{way}.db") for way in ("alone", "local", "dask"))
        print("Equal results:", spread == [alone, alone])


if __name__ == "__main__":
    main()
