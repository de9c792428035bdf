"""Pages per CPU second and peak memory, of sitemine and its peers on three manuals and a newspaper.

The baseline is an earlier commit of sitemine, by default the first release.
"""

import argparse
import compileall
import sqlite3
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

from benchmarks.costs import Cost, cost_of, crawl
from training.real_sites import served

# The shorter a run, the more its time varies.
ROUNDS = {"postgresql": 9, "python": 3, "openjdk": 1, "freepress": 3}
PEERS = ("scrapy", "crawlee", "floor")
MOST_PAGES = 3000
FIRST_RELEASE = "b7c1259"
ROOT = Path(__file__).parents[1]


def one_round(
    url: str, folder: Path, baseline: Path, peers: Sequence[str], *, is_cut: bool
) -> Iterator[tuple[str, int, Cost]]:
    """Each crawler's count of pages and its cost. The peers fetch the pages that sitemine did."""
    limit = ["--max-pages", MOST_PAGES] * is_cut
    for name, source in (("baseline", baseline), ("sitemine", None)):
        cost = crawl(url, folder / f"{name}.db", *limit, source=source)
        with closing(sqlite3.connect(folder / f"{name}.db")) as connection:
            urls = [
                url for (url,) in connection.execute("SELECT url FROM pages WHERE status = 200")
            ]
        yield name, len(urls), cost
    (folder / "urls.txt").write_text("\n".join(urls))
    for peer in peers:
        cost = cost_of([sys.executable, "-m", "benchmarks.peer_crawlers", peer, url, folder])
        yield peer, int((folder / "count").read_text()), cost


def measure(site: str, baseline: Path, peers: Sequence[str]) -> dict[str, float]:
    """Print the median rates and the highest memory, and return our ratio to each other crawler."""
    runs: defaultdict[str, list[tuple[int, Cost]]] = defaultdict(list)
    with served(site) as url:
        for _ in range(ROUNDS[site]):
            with TemporaryDirectory() as folder:
                costs = one_round(url, Path(folder), baseline, peers, is_cut=site == "openjdk")
                for name, pages, cost in costs:
                    runs[name].append((pages, cost))
    rates = {name: median(n / cost.cpu_seconds for n, cost in own) for name, own in runs.items()}
    for name, own in runs.items():
        print(
            f"{site:11}{name:9}{own[0][0]:6,} pages{rates[name]:7.1f} a CPU second"
            f"{max(cost.megabytes for _, cost in own):6.0f} MB"
            f"{rates['sitemine'] / rates[name]:7.2f}×",
            flush=True,
        )
    return {name: rates["sitemine"] / rate for name, rate in rates.items() if name != "sitemine"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="*", default=list(ROUNDS))
    parser.add_argument("--baseline", default=FIRST_RELEASE, metavar="COMMIT")
    parser.add_argument("--peers", nargs="*", default=PEERS, choices=PEERS)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", options.baseline], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        # An installed package has its bytecode, as the peers do. A checkout may not.
        for source in (ROOT, Path(folder)):
            for package in ("sitemine", "analysis"):
                compileall.compile_dir(source / package, quiet=1)
        ratios = [measure(site, Path(folder), options.peers) for site in options.sites]
    for name in ratios[0]:
        mean = geometric_mean(of_site[name] for of_site in ratios)
        print(f"Geometric mean against {name}: {mean:.2f}×")


if __name__ == "__main__":
    main()
