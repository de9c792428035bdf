"""Each command's memory for a further page, and its CPU time against that of the import."""

import argparse
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.costs import Cost, sitemine
from benchmarks.news_site import write_site

COMMANDS = (
    "search election",
    "changes",
    "map",
    "clusters",
    "overlap",
    "competing",
    "suggest-links",
    "dig",
    "lists",
    "audit",
    "inventory",
    "similar /sport/0/1.html",
    "export",
    "report",
)


def costs(size: int, commands: list[str], is_busy: bool) -> Iterator[Cost]:
    """The import's, and then each command's on a database that has no saved result."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_site(folder / "news.jsonl", size, is_busy=is_busy)
        yield sitemine("import", folder / "news.jsonl", "--db", folder / "imported.db")
        sitemine("import", folder / "news.jsonl", "--db", folder / "imported.db")
        for command in commands:
            db = shutil.copy(folder / "imported.db", folder / "site.db")
            output = ["--out", folder] * (command == "report")
            yield sitemine(*command.split(), "--db", db, *output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", default=COMMANDS)
    parser.add_argument("--sizes", nargs=2, type=int, default=(2_000, 20_000))
    parser.add_argument("--busy", action="store_true", help="give each page 80 links")
    options = parser.parse_args()
    few, many = options.sizes
    small, large = (list(costs(size, options.commands, options.busy)) for size in (few, many))
    for command, first, second in zip(["import", *options.commands], small, large, strict=True):
        print(
            f"{command.split()[0]:10}{second.megabytes:6.0f} MB"
            f"{1024 * (second.megabytes - first.megabytes) / (many - few):6.1f} kB a further page"
            f"{second.cpu_seconds:7.1f} s{second.cpu_seconds / large[0].cpu_seconds:6.2f} imports"
        )


if __name__ == "__main__":
    main()
