"""Pages per CPU second and peak memory, of sitemine and its peers on three real sites."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from benchmarks.costs import cost_of, crawl
from training.real_sites import served

SITES = ("postgresql", "python", "openjdk")
PEERS = ("scrapy", "crawlee", "floor")
MOST_PAGES = 3000


def measure(url: str, folder: Path, *, is_cut: bool) -> dict[str, tuple[float, float]]:
    cost = crawl(url, folder / "site.db", *(["--max-pages", MOST_PAGES] * is_cut))
    with closing(sqlite3.connect(folder / "site.db")) as connection:
        urls = [row[0] for row in connection.execute("SELECT url FROM pages WHERE status = 200")]
    (folder / "urls.txt").write_text("\n".join(urls))
    results = {"sitemine": (len(urls) / cost.cpu_seconds, cost.megabytes)}
    for peer in PEERS:
        cost = cost_of(
            [sys.executable, "-m", "benchmarks.peer_crawlers", peer, url, MOST_PAGES, folder]
        )
        results[peer] = (int((folder / "count").read_text()) / cost.cpu_seconds, cost.megabytes)
    return results


def main() -> None:
    ratios = []
    for site in sys.argv[1:] or SITES:
        with TemporaryDirectory() as folder, served(site) as url:
            results = measure(url, Path(folder), is_cut=site == "openjdk")
        ours = results["sitemine"][0]
        for name, (rate, megabytes) in results.items():
            print(
                f"{site:11}{name:9}{rate:6.1f} pages/s{megabytes:6.0f} MB{ours / rate:6.2f}×",
                flush=True,
            )
        ratios.append(ours / results["scrapy"][0])
    print(f"Geometric mean against plain Scrapy: {geometric_mean(ratios):.2f}×")


if __name__ == "__main__":
    main()
