"""The numeric columns of a table: which one a query ranks by, and the order that it gives."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sitemine_analysis.topk.grid import Grid
from sitemine_analysis.topk.quantities import column_values
from sitemine_analysis.topk.query import Query, meanings

RANK_HEADER = re.compile(r"(?i)\W*(?:\d{4} )?(?:rank\w*|no|nr|#|pos\w*|place|platz|rang)\b|#")

# The column names that each kind of superlative ranks by, the likeliest first.
_MEASURES = {
    "tallest highest lowest": "height elevation altitude metres meters feet ft",
    "largest biggest smallest": (
        "area population capacity revenue size enrollment assets volume tonnage diameter census"
    ),
    "longest shortest": "length span distance duration height km",
    "deepest shallowest": "depth",
    "populous populated": "population census estimate inhabitants pop",
    "densely": "density",
    "oldest earliest newest latest youngest": (
        "established founded opened built completed date year born age"
    ),
    "fastest slowest": "speed time",
    "heaviest lightest": "weight mass",
    "richest wealthiest poorest": "worth wealth income gdp",
    "expensive cheapest costliest": "price cost budget",
    "busiest visited": "passengers visitors traffic arrivals ridership",
    "deadliest": "deaths fatalities toll killed",
    "selling": "sales sold copies units",
    "grossing": "gross",
    "paid earning": "earnings pay salary",
    "valuable": "value capitalization cap",
    "hottest coldest": "temperature",
    "spoken": "speakers",
    "rated": "rating score",
}
# The fastest runner has the least time, and the oldest person the greatest age.
_INVERSE = {"time": ("fastest", "slowest"), "age": ("oldest", "youngest", "newest")}
_DERIVED = meanings("change growth density share percent percentage rank per ratio rate new") | {
    "%",
    "per",
    "new",
}
_GENERAL = meanings("average number amount size")
_POPULATION = meanings("population")
_COUNTS = meanings("census estimate")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
DATE_WORDS = meanings("year date released release published built completed opened founded season")
_OF_THAT_TIME = re.compile(r"(?i)\b(?:of|from|\w+ed in|built in) (?:the )?\d")
# "Films in 2019" came out that year. "Towers in 2019" stood by then.
_WORKS = meanings("films books songs albums games")
_STALE_YEARS = 9
_SORTED = 0.85


class Columns:
    def __init__(self, grid: Grid, query: Query, subject: frozenset[str]) -> None:
        """`subject` is what the page's title and the table's headings say."""
        self._grid, self._query, self._subject = grid, query, subject
        self.headers = [
            meanings(name) | set(re.findall(r"%|\bper\b|\bnew\b|\bname\b", name.lower()))
            for name in grid.columns
        ]
        self.values = [
            column_values([row[at].text for row in grid.rows]) for at in range(len(grid.columns))
        ]
        self.numeric = [
            filled(values)
            >= 0.6 * max(1, sum(bool(row[at].text.strip("—–-?")) for row in grid.rows))
            for at, values in enumerate(self.values)
        ]
        ranks = (at for at, name in enumerate(grid.columns[:2]) if RANK_HEADER.match(name))
        self.rank = next((at for at in ranks if self.numeric[at]), None)
        self._numbers = [at for at, is_so in enumerate(self.numeric) if is_so and at != self.rank]
        self._years = [[int(year) for year in _YEAR.findall(name)] for name in grid.columns]

    def dated(self, rows: list[int]) -> list[int]:
        """The rows of the year or decade that is asked for, where each row has its own date."""
        query, period = self._query, _period(self._query.time or "")
        dates = next((at for at in self._numbers if self._holds_dates(at)), None)
        said = self._subject.union(*self.headers)
        if period is None or dates is None or meanings(query.time or "") <= said:
            return rows
        exact = len(period) > 1 or _OF_THAT_TIME.search(query.text) or query.words & _WORKS
        return [
            at
            for at in rows
            if (year := self.values[dates][at]) is not None
            and (int(year) in period if exact else year < period.stop)
        ]

    def ordered(self, rows: list[int], context: frozenset[str]) -> list[int]:
        """The rows, best first; none if the table does not rank by what is asked."""
        query = self._query
        column = self._measure_column(rows)
        if column is None:
            stated = meanings(f"{query.measure or ''} {query.criterion or ''}") - meanings("best")
            in_order = self.rank is not None or any(
                self.sortedness(at, rows) > 0.9 for at in self._numbers
            )
            answers = stated <= context and in_order and not (query.low_first and not stated)
            return rows if answers else []
        if self._is_of_another_time(column):
            return []
        values = self.values[column]
        rows = [at for at in rows if values[at] is not None]
        criterion = (query.criterion or "").lower()
        low_first = query.low_first != any(
            criterion in words and re.search(rf"(?i)\b{name}\b", self._grid.columns[column])
            for name, words in _INVERSE.items()
        )
        # The page's ranks settle what rounding hides, if it is this column that they go by.
        own = self.sortedness(column, rows, low_first=low_first)
        best = max(self.sortedness(at, rows) for at in self._numbers)
        if self.rank is not None and own > _SORTED and own >= best:
            return rows
        return sorted(rows, key=lambda at: (values[at] or 0) * (1 if low_first else -1))

    def sortedness(self, column: int, rows: list[int], *, low_first: bool = False) -> float:
        values = [value for at in rows[:40] if (value := self.values[column][at]) is not None]
        steps = [
            (after > before) == low_first for before, after in pairwise(values) if after != before
        ]
        return sum(steps) / len(steps) if steps else 0.0

    def _holds_dates(self, column: int) -> bool:
        years = [value for value in self.values[column] if value and 1000 < value < 2200]
        return bool(self.headers[column] & DATE_WORDS) and 2 * len(years) > len(self._grid.rows)

    def _is_of_another_time(self, column: int) -> bool:
        period, own = _period(self._query.time or ""), self._years[column]
        return bool(period and own and min(abs(year - period[0]) for year in own) > _STALE_YEARS)

    def _measure_column(self, rows: list[int]) -> int | None:
        query = self._query
        asked = meanings(query.measure or "") | set(
            re.findall(r"\bper\b|\btotal\b|\bnew\b", (query.measure or "").lower())
        )
        criterion = set(re.split(r"[\s-]", (query.criterion or "").lower()))
        implied = [
            name
            for words, names in _MEASURES.items()
            if criterion & set(words.split())
            for name in names.split()
        ]
        measure_words = {word for word in asked if not word.isdecimal()} - {"total", "per"}
        years = {int(year) for year in _YEAR.findall(query.text)}
        scores: dict[int, float] = {}
        for at in self._numbers:
            header = self.headers[at]
            fit = (
                self._fits_measure(at, measure_words)
                if measure_words
                else self._fits_criterion(at, implied)
            )
            if fit:
                in_order = max(self.sortedness(at, rows, low_first=way) for way in (True, False))
                scores[at] = (
                    3 * fit
                    + 2 * bool(years.intersection(self._years[at]))
                    + 0.5 * len((query.words | asked) & header)
                    - 1.5 * len(header & _DERIVED - asked - query.words)
                    + 1.5 * (in_order > _SORTED)
                    + 0.001 * (max(self._years[at], default=2000) - 2000)
                )
        best = max(scores, key=lambda at: scores[at], default=None)
        return best if best is None else self._of_best_year(best, max(years, default=9999))

    def _of_best_year(self, column: int, wanted: int) -> int:
        """Of the columns that differ from this one only by their year, the nearest in time."""
        names = [_YEAR.sub("0", name) for name in self._grid.columns]
        series = [at for at in self._numbers if self._years[at] and names[at] == names[column]]
        return min(series, key=lambda at: abs(max(self._years[at]) - wanted), default=column)

    def _fits_measure(self, column: int, words: set[str]) -> float:
        header = self.headers[column]
        # A population is often headed only by its census or its year.
        dated = header & _COUNTS or header <= set(map(str, self._years[column]))
        if words == _POPULATION and dated and not words & header:
            return 0.8
        explained = words - header <= self._subject | _GENERAL
        return len(words & header) / len(words) * explained

    def _fits_criterion(self, column: int, implied: list[str]) -> float:
        header = self.headers[column]
        for place, name in enumerate(implied):
            if meanings(name) & header or name == self._grid.columns[column].lower():
                return 1 - 0.02 * place
        return 0.9 * bool(meanings(self._query.criterion or "") & header)


def filled(values: Sequence[float | None]) -> int:
    return sum(value is not None for value in values)


def _period(time: str) -> range | None:
    if decade := re.fullmatch(r"(\d\d)?(\d0)'?s", time):
        start = int((decade[1] or ("19" if decade[2] > "20" else "20")) + decade[2])
        return range(start, start + 10)
    years = [int(year) for year in re.findall(r"\d{4}", time)]
    return range(min(years), max(years) + 1) if years else None
