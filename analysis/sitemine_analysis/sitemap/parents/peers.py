"""Keep the pages of a bare folder together where their parents are a toss-up."""

from collections import defaultdict

import numpy as np

from sitemine_analysis.sitemap.parents.candidates import Candidates
from sitemine_analysis.sitemap.site import Site

_FEWEST_PEERS = 4
_MOST_LOST_PER_PAGE = 1.0


def reunited(
    site: Site, pairs: Candidates, scores: np.ndarray, parents: dict[int, int]
) -> dict[int, int]:
    """A blog's posts fit its home page, its archive and their tags about equally well.

    Each choosing for itself, they would be strewn over all three.
    """
    parents = dict(parents)
    for peers in _strewn(site, parents):
        theirs = np.isin(pairs.child, peers)
        child, parent, score = pairs.child[theirs], pairs.parent[theirs], scores[theirs]
        now = score[parent == np.array([parents[page] for page in child.tolist()])].sum()
        is_common = np.bincount(parent) == len(peers)
        totals = np.where(is_common, np.bincount(parent, score), -np.inf)
        best = int(totals.argmax())
        if now - totals[best] <= _MOST_LOST_PER_PAGE * len(peers) and not _hangs_from(
            best, peers, parents
        ):
            parents |= dict.fromkeys(peers, best)
    return parents


def _strewn(site: Site, parents: dict[int, int]) -> list[list[int]]:
    """The pages of each folder with no index page, if they have several parents, all outside."""
    folders: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for page in sorted(parents):
        if page < len(site) and (folder := site.routes[page][:-1]) not in site.at_route:
            folders[folder].append(page)
    return [
        peers
        for peers in folders.values()
        if len(peers) >= _FEWEST_PEERS
        and len(above := {parents[page] for page in peers}) > 1
        and above.isdisjoint(peers)
    ]


def _hangs_from(page: int, peers: list[int], parents: dict[int, int]) -> bool:
    while page in parents and page not in peers:
        page = parents[page]
    return page in peers
