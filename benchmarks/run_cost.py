"""The CPU time of `sitemine run` on real sites, as a share of another checkout's."""

import argparse
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.costs import crawl
from training import real_sites


def cpu_seconds(url: str, source: Path | None) -> float:
    with TemporaryDirectory() as name:
        db, out = Path(name, "site.db"), Path(name, "report")
        return crawl(url, db, "--out", out, source=source, command="run").cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout of the release to compare with")
    parser.add_argument("sites", nargs="*", default=("postgresql", "freepress"))
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for site in options.sites:
        with real_sites.served(site) as url:
            # In turns, so that other work on the machine falls on both.
            pairs = [
                (cpu_seconds(url, None), cpu_seconds(url, options.other.resolve()))
                for _ in range(options.runs)
            ]
        ours, theirs = map(median, zip(*pairs, strict=True))
        print(f"{site:12}{ours:6.1f} s against {theirs:6.1f} s: {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
