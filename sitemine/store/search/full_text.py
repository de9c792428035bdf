"""Full-text search over snapshots.

SQLite rates the plain pages in `search_index`. The pages that have stored terms are rated here by
the same formula, BM25, so that the two kinds rank together.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from sqlalchemy import BindParameter, Connection, bindparam, text

from sitemine.store.pages.stored_pages import ORIGINALS
from sitemine.store.rows import chunks, is_postgres
from sitemine.store.search.terms import FIELD_END, Stemmer, TermPhrase, is_plain
from sitemine_analysis.text.search_phrases import SearchPhrase
from sitemine_analysis.text.words import BREAK

# Of the title, the description and the text.
_WEIGHTS = (10, 3, 1)
_WEIGHTS_FOR_LISTS = (20, 3, 1)
# As in FTS5's bm25().
_SATURATION, _LENGTH_EFFECT, _LEAST_RARITY = 1.2, 0.75, 1e-6
_MOST_WORDS = 5000
_MOST_LOOKED_UP = 20
_MOST_RATED = 2000
_PAGES_AT_ONCE = 200

_PAGE = "p.document_id, p.url, coalesce(p.title, '')"
_CHOSEN = "p.crawl_id IN :crawls"
_PLAIN_PAGES = (
    f"FROM search_index CROSS JOIN {ORIGINALS} p ON p.document_id = search_index.rowid "
    f"WHERE search_index MATCH :words AND {_CHOSEN} "
    "AND p.document_id NOT IN (SELECT document_id FROM search_index_terms)"
)


class Match(NamedTuple):
    document_id: int
    url: str
    title: str
    score: float


def best_matches(
    connection: Connection, words: Sequence[str], crawl_ids: Sequence[int], limit: int
) -> list[tuple[str, str]]:
    """URL and title of the pages that best match any of the words, titles counting most."""
    phrases = [phrase for phrase in map(SearchPhrase.exactly, words[:_MOST_WORDS]) if phrase.words]
    # Several sites may hold one URL.
    matches = Index(connection, crawl_ids).best(phrases, limit * len(crawl_ids), _WEIGHTS_FOR_LISTS)
    return list({match.url: match.title for match in matches}.items())[:limit]


def saturated(count: float, relative_length: float = 1) -> float:
    """BM25's worth of a word's uses, which nears 2.2 however many they are."""
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length)
    return count * (_SATURATION + 1) / (count + damping)


class Index:
    """Of finished snapshots. It reads through the connection."""

    def __init__(self, connection: Connection, crawl_ids: Sequence[int]) -> None:
        self._connection = connection
        self._select = partial(_select, connection, crawls=crawl_ids)
        self._stemmer = Stemmer()
        self._terms = cache(partial(TermPhrase, stemmer=self._stemmer))
        self._holders = cache(self._find_holders)
        self.pages_with = cache(self._count_pages)

    def best(
        self, phrases: Sequence[SearchPhrase], most: int, weights: Sequence[int] = _WEIGHTS
    ) -> list[Match]:
        """The pages with every quoted phrase, or with any of the others if none is quoted."""
        found = [*self._plain_pages(phrases, most, weights), *self._rated(phrases, most, weights)]
        return sorted(found, key=lambda match: (-match.score, match.url))[:most]

    def rarity(self, phrase: SearchPhrase) -> float:
        """Always over 0, so that it tells of a small site too."""
        pages = self.pages_with(phrase)
        return math.log(1 + (max(0, len(self._lengths) - pages) + 0.5) / (pages + 0.5))

    @cached_property
    def _lengths(self) -> dict[int, int]:
        query = f"SELECT p.document_id, p.word_count FROM {ORIGINALS} p WHERE {_CHOSEN}"
        return {id: words or 0 for id, words in self._select(query)}

    def _count_pages(self, phrase: SearchPhrase) -> int:
        """It may count pages that have the words of a longer phrase apart, if any has it whole."""
        plain, holders = self._as_plain(phrase), self._holders(phrase)
        [[count]] = self._select(f"SELECT count(*) {_PLAIN_PAGES}", words=plain) if plain else [[0]]
        pattern = self._terms(phrase).pattern
        is_held = any(pattern.search(terms) for *_, terms in self._with_terms(holders))
        return int(count + len(holders) * is_held)

    def _plain_pages(
        self, phrases: Sequence[SearchPhrase], most: int, weights: Sequence[int]
    ) -> Iterable[Match]:
        needed = [self._as_plain(phrase) for phrase in phrases if phrase.is_quoted]
        plain = " OR ".join(filter(None, map(self._as_plain, phrases)))
        if not (plain and all(needed)):
            return []
        rows = self._select(
            f"SELECT {_PAGE}, -bm25(search_index, {', '.join(map(str, weights))}) AS rating "
            f"{_PLAIN_PAGES} ORDER BY rating DESC, p.url LIMIT :most",
            words=" AND ".join([*needed, f"({plain})"]),
            most=most,
        )
        return map(Match._make, rows)

    def _as_plain(self, phrase: SearchPhrase) -> str:
        """The phrase in the syntax of `search_index`, if a plain page can have it."""
        forms = filter(is_plain, sorted({" ".join(phrase.words), *phrase.inflections}))
        either = " OR ".join(f'"{form}"' for form in forms)
        return f"({either})" if either and not is_postgres(self._connection) else ""

    def _rated(
        self, phrases: Sequence[SearchPhrase], most: int, weights: Sequence[int]
    ) -> Iterator[Match]:
        """Of the pages that have stored terms, those that hold the rarest of the phrases."""
        holders = {phrase: self._holders(phrase) for phrase in phrases}
        rarities = {phrase: self._as_sqlite_rates(phrase) for phrase in phrases if holders[phrase]}
        needed = [held for phrase, held in holders.items() if phrase.is_quoted]
        promise = Counter[int]()
        for phrase, rarity in rarities.items():
            promise.update(dict.fromkeys(holders[phrase].intersection(*needed), rarity))
        # Pages that promise the same are all rated, since any of them may be the best.
        least = min((own for _, own in promise.most_common(max(most, _MOST_RATED))), default=0)
        usual_length = sum(self._lengths.values()) / max(1, len(self._lengths)) or 1
        for id, url, title, terms in self._with_terms(i for i in promise if promise[i] >= least):
            fields = list(zip(weights, terms.split(FIELD_END), strict=True))
            counts = {
                phrase: sum(w * len(self._terms(phrase).pattern.findall(f)) for w, f in fields)
                for phrase in rarities
                if id in holders[phrase]
            }
            if any(counts.values()) and all(counts[p] for p in counts if p.is_quoted):
                length = self._lengths[id] / usual_length
                scores = (rarities[phrase] * saturated(n, length) for phrase, n in counts.items())
                yield Match(id, url, title, sum(scores))

    def _as_sqlite_rates(self, phrase: SearchPhrase) -> float:
        """SQLite counts every stored page, and only those in which its tokenizer finds a word."""
        odds = math.expm1(self.rarity(phrase))
        if plain := self._as_plain(phrase):
            [[holders, pages]] = _select(
                self._connection,
                "SELECT count(*), (SELECT count(*) FROM search_index_docsize) "
                "FROM search_index WHERE search_index MATCH :words",
                words=plain,
            )
            if holders:
                odds = (pages - holders + 0.5) / (holders + 0.5)
        return max(_LEAST_RARITY, math.log(odds))

    def _with_terms(self, ids: Iterable[int]) -> Iterator[Sequence[Any]]:
        for chunk in chunks(sorted(ids), _PAGES_AT_ONCE):
            yield from list(
                self._select(
                    f"SELECT {_PAGE}, t.terms FROM search_index_terms t CROSS JOIN {ORIGINALS} p "
                    f"WHERE p.document_id = t.document_id AND t.document_id IN :ids AND {_CHOSEN}",
                    ids=chunk,
                )
            )

    def _find_holders(self, phrase: SearchPhrase) -> set[int]:
        """The documents whose stored terms have the phrase's, though perhaps apart."""
        choices = self._terms(phrase).choices
        wanted = [terms for terms in choices if terms != [BREAK]][:_MOST_LOOKED_UP]
        if is_postgres(self._connection):
            # The planner takes splitting every row for cheap.
            self._connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
            tests = " AND ".join(["string_to_array(terms, ' ') && %s::text[]"] * len(wanted))
            query = f"SELECT document_id FROM search_index_terms WHERE {tests}"
            found = self._connection.exec_driver_sql(query, tuple(wanted))
        else:
            words = " AND ".join('("{}")'.format('" OR "'.join(terms)) for terms in wanted)
            query = "SELECT rowid FROM search_index_lookup WHERE search_index_lookup MATCH ?"
            found = self._connection.exec_driver_sql(query, (words,))
        return {id for id in found.scalars() if id in self._lengths}


class Scan(Index):
    """For what no index holds: an unfinished crawl, or signs. It reads every page, once."""

    def __init__(self, connection: Connection, crawl_id: int, *, for_signs: bool) -> None:
        super().__init__(connection, [crawl_id])
        columns = f"{_PAGE}, coalesce(p.description, ''), p.text, p.word_count"
        self._pages: dict[int, tuple[int, str, str, str]] = {}
        self._lengths = {}
        query = f"SELECT {columns} FROM {ORIGINALS} p WHERE {_CHOSEN}"
        for rows in chunks(self._select(query), _PAGES_AT_ONCE):
            pages = [row[2:5] for row in rows]
            joined = (FIELD_END.join(f.replace(FIELD_END, " ") for f in page) for page in pages)
            read = joined if for_signs else self._stemmer.of_pages(pages)
            for (id, url, title, *_, words), terms in zip(rows, read, strict=True):
                self._pages[id], self._lengths[id] = (id, url, title, terms), words or 0

    def _as_plain(self, phrase: SearchPhrase) -> str:
        return ""

    def _with_terms(self, ids: Iterable[int]) -> Iterator[Sequence[Any]]:
        return map(self._pages.__getitem__, ids)

    def _find_holders(self, phrase: SearchPhrase) -> set[int]:
        pattern = self._terms(phrase).pattern
        return {id for id, _, _, terms in self._pages.values() if pattern.search(terms)}


def _select(connection: Connection, query: str, **values: object) -> Iterable[Sequence[Any]]:
    lists: Iterable[BindParameter[Any]] = (
        bindparam(name, expanding=True) for name in ("crawls", "ids") if name in values
    )
    return connection.execute(text(query).bindparams(*lists), values)
