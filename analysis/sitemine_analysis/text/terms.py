"""Count terms: the stems of the words that say something about a topic."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.pages import Kind, Page
from sitemine_analysis.text.languages import Language, language_of
from sitemine_analysis.text.words import split_words

_NO_TERM = -1
_LONGEST_LABEL = 40
_TITLE_WEIGHT = 3
_HEADING_WEIGHT = 2


class Vocabulary:
    """Numbers terms in order of first use, and remembers how each is usually written."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._of_word: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._spellings: list[list[str]] = []
        self._uses: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._numbers)

    def count(self, words: Iterable[str], language: Language) -> dict[int, int]:
        known = self._of_word[language.code]
        counts: dict[int, int] = {}
        for word, count in Counter(words).items():
            term = known.get(word)
            if term is None:
                term = known[word] = self._add(word, language)
            if term != _NO_TERM:
                counts[term] = counts.get(term, 0) + count
                self._uses[word] += count
        return counts

    def known(self, words: Iterable[str], language: Language) -> set[int]:
        of_word = self._of_word[language.code]
        return {of_word.get(word, _NO_TERM) for word in words} - {_NO_TERM}

    def spelling(self, term: int, seen_in: Iterable[str] = ()) -> str:
        """The term's commonest form; if `seen_in` has any of its forms, one of those."""
        forms = self._spellings[term]
        preferred = {word.lower() for word in seen_in}
        totals: Counter[str] = Counter()
        for form in forms:
            totals[form.lower()] += self._uses[form]
        best = min(totals, key=lambda word: (word not in preferred, -totals[word], word))
        # Capitals are kept only for a word that mostly has them: a name.
        if self._uses[best] * 4 >= totals[best] and best in forms:
            return best.removesuffix("'s")
        cased = (form for form in forms if form.lower() == best)
        return min(cased, key=lambda form: (-self._uses[form], form)).removesuffix("'s")

    def _add(self, word: str, language: Language) -> int:
        stem = language.term(word.lower())
        if stem is None:
            return _NO_TERM
        term = self._numbers.setdefault(stem, len(self._numbers))
        if term == len(self._spellings):
            self._spellings.append([])
        if word not in self._spellings[term]:
            self._spellings[term].append(word)
        return term


class CountMatrix:
    """Gathers rows of term counts compactly."""

    def __init__(self) -> None:
        self._starts = array("q", [0])
        self._terms = array("i")
        self._counts = array("f")

    def add(self, counts: dict[int, int]) -> None:
        self._terms.extend(counts)
        self._counts.extend(counts.values())
        self._starts.append(len(self._terms))

    def build(self, terms: int) -> csr_array:
        parts = (np.array(self._counts), np.array(self._terms), np.array(self._starts, np.int32))
        matrix = csr_array(parts, shape=(len(self._starts) - 1, max(terms, 1)))
        matrix.sort_indices()
        return matrix


def stock_labels(pages: Sequence[Page]) -> frozenset[str]:
    """Headings and labels such as "Synopsis" or "Returns:", which many pages share."""
    pages_with = Counter(
        text
        for page in pages
        for text in {b.text for b in page.blocks if len(b.text) < _LONGEST_LABEL}
    )
    least = max(8, len(pages) / 50)
    return frozenset(text for text, count in pages_with.items() if count >= least)


def weighted_words(page: Page, title: str, labels: frozenset[str]) -> tuple[list[str], Language]:
    """The words of the page's prose, with those of its title and headings repeated."""
    content = [block for block in page.content if block.text not in labels]
    prose = [block.text for block in content if block.kind != Kind.CODE]
    headings = [block.text for block in content if block.kind in ("h1", "h2", "h3")]
    body = [word for text in prose for word in split_words(text)]
    declared = split_words(" , ".join((page.description, *page.keywords)))
    named = split_words(title)
    words = body + _TITLE_WEIGHT * named + _HEADING_WEIGHT * declared
    words += (_HEADING_WEIGHT - 1) * split_words(" , ".join(headings))
    return words, language_of(page.lang, body or words)


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    scaled = matrix.copy()
    scaled.data /= np.repeat(np.maximum(lengths, 1e-12), np.diff(matrix.indptr))
    return scaled


def inverse_frequencies(counts: csr_array) -> np.ndarray:
    pages_with = np.bincount(counts.indices, minlength=counts.shape[1])
    weights: np.ndarray = np.log((1 + counts.shape[0]) / (1 + pages_with)) + 1
    return weights.astype(np.float32)


def sublinear_weights(counts: csr_array, inverse: np.ndarray) -> csr_array:
    """Unit rows of (1 + log TF) × IDF."""
    weights = counts.copy()
    weights.data = (1 + np.log(weights.data)) * inverse[weights.indices]
    return unit_rows(weights)
