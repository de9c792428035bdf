"""Describe each list for the model that tells a section's listing from an archive.

A family is one way of sorting a site's items: its categories, its tags, or its months. Every
feature is 0 for a list of which nothing special is known, and such a list is a listing.
"""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from os.path import commonprefix

import numpy as np

from sitemine_analysis.roles.conventions import Address
from sitemine_analysis.roles.features import Features, mean_by, numbered, scaled
from sitemine_analysis.roles.survey import Edge, Survey

_LANGUAGE_LETTERS = 2
_MOST_SUBSECTIONS = 8
_CLEAR_LEAD = 0.5
_MOST = 0.5
_FEW = 0.25
_FEWEST_CATEGORIES = 3
_EXTENSION = re.compile(r"\.\w+$")


class Lists:
    """The pages that list others, with their items. A later page's count for the first."""

    def __init__(
        self,
        survey: Survey,
        addresses: Sequence[Address],
        sequels: Mapping[int, int],
        is_list: np.ndarray,
    ) -> None:
        self._survey, self._addresses, self._is_list = survey, addresses, is_list
        self._size, self._edges = size, edges = len(survey), survey.edges
        first = np.arange(size)
        first[list(sequels)] = list(sequels.values())
        self.is_later = first != np.arange(size)
        self.family = _families(addresses, is_list & ~self.is_later)
        self._members = np.bincount(self.family)[self.family]
        is_entry = edges.have(Edge.ENTRY) & is_list[edges.source] & ~is_list[edges.target]
        pairs = np.unique(first[edges.source[is_entry]] * size + edges.target[is_entry])
        self._holder, self._item = np.divmod(pairs, size)
        self._items = np.bincount(self._holder, minlength=size)
        self._is_back = np.isin(edges.target.astype(np.int64) * size + edges.source, pairs)
        self._is_record = (survey["month"] > 0) | (survey["is_item"] > 0)
        self._sorts = self._sorts_records()

    def features(self, of_pages: Features) -> Features:
        survey, addresses = self._survey, self._addresses
        is_listing_word = np.array([address.has_word("listing") for address in addresses])
        is_archive_word = np.array([a.has_word("archive") for a in addresses]) & ~is_listing_word
        is_dated = of_pages["address.dated"] > 0
        features = {name: values * self._sorts for name, values in self._of_sorting().items()} | {
            "menu.has_it": survey["in_menu"],
            "menu.at_top": survey["atop_menu"],
            "trail.has_it": of_pages["trail.has_it"],
            "rel.category": self._declared(Edge.CATEGORY),
            "rel.tag": self._declared(Edge.TAG),
            "rel.author": self._declared(Edge.AUTHOR),
            "robots.noindex": of_pages["robots.noindex"],
            "canonical.twin": of_pages["canonical.twin"],
            "type.item": of_pages["type.item"],
            "listed.under_heading": of_pages["listed.under_heading_in_kind"],
            "address.dated": is_dated,
            "address.options": of_pages["address.options"],
            "address.numbered": of_pages["address.numbered"],
            "word.archive": is_archive_word,
            "word.listing": is_listing_word,
            "name.repeated": self._repeats_shorter() * self._sorts,
            "entries.of_archives": self._share_of_entries(is_archive_word | is_dated),
        }
        return {name: np.asarray(values, float) for name, values in features.items()}

    def outranked(self, odds: np.ndarray) -> np.ndarray:
        """The share of each family's items that a family with lower odds of an archive has too."""
        holder, item = self._holder, self._item
        of_family = mean_by(self.family, odds)
        may_lead = (self._members > 1) & (of_family < 0)
        best = -_most(self._size, item, (-of_family * may_lead)[holder])
        is_behind = (best[item] < 0) & (of_family[holder] > best[item] + _CLEAR_LEAD)
        return np.asarray(self._in_family(is_behind) * self._sorts * (self._members > 1))

    def declared(self, features: Features) -> np.ndarray:
        """The lists that the authors made part of the site's structure, whatever they look like.

        Such a list is in an item's trail or in the main menu, or its family is the only one that
        sorts the items, and each of them names just one list of it.
        """
        edges = self._edges
        from_item = edges.have(Edge.TRAIL) & ~self._is_list[edges.source]
        in_trail = np.bincount(edges.target, from_item, self._size) > 0
        leads = features["family.outranked"] < _MOST
        in_menu = (features["menu.at_top"] > _MOST) | (leads & (features["menu.has_it"] > _MOST))
        files_any = leads & (self._sorts > _MOST) & (self._members >= _FEWEST_CATEGORIES)
        files_any &= features["back.none"] < _FEW
        files = files_any & (features["back.several"] < _FEW)
        files &= features["rel.author"] + features["items.one_author"] < _MOST
        is_view = features["address.dated"] + features["address.options"] > 0
        found = in_trail | ((in_menu | files) & ~is_view)
        # A category that is no item's first is in no trail, and still a category.
        of_family = (mean_by(self.family, found) > _MOST) & (self.family > 0) & ~is_view
        # Some site builders give a category as `?category=`, with the whole blog as its canonical.
        is_named = files_any & (features["word.listing"] > 0) & (self._items > 0)
        return np.asarray(((found | of_family) & (features["canonical.twin"] == 0)) | is_named)

    def _sorts_records(self) -> np.ndarray:
        """Whether a family holds posts or products, and not the chapters of a manual."""
        edges = self._edges
        is_filed = self._is_back & edges.have(Edge.TAG | Edge.CATEGORY | Edge.AUTHOR)
        is_record = self._is_record | (np.bincount(edges.source, is_filed, self._size) > 0)
        # So is a page that has a card in lists of several families.
        is_card = edges.have(Edge.HEADING) | (edges.have(Edge.PICTURE) & edges.have(Edge.ENTRY))
        is_card &= (self.family * (self._members > 1) > 0)[edges.source]
        cards = np.unique((self.family[edges.source] * self._size + edges.target)[is_card])
        is_record |= np.bincount(cards % self._size, minlength=self._size) > 1
        return np.asarray((2 * self._in_family(is_record[self._item])).clip(max=1))

    def _of_sorting(self) -> Features:
        survey, edges, size, family = self._survey, self._edges, self._size, self.family
        holder, item, is_back = self._holder, self._item, self._is_back
        # An item names its category and not the one above, so count links rather than lists.
        keys, named = np.unique(
            (family[edges.target] * size + edges.source)[is_back], return_counts=True
        )
        covered = np.unique(family[holder] * size + item)
        reach = np.bincount(covered // size, minlength=family.max() + 1)
        widest = _most(size, item, (reach[family] * (self._members > 1))[holder])
        earliest = np.full(size, np.iinfo(np.intc).max)
        among_families = is_back & (self._members[edges.target] > 1)
        np.minimum.at(earliest, edges.source[among_families], edges.order[among_families])
        leads = is_back & (edges.order == earliest[edges.source])

        def of_family(families: np.ndarray) -> np.ndarray:
            return np.asarray((np.bincount(families, minlength=len(reach)) / reach.clip(1))[family])

        return {
            "menu.family": mean_by(family, survey["in_menu"] > 0),
            "trail.family": self._declared(Edge.TRAIL),
            "back.first": of_family(family[edges.target[leads]]),
            "back.several": of_family(keys[named > 1] // size),
            "back.none": 1 - of_family(keys // size),
            "items.missed": self._in_family(
                (1 - reach[family[holder]] / widest[item].clip(1)).clip(0)
            ),
            "items.few": mean_by(family, self._items <= 2) * scaled(self._members - 1, 20),
            "items.one_author": mean_by(family, self._agree(survey["author"])),
            "items.one_month": mean_by(family, self._agree(survey["month"])),
            "items.below_it": self._in_family(self._lie_below()),
            "family.size": scaled((self._members - 8).clip(0), 100),
            "text.introduces": mean_by(family, survey["before_entries"] > 45),
        }

    def _in_family(self, of_pairs: np.ndarray) -> np.ndarray:
        """For each page, the mean over its family's pairs of list and item."""
        families, count = self.family[self._holder], self.family.max() + 1
        sums, sizes = np.bincount(families, of_pairs, count), np.bincount(families, None, count)
        return np.asarray((sums / sizes.clip(1))[self.family])

    def _declared(self, flag: int) -> np.ndarray:
        edges = self._edges
        return mean_by(self.family, np.bincount(edges.target, edges.have(flag), self._size) > 0)

    def _share_of_entries(self, is_counted: np.ndarray) -> np.ndarray:
        edges = self._edges
        is_entry = edges.have(Edge.ENTRY)
        counted = is_entry & (is_counted & self._is_list)[edges.target]
        entries = np.bincount(edges.source, is_entry, self._size)
        return np.asarray(np.bincount(edges.source, counted, self._size) / (1 + entries))

    def _agree(self, values: np.ndarray) -> np.ndarray:
        """Whether a list has several items, all with one value that not the whole site shares."""
        known = values[self._item] > 0
        holder, own = self._holder[known], values[self._item[known]]
        same = np.bincount(holder, own == _most(self._size, holder, own)[holder], self._size)
        varies = len(np.unique(own)) > 1
        return np.asarray((same > 1) & (same == np.bincount(holder, None, self._size)) & varies)

    def _lie_below(self) -> np.ndarray:
        folders = [None if a.is_dated or not a.steps else a.steps for a in self._addresses]
        pairs = zip(self._holder.tolist(), self._item.tolist(), strict=True)
        return np.array(
            [
                self._addresses[item].steps[: len(folders[at] or ())] == folders[at]
                for at, item in pairs
            ],
            bool,
        )

    def _repeats_shorter(self) -> np.ndarray:
        """Whether a list has the title of another, and that one's address with an ending."""
        heads, shortest = self._survey.heads, dict[Hashable, int]()
        repeats = np.zeros(self._size, bool)
        for page in sorted(np.flatnonzero(self._is_list).tolist(), key=lambda p: len(heads[p].url)):
            folder = heads[page].url.partition("?")[0].rpartition("/")[0]
            key = (folder, heads[page].title, self._addresses[page].identity)
            first = shortest.setdefault(key, page)
            stem = _EXTENSION.sub("", heads[first].url)
            repeats[page] = first != page and heads[page].url.startswith(stem)
        return repeats


def _families(addresses: Sequence[Address], is_first: np.ndarray) -> np.ndarray:
    """The lists of one family have the same start to their addresses. Other pages get 0."""
    shared = len(commonprefix([address.steps[:-1] for address in addresses]))  # noqa: RUF071

    def steps_of(address: Address) -> tuple[str, ...]:
        steps = address.steps[shared:]
        return steps[1:] if len(steps) > 1 and len(steps[0]) == _LANGUAGE_LETTERS else steps

    lists = {page: steps_of(addresses[page]) for page in np.flatnonzero(is_first).tolist()}
    own = set(lists.values())
    below = Counter(steps[:-1] for steps in own)

    def key(page: int) -> Hashable:
        address, steps = addresses[page], lists[page]
        if address.is_dated or not (steps or address.parameters):
            return address.is_dated
        # The deepest folder that is no section: /blog/tag/, or /category/ for /category/a/b/.
        folders = (steps[:end] for end in range(len(steps) - 1, 0, -1))
        folder = next((f for f in folders if f not in own or below[f] > _MOST_SUBSECTIONS), None)
        namespace = address.name.partition(":")[0] if ":" in address.name else ""
        return folder or steps[:-1][:1], namespace, tuple(name for name, _ in address.parameters)

    return numbered([None, *(key(p) if p in lists else None for p in range(len(addresses)))])[1:]


def _most(size: int, groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    most = np.zeros(size)
    np.maximum.at(most, groups, values)
    return most
