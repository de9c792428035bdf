"""Give each page its parent, and say why and how surely."""

from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from sitemine_analysis.sitemap.model import PlacedBy
from sitemine_analysis.sitemap.parents.candidates import Candidates
from sitemine_analysis.sitemap.parents.scoring import CONTRADICTS, Features, score, weighted
from sitemine_analysis.sitemap.parents.tree import best_parents
from sitemine_analysis.sitemap.profile import Profile

_DECLARATION = 8.0
_SURE_OF_SECTION = 0.4
_SURE_OF_EVIDENCE = 0.5
_EVIDENCE = {
    PlacedBy.BREADCRUMB: ("declared.breadcrumb", "trail.names"),
    PlacedBy.MENU: ("declared.menu",),
    PlacedBy.CATEGORY: ("declared.category", "filed.names", "wider.names"),
    PlacedBy.FOLDER: ("folder.names", "name.names"),
    PlacedBy.NUMBER: ("number.names",),
    PlacedBy.LIST: (
        "list.has",
        "contents.nests",
        "contents.nests_loosely",
        "menu.nests",
        "menu.top_level",
    ),
    PlacedBy.LINK: ("link.down_in_text", "back.share_at_top"),
}


def bound(scores: np.ndarray, features: Features) -> np.ndarray:
    """A parent that goes against a declaration loses more than any model can make up for."""
    return np.asarray(scores - _DECLARATION * features[CONTRADICTS])


class Placement:
    def __init__(self, pairs: Candidates, features: Features, profile: Profile, root: int) -> None:
        self._pairs, self._calibration = pairs, profile.calibration
        unbound = score(features, profile)
        scores = bound(unbound, features)
        self._chances, self._unbound = pairs.chances(scores), pairs.chances(unbound)
        self._evidence = {
            by: np.any([features[name] for name in names], axis=0)
            for by, names in _EVIDENCE.items()
        }
        self.parents = best_parents(pairs, scores, root)
        self._flatten(root)

    def _flatten(self, root: int) -> None:
        """Move a page up until it likely lies in its parent's section, by one way or another."""
        parents, pairs = self.parents, self._pairs

        def above(page: int) -> list[int]:
            path = [page]
            while path[-1] != root:
                path.append(parents[path[-1]])
            return path

        for page in pairs.child[self._is_chosen() & (self._chances < _SURE_OF_SECTION)].tolist():
            paths = [(above(parent), chance) for parent, chance, _ in self.options(page)]
            parents[page] = next(
                parent
                for parent in above(parents[page])
                if sum(chance for path, chance in paths if parent in path) >= _SURE_OF_SECTION
            )

    def _is_chosen(self) -> np.ndarray:
        chosen = np.zeros(self._pairs.size, int)
        chosen[list(self.parents)] = list(self.parents.values())
        return np.asarray(chosen[self._pairs.child] == self._pairs.parent)

    def options(self, page: int) -> list[tuple[int, float, tuple[PlacedBy, ...]]]:
        """Each candidate parent with its chance and its evidence, the likeliest first."""
        rows = range(*np.searchsorted(self._pairs.child, [page, page + 1]))
        return [
            (int(self._pairs.parent[at]), float(self._chances[at]), self._evidence_at(at))
            for at in sorted(rows, key=lambda at: -self._chances[at])
        ]

    def _evidence_at(self, row: int) -> tuple[PlacedBy, ...]:
        return tuple(by for by, flags in self._evidence.items() if flags[row])

    def signs(self) -> tuple[np.ndarray, Features]:
        """The rows of the chosen pairs, and what their confidence is reckoned from."""
        rows = np.flatnonzero(self._is_chosen())
        return rows, {
            "bias": np.ones(len(rows)),
            "odds": logit(self._unbound[rows].clip(0.01, 0.999)),
            **{str(by): flags[rows] for by, flags in self._evidence.items()},
        }

    @cached_property
    def reasons(self) -> dict[int, tuple[PlacedBy, float]]:
        """For each page, the strongest evidence for its parent, and the chance that it is right."""
        rows, signs = self.signs()
        chances = expit(weighted(signs, self._calibration)).round(3).tolist()
        found = dict.fromkeys(self.parents, (PlacedBy.GUESS, 0.0))
        for row, chance in zip(rows.tolist(), chances, strict=True):
            by = next(iter(self._evidence_at(row)), PlacedBy.GUESS)
            is_guess = chance < _SURE_OF_EVIDENCE and not by.is_declared
            found[int(self._pairs.child[row])] = (PlacedBy.GUESS if is_guess else by, chance)
        return found
