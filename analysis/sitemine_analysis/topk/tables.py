"""Answer a query from a ranking table: choose the table and its columns, sort, and cut to k."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from lxml.etree import _Element
from parsel import Selector

from sitemine_analysis.topk.grid import Cell, Grid, read_grid, visible_text
from sitemine_analysis.topk.markup import absolute
from sitemine_analysis.topk.model import Item, Title, TopList
from sitemine_analysis.topk.quantities import column_values
from sitemine_analysis.topk.query import Query, contradicts, meanings, parse_query
from sitemine_analysis.topk.taxonomy import instance_share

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
_RANK_HEADER = re.compile(r"(?i)\W*(?:\d{4} )?(?:rank\w*|no|nr|#|pos\w*|place|platz|rang)\b|#")
_NAME_HEADERS = meanings("name title") | {"name"}
_TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub-?)?totals?|world(?:wide)?|all\b|average|mean|sum|overall|"
    r"others?$|rest of|global)\b(?:\W|$)(?![A-Z])"
)
_DERIVED = meanings("change growth density share percent percentage rank per ratio rate new") | {
    "%",
    "per",
    "new",
}
_GENERAL = meanings("average number amount size")
_POPULATION = meanings("population")
_COUNTS = meanings("census estimate")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_INTRO_LENGTH = 600


@dataclass(frozen=True, slots=True, kw_only=True)
class _Answer:
    score: float
    grid: Grid
    rows: list[list[Cell]]
    name_column: int


def answer_from_tables(
    page: Selector, titles: Sequence[str], query: Query, url: str | None, instances: Collection[str]
) -> TopList | None:
    subject = " | ".join(titles) or _intro(page.root)
    if titles and _is_narrower(query, titles[0]):
        return None
    answers: list[tuple[float, int, _Answer]] = []
    for order, (grid, headings, is_joined) in enumerate(_grids(page.root)):
        if answer := _Table(grid, query, subject, headings).answer(instances):
            lead = 0.5 if is_joined else -0.12 * min(len(answers), 5)
            answers.append((answer.score + lead, -order, answer))
    if not answers:
        return None
    best = max(answers, key=lambda row: row[:2])[2]
    return _as_list(best, query, url, titles[0] if titles else query.text)


def table_of_size(root: _Element, title: Title, text: str, url: str | None) -> TopList | None:
    """The first table that has a row for each of the k items that a title promises."""
    query = replace(parse_query(text), k=title.k, head=title.head, location=None)
    for table, headings in _tables(root):
        grid = read_grid(table)
        if (
            grid
            and len(grid.rows) == title.k
            and (answer := _Table(grid, query, text, headings).as_it_is())
        ):
            return replace(_as_list(answer, query, url, text), promise=title)
    return None


def _is_narrower(query: Query, title: str) -> bool:
    """A table can be sorted either way, but it cannot be widened to another place or year."""
    return contradicts(query, title) and contradicts(
        replace(query, low_first=not query.low_first), title
    )


def _grids(root: _Element) -> Iterator[tuple[Grid, list[str], bool]]:
    """Each table; and, joined, each run of tables that are one ranking cut up by headings."""
    found = [(grid, headings) for table, headings in _tables(root) if (grid := read_grid(table))]
    for columns, group in groupby(found, key=lambda pair: pair[0].columns):
        parts = list(group)
        yield from ((grid, headings, False) for grid, headings in parts)
        rows = [row for grid, _ in parts for row in grid.rows]
        is_ranked_apart = any(map(_RANK_HEADER.match, columns[:2])) and len(
            {row[0].text for row in rows}
        ) < 0.9 * len(rows)
        repeats = len({row[0].text + row[1].text for row in rows}) < 0.9 * len(rows)
        if len(parts) > 1 and not (is_ranked_apart or repeats):
            yield Grid(columns=columns, rows=rows), parts[0][1][:-1], True


class _Table:
    """One table, read against a query."""

    def __init__(self, grid: Grid, query: Query, subject: str, headings: list[str]) -> None:
        self._grid, self._query = grid, query
        self._heading = headings[-1] if headings else ""
        self._subject = meanings(subject)
        self._local = meanings(" | ".join(headings))
        self._headers = [
            meanings(name) | set(re.findall(r"%|\bper\b|\bnew\b|\bname\b", name.lower()))
            for name in grid.columns
        ]
        self._values = [
            column_values([row[at].text for row in grid.rows]) for at in range(len(grid.columns))
        ]
        self._numeric = [
            _filled(values)
            >= 0.6 * max(1, sum(bool(row[at].text.strip("—–-?")) for row in grid.rows))
            for at, values in enumerate(self._values)
        ]
        self._rank = next(
            (
                at
                for at, name in enumerate(grid.columns[:2])
                if self._numeric[at] and _RANK_HEADER.match(name)
            ),
            None,
        )

    def as_it_is(self) -> _Answer | None:
        rows, name_column = self._grid.rows, self._name_column()
        if name_column is None:
            return None
        counts_down = (
            self._rank is not None and self._sortedness(self._rank, list(range(len(rows)))) > 0.9
        )
        return _Answer(
            score=0,
            grid=self._grid,
            rows=rows[::-1] if counts_down else rows,
            name_column=name_column,
        )

    def answer(self, instances: Collection[str]) -> _Answer | None:
        query, name_column = self._query, self._name_column()
        if name_column is None:
            return None
        head, place = meanings(query.head or ""), meanings(query.location or "")
        known = instance_share([row[name_column].text for row in self._grid.rows[:30]], instances)
        named = bool(head & self._headers[name_column])
        if not (named or head <= self._subject | self._local or known > 0.3):
            return None
        rows = self._data_rows(name_column)
        context = self._subject | self._local | frozenset().union(*self._headers)
        asked = (
            query.words
            - head
            - meanings(f"{query.criterion or ''} {query.measure or ''} {query.time or ''}")
        )
        if missing := {word for word in asked - context if not _has_adjective(word, context)}:
            # "in Texas" may pick out some rows of a wider table.
            rows = [
                at
                for at in rows
                if any(missing <= meanings(c.text) for c in self._grid.rows[at] if len(c.text) < 40)
            ]
            if len(rows) < 2 and (missing & place or len(missing) > len(asked) / 2):
                return None
            rows = rows if len(rows) >= 2 else self._data_rows(name_column)
        ordered = self._ordered(rows, context)
        if not ordered:
            return None
        own = (self._local | frozenset().union(*self._headers)) & (query.words - self._subject)
        score = (
            1.5 * named
            + 0.6 * len(own)
            + 1.5 * len(own & meanings(query.concept or "") - head)
            + 2 * len(place & self._local - self._subject)
            - 0.25 * min(4, len(meanings(self._heading) - query.words - self._subject))
            + 2 * known
            + (len(ordered) >= query.k) * 2
            + 0.3 * (self._rank is not None)
            + min(len(ordered), 50) / 50
        )
        chosen = [self._grid.rows[at] for at in ordered]
        return _Answer(
            score=score,
            grid=self._grid,
            rows=chosen,
            name_column=name_column,
        )

    def _name_column(self) -> int | None:
        rows, head = self._grid.rows, meanings(self._query.head or "")
        scores: dict[int, float] = {}
        for at, header in enumerate(self._headers):
            texts = [row[at].text for row in rows if row[at].text]
            if (
                not self._numeric[at]
                and len(texts) > 0.7 * len(rows)
                and sum(map(len, texts)) < 90 * len(texts)
            ):
                distinct = len(set(texts)) / len(texts)
                fits = 2 * bool(head & header) + 1.5 * bool(_NAME_HEADERS & header)
                scores[at] = fits * (distinct > 0.5) + 2 * distinct - 0.3 * len(scores)
        return max(scores, key=lambda at: scores[at], default=None)

    def _data_rows(self, name_column: int) -> list[int]:
        rows = self._grid.rows
        ranks = self._values[self._rank] if self._rank is not None else []
        place = meanings(self._query.location or "") | (
            self._query.words - meanings(self._query.head or "")
        )
        kept = []
        for at, row in enumerate(rows):
            name = row[name_column].text
            unranked = bool(ranks) and ranks[at] is None and _filled(ranks) > 0.6 * len(rows)
            # A state's or a country's row, in a table of its parts.
            is_whole = (
                meanings(name) <= place | {"us"}
                and bool(meanings(name))
                and "countri" not in self._query.words
            )
            if name and not (_TOTAL.match(f"{name} ") or unranked or (is_whole and not ranks)):
                kept.append(at)
        return kept

    def _ordered(self, rows: list[int], context: frozenset[str]) -> list[int]:
        """The rows, best first; none if the table does not rank by what is asked."""
        query = self._query
        column = self._measure_column(rows)
        if column is None:
            stated = meanings(f"{query.measure or ''} {query.criterion or ''}") - meanings("best")
            in_order = self._rank is not None or any(
                self._sortedness(at, rows) > 0.9 for at in self._numbers()
            )
            return (
                rows
                if stated <= context and in_order and not (query.low_first and not stated)
                else []
            )
        values = self._values[column]
        rows = [at for at in rows if values[at] is not None]
        low_first = query.low_first != (
            "age" in self._headers[column] and query.criterion == "oldest"
        )
        if self._rank is not None and self._sortedness(column, rows, low_first=low_first) > 0.85:
            return rows
        return sorted(rows, key=lambda at: (values[at] or 0) * (1 if low_first else -1))

    def _numbers(self) -> list[int]:
        return [at for at, numeric in enumerate(self._numeric) if numeric and at != self._rank]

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
        telling = {word for word in asked if not word.isdecimal()} - {"total", "per"}
        years = set(_YEAR.findall(query.text))
        scores: dict[int, float] = {}
        for at in self._numbers():
            header = self._headers[at]
            fit = self._fits_measure(at, telling) if telling else self._fits_criterion(at, implied)
            if fit:
                own_years = _YEAR.findall(self._grid.columns[at])
                scores[at] = (
                    3 * fit
                    + 2 * bool(years.intersection(own_years))
                    + 0.5 * len((query.words | asked) & header)
                    - 1.5 * len(header & _DERIVED - asked - query.words)
                    + 1.5
                    * (
                        max(self._sortedness(at, rows), self._sortedness(at, rows, low_first=True))
                        > 0.85
                    )
                    + 0.001 * (int(max(own_years, default=2000)) - 2000)
                )
        return max(scores, key=lambda at: scores[at], default=None)

    def _fits_measure(self, column: int, words: set[str]) -> float:
        header = self._headers[column]
        # A population is often headed only by its census or its year.
        dated = header & _COUNTS or header <= set(_YEAR.findall(self._grid.columns[column]))
        if words == _POPULATION and dated and not words & header:
            return 0.8
        explained = words - header <= self._subject | self._local | _GENERAL
        return len(words & header) / len(words) * explained

    def _fits_criterion(self, column: int, implied: list[str]) -> float:
        header = self._headers[column]
        for place, name in enumerate(implied):
            if meanings(name) & header:
                return 1 - 0.02 * place
        return 0.9 * bool(meanings(self._query.criterion or "") & header)

    def _sortedness(self, column: int, rows: list[int], *, low_first: bool = False) -> float:
        values = [value for at in rows[:40] if (value := self._values[column][at]) is not None]
        steps = [
            (after > before) == low_first for before, after in pairwise(values) if after != before
        ]
        return sum(steps) / len(steps) if steps else 0.0


def _has_adjective(place: str, words: frozenset[str]) -> bool:
    """ "Turkish" stands for "Turkey"."""
    return len(place) > 4 and any(
        word[:4] == place[:4] and word.endswith(("ish", "an", "es")) for word in words
    )


def _filled(values: Sequence[float | None]) -> int:
    return sum(value is not None for value in values)


def _intro(root: _Element) -> str:
    """What a page with no title is about."""
    text = ""
    for paragraph in root.iter("p"):
        text += f" {visible_text(paragraph)}"
        if len(text) > _INTRO_LENGTH:
            break
    return text


def _tables(root: _Element) -> Iterator[tuple[_Element, list[str]]]:
    """Each table of data, with the headings above it and its caption."""
    headings: dict[str, str] = {}
    for element in root.iter("h2", "h3", "h4", "table"):
        if element.tag != "table":
            headings = {tag: text for tag, text in headings.items() if tag < element.tag}
            headings[element.tag] = visible_text(element)
        elif not re.search("navbox|infobox|sidebar|toc", element.get("class") or ""):
            captions = [visible_text(caption) for caption in element.iterchildren("caption")]
            yield element, [*headings.values(), *captions]


def _as_list(answer: _Answer, query: Query, url: str | None, title: str) -> TopList:
    items = []
    for rank, row in enumerate(answer.rows[: query.k], 1):
        cell = row[answer.name_column]
        attributes = {
            column: " ".join(other.text.split())
            for at, (column, other) in enumerate(zip(answer.grid.columns, row, strict=False))
            if other.text and at != answer.name_column and not _RANK_HEADER.fullmatch(column)
        }
        links = (
            a.get("href") or "" for a in cell.element.iter("a") if a.text and a.text in cell.text
        )
        if link := absolute(url, next(links, "")):
            attributes["link"] = link
        items.append(Item(rank=rank, name=_name(cell.text), attributes=attributes))
    used = {column for item in items for column in item.attributes}
    short = len(items) < query.k
    return TopList(
        title=title,
        columns=tuple(column for column in (*answer.grid.columns, "link") if column in used),
        items=tuple(items),
        note=f"{query.k} were asked for, and the table has {len(items)}." if short else None,
    )


def _name(text: str) -> str:
    """Without the other names that follow on a second line or after a slash."""
    return re.split(r"\n|\s/\s?|/\s|/(?=[A-Z][a-z]{2})", text)[0].strip(" ,;") or text
