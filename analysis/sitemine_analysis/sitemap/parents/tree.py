"""From scored pairs to a tree."""

import numpy as np

from sitemine_analysis.sitemap.parents.candidates import Candidates


def best_parents(pairs: Candidates, scores: np.ndarray, root: int) -> dict[int, int]:
    """Give each page its best parent, and open each loop where that loses least.

    This is the first round of Chu, Liu and Edmonds's algorithm. Loops are too rare and too
    short for its further rounds to matter.
    """
    order = np.lexsort((pairs.parent, -scores, pairs.child))
    children, starts = np.unique(pairs.child, return_index=True)
    parents = dict(zip(children.tolist(), pairs.parent[order[starts]].tolist(), strict=True))

    def options(page: int) -> list[tuple[float, int]]:
        own = order[slice(*np.searchsorted(pairs.child, [page, page + 1]))]
        return list(zip(scores[own].tolist(), pairs.parent[own].tolist(), strict=True))

    rooted = {root}
    for start in sorted(parents):
        while (path := _path_up(parents, start, rooted)) and parents[path[-1]] not in rooted:
            loop = path[path.index(parents[path[-1]]) :]
            _, child, parent = min(
                _way_out(parents, page, options(page), loop, rooted) for page in loop
            )
            parents[child] = parent
        rooted.update(path)
    return parents


def _path_up(parents: dict[int, int], page: int, ends: set[int]) -> list[int]:
    path: dict[int, None] = {}
    while page not in ends and page not in path:
        path[page] = None
        page = parents[page]
    return list(path)


def _way_out(
    parents: dict[int, int],
    page: int,
    ranked: list[tuple[float, int]],
    loop: list[int],
    rooted: set[int],
) -> tuple[float, int, int]:
    """What the page loses by its best parent that does not hang from the loop."""
    members = set(loop)
    score, parent = next(
        option for option in ranked if members.isdisjoint(_path_up(parents, option[1], rooted))
    )
    return ranked[0][0] - score, page, parent
