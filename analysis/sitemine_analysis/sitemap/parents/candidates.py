"""The few pages that could be each page's parent."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.sitemap.model import PlacedBy
from sitemine_analysis.sitemap.parents.survey import Survey
from sitemine_analysis.sitemap.parents.tables import NONE, values_at
from sitemine_analysis.text.names import name_key

_FEWEST_IN_INDEX = 12
_SHARE_IN_INDEX = 0.25
_FEWEST_SECTIONS = 2
_FEWEST_SORTED_ANEW = 5


@dataclass(frozen=True, slots=True)
class Candidates:
    """Pairs in order of child. The root is a candidate for every other page."""

    child: np.ndarray
    parent: np.ndarray
    size: int

    def at(self, matrix: csr_array) -> np.ndarray:
        return values_at(matrix, self.child, self.parent)

    def matrix(self, values: np.ndarray) -> csr_array:
        return csr_array((values, (self.child, self.parent)), shape=(self.size, self.size))

    def products(self, of_child: np.ndarray, of_parent: np.ndarray) -> np.ndarray:
        """The dot product of each pair's rows, a few at a time to spare memory."""
        parts = np.array_split(np.arange(len(self.child)), len(self.child) // 10_000 + 1)
        rows = ((of_child[self.child[at]], of_parent[self.parent[at]]) for at in parts)
        return np.concatenate([np.einsum("ij,ij->i", *both) for both in rows])

    def most(self, values: np.ndarray) -> np.ndarray:
        """For each pair, the greatest value among its child's pairs."""
        most = np.full(self.size, -np.inf)
        np.maximum.at(most, self.child, values)
        result: np.ndarray = most[self.child]
        return result

    def shares(self, values: np.ndarray) -> np.ndarray:
        """Each value as a share of its child's total."""
        totals = np.bincount(self.child, values, self.size)[self.child]
        result: np.ndarray = values / np.maximum(totals, 1e-12)
        return result

    def chances(self, scores: np.ndarray) -> np.ndarray:
        return self.shares(np.exp(scores - self.most(scores)))


def find_candidates(survey: Survey) -> Candidates:
    pages = np.arange(survey.size)
    named = [*survey.pointers.values(), survey.previous, np.full(survey.size, survey.home)]
    pairs = [(pages, parents) for parents in named]
    pairs += [claims.nonzero() for claims in survey.declared.by_source.values()]
    in_trails = [(page, s) for page, own in enumerate(survey.trails) for t in own for s in t[-4:]]
    steps = np.array(in_trails, int).reshape(-1, 2)
    pairs.append((steps[:, 0], steps[:, 1]))
    mutual = survey.linked.multiply(survey.back)
    for matrix, most in (
        (survey.listed_by, 7),
        (survey.cited, 3),
        (mutual, 3),
        (survey.back_at_top, 3),
        (survey.back_alone, 3),
        (survey.back_in_template, 2),
    ):
        pairs.append(likeliest(survey, matrix, most).nonzero())
    child, parent = survey.listed_whole.nonzero()
    lengths = survey.listed_whole.sum(axis=0)[parent]
    of_folder = values_at(survey.listed_of_folder, survey.folder[child], parent)
    for merit in (lengths, of_folder**2 / lengths):
        pairs.append(_largest(csr_array((merit, (child, parent)), shape=mutual.shape), 3).nonzero())
    votes = (
        survey.nested_in_menu,
        survey.nested_in_text,
        survey.nested_loosely,
        survey.under_label,
    )
    pairs += [_largest(matrix, 3).nonzero() for matrix in votes]

    child, parent = (np.concatenate(side).astype(np.int64) for side in zip(*pairs, strict=True))
    size = survey.size + 1
    sequels = list(survey.sequels)
    possible = (parent != child) & ~np.isin(parent, [NONE, *sequels])
    is_named = np.any(
        [survey.pointers[signal][child] == parent for signal in ("trail", "folder", "name")], axis=0
    )
    is_named |= (values_at(survey.declared.allowed, child, parent) > 0) | (parent == survey.home)
    possible &= is_named | (
        (values_at(_yielding(survey), child, parent) == 0) & ~_indexes(survey)[parent]
    )
    keys = (child * size + parent)[possible & ~np.isin(child, [survey.home, *sequels])]
    return Candidates(*np.divmod(np.unique(keys), size), size)


def _yielding(survey: Survey) -> csr_array:
    """Pairs that only look like child and parent.

    A category is not under its own post, nor under a listing with a teaser of that. And an item is
    not right under a listing if another one, which is declared to lie below that, has it too.
    """
    items = survey.declared.by_source[PlacedBy.CATEGORY].T.multiply(survey.is_item)
    inner = csr_array(survey.declared.allowed.multiply(survey.is_listing[:, None]))
    return csr_array(items + items @ survey.listed_by + survey.listed_whole @ inner)


def _indexes(survey: Survey) -> np.ndarray:
    """The pages that list what has its place elsewhere. They adopt none of it.

    One kind lists much of the site, and most of its top sections. The other sorts some of the top
    sections anew, as a tree of classes does, and they know nothing of it.
    A page called "Site map" is one too.
    """
    listed = (survey.listed_whole + survey.listed_deeper).sign()
    top = (survey.listed_whole + survey.atop_menu).sign()[:, [survey.home]].toarray().ravel()
    lengths, of_top = listed.sum(axis=0), listed.T @ top
    is_index = lengths >= max(_FEWEST_IN_INDEX, _SHARE_IN_INDEX * survey.size)
    is_index &= of_top >= np.maximum(_FEWEST_SECTIONS, (top.sum() - top) / 2)
    is_known = listed.multiply(survey.linked.T).sum(axis=0) > 0
    is_index |= (of_top == lengths) & (lengths >= _FEWEST_SORTED_ANEW) & ~is_known
    is_index[survey.home] = False
    # A blog's listing has the posts that the home page has, and gives each a headline.
    entries = survey.entries
    is_teaser = survey.own & (entries.is_heading | survey.is_item[entries.page])
    teasers = survey.flags(entries.page, entries.source, is_teaser).sum(axis=0)
    is_site_map = survey.padded(name_key(t) == "sitemap" for t in survey.site.titles.pages) > 0
    return np.asarray(is_index & (2 * teasers < lengths) | is_site_map)


def likeliest(survey: Survey, matrix: csr_array, most: int) -> csr_array:
    """Keep a few pairs of each child, by a rough guess. A popular page has thousands."""
    child, parent = matrix.nonzero()
    signs = (survey.listed_whole, survey.listed_by_title, survey.back, survey.back_at_top)
    breadth = np.log1p(matrix.sum(axis=0))
    guess = (
        10
        + sum(values_at(sign, child, parent) for sign in signs)
        + (survey.folder[child] == survey.folder[parent])
        - values_at(survey.listed_by, parent, child)
        - 0.05 * breadth[parent]
    )
    return _largest(csr_array((guess, (child, parent)), shape=matrix.shape), most).sign()


def _largest(matrix: csr_array, most: int) -> csr_array:
    cells = matrix.tocoo()
    order = np.lexsort((cells.col, -cells.data, cells.row))
    kept = order[np.arange(len(order)) - matrix.indptr[cells.row[order]] < most]
    return csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), shape=matrix.shape)
