"""Mapping and describing the OpenJDK API, against crawling it and against a tenth of it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.costs import crawl, sitemine
from training.real_sites import served


def main() -> None:
    with TemporaryDirectory() as folder, served("openjdk") as url:
        whole, tenth = Path(folder, "whole.db"), Path(folder, "tenth.db")
        crawled = crawl(url, whole)
        crawl(url, tenth, "--max-pages", 1000)
        mapped, part = (sitemine("map", "--db", db, "--format", "json") for db in (whole, tenth))
    print(f"crawl: {crawled.cpu_seconds:.1f} CPU seconds")
    print(f"map:   {mapped.cpu_seconds:.1f} CPU seconds, {mapped.megabytes:,.0f} MB")
    print(f"{mapped.cpu_seconds / crawled.cpu_seconds:.2f} of the crawl")
    print(f"{mapped.cpu_seconds / part.cpu_seconds:.1f} times the map of a tenth")


if __name__ == "__main__":
    main()
