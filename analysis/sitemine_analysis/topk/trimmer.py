"""Judge each line of a family against the others, and cut the family down to its items."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from sitemine_analysis.topk.candidates import Family
from sitemine_analysis.topk.traits import Traits, Wording

_SURELY_NO_ITEM = -5


class Groups:
    """Runs of rows, with sums over each run."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = np.array(sizes)
        self.starts = self.sizes.cumsum() - self.sizes
        self.lasts = self.starts + self.sizes - 1
        self.of_row = np.repeat(np.arange(len(sizes)), self.sizes)
        rows = np.arange(len(self.of_row))
        self.before = np.maximum(rows - 1, self.starts[self.of_row])
        self.after = np.minimum(rows + 1, self.lasts[self.of_row])
        self.is_first, self.is_last = self.before == rows, self.after == rows

    def means(self, values: np.ndarray) -> np.ndarray:
        return np.asarray((np.add.reduceat(values, self.starts, dtype=np.float32).T / self.sizes).T)

    def least(self, values: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(values, self.starts)

    def sharing(self, keys: np.ndarray) -> np.ndarray:
        """For each row, the share of the others in its run that have the same key."""
        _, kinds, counts = np.unique(
            self.of_row * (keys.max() + 1) + keys, return_inverse=True, return_counts=True
        )
        return np.asarray((counts[kinds] - 1) / np.maximum(1, self.sizes - 1)[self.of_row])


class Members:
    """The lines of all of a page's families, a row for each."""

    def __init__(self, traits: Traits, families: Sequence[Family]) -> None:
        self.traits, self.groups = traits, Groups(list(map(len, families)))
        groups, positions = self.groups, np.fromiter(chain.from_iterable(families), np.int64)
        nexts = np.where(groups.is_last, len(traits.lines), positions[groups.after])
        ends, sections = np.minimum(traits.ends[positions], nexts), traits.sections[positions]
        wording, heading = np.split(traits.wording(np.concatenate((positions, sections))), 2)
        self.positions, self.ends, self.shapes = positions, ends, traits.shapes(positions, ends)
        bodies, said, above = (
            traits.bodies(positions, ends),
            Wording(*wording.T),
            Wording(*heading.T),
        )
        self.signs = np.column_stack((said.mean_odds, bodies[:, 0])).astype(np.float32)
        """The two traits that best tell a stray: its words, and how much text it has."""
        self.own = np.column_stack(
            (
                wording,
                bodies,
                traits.main[positions],
                np.log(np.bincount(traits.texts)[traits.texts[positions]]),
                traits.markup[positions],
            )
        ).astype(np.float32)
        self.setting = np.column_stack(
            (
                above.in_title,
                above.repeats_title,
                above.opening_odds,
                above.mean_odds,
                above.least_odds,
                above.has_digit,
                traits.levels[sections] == 1,
                sections == 0,
                traits.texts[positions] != positions,
            )
        ).astype(np.float32)

    def features(self) -> np.ndarray:
        """Nothing here knows k, so the count that the trimmer finds is evidence for the ranker."""
        groups, traits, positions = self.groups, self.traits, self.positions
        apart = self.own - groups.means(self.own)[groups.of_row]
        spread = np.sqrt(groups.means(apart**2))[groups.of_row]
        sizes = groups.sizes[groups.of_row]
        likeness = (self.shapes * groups.means(self.shapes)[groups.of_row]).sum(axis=1)
        likeness = (likeness * sizes - 1) / np.maximum(1, sizes - 1)
        fit = np.column_stack(
            (
                likeness,
                ((apart / (spread + 0.2)) ** 2).mean(axis=1),
                *map(groups.sharing, (traits.looks[positions], traits.sections[positions])),
                *map(groups.sharing, (traits.openings[positions], traits.texts[positions])),
                self.signs,
            )
        )
        usual_fit = groups.means(fit)[groups.of_row]
        neighbours = []
        for other, is_end in ((groups.before, groups.is_first), (groups.after, groups.is_last)):
            neighbours += [
                is_end,
                (fit - usual_fit)[other] * ~is_end[:, None],
                (self.shapes * self.shapes[other]).sum(axis=1) - likeness,
                abs(traits.numbers[positions] - traits.numbers[positions[other]]) == 1,
                traits.sections[positions] != traits.sections[positions[other]],
                np.log1p(abs(positions - positions[other])),
            ]
        position = (np.arange(len(positions)) - groups.starts[groups.of_row] + 0.5) / sizes
        return np.column_stack(
            (
                self.own,
                apart,
                abs(apart / (spread + 0.2)),
                self.setting,
                self.setting - groups.means(self.setting)[groups.of_row],
                fit,
                fit - usual_fit,
                *neighbours,
                np.log(sizes),
                position,
                abs(position - 0.5),
                traits.main_before[positions],
            )
        ).astype(np.float32)

    def cuts(self, odds: np.ndarray, k: int | None, sizes: range) -> list[np.ndarray]:
        """The rows of each way to trim each family, given each row's log odds of being an item."""
        found: dict[bytes, np.ndarray] = {}
        for start, size in zip(
            self.groups.starts.tolist(), self.groups.sizes.tolist(), strict=True
        ):
            for cut in _cuts(odds[start : start + size], k):
                if len(cut) in sizes and odds[start + cut].min() > _SURELY_NO_ITEM:
                    found.setdefault(self.positions[start + cut].tobytes(), start + cut)
        return list(found.values())


def _cuts(odds: np.ndarray, k: int | None) -> Iterator[np.ndarray]:
    yield np.arange(len(odds))
    yield np.flatnonzero(odds > 0)
    # The unbroken stretch with the greatest sum.
    sums = np.concatenate(([0], odds.cumsum()))
    end = (sums - np.minimum.accumulate(sums)).argmax()
    yield np.arange(sums[: end + 1].argmin(), end)
    if k and len(odds) > k:
        yield np.sort(np.argsort(-odds, kind="stable")[:k])
        yield (sums[k:] - sums[:-k]).argmax() + np.arange(k)
