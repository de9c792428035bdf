"""A crawl of 200,000 pages, against one of 20,000."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.costs import crawl
from benchmarks.made_up_site import served

SIZES = (20_000, 200_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=SIZES)
    parser.add_argument("--report", action="store_true", help="through `run`, with every analysis")
    options = parser.parse_args()
    rates = []
    for size in options.sizes:
        with TemporaryDirectory() as folder, served(size) as url:
            db, start = Path(folder, "site.db"), time.monotonic()
            more = ("--out", folder) * options.report
            cost = crawl(url, db, *more, command="run" if options.report else "crawl")
            stored = db.stat().st_size / size / 1000
        rates.append(size / cost.cpu_seconds)
        print(
            f"{size:,} pages: {rates[-1]:.0f} a CPU second, {cost.megabytes:.0f} MB,"
            f" {stored:.1f} kB each, {(time.monotonic() - start) / 60:.1f} minutes"
        )
    print(f"The largest has {rates[-1] / rates[0]:.0%} of the smallest's rate.")


if __name__ == "__main__":
    main()
