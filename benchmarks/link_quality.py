"""How many of the links that authors made come back among their page's first three suggestions.

    python -m benchmarks.link_quality [SITE ...]

Each page loses one of the links in its prose, and keeps the words. By default the sites are those
that nothing was fitted on.
"""

import argparse
from collections.abc import Mapping, Sequence

from sitemine_analysis.advice.links.suggest import LIKELY, SURE, suggest_links
from sitemine_analysis.trees import Tree
from training import real_sites
from training.hidden_links import UNSEEN, puzzle


def recovered(name: str, trees: Sequence[Tree] = ()) -> tuple[int, int, int]:
    """The links taken out, those that come back for their page, and those for the whole site."""
    candidates, hidden = puzzle(real_sites.corpus(name), seed=0)
    wanted = {candidates.vectors.pages[row].url: urls for row, urls in hidden.items()}
    scores = [
        link.score
        for links in suggest_links(candidates, hidden, LIKELY, trees)
        for link in links[:3]
        if link.target in wanted[link.source]
    ]
    return len(hidden), len(scores), sum(score >= SURE for score in scores)


def report(trees: Mapping[str, Sequence[Tree]]) -> None:
    rows = {name: row for name, own in trees.items() if (row := recovered(name, own))[0]}
    totals = (sum(row[at] for row in rows.values()) for at in range(3))
    print(f"{'':16} links  for the page  for the site")
    for name, (links, found, sure) in (*rows.items(), ("all", totals)):
        print(f"{name:16}{links:6}{found / links:14.2f}{sure / links:14.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="*", default=UNSEEN)
    report(dict.fromkeys(parser.parse_args().sites, ()))


if __name__ == "__main__":
    main()
