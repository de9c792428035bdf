"""Memory and time of `sitemine redirects`, as a made-up site grows to 100,000 pages on each side.

One new page in ten has another title, and one in ten an edited text. One in fifty is dropped.
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

SIZES = (10_000, 100_000)
SITEMINE = Path(sys.executable).with_name("sitemine")


def write_sites(path: Path, pages: int) -> dict[str, str]:
    """Returns the true redirects."""
    chance, truth = random.Random(0), {}
    words = ["".join(chance.choices("abdefgiklmnoprstu", k=7)) for _ in range(30_000)]
    with path.open("w") as file:
        for number in range(pages):
            title, text = chance.choices(words, k=4), chance.choices(words, k=150)
            old = f"https://old.test/{number % 100}/{number}"
            versions = [(old, title, text)]
            if number % 50:
                title = chance.choices(words, k=4) if number % 10 == 1 else title
                text = text[:120] + chance.choices(words, k=30) if number % 10 == 2 else text
                truth[old] = f"https://new.test/{'-'.join(title)}"
                versions.append((truth[old], title, text))
            for url, name, body in versions:
                html = f"<title>{' '.join(name)}</title><p>{' '.join(body)}"
                print(json.dumps({"url": url, "html": html}), file=file)
    return truth


def main() -> None:
    for pages in SIZES:
        with TemporaryDirectory() as folder:
            truth = write_sites(Path(folder, "pages.jsonl"), pages)
            subprocess.run([SITEMINE, "import", "pages.jsonl"], cwd=folder, check=True)
            command = ["redirects", "--from", "old.test", "--to", "new.test", "-o", "map.json"]
            with subprocess.Popen([SITEMINE, *command], cwd=folder) as process:
                usage = os.wait4(process.pid, 0)[2]
            rows = json.loads(Path(folder, "map.json").read_bytes())["redirects"]
        right = sum(truth.get(row["from"]) == row["to"] for row in rows)
        print(
            f"{pages:,} pages: {right:,} of {len(truth):,} right, {len(rows) - right} wrong, "
            f"{usage.ru_utime + usage.ru_stime:.0f} CPU s, {usage.ru_maxrss / 1024:,.0f} MB"
        )


if __name__ == "__main__":
    main()
