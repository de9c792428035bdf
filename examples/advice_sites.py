"""Build the sample blog with a few more pages, a rival of it, and a table of its clicks.

python examples/advice_sites.py FOLDER
"""

import sys
from pathlib import Path

from sample_site import build, read


def main(folder: Path) -> None:
    site, more = read("sample_site"), read("advice_sites")
    build(folder / "ours", site | {kind: site[kind] + more[kind] for kind in ("pages", "posts")})
    build(folder / "theirs", more["rival"])
    (folder / "Pages.csv").write_text(more["clicks"], encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
