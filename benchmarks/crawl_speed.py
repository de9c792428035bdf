"""Pages per CPU second and peak memory, of sitemine and its peers on three real sites."""

import compileall
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

from benchmarks.costs import Cost, cost_of, crawl
from training.real_sites import served

# The shorter a run, the more its time varies.
ROUNDS = {"postgresql": 9, "python": 3, "openjdk": 1}
PEERS = ("scrapy", "crawlee", "floor")
MOST_PAGES = 3000


def one_round(url: str, folder: Path, *, is_cut: bool) -> Iterator[tuple[str, int, Cost]]:
    """Each crawler's count of pages and its cost. The peers fetch the pages that sitemine did."""
    cost = crawl(url, folder / "site.db", *(["--max-pages", MOST_PAGES] * is_cut))
    with closing(sqlite3.connect(folder / "site.db")) as connection:
        urls = [row[0] for row in connection.execute("SELECT url FROM pages WHERE status = 200")]
    (folder / "urls.txt").write_text("\n".join(urls))
    yield "sitemine", len(urls), cost
    for peer in PEERS:
        cost = cost_of([sys.executable, "-m", "benchmarks.peer_crawlers", peer, url, folder])
        yield peer, int((folder / "count").read_text()), cost


def measure(site: str) -> float:
    """Print the median rates and the highest memory, and return the ratio to plain Scrapy."""
    runs: defaultdict[str, list[tuple[int, Cost]]] = defaultdict(list)
    with served(site) as url:
        for _ in range(ROUNDS[site]):
            with TemporaryDirectory() as folder:
                for name, pages, cost in one_round(url, Path(folder), is_cut=site == "openjdk"):
                    runs[name].append((pages, cost))
    rates = {name: median(n / cost.cpu_seconds for n, cost in own) for name, own in runs.items()}
    for name, own in runs.items():
        print(
            f"{site:11}{name:9}{own[0][0]:6,} pages{rates[name]:7.1f} a CPU second"
            f"{max(cost.megabytes for _, cost in own):6.0f} MB"
            f"{rates['sitemine'] / rates[name]:7.2f}×",
            flush=True,
        )
    return rates["sitemine"] / rates["scrapy"]


def main() -> None:
    # An installed package has its bytecode, as the peers do. A checkout may not.
    for package in ("sitemine", "analysis"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    ratios = [measure(site) for site in sys.argv[1:] or ROUNDS]
    print(f"Geometric mean against plain Scrapy: {geometric_mean(ratios):.2f}×")


if __name__ == "__main__":
    main()
