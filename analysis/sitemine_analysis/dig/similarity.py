"""How alike two pages are, by their words, their phrases and their meaning.

With a model that reads both pages, the similarity is 0.8 of the blend of words and phrases, and 0.2
of the cosine of the pages' embeddings. One page and a whole site are scored by the same function.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sitemine_analysis.dig.graph import DocumentIndexGraph
from sitemine_analysis.dig.paths import SharedPaths, blend
from sitemine_analysis.meaning import MOST_PAGES_ENCODED, Meaning, encode_pages
from sitemine_analysis.text.neighbours import nearest
from sitemine_analysis.text.phrases import join_words, page_phrases
from sitemine_analysis.text.vectors import PageVectors, inverse_frequencies

_MEANING_SHARE = 0.2
_LEAST_MEANING = 0.3
_ENCODED_PER_CANDIDATE = 3
_PHRASES_SHOWN = 10
_CANDIDATES_PER_RESULT = 4
_MOST_TERMS_MATCHED = 2_000_000
"""The paths of a whole site are in memory at once."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SimilarPage:
    url: str
    title: str
    similarity: float
    cosine: float
    phrase_similarity: float
    shared_phrases: tuple[str, ...]
    """The most distinctive first."""
    meaning: float | None = None


class Pair(NamedTuple):
    row: int
    other: int
    similarity: float | None
    cosine: float
    phrase_similarity: float | None = None
    meaning: float | None = None


class _Scores(NamedTuple):
    """A row for each of the first of some pages, and a column for each of them all."""

    similarity: np.ndarray
    cosine: np.ndarray
    phrase_similarity: np.ndarray
    meaning: np.ndarray
    """NaN unless the model reads both pages."""

    def best(self, row: int, count: int) -> list[int]:
        is_alike = (self.cosine[row] > 0) | (self.meaning[row] >= _LEAST_MEANING)
        is_alike[row] = False
        columns = np.flatnonzero(is_alike)
        ranked = columns[np.argsort(-self.similarity[row, columns].round(6), kind="stable")]
        return list(map(int, ranked[:count]))

    def pair(self, row: int, column: int) -> Pair:
        similarity, cosine, by_phrase, meaning = (float(part[row, column]) for part in self)
        known = None if np.isnan(meaning) else meaning
        return Pair(row, column, similarity, cosine, by_phrase, known)


def nearest_of_each(vectors: PageVectors, count: int, meaning: Meaning) -> Iterator[Pair]:
    """What `Comparer.nearest` finds for each page. A large site's pages go by the cosine alone."""
    rows = range(len(vectors.pages))
    if not vectors.matrix.nnz:
        return
    if len(rows) > MOST_PAGES_ENCODED or vectors.terms.counts.sum() > _MOST_TERMS_MATCHED:
        yield from (Pair(a, b, None, cosine) for a, b, cosine in nearest(vectors.matrix, count))
        return
    scores = _scores(vectors, rows, len(rows), meaning)
    yield from (scores.pair(row, other) for row in rows for other in scores.best(row, count))


def _scores(
    vectors: PageVectors, rows: Sequence[int], first: int, meaning: Meaning | None
) -> _Scores:
    matrix = vectors.matrix[list(rows)]
    cosines = (matrix[:first] @ matrix.T).toarray().clip(max=1)
    by_phrase = SharedPaths(vectors, rows).between(slice(first), slice(None))
    blends = blend(by_phrase, cosines)
    by_meaning = _by_meaning(vectors, rows, first, meaning)
    similarity = blends + _MEANING_SHARE * np.nan_to_num(by_meaning - blends)
    return _Scores(similarity, cosines, by_phrase, by_meaning)


def _by_meaning(
    vectors: PageVectors, rows: Sequence[int], first: int, meaning: Meaning | None
) -> np.ndarray:
    cosines = np.full((first, len(rows)), np.nan, np.float32)
    pages = [vectors.pages[row] for row in rows]
    if meaning and any(meaning.reads(page.written_in) for page in pages[:first]):
        read = np.flatnonzero([meaning.reads(page.written_in) for page in pages])
        points, own = encode_pages(meaning, [pages[at] for at in read]), read[read < first]
        cosines[np.ix_(own, read)] = (points[: len(own)] @ points.T).clip(0, 1)
    return cosines


class Comparer:
    """Compares other pages with one page."""

    def __init__(self, vectors: PageVectors, url: str, meaning: Meaning | None = None) -> None:
        self._vectors, self._meaning = vectors, meaning
        self._rows = {page.url: row for row, page in enumerate(vectors.pages)}
        self._url, self._row = url, self._rows[url]
        if not vectors.matrix[[self._row]].nnz:
            raise ValueError(
                f"{url} has no word in these fields: {', '.join(sorted(vectors.fields))}"
            )
        self._language = vectors.terms.languages[self._row]
        self._rarities = inverse_frequencies(vectors.terms.counts) ** 2
        self._index = DocumentIndexGraph()
        self._add(self._row)

    def nearest(self, count: int) -> tuple[SimilarPage, ...]:
        """Phrases are matched only for the pages that are nearest by words or by meaning."""
        matrix, most = self._vectors.matrix, _CANDIDATES_PER_RESULT * max(count, 10) + 1
        ranked = np.argsort(-(matrix @ matrix[[self._row]].toarray()[0]), kind="stable")
        is_small = len(ranked) <= MOST_PAGES_ENCODED
        read = ranked[: None if is_small else _ENCODED_PER_CANDIDATE * most]
        [closeness] = _by_meaning(self._vectors, [self._row, *read], 1, self._meaning)[:, 1:]
        close = np.argsort(-closeness, kind="stable")[:most]
        others = {*ranked[:most].tolist(), *read[close[closeness[close] > 0]].tolist()}
        rows = [self._row, *sorted(others - {self._row})]
        scores = _scores(self._vectors, rows, 1, self._meaning)
        return tuple(self._page(rows[at], scores.pair(0, at)) for at in scores.best(0, count))

    def compare(self, url: str) -> SimilarPage:
        scores = _scores(self._vectors, [self._row, self._rows[url]], 1, self._meaning)
        return self._page(self._rows[url], scores.pair(0, 1))

    def _page(self, row: int, pair: Pair) -> SimilarPage:
        return SimilarPage(
            url=self._vectors.pages[row].url,
            title=self._vectors.titles[row],
            similarity=pair.similarity or 0.0,
            cosine=pair.cosine,
            phrase_similarity=pair.phrase_similarity or 0.0,
            shared_phrases=self._shared_phrases(row),
            meaning=pair.meaning,
        )

    def _add(self, row: int) -> None:
        vectors, page = self._vectors, self._vectors.pages[row]
        if page.url not in self._index.phrases:
            self._index.add(page.url, page_phrases(page, vectors.own_titles[row], vectors.fields))

    def _shared_phrases(self, row: int) -> tuple[str, ...]:
        """Those with the rarest words, since a site's boilerplate is shared too."""
        self._add(row)
        matches = self._index.matches(self._url, self._vectors.pages[row].url)
        uses, vocabulary = Counter(match.words for match in matches), self._vectors.terms.vocabulary

        def merit(words: tuple[str, ...]) -> float:
            terms = {vocabulary.term_of(word, self._language) for word in words}
            rarity = sum(self._rarities[term] for term in terms if term is not None)
            return float(rarity * (len(words) * uses[words]) ** 0.25)

        shown: dict[str, None] = {}
        for words in sorted(uses, key=lambda words: (-merit(words), words)):
            places = [at for at, word in enumerate(words) if self._language.term(word)]
            if len(places) > 1:
                shown[join_words(words[places[0] : places[-1] + 1])] = None
            if len(shown) == _PHRASES_SHOWN:
                break
        return tuple(shown)
