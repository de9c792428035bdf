"""Crawling an unchanged real site again, against crawling it the first time."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.costs import crawl
from training.real_sites import served


def main() -> None:
    for name in ("python", "django", "postgresql"):
        with TemporaryDirectory() as folder, served(name) as url:
            db = Path(folder, "site.db")
            first, size = crawl(url, db), db.stat().st_size
            second, grown = crawl(url, db), db.stat().st_size
        print(
            f"{name}: {second.cpu_seconds / first.cpu_seconds:.0%} of the CPU,"
            f" {grown / size - 1:.1%} more file"
        )


if __name__ == "__main__":
    main()
