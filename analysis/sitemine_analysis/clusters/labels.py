"""Describe a group of pages by a phrase, by keywords and by its most typical pages."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from sitemine_analysis.clusters.model import Cluster
from sitemine_analysis.pages import Entry, Kind, Page
from sitemine_analysis.text.fields import Field
from sitemine_analysis.text.keywords import ABOUT_DOCUMENTS, top_keywords
from sitemine_analysis.text.phrases import join_words, page_phrases
from sitemine_analysis.text.vectors import PageVectors, sublinear_weights
from sitemine_analysis.text.words import split_words

_PAGES_READ = 30
_PHRASES_READ = 70
_LONGEST_LABEL = 4
_TERMS_CONSIDERED = 25
_IN_TITLE = 4
_LENGTH_BONUS = {1: 1.0, 2: 2.4, 3: 2.7, 4: 2.7}
_JOINERS = frozenset("and of de du des und von y e et".split())


class _Path(NamedTuple):
    """A run of words within a phrase, which is a path in the page's Document Index Graph."""

    terms: tuple[int, ...]
    words: tuple[str, ...]
    in_title: bool


class Labeller:
    def __init__(self, vectors: PageVectors) -> None:
        self._vectors = vectors
        self._vocabulary = vectors.terms.vocabulary
        self._matrix = sublinear_weights(vectors.terms.counts)
        self._mean = self._matrix.mean(axis=0)
        self._paths: dict[int, list[_Path]] = {}

    def entry(self, page: int) -> Entry:
        return Entry(self._vectors.pages[page].url, self._vectors.titles[page])

    def describe(
        self, pages: np.ndarray, *, within: np.ndarray | None = None, taken: Collection[str] = ()
    ) -> Cluster:
        """Say what sets the pages apart from the rest of `within`, with a label not yet taken."""
        rows = self._matrix[pages]
        centroid = rows.mean(axis=0)
        background = self._mean if within is None else self._matrix[within].mean(axis=0)
        rest = (len(self._vectors.pages) if within is None else len(within)) - len(pages)
        others = (background * (rest + len(pages)) - centroid * len(pages)) / max(rest, 1)
        terms = np.unique(rows.indices)
        weights = (centroid - 0.7 * others * (rest > 0))[terms]
        typical = pages[np.argsort(-(rows @ centroid).round(6), kind="stable")]
        label = self._label(typical, terms, weights, taken)
        return Cluster(
            label=label,
            keywords=top_keywords(terms, weights, self._vocabulary, split_words(label)),
            pages=tuple(map(self.entry, typical.tolist())),
        )

    def _label(
        self, typical: np.ndarray, terms: np.ndarray, weights: np.ndarray, taken: Collection[str]
    ) -> str:
        top = np.argsort(-weights, kind="stable")[:_TERMS_CONSIDERED]
        weight_of = dict(
            zip(terms[top].tolist(), weights[top].clip(min=1e-6).tolist(), strict=True)
        )
        # From all over the group: its most typical pages are often all of one kind.
        most = min(_PAGES_READ, 4 + len(typical) // 3)
        read = typical[:: max(1, len(typical) // (most + 10))][:most].tolist()
        support: Counter[tuple[int, ...]] = Counter()
        titled: Counter[tuple[int, ...]] = Counter()
        wordings: Counter[tuple[tuple[int, ...], tuple[str, ...]]] = Counter()
        for page in read:
            paths = [p for p in self._paths_of(page) if not weight_of.keys().isdisjoint(p.terms)]
            support.update({path.terms for path in paths})
            titled.update({path.terms for path in paths if path.in_title})
            wordings.update({(path.terms, path.words) for path in paths})

        identifiers = {key for key, words in wordings if any("_" in word for word in words)}

        def score(key: tuple[int, ...]) -> float:
            own = [weight_of.get(term, 0.0) for term in key]
            seen: float = support[key] + _IN_TITLE * titled[key]
            # One page's wording does not speak for several.
            seen *= 0.05 if support[key] == 1 < len(read) else 1.0
            prose = 0.5 if key in identifiers else 1.0
            return float(
                (max(own) + sum(own) / len(own)) * seen**0.75 * _LENGTH_BONUS[len(key)] * prose
            )

        used = {label.lower() for label in taken}
        for words in self._shared_headlines(read, len(typical)):
            if (label := self._as_written(words, read[0])).lower() not in used:
                return label
        for key in sorted(support, key=lambda key: (-score(key), key)):
            # A topic is "strings" rather than "string", if pages often put it so.
            forms = {
                w: n * (2 if w[-1].endswith("s") else 1)
                for (k, w), n in wordings.items()
                if k == key
            }
            words = min(forms, key=lambda form: (-forms[form], form))
            label = self._as_written(words, read[0])
            if label.lower() not in used:
                return label
        return self.entry(read[0]).title

    def _shared_headlines(self, read: list[int], size: int) -> list[tuple[str, ...]]:
        """What most of these pages, and few others, are called: "release notes", "what's new"."""
        named = Counter(run for page in read for run in self._headline_runs(page))
        common = [run for run, count in named.items() if count >= max(3, 0.6 * len(read))]
        common.sort(key=lambda run: (-len(run), -named[run], run))
        return [run for run in common if self._pages_called[run] <= 1.5 * size]

    @cached_property
    def _pages_called(self) -> Counter[tuple[str, ...]]:
        pages = range(len(self._vectors.pages))
        return Counter(run for page in pages for run in self._headline_runs(page))

    def _headlines(self, page: int) -> list[tuple[str, ...]]:
        vectors = self._vectors
        first = [block for block in vectors.pages[page].content[:3] if block.kind == "h1"][:1]
        top = Page(url="", blocks=tuple(first))
        return [words for words, _ in page_phrases(top, vectors.own_titles[page], vectors.fields)]

    def _headline_runs(self, page: int) -> set[tuple[str, ...]]:
        """Runs of two or more words that end with a real one."""
        language = self._vectors.terms.languages[page]
        return {
            words[start:end]
            for words in self._headlines(page)
            for end in range(2, len(words) + 1)
            if language.term(words[end - 1])
            for start in range(max(0, end - _LONGEST_LABEL), end - 1)
            if (start == 0 or all(map(language.term, words[start:end])))
            and "".join(words[start:end]).replace("'", "").isalpha()
        }

    def _paths_of(self, page: int) -> list[_Path]:
        if page not in self._paths:
            self._paths[page] = list(dict.fromkeys(self._read_paths(page)))
        return self._paths[page]

    def _read_paths(self, page: int) -> Iterator[_Path]:
        vectors, language = self._vectors, self._vectors.terms.languages[page]
        whole = vectors.pages[page]
        prose = [
            b for b in whole.content if b.kind != Kind.CODE and 2 * b.link_chars <= len(b.text)
        ]
        shown = replace(
            whole, blocks=tuple(prose or whole.content), template=frozenset(), main=None
        )
        phrases = page_phrases(shown, vectors.own_titles[page], vectors.fields, vectors.terms.stock)
        for words, field in islice(phrases, _PHRASES_READ):
            words = words[:60]
            terms = [
                None if word in ABOUT_DOCUMENTS else self._vocabulary.term_of(word, language)
                for word in words
            ]
            for start in (at for at, term in enumerate(terms) if term is not None):
                key: tuple[int, ...] = ()
                for end in range(start, min(start + _LONGEST_LABEL, len(words))):
                    term = terms[end]
                    if term is not None and term not in key:
                        key += (term,)
                        yield _Path(
                            key, words[start : end + 1], field in (Field.TITLE, Field.KEYWORDS)
                        )
                    elif words[end] not in _JOINERS:
                        break

    def _as_written(self, words: tuple[str, ...], page: int) -> str:
        language = self._vectors.terms.languages[page]
        terms = (self._vocabulary.term_of(word, language) for word in words)
        return join_words(
            [
                w if t is None else self._vocabulary.cased(w, t)
                for w, t in zip(words, terms, strict=True)
            ]
        ).removesuffix("'s")
