"""A crawl of 200,000 pages, against one of 20,000."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.costs import crawl
from benchmarks.made_up_site import served

SIZES = (20_000, 200_000)


def main() -> None:
    rates = []
    for size in SIZES:
        with TemporaryDirectory() as folder, served(size) as url:
            cost = crawl(url, db := Path(folder, "site.db"))
            stored = db.stat().st_size / size / 1000
        rates.append(size / cost.cpu_seconds)
        print(
            f"{size:,} pages: {rates[-1]:.0f} a CPU second, {cost.megabytes:.0f} MB,"
            f" {stored:.1f} kB each"
        )
    print(f"The larger has {rates[1] / rates[0]:.0%} of the smaller's rate.")


if __name__ == "__main__":
    main()
