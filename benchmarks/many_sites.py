"""Time and peak memory of one crawl of many small sites, against a tenth as many."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.costs import sitemine
from benchmarks.small_sites import small_sites

COUNTS = (500, 5000)
PAGES = 5


def main() -> None:
    seconds_a_site = []
    for count in COUNTS:
        with small_sites(count, pages=PAGES) as urls, TemporaryDirectory() as folder:
            (file := Path(folder, "urls.txt")).write_text("\n".join(urls))
            cost = sitemine("crawl", "--urls", file, "--db", Path(folder, "sites.db"))
        seconds_a_site.append(cost.cpu_seconds / count)
        print(f"{count:6,} sites{cost.cpu_seconds:7.1f} CPU seconds{cost.megabytes:6.0f} MB")
    print(
        f"CPU for each site, the larger crawl against the smaller: "
        f"{seconds_a_site[1] / seconds_a_site[0]:.2f}×"
    )


if __name__ == "__main__":
    main()
