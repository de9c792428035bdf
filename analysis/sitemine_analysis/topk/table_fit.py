"""Each way to rank a table's rows, with a score for its fit to a query."""

import re
from collections.abc import Iterator, Sequence
from math import log
from operator import mul
from typing import NamedTuple

from sitemine_analysis.topk import lexicon
from sitemine_analysis.topk.columns import DATE_WORDS, YEAR, Columns
from sitemine_analysis.topk.likeness import Likeness, abbreviated
from sitemine_analysis.topk.meanings import meanings, regions_in
from sitemine_analysis.topk.query import Query, is_other_kind

_MEASURES = [
    (meanings(asked), [meanings(name) for name in names.split()])
    for asked, names in lexicon.MEASURES.items()
]
_MEASURING = frozenset().union(*(asked for asked, _ in _MEASURES))
_VAGUE = meanings("best worst bottom largest smallest tallest lowest big large fastest slowest")
_WORST = meanings("worst bottom")
_DERIVED = meanings(" ".join(lexicon.DERIVED))
# "Films in 2019" came out that year. "Towers in 2019" stood by then.
_WORKS = meanings("films books songs albums games")
_OF_THAT_TIME = re.compile(r"(?i)\b(?:of|from|\w+ed in|built in) (?:the )?\d")
# The fastest runner has the least time, and the oldest person the greatest age.
_INVERSE = {"time": {"fastest", "slowest"}, "age": {"oldest", "youngest", "newest"}}
_NONE = frozenset[str]()
_SAME_ROOT = 5
_SAME_KIND, _SAME_MEASURE = 0.5, 0.42
_STALE_YEARS = 9
_SORTED = 0.85
_LONGEST_FILTER = 40


class Setting(NamedTuple):
    """Where a table stands."""

    title: str
    subject: frozenset[str]
    """What the page is about."""
    headings: Sequence[str]
    order: int
    is_joined: bool


class Fit(NamedTuple):
    """How a table, in the order of one column, fits a query. Most of these count words."""

    lacking: float
    """Words of the query that neither the page, the table nor the column accounts for."""
    head_in_header: float
    in_column: float
    implied: float
    """How surely the column measures what a word such as "deepest" asks for."""
    derived: float
    other_in_column: float
    year_gap: float
    in_order: float
    in_headings: float
    like_heading: float
    other_in_heading: float
    has_enough: float
    rows: float
    order: float
    is_joined: float


# Set by hand: a few dozen labelled queries were too few to fit them.
_WEIGHTS = Fit(
    lacking=-2.5,
    head_in_header=1.5,
    in_column=1.5,
    implied=3,
    derived=-2.5,
    other_in_column=-0.3,
    year_gap=-1,
    in_order=1.2,
    in_headings=1.5,
    like_heading=2,
    other_in_heading=-0.25,
    has_enough=2,
    rows=0.3,
    order=-0.7,
    is_joined=0.3,
)


class Ranking(NamedTuple):
    columns: Columns
    name_column: int
    column: int | None
    """None for the table's own order."""
    rows: list[int]
    """The best first."""
    score: float
    is_about_head: bool
    """Whether the page or the table says that the rows are the things asked for."""


class TableReading:
    """One table, read against a query."""

    def __init__(
        self, columns: Columns, setting: Setting, query: Query, likeness: Likeness
    ) -> None:
        self._likeness = likeness
        self._columns, self._setting, self._query = columns, setting, query
        self._head = meanings(query.head or "")
        self._local = meanings(" | ".join(setting.headings))
        self._context = setting.subject | self._local | regions_in(_NONE.union(*columns.headers))
        beyond = (
            word for word in query.subject.split() if meanings(word) - setting.subject - _MEASURING
        )
        self._beyond_title = " ".join(beyond)
        """The words that may choose among the page's tables."""
        self._words = query.words - meanings(query.time or "") - self._head

    def rankings(self) -> Iterator[Ranking]:
        columns, query = self._columns, self._query
        if (name_column := columns.name_column(self._head)) is None:
            return
        rows = self._dated(columns.things(name_column, query.words))
        unknown = self._words - self._context.union(*columns.headers) - _MEASURING
        # "in Texas" may pick out some rows of a wider table.
        picked = self._rows_with(unknown, rows) if unknown else []
        rows, found = (picked, unknown) if len(picked) > 1 else (rows, _NONE)
        if (
            (meanings(query.location or "") | regions_in(query.words))
            & (unknown - found)
            & query.names
        ):
            return
        named = columns.headers[name_column] | (
            DATE_WORDS if name_column in columns.dates else _NONE
        )
        names = (columns.grid.spelled[name_column], self._setting.title, *self._setting.headings)
        is_about_head = self._head <= self._context | named or any(
            _has_root(name, query.head or "")
            or self._likeness(query.concept or "", name) >= _SAME_KIND
            for name in names
        )
        for column in (None, *columns.numeric):
            ordered = [] if column == name_column else self._ordered(column, rows)
            if ordered and (fit := self._fit(name_column, column, ordered, found)):
                score = sum(map(mul, fit, _WEIGHTS))
                yield Ranking(columns, name_column, column, ordered, score, is_about_head)

    def _rows_with(self, words: frozenset[str], rows: list[int]) -> list[int]:
        cells = self._columns.grid.rows
        return [
            at
            for at in rows
            if any(words <= meanings(c.text) for c in cells[at] if len(c.text) < _LONGEST_FILTER)
        ]

    def _dated(self, rows: list[int]) -> list[int]:
        """The rows of the year or decade that is asked for, where each row has its own date."""
        query, columns, period = self._query, self._columns, _period(self._query.time or "")
        said = self._context.union(*columns.headers)
        if period is None or not columns.dates or meanings(query.time or "") <= said:
            return rows
        exact = len(period) > 1 or _OF_THAT_TIME.search(query.text) or query.words & _WORKS
        self._words -= DATE_WORDS
        return [
            at
            for at in rows
            if (year := columns.values[columns.dates[0]][at]) is not None
            and (int(year) in period if exact else year < period.stop)
        ]

    def _is_low_first(self, column: int) -> bool:
        said, header = set(self._query.text.lower().split()), self._columns.grid.columns[column]
        is_inverse = any(
            said & _INVERSE.get(word, set()) for word in re.findall(r"\w+", header.lower())
        )
        return self._query.low_first != is_inverse

    def _ordered(self, column: int | None, rows: list[int]) -> list[int]:
        columns = self._columns
        if column is None:
            is_sorted = any(
                columns.sortedness(at, rows) > 0.9
                for at in columns.numeric
                if at not in columns.dates
            )
            is_stated = not self._query.low_first or self._words & _MEASURING <= self._context
            ranks = [] if columns.rank is None else columns.values[columns.rank]
            # A table that goes on from another has no top of its own.
            is_stated &= min(filter(None, ranks), default=1) <= 1
            rows = rows[::-1] if self._words & _WORST - self._context else rows
            return rows if is_stated and (is_sorted or columns.rank is not None) else []
        if self._query.time and self._year_gap(column) > _STALE_YEARS:
            return []
        values, low_first = columns.values[column], self._is_low_first(column)
        rows = [at for at in rows if values[at] is not None]
        # The page's ranks settle what rounding hides, if it is this column that they go by.
        own = columns.sortedness(column, rows, low_first=low_first)
        best = max(columns.sortedness(at, rows) for at in columns.numeric)
        if columns.rank is not None and own > _SORTED and own >= best:
            return rows
        return sorted(rows, key=lambda at: (values[at] or 0) * (1 if low_first else -1))

    def _year_gap(self, column: int) -> int:
        """From the year that is asked for, or else from the table's latest."""
        years, period = self._columns.years, _period(self._query.time or "")
        wanted = period[-1] if period else max(year for own in (*years, [0]) for year in own)
        return min((abs(year - wanted) for year in years[column]), default=0)

    def _implied(self, column: int) -> dict[str, float]:
        """The query's words that this column measures, each with how likely it is to be meant."""
        header, found = self._columns.headers[column], {}
        # A column that is headed only by its year measures what the page is about.
        if not YEAR.sub("", self._columns.grid.columns[column]).strip():
            header |= self._context
        for asked, names in _MEASURES:
            place = next((at for at, name in enumerate(names) if name & header), None)
            for word in asked & self._words if place is not None else ():
                found[word] = 1 - 0.03 * (place or 0)
        known = self._words - self._context - _VAGUE
        unsaid = [w for w in self._query.subject.lower().split() if meanings(w) & known]
        name = self._columns.grid.spelled[column]
        is_said = any(own & known for own in self._columns.headers) or not any(
            map(str.isalpha, name)
        )
        short = abbreviated(self._columns.grid.columns[column], self._query.ranking_words)
        found |= dict.fromkeys(meanings(" ".join(short)) & self._words, 0.7 if name[1:] else 0.5)
        if (
            not (found or is_said)
            and (cosine := self._likeness(" ".join(unsaid), name)) >= _SAME_MEASURE
        ):
            found = dict.fromkeys(known - self._query.names, cosine)
        return found

    def _fit(
        self, name_column: int, column: int | None, rows: list[int], found: frozenset[str]
    ) -> Fit | None:
        """None if it does not rank by what is asked. `found` are the words that picked the rows."""
        columns, query, setting, words = self._columns, self._query, self._setting, self._words
        header, implied, in_order = _NONE, dict[str, float](), True
        if column is not None:
            header, implied = columns.headers[column], self._implied(column)
            in_order = any(
                columns.sortedness(column, sorted(rows), low_first=way) > _SORTED
                for way in (True, False)
            )
        roots = {word[:_SAME_ROOT] for word in header}
        stated = {word for word in words if word[:_SAME_ROOT] in roots}
        is_measured = bool(stated or implied.keys() - _VAGUE)
        if not (column is None or stated or implied):
            return None
        # What the page says that it ranks by holds only for the order that it gives.
        context = self._context if in_order or is_measured else self._context - _MEASURING
        lacking = words - context - stated - implied.keys() - columns.headers[name_column] - found
        lacking -= _VAGUE if is_measured else meanings("best") | _WORST if in_order else _NONE
        asked = words.union(
            *(name for said, names in _MEASURES if said & (words - _VAGUE) for name in names)
        )
        if header & asked & _DERIVED - {"percent"}:
            # The density "of population", or its growth.
            lacking -= _MEASURING | {"per"}
        doubt = len(lacking) + len(lacking & (query.names | meanings(query.measure or ""))) / 2
        if lacking & query.kind and is_other_kind(setting.title, query):
            return None
        needed = _MEASURING | _DERIVED | meanings((column is None and query.criterion) or "")
        if lacking & needed or doubt > 1 + is_measured:
            return None
        heading = meanings(setting.headings[-1]) if setting.headings else _NONE
        return Fit(
            lacking=doubt,
            head_in_header=bool(self._head & columns.headers[name_column]),
            in_column=len(stated) - 0.7 * len(stated & setting.subject),
            implied=max((fit - 0.3 * (word in _VAGUE) for word, fit in implied.items()), default=0),
            derived=bool(header & _DERIVED) and not header & _DERIVED & asked,
            other_in_column=len(header - asked),
            year_gap=0
            if column is None
            else log(1 + self._year_gap(column)) - bool(header & meanings(query.time or "")),
            in_order=in_order * (1 + (columns.rank is not None) / 3),
            in_headings=len(query.words & self._local - setting.subject)
            + 2 * len(query.words & heading) / (len(heading) + 1),
            like_heading=max(0, self._likeness(self._beyond_title, "".join(setting.headings[-1:]))),
            other_in_heading=min(4, len(heading - query.words - setting.subject)),
            has_enough=len(rows) >= query.k,
            rows=log(min(len(rows), 100)),
            order=log(1 + setting.order),
            is_joined=setting.is_joined,
        )


def _has_root(text: str, word: str) -> bool:
    """As a compound or an inflection may."""
    return len(word) >= _SAME_ROOT and word.lower()[:_SAME_ROOT] in text.lower()


def _period(time: str) -> range | None:
    if decade := re.fullmatch(r"(\d\d)?(\d0)'?s", time):
        start = int((decade[1] or ("19" if decade[2] > "20" else "20")) + decade[2])
        return range(start, start + 10)
    years = [int(year) for year in re.findall(r"\d{4}", time)]
    return range(min(years), max(years) + 1) if years else None
