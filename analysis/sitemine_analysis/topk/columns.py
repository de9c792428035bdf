"""What a table's columns hold, and which of its rows are things to rank."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from sitemine_analysis.topk import lexicon
from sitemine_analysis.topk.grid import Grid
from sitemine_analysis.topk.meanings import meanings
from sitemine_analysis.topk.quantities import Language, read_column
from sitemine_analysis.topk.regions import is_country, is_region

RANK_HEADER = re.compile(r"(?i)\W*(?:\d{4} )?(?:rank\w*|no|nr|#|pos\w*|place|platz|rang)\b|#")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
DATE_WORDS = meanings(" ".join(lexicon.DATES))

_NAME_HEADERS = meanings("name title")
_LONGEST_NAME = 90
_ROWS_COMPARED = 40


class Columns:
    def __init__(self, grid: Grid, written: Language) -> None:
        self.grid, self.headers = grid, list(map(meanings, grid.spelled))
        self._texts = [[row[at].text for row in grid.rows] for at in range(len(grid.columns))]
        read = [read_column(texts, written) for texts in self._texts]
        self.values, self.doubts = [n.values for n in read], [n.doubt for n in read]
        self.years = [list(map(int, YEAR.findall(name))) for name in grid.columns]
        numeric = [
            at
            for at, texts in enumerate(self._texts)
            if _filled(self.values[at])
            >= max(2, 0.6 * sum(any(map(str.isalnum, t)) for t in texts))
        ]
        self.rank = next(
            (at for at in numeric if at < 2 and RANK_HEADER.match(grid.columns[at])), None
        )
        self.numeric = [at for at in numeric if at != self.rank]

    @cached_property
    def dates(self) -> list[int]:
        """The columns of years or dates."""
        return [
            at
            for at in self.numeric
            if self.headers[at] & DATE_WORDS or at == 0
            if 2 * sum(1000 < (value or 0) < 2200 for value in self.values[at])
            > len(self.grid.rows)
        ]

    def name_column(self, head: frozenset[str]) -> int | None:
        """`head` names the things that are asked for."""
        if head & DATE_WORDS and self.dates:
            return self.dates[0]
        scores: dict[int, float] = {}
        for at, header in enumerate(self.headers):
            texts = list(filter(None, self._texts[at]))
            is_text = at not in (*self.numeric, self.rank) and len(texts) > 0.7 * len(
                self.grid.rows
            )
            if (
                is_text
                and not are_measures(texts)
                and sum(map(len, texts)) < _LONGEST_NAME * len(texts)
            ):
                distinct = len(set(texts)) / len(texts)
                fits = 2 * bool(head & header) + 1.5 * bool(_NAME_HEADERS & header)
                scores[at] = fits * (distinct > 0.5) + 2 * distinct - 0.3 * len(scores)
        return max(scores, key=lambda at: scores[at], default=None)

    def things(self, name_column: int, whole: frozenset[str]) -> list[int]:
        """The rows less totals, regions among countries, and the `whole` that they are parts of."""
        names = self._texts[name_column]
        countries = sum(map(is_country, names[:_ROWS_COMPARED]))
        of_countries = 2 * countries > len(names[:_ROWS_COMPARED])
        ranks = [] if self.rank is None else self.values[self.rank]
        is_ranked, sums = _filled(ranks) > 0.6 * len(names), self._sums()

        def is_thing(at: int, name: str) -> bool:
            if is_ranked:
                return ranks[at] is not None and not (of_countries and is_region(name))
            if of_countries:
                is_whole = is_region(name)
            else:
                is_whole = at in (0, len(names) - 1) and frozenset() < meanings(name) <= whole
            return not (is_whole or at in sums or _is_total(name))

        return [at for at, name in enumerate(names) if name and is_thing(at, name)]

    def _sums(self) -> set[int]:
        """The first or last row, if it adds up the others, whatever it is called."""
        return {
            at
            for at in (0, len(self.grid.rows) - 1)
            for values in (self.values[column] for column in self.numeric)
            if (own := values[at]) and _filled(values) > 4 and own > 100
            if abs(sum(filter(None, values)) / own - 2) < 0.001
        }

    def sortedness(self, column: int, rows: Sequence[int], *, low_first: bool = False) -> float:
        values = [v for at in rows[:_ROWS_COMPARED] if (v := self.values[column][at]) is not None]
        steps = [(b > a) == low_first for a, b in pairwise(values) if b != a]
        return sum(steps) / len(steps) if steps else 0.0


def are_measures(names: Sequence[str]) -> bool:
    """True of "Price" and "Overall score", which name the rows of a table that compares things."""
    short = [
        words[-1] for words in (name.lower().split() for name in names[:5]) if 0 < len(words) < 3
    ]
    return sum(word in lexicon.MEASURE_NAMES for word in short) > 1


def _is_total(name: str) -> bool:
    """True of "Total (all lakes)", and false of "Total Recall"."""
    first, *rest = name.split()
    return first.lower().strip(":") in lexicon.TOTALS and not (
        rest and rest[0].istitle() and rest[0].lower() not in lexicon.TOTALS
    )


def _filled(values: Sequence[float | None]) -> int:
    return sum(value is not None for value in values)
