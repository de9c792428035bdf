"""How alike two pages are, by their words and by their phrases.

    sim_p = sqrt(Σ (g(l) × (f1 × w1 + f2 × w2))²) / (Σ |s1| × w1 + Σ |s2| × w2)
    g(l) = (l / sentence length)^1.2          blend = 0.7 × sim_p + 0.3 × cosine

With a model, the similarity is 0.8 of that blend and 0.2 of the cosine of the pages' embeddings.

Two details are our own choice. The sentence length is that of the longer of the two phrases that a
match lies in. A match counts only if two of its words are not stop words.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import hypot

import numpy as np

from sitemine_analysis.dig.graph import DocumentIndexGraph, Match, Occurrence
from sitemine_analysis.meaning import MOST_PAGES_ENCODED, Meaning, encode_pages
from sitemine_analysis.text.fields import SIGNIFICANCE
from sitemine_analysis.text.phrases import join_words, page_phrases
from sitemine_analysis.text.vectors import PageVectors, inverse_frequencies

FRAGMENTATION = 1.2
PHRASE_SHARE = 0.7
_MEANING_SHARE = 0.2
_LEAST_MEANING = 0.3
_ENCODED_PER_CANDIDATE = 3
_PHRASES_SHOWN = 10
_CANDIDATES_PER_RESULT = 4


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


class Comparer:
    """Compares other pages with one page."""

    def __init__(self, vectors: PageVectors, url: str, meaning: Meaning | None = None) -> None:
        self._vectors = vectors
        self._numbers = {page.url: number for number, page in enumerate(vectors.pages)}
        self._url = url
        if not vectors.matrix[[self._numbers[url]]].nnz:
            raise ValueError(
                f"{url} has no word in these fields: {', '.join(sorted(vectors.fields))}"
            )
        self._index = DocumentIndexGraph()
        self._language = vectors.terms.languages[self._numbers[url]]
        self._cosines = vectors.matrix @ vectors.matrix[[self._numbers[url]]].toarray()[0]
        self._rarities = inverse_frequencies(vectors.terms.counts) ** 2
        self._add(url)
        language = vectors.pages[self._numbers[url]].written_in
        self._meaning = meaning if meaning and meaning.reads(language) else None
        self._by_meaning: dict[int, float] = {}

    def nearest(self, count: int) -> tuple[SimilarPage, ...]:
        """Phrases are matched only for the pages with the highest cosines."""
        ranked = np.argsort(-self._cosines, kind="stable")
        most = _CANDIDATES_PER_RESULT * count + 1
        pages = [page for page in ranked[:most].tolist() if self._cosines[page] > 0]
        if self._meaning:
            is_small = len(ranked) <= MOST_PAGES_ENCODED
            self._encode(ranked[: None if is_small else _ENCODED_PER_CANDIDATE * most].tolist())
            alike = [page for page, cosine in self._by_meaning.items() if cosine >= _LEAST_MEANING]
            pages += sorted(alike, key=lambda page: -self._by_meaning[page])[:most]
        urls = (self._vectors.pages[page].url for page in dict.fromkeys(pages))
        found = [self.compare(url) for url in urls if url != self._url]
        return tuple(sorted(found, key=lambda page: (-page.similarity, page.url))[:count])

    def compare(self, url: str) -> SimilarPage:
        self._add(url)
        weights = self._phrase_weights(url)
        total = sum(self._length(page) for page in (self._url, url))
        by_phrase = hypot(*weights.values()) / total if total else 0.0
        cosine = min(1.0, float(self._cosines[self._numbers[url]]))
        blend = PHRASE_SHARE * by_phrase + (1 - PHRASE_SHARE) * cosine
        self._encode([self._numbers[url]])
        meaning = self._by_meaning.get(self._numbers[url])
        return SimilarPage(
            url=url,
            title=self._vectors.titles[self._numbers[url]],
            similarity=blend if meaning is None else blend + _MEANING_SHARE * (meaning - blend),
            cosine=cosine,
            phrase_similarity=by_phrase,
            shared_phrases=self._distinctive_phrases(weights),
            meaning=meaning,
        )

    def _encode(self, rows: list[int]) -> None:
        new = sorted(set(rows) - self._by_meaning.keys())
        if self._meaning and new:
            pages = [self._vectors.pages[row] for row in (self._numbers[self._url], *new)]
            own, *others = encode_pages(self._meaning, pages)
            self._by_meaning |= zip(new, (np.array(others) @ own).clip(0, 1).tolist(), strict=True)

    def _add(self, url: str) -> None:
        if url not in self._index.phrases:
            vectors, number = self._vectors, self._numbers[url]
            phrases = page_phrases(
                vectors.pages[number], vectors.own_titles[number], vectors.fields
            )
            self._index.add(url, phrases)

    def _length(self, url: str) -> int:
        return sum(len(words) * SIGNIFICANCE[field] for words, field in self._index.phrases[url])

    def _phrase_weights(self, url: str) -> dict[tuple[str, ...], float]:
        """g(l) × (f1 × w1 + f2 × w2) for each matching phrase."""
        found: defaultdict[tuple[str, ...], list[Match]] = defaultdict(list)
        for match in self._index.matches(self._url, url):
            found[match.words].append(match)
        phrases = self._index.phrases
        repeats = {page: Counter(phrases[page]) for page in (self._url, url)}

        def significance(occurrence: Occurrence) -> int:
            phrase = phrases[occurrence.url][occurrence.phrase]
            return repeats[occurrence.url][phrase] * SIGNIFICANCE[phrase.field]

        weights = {}
        for words, matches in found.items():
            if len(self._content_word_positions(words)) >= 2:
                sides = ({match.first for match in matches}, {match.second for match in matches})
                sentence = max(
                    min(len(phrases[p.url][p.phrase].words) for p in side) for side in sides
                )
                frequency = sum(significance(occurrence) for side in sides for occurrence in side)
                weights[words] = (len(words) / sentence) ** FRAGMENTATION * frequency
        return weights

    def _content_word_positions(self, words: tuple[str, ...]) -> list[int]:
        return [at for at, word in enumerate(words) if self._language.term(word)]

    def _distinctive_phrases(self, weights: dict[tuple[str, ...], float]) -> tuple[str, ...]:
        """The shared phrases with the rarest words, since a site's boilerplate is shared too."""
        vocabulary = self._vectors.terms.vocabulary

        def rarity(words: tuple[str, ...]) -> float:
            terms = {vocabulary.term_of(word, self._language) for word in words}
            return float(sum(self._rarities[term] for term in terms if term is not None))

        shown: dict[str, None] = {}
        for words in sorted(weights, key=lambda w: (-rarity(w) * weights[w] ** 0.25, w)):
            first, *_, last = self._content_word_positions(words)
            shown[join_words(words[first : last + 1])] = None
            if len(shown) == _PHRASES_SHOWN:
                break
        return tuple(shown)
