"""What a site's breadcrumbs, menus and categories declare of each page's parent.

What they declare, and do not contradict, stands. The model chooses only among rival declarations,
and for the pages that have none. Its score without that bond gives the confidence, so a declaration
that everything else speaks against is followed but not trusted.
"""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.sitemap.model import PlacedBy
from sitemine_analysis.sitemap.parents.evidence import Evidence
from sitemine_analysis.sitemap.parents.tables import NONE, counts

_SHARE_OF_RIVAL = 0.3
_SITE_WIDE = 0.5
_FEWEST_MENUS = 3


class Declarations:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._is_root = np.arange(evidence.size + 1) == evidence.home
        trail, nested = self._by_trails(), self._by_menus()
        folder = self._pointed("folder").multiply(~self._is_root)
        # A manual's page may link to its index as a post does to its category.
        filed = self._pointed("filed")
        category = csr_array(filed.multiply(evidence.is_item[:, None]))
        category += self._pointed("wider").multiply(_has_any(category.T))
        at_top = evidence.atop_main_menu >= _SITE_WIDE * evidence.size
        top = _unless(
            self._counted([(p, evidence.home) for p in np.flatnonzero(at_top).tolist()]), nested
        )
        # A post that the authors put atop their menu belongs there.
        category = _unless(category, top)
        self.by_source = {
            PlacedBy.BREADCRUMB: trail,
            PlacedBy.MENU: nested + top,
            PlacedBy.CATEGORY: category,
        }
        # Many themes show "Home > This page" on whatever has no parent in their database.
        below_top = (trail.multiply(~self._is_root) + self._pointed("up")).sign()
        # "Home > Shop > Mug" yields to the mug's category, if that lies in the shop.
        within = (trail + nested + folder).multiply(~_has_any(category.T).T)
        refined = category.multiply(below_top @ (within + (trail + nested) @ within).T).sign()
        below_top = refined + _unless(below_top, refined)
        # A menu repeats pages, and a trail that only its growth reveals may be one of several. An
        # address declares nothing, nor does a link to a listing, but they may contradict these.
        weak = nested + top + _unless(self._pointed("trail").multiply(~self._is_root), trail)
        rival = _unless(folder + filed.multiply(~evidence.is_item[:, None]), trail + category)
        others = _unless(trail + category + weak + rival.multiply(_has_any(weak)), below_top)
        # It may contradict a trail too, on a site where the two mostly agree.
        both = folder.multiply(_has_any(below_top))
        agree = 2 * both.multiply(below_top).sum() > both.sum()
        self.allowed = csr_array(below_top + both * agree + others).sign()
        self.allowed.eliminate_zeros()
        """A page with any parent here can have no other."""

    def _pointed(self, signal: str) -> csr_array:
        parents = self._evidence.pointers[signal]
        return self._evidence.flags(np.arange(len(parents)), parents, np.ones(len(parents)))

    def _by_trails(self) -> csr_array:
        """A page's own word goes before what the trails that pass through it say."""
        evidence, home = self._evidence, self._evidence.home
        trails = [
            (page, steps) for page, own in enumerate(evidence.declared_trails) for steps in own
        ]
        last = self._counted([(page, steps[-1]) for page, steps in trails if steps[-1] != home])
        own = (last + self._pointed("up")).sign()
        passing = [
            (low, high) for _, steps in trails for high, low in pairwise(steps) if low != home
        ]
        votes = self._counted(passing)
        return own + _unless(_frequent(votes, votes.sum(axis=1)), own)

    def _by_menus(self) -> csr_array:
        """The first entry under a heading leads the others if it is their overview."""
        evidence = self._evidence
        under_label = evidence.under_label.sign()
        introduced = under_label.multiply((evidence.cited + self._pointed("folder")).sign())
        others = under_label.sum(axis=0)
        leads = (others > 1) & (2 * introduced.sum(axis=0) > others)
        nested, led = (
            _frequent(
                votes.multiply(votes >= min(_FEWEST_MENUS, evidence.size / 2)), evidence.menus_with
            )
            for votes in (evidence.nested_in_menu, evidence.under_label.multiply(leads))
        )
        # A teaser in a menu may show its category below it.
        is_filed = np.append(evidence.pointers["filed"] != NONE, False) & evidence.is_item
        nested -= nested.multiply(evidence.is_listing[:, None]).multiply(is_filed)
        return csr_array(nested + _unless(led, nested))

    def _counted(self, pairs: list[tuple[int, int]]) -> csr_array:
        child, parent = np.array(pairs, int).reshape(-1, 2).T
        return counts(self._evidence.size + 1, child, parent, np.ones(len(child)))


def _has_any(claims: csr_array) -> np.ndarray:
    return np.asarray(claims.sum(axis=1) > 0)[:, None]


def _unless(claims: csr_array, stronger: csr_array) -> csr_array:
    """Without the claims on pages that `stronger` has one on."""
    return csr_array(claims.multiply(~_has_any(stronger)))


def _frequent(votes: csr_array, totals: np.ndarray) -> csr_array:
    """Flags for each page's parents, but for those that few of its votes are for."""
    shares = csr_array(votes.multiply(1 / totals.clip(1)[:, None]))
    return csr_array(shares >= _SHARE_OF_RIVAL, dtype=np.float32)
