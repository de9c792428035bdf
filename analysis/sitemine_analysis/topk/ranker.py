"""Describe each candidate list by size, numbering, share of the page and likeness of its items.

The ranker's scores are log odds against "no list", whose score is 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sitemine_analysis.topk.lines import Line
from sitemine_analysis.topk.traits import Traits, Wording
from sitemine_analysis.topk.trimmer import Groups, Members

_LONGEST_LIST = 1000
_SEVERAL_PAGES = 50
_SAME_OPENING = 12


class Wanted(NamedTuple):
    k: int | None
    """None if the title gives no number."""
    chance: float
    """That the title promises a list, by its words alone."""
    goes_on: bool = False
    """Whether this may be one of several pages of the list."""
    first: int | None = None
    """How many items are asked for, if not all."""

    @property
    def is_certain(self) -> bool:
        return self.chance >= 0.5

    @property
    def sizes(self) -> range:
        """How long the list may be. A title that may mean something else must be kept exactly."""
        if not self.k:
            return range(3, _LONGEST_LIST)
        if not (self.is_certain or (self.goes_on and self.k >= _SEVERAL_PAGES)):
            return range(self.k, self.k + 1)
        return range(2 if self.goes_on else max(2, min(10, round(0.7 * self.k))), 2 * self.k + 4)


def list_features(
    members: Members, odds: np.ndarray, cuts: Sequence[np.ndarray], wanted: Wanted
) -> np.ndarray:
    """A row for each cut. `odds` are the trimmer's."""
    traits, groups, rows = members.traits, Groups(list(map(len, cuts))), np.concatenate(cuts)
    positions, own = members.positions[rows], members.own[rows]
    means = groups.means(own)
    apart = own - means[groups.of_row]
    spreads = np.sqrt(groups.means(apart**2))
    firsts, lasts = positions[groups.starts], positions[groups.lasts]
    covered = traits.main_before[members.ends[rows]] - traits.main_before[positions]
    covered = groups.means(covered) * groups.sizes
    gaps = np.log1p(
        positions[groups.after]
        - positions
        + (positions - positions[groups.before]) * groups.is_last
    )
    keys = (traits.looks, traits.sections, traits.openings, traits.texts)
    shared = np.column_stack([groups.sharing(key[positions]) for key in keys])
    shapes = members.shapes[rows]
    likeness = (shapes * groups.means(shapes)[groups.of_row]).sum(axis=1)
    oddness = ((apart / (spreads[groups.of_row] + 0.2)) ** 2).mean(axis=1)
    left_out = _left_out(traits, positions, groups)
    headline = (traits.levels == 1).argmax()
    return np.column_stack(
        (
            means,
            # Things, unlike tips, have short names with capitals and digits.
            means[:, : len(Wording._fields)] * traits.names_things,
            spreads,
            groups.means(members.setting[rows]),
            groups.means(shared),
            groups.least(shared[:, :2]),
            groups.least(groups.sharing(traits.levels[positions])) == 1,
            groups.least(members.signs[rows]) - groups.means(members.signs[rows]),
            groups.means(likeness),
            groups.least(likeness) - groups.means(likeness),
            np.log1p(-groups.least(-oddness)),
            covered,
            np.sqrt(covered),
            covered - covered.max(),
            traits.main_before[lasts] - traits.main_before[firsts],
            traits.main_before[firsts],
            # With no k to go by, the picks are known by coming early and filling the page.
            np.column_stack((traits.main_before[firsts], covered, *left_out)) * (not wanted.k),
            firsts < headline,
            np.maximum.reduceat(gaps, groups.starts) - groups.means(gaps),
            *_trimming(members, odds, rows, groups, wanted),
            *left_out,
            *_counting(traits.numbers[positions], groups, wanted),
        )
    ).astype(np.float32)


def _trimming(
    members: Members, odds: np.ndarray, rows: np.ndarray, groups: Groups, wanted: Wanted
) -> list[np.ndarray]:
    """How far the cut agrees with the trimmer."""
    families, family = members.groups, members.groups.of_row[rows[groups.starts]]
    kept = odds[rows].clip(-6, 6)
    best = np.add.reduceat(odds.clip(0, 6), families.starts)[family]
    regret = best - np.add.reduceat(kept, groups.starts)
    return [
        groups.means(kept),
        groups.least(kept),
        np.log1p(regret.clip(0)),
        regret / groups.sizes,
        regret < 0.01,
        np.log1p(regret.clip(0))
        * groups.least(~np.isnan(members.traits.numbers[members.positions[rows]])),
        (regret < 0.01) * (groups.sizes == wanted.k),
        (families.sizes[family] == groups.sizes) * (groups.sizes == wanted.k),
        np.log(families.sizes[family] / groups.sizes),
        families.sizes[family] == groups.sizes,
        np.log(rows[groups.lasts] - rows[groups.starts] + 2 - groups.sizes),
    ]


def _left_out(traits: Traits, positions: np.ndarray, groups: Groups) -> list[np.ndarray]:
    """Whether lines that look like the items lie among them, beside them, or go on counting."""
    order = np.argsort(traits.looks, kind="stable")
    turn = np.argsort(order)[positions]
    found = []
    for step, neighbour, is_end in (
        (-1, groups.before, groups.is_first),
        (1, groups.after, groups.is_last),
    ):
        twin = order[(turn + step) % len(order)]
        is_left = (traits.looks[twin] == traits.looks[positions]) & (twin != positions[neighbour])
        counts_on = is_left & (abs(traits.numbers[twin] - traits.numbers[positions]) == 1)
        in_section = is_left & (traits.sections[twin] == traits.sections[positions])
        found += [groups.least(~(flags & is_end)) for flags in (is_left, counts_on, in_section)]
        found += [groups.least(~(is_left & ~is_end)), groups.means(is_left & ~is_end)]
    return found


def _counting(numbers: np.ndarray, groups: Groups, wanted: Wanted) -> list[np.ndarray]:
    counts, k = groups.sizes, wanted.k or 0
    steps = numbers[groups.after] - numbers
    counted = np.maximum(groups.means(steps == 1), groups.means(steps == -1))
    counted *= counts / (counts - 1)
    ends = numbers[groups.starts], numbers[groups.lasts]
    excess = np.log(counts / k).clip(-1.5, 1.5) if k else counts * 0.0
    belief = np.log((wanted.chance + 0.01) / (1.05 - wanted.chance)) * bool(k)
    is_k, ones = counts == k, np.ones(len(counts))
    return [
        ones * (not k),
        ones * wanted.is_certain,
        ones * belief,
        is_k * belief,
        np.log(counts),
        np.log(counts) * (not k),
        is_k,
        is_k * wanted.is_certain,
        is_k * np.log(counts),
        abs(counts - k) == 1,
        excess.clip(0),
        excess.clip(None, 0) * (not wanted.goes_on),
        (counts < k) * wanted.goes_on,
        counted,
        counted > 0.99,
        (counted > 0.5) & groups.least(~np.isnan(numbers)),
        (counted > 0.5) & ~groups.least(~np.isnan(numbers)),
        counted * (excess != 0),
        counted * (not k),
        counted * is_k,
        counted * np.log(counts),
        (ends[0] == 1) | (ends[1] == 1),
        (ends[0] == k) | (ends[1] == k),
        (ends[0] == counts) | (ends[1] == counts),
    ]


def best_supported(
    lines: Sequence[Line], cuts: Sequence[list[int]], scores: np.ndarray, first: int | None
) -> tuple[int, float]:
    """The best cut, and the chance that it or another with the same names is the list.

    A page's summary and its reviews are two cuts with the same names. If only the `first` few
    items are wanted, the rest need not agree.
    """
    odds = np.exp(np.append(scores, 0) - scores.max(initial=0))
    chances, likely = odds / odds.sum(), range(len(cuts))
    named = [[(at, lines[at].label.lower()) for at in cut[:first]] for cut in cuts]

    def agree(one: int, other: int) -> bool:
        if len(named[one]) != len(named[other]):
            return False
        pairs = zip(named[one], named[other], strict=True)
        same = sum(
            a[:_SAME_OPENING] in b or b[:_SAME_OPENING] in a or abs(x - y) == 1
            for (x, a), (y, b) in pairs
        )
        return same >= 0.9 * len(named[one])

    support = {cut: sum(chances[other] for other in likely if agree(cut, other)) for cut in likely}
    best = max(likely, key=lambda cut: support[cut] + chances[cut])
    return best, float(support[best])
