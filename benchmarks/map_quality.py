"""Score the maps of real sites that are no manuals, and how well their confidences hold.

python -m benchmarks.map_quality                  the sites that were put aside
python -m benchmarks.map_quality --held-out DIR   the others, each by a profile that never saw it
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

from training import real_sites
from training.real_sites import PUT_ASIDE, SHARED, WEBSITES, path_of

_BANDS = ((0.9, 1.01), (0.7, 0.9), (0.5, 0.7), (0.0, 0.5))


def placements(root: dict[str, Any], truth: Mapping[str, str | None]) -> list[tuple[float, bool]]:
    """Each scored page's confidence, and whether the nearest leader above is its true parent."""

    def below(node: dict[str, Any], leader: str) -> Iterator[tuple[float, bool]]:
        for child in node["children"]:
            own = path_of(child["url"]) if child["url"] else leader
            if child["url"] and truth.get(own):
                yield child["confidence"] or 0, truth[own] == leader
            yield from below(child, own)

    return list(below(root, next(page for page, parent in truth.items() if parent is None)))


def _measure(name: str, profiles: Path | None) -> tuple[dict[str, float], list[tuple[float, bool]]]:
    truth = real_sites.true_parents(name)
    with TemporaryDirectory() as folder:
        found, true = Path(folder, "map.json"), Path(folder, "truth.json")
        true.write_text(json.dumps(truth))
        options = ["--db", real_sites.crawled(name), "-o", found]
        options += ["--profile", profiles / f"{name}.json"] if profiles else []
        subprocess.run([sys.executable, "-m", "sitemine", "map", *map(str, options)], check=True)
        scorer = SHARED / "tools" / "score_sitemap.py"
        scores = json.loads(subprocess.check_output([sys.executable, scorer, true, found]))
        return scores, placements(json.loads(found.read_bytes())["root"], truth)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--held-out", type=Path, metavar="DIR")
    profiles = parser.parse_args().held_out
    sites = {name: _measure(name, profiles) for name in (WEBSITES if profiles else PUT_ASIDE)}
    rows = {name: scores for name, (scores, _) in sites.items()}
    measures = ("ancestor_f1", "coverage")
    rows["mean"] = {key: mean(scores[key] for scores in rows.values()) for key in measures}
    for name, scores in rows.items():
        print(f"{name:16}", *(f"{key} {scores[key]:.3f} " for key in measures))
    placed = [placement for _, own in sites.values() for placement in own]
    for low, high in _BANDS:
        if right := [is_right for confidence, is_right in placed if low <= confidence < high]:
            share = len(right) / len(placed)
            print(f"confidence from {low}: {share:.1%} of placements, {mean(right):.1%} right")


if __name__ == "__main__":
    main()
