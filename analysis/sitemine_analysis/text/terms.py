"""Count terms: the stems of the words that say something about a topic."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from sitemine_analysis.pages import Page
from sitemine_analysis.progress import tracked
from sitemine_analysis.shards import by_shard
from sitemine_analysis.text.common import Frequencies
from sitemine_analysis.text.fields import PROSE, SIGNIFICANCE, Field, field_texts
from sitemine_analysis.text.languages import Language, language_of
from sitemine_analysis.text.words import split_words

_NO_TERM = -1
_FIELDS = tuple(Field)


class Vocabulary:
    """Numbers terms in order of first use, and remembers how each is usually written."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._of_word: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._spellings: list[list[str]] = []
        self._uses: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._numbers)

    def count(
        self,
        words: Sequence[str],
        language: Language,
        counts: dict[int, int],
        weight: int = 1,
        *,
        in_prose: bool = False,
    ) -> dict[int, int]:
        """Add the words' terms to `counts`. Only prose shows how a word is usually written."""
        known = self._of_word[language.key]
        for word, count in Counter(words).items():
            term = known.get(word)
            if term is None:
                term = known[word] = self._add(word, language)
            if term != _NO_TERM:
                counts[term] = counts.get(term, 0) + count * weight
        if in_prose:
            self._uses.update(words)
        return counts

    def terms_in(self, words: Sequence[str], language: Language) -> set[int]:
        known = self._of_word[language.key]
        try:
            return set(map(known.__getitem__, words)) - {_NO_TERM}
        except KeyError:
            return set(self.count(words, language, {}))

    def absorb(self, later: Self) -> list[int]:
        """Become what counting the later pages here would have made. Gives their terms' numbers."""
        for stem, term in later._numbers.items():
            for word in later._spellings[term]:
                self._number(stem, word)
        numbers = [self._numbers[stem] for stem in later._numbers]
        for code, known in later._of_word.items():
            self._of_word[code] |= {
                word: term if term == _NO_TERM else numbers[term] for word, term in known.items()
            }
        self._uses.update(later._uses)
        return numbers

    def spelling(self, term: int, seen: Container[str] = ()) -> str:
        """The term's commonest form; if `seen` has any of its forms in lower case, one of those."""
        totals: dict[str, int] = {}
        for form in self._spellings[term]:
            totals[form.lower()] = totals.get(form.lower(), 0) + self._uses[form]
        best = min(totals, key=lambda word: (word not in seen, -totals[word], word))
        return self.cased(best, term).removesuffix("'s")

    def cased(self, word: str, term: int) -> str:
        """A lower-case word, with its capitals if prose mostly gives it them, as it does a name."""
        forms = [form for form in self._spellings[term] if form.lower() == word]
        usual = min(forms, key=lambda form: (-self._uses[form], form), default=word)
        uses = sum(self._uses[form] for form in forms)
        # "Fixed" and "Adding" get their capitals from opening sentences.
        if usual.istitle() and (uses < 3 or (len(word) > 4 and word.endswith(("ed", "ing")))):
            return word
        return word if 4 * self._uses[word] >= max(uses, 1) else usual

    def term_of(self, word: str, language: Language) -> int | None:
        term = self._of_word[language.key].get(word)
        if term is None:
            term = self._numbers.get(language.term(word.lower()) or "")
        return None if term == _NO_TERM else term

    def _add(self, word: str, language: Language) -> int:
        stem = language.term(word.lower())
        return _NO_TERM if stem is None else self._number(stem, word)

    def _number(self, stem: str, word: str) -> int:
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
        self._counts = array("I")

    def add(self, counts: dict[int, int]) -> None:
        self._terms.extend(counts)
        self._counts.extend(counts.values())
        self._starts.append(len(self._terms))

    def extend(self, other: Self, numbers: Sequence[int]) -> None:
        """`numbers` has the number here of each of the other's terms."""
        offset = len(self._terms)
        self._terms.extend(map(numbers.__getitem__, other._terms))
        self._counts.extend(other._counts)
        self._starts.extend(offset + start for start in other._starts[1:])

    def build(self, terms: int) -> csr_array:
        """It takes over the rows' memory, so none can be added afterwards."""
        starts = np.array(self._starts, np.int32)
        counts = np.asarray(self._counts)
        narrowest = counts.astype(np.min_scalar_type(counts.max(initial=0)))
        parts = (narrowest, np.asarray(self._terms), starts)
        matrix = csr_array(parts, shape=(len(self._starts) - 1, max(terms, 1)))
        matrix.sort_indices()
        return matrix


@dataclass(frozen=True, slots=True, kw_only=True)
class TermCounts:
    counts: csr_array
    """A row for each page, and a column for each term."""
    vocabulary: Vocabulary
    languages: list[Language]
    stock: frozenset[str]


class _Shard(NamedTuple):
    vocabulary: Vocabulary
    rows: CountMatrix
    languages: list[Language]


def count_terms(
    pages: Sequence[Page], titles: Sequence[str], weights: Mapping[Field, int] = SIGNIFICANCE
) -> TermCounts:
    """Count the fields that `weights` names, each word as often as its field's weight."""
    stock = _stock_texts(pages)
    count = partial(_count_shard, dict(weights), stock)
    titled = tracked("counting words", zip(pages, titles, strict=True), len(pages))
    shards = iter(by_shard(count, titled))
    vocabulary, rows, languages = next(shards, None) or count(())
    for shard in shards:
        rows.extend(shard.rows, vocabulary.absorb(shard.vocabulary))
        languages += shard.languages
    return TermCounts(
        counts=rows.build(len(vocabulary)), vocabulary=vocabulary, languages=languages, stock=stock
    )


def _stock_texts(pages: Sequence[Page]) -> frozenset[str]:
    """Labels such as "Returns:" and stock notes, which many pages of a larger site share."""
    texts = (map(attrgetter("text"), page.blocks) for page in pages)
    common = Frequencies(texts, least=max(8, len(pages) / 50))
    return frozenset(
        b.text for at in common.first_pages for b in pages[at].blocks if common[b.text]
    )


def _count_shard(
    weights: Mapping[Field, int], stock: frozenset[str], pages: Iterable[tuple[Page, str]]
) -> _Shard:
    shard = _Shard(Vocabulary(), CountMatrix(), [])
    for page, title in pages:
        words: dict[Field, list[str]] = {field: [] for field in _FIELDS}
        for field, text in field_texts(page, title, weights, stock):
            words[field] += split_words(text)
        language = language_of(page.written_in, max(words.values(), key=len))
        row: dict[int, int] = {}
        for field, weight in weights.items():
            shard.vocabulary.count(words[field], language, row, weight, in_prose=field in PROSE)
        shard.rows.add(row)
        shard.languages.append(language)
    return shard
