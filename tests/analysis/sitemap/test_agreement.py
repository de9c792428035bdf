import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.sitemap.parents import agreement
from sitemine_analysis.sitemap.parents.tables import NONE


def test_ancestors_are_the_same_however_many_pages_are_held_at_once(monkeypatch):
    monkeypatch.setattr(agreement, "_PAGES_AT_ONCE", 2)
    # Page 4 is under 3 or 2, and each of the others is under the one before.
    guess = csr_array(([1, 1, 1, 0.5, 0.5], ([1, 2, 3, 4, 4], [0, 1, 2, 3, 2])), shape=(5, 5))
    lower, upper = np.array([(4, 0), (1, 0), (4, 2), (3, 0), (0, 3), (NONE, 3)]).T
    assert agreement._chance_above(guess, lower, upper).tolist() == [0.5, 1, 1, 1, 0, 0]
