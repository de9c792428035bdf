"""Describe a group of pages by a label, by keywords and by its most typical pages."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from babel import Locale
from scipy.sparse import csr_array

from sitemine_analysis.clusters.meanings import PageMeanings
from sitemine_analysis.clusters.model import Cluster
from sitemine_analysis.clusters.phrases import Ending, Key, Path, PhraseReader
from sitemine_analysis.clusters.site_names import SiteNames
from sitemine_analysis.pages import Entry
from sitemine_analysis.sitemap.model import Section
from sitemine_analysis.text.detection import primary
from sitemine_analysis.text.keywords import top_keywords
from sitemine_analysis.text.locales import known_locale
from sitemine_analysis.text.names import name_key
from sitemine_analysis.text.vectors import PageVectors
from sitemine_analysis.text.words import split_words

BETWEEN_KEYWORDS = " · "
"""It shows that a label is only keywords."""
_AT_ONCE = 2000
_PAGES_READ = 30
_TERMS_CONSIDERED = 30
_SIBLINGS_COUNT = 0.7
_IN_TITLE = 2.5
_UNTITLED = 0.5
_LENGTH_BONUS = {1: 1.0, 2: 2.2, 3: 2.5, 4: 2.5}
_CANDIDATES = 20
_LEAST_SHARE = 0.5
_LEAST_SHARE_OF_TITLES = 0.2
_LEAST_CLOSENESS = {True: 0.3, False: 0.45}
"""For a phrase that is in enough titles, and for one that is not."""
_LEAST_CLOSENESS_OF_NAME = 0.25
_NEARLY_ALL = 0.8
_WEIGHT_OF_CLOSENESS = 6
_KEYWORDS_AS_LABEL = 3
_FORMULA_SHARE = 0.5
_FEWEST_FOR_FORMULA = 20


class _Totals(NamedTuple):
    pages: np.ndarray
    weights: np.ndarray
    """Of each term, summed over the pages."""
    uses: np.ndarray
    """How many of the pages have each term."""


class Labeller:
    def __init__(
        self,
        vectors: PageVectors,
        maps: Sequence[Section] = (),
        meanings: PageMeanings | None = None,
    ) -> None:
        self._vectors, self._meanings = vectors, meanings
        self._matrix = vectors.sublinear
        self._reader = PhraseReader(vectors)
        self._site_names = SiteNames(vectors.pages, maps) if maps else None
        self._site_name = name_key(maps[0].title if maps else vectors.short_titles.site_name)
        self._site = self._totals(np.arange(len(vectors.pages)))

    def entry(self, page: int) -> Entry:
        return Entry(self._vectors.pages[page].url, self._vectors.titles[page])

    def describe(self, pages: np.ndarray) -> Cluster:
        """Say what sets the pages apart from the rest of the site."""
        return self._cluster(pages, self._site, set())

    def describe_siblings(
        self,
        groups: Sequence[np.ndarray],
        *,
        within: np.ndarray | None = None,
        taken: Iterable[str] = (),
    ) -> list[Cluster]:
        """Say what sets each apart from the rest of `within`, with a label not yet taken."""
        if not groups:
            return []
        among = self._site if within is None else self._totals(within)
        clusters, used = [], {label.lower() for label in taken}
        for pages in groups:
            clusters.append(self._cluster(pages, among, used))
            used.add(clusters[-1].label.lower())
        return clusters

    def _cluster(self, pages: np.ndarray, around: _Totals, used: set[str]) -> Cluster:
        among, sums, uses = around
        _, own, own_uses = self._totals(pages)
        terms, rest = np.flatnonzero(own_uses), max(1, len(among) - len(pages))
        own_uses = own_uses[terms]
        weights = own[terms] / len(pages) - _SIBLINGS_COUNT * (sums - own)[terms] / rest
        elsewhere = (uses[terms] - own_uses) / rest
        likeness = np.concatenate([rows @ own for rows in self._rows(pages)]) / len(pages)
        typical = pages[np.argsort(-likeness.round(6), kind="stable")]
        label = self._site_label(typical, among, used)
        if not label:
            merits = weights.clip(min=1e-6) * (1 - elsewhere * len(pages) / own_uses).clip(min=0.05)
            top = np.argsort(-merits, kind="stable")[:_TERMS_CONSIDERED]
            wanted = dict(zip(terms[top].tolist(), merits[top].tolist(), strict=True))
            label = self._phrase(typical, wanted, used)
        vocabulary = self._vectors.terms.vocabulary
        keywords = top_keywords(terms, weights, vocabulary, split_words(label or ""))
        entries = tuple(map(self.entry, typical.tolist()))
        label = label or BETWEEN_KEYWORDS.join(keywords[:_KEYWORDS_AS_LABEL]) or entries[0].title
        return Cluster(label=label, keywords=keywords, pages=entries)

    def _site_label(self, pages: np.ndarray, among: np.ndarray, used: set[str]) -> str | None:
        """A name that only some of the pages have must suit the meaning of them all."""
        if not (found := self._site_names and self._site_names.label(pages, among, used)):
            return None
        name, share = found
        closeness = {} if share >= _NEARLY_ALL else self._closeness([name], pages)
        return name if closeness.get(name, 1) >= _LEAST_CLOSENESS_OF_NAME else None

    def _rows(self, pages: np.ndarray) -> Iterator[csr_array]:
        return (self._matrix[pages[at : at + _AT_ONCE]] for at in range(0, len(pages), _AT_ONCE))

    def _totals(self, pages: np.ndarray) -> _Totals:
        size = self._matrix.shape[1]
        sums, uses = np.zeros(size, np.float32), np.zeros(size, np.int64)
        for rows in self._rows(pages):
            np.add.at(sums, rows.indices, rows.data)
            np.add.at(uses, rows.indices, 1)
        return _Totals(pages, sums, uses)

    def _phrase(
        self, typical: np.ndarray, merits: dict[int, float], taken: Collection[str]
    ) -> str | None:
        """The best phrase that describes most of the pages, if there is one."""
        # From all over the group: its most typical pages are often all of one kind.
        most = min(_PAGES_READ, 6 + len(typical) // 3, len(typical))
        read = typical[np.linspace(0, 0.9 * (len(typical) - 1) + 0.5, most).astype(int)].tolist()
        uses = self._reader.shared_paths(list(dict.fromkeys(read)), set(merits))
        scores = {
            key: self._score(key, found, merits)
            for key, found in uses.items()
            if self._may_label(found[0][1])
        }
        held = self._matrix[typical[:: len(typical) // _AT_ONCE + 1]].tocsc()
        candidates: dict[str, tuple[float, bool]] = {}
        has_titles = any(self._vectors.own_titles[page] for page in read)
        for key in sorted(scores, key=lambda key: (-scores[key], key))[:_CANDIDATES]:
            share = float(np.mean(held[:, list(key)].sign().sum(axis=1) == len(key)))
            if share >= _LEAST_SHARE:
                holders = sorted({page for page, _ in uses[key]})
                label = self._reader.as_written(_usual_words(uses[key]), holders)
                titles = len({page for page, path in uses[key] if path.in_title})
                is_titled = not has_titles or titles >= _LEAST_SHARE_OF_TITLES * len(set(read))
                if label.lower() not in taken:
                    candidates.setdefault(label, (scores[key] * share, is_titled))
        # A word that the pages use, and that their titles do not, may be an ingredient or a habit.
        closeness = self._closeness(list(candidates), typical)
        fitting = {
            label: score * math.exp(_WEIGHT_OF_CLOSENESS * closeness.get(label, 0))
            for label, (score, is_titled) in candidates.items()
            if closeness.get(label, is_titled) >= _LEAST_CLOSENESS[is_titled]
        }
        return max(fitting, key=fitting.__getitem__, default=None)

    def _closeness(self, labels: Sequence[str], pages: np.ndarray) -> dict[str, float]:
        """Of each label to the pages' meaning. Empty if no model reads them."""
        if not (labels and self._meanings and self._meanings.reads(pages)):
            return {}
        return dict(zip(labels, self._meanings.closeness(labels, pages).tolist(), strict=True))

    def _score(self, key: Key, uses: Sequence[tuple[int, Path]], merits: dict[int, float]) -> float:
        own = [merits.get(term, 0.0) for term in key]
        pages = len({page for page, _ in uses})
        titles = len({page for page, path in uses if path.in_title})
        paths = [path for _, path in uses]
        return float(
            (max(own) + sum(own) / len(own))
            * (pages + _IN_TITLE * titles) ** 0.85
            * _LENGTH_BONUS[len(key)]
            * self._wholeness(paths)
            * _noun_likeness(paths)
            # Stock phrases, such as "order now", are in no title.
            * (1 if titles else _UNTITLED if all(map(self._titles_with.get, key)) else _UNTITLED**2)
        )

    def _wholeness(self, paths: Sequence[Path]) -> float:
        """Low for a part of a longer phrase, as "Frontline" is if "PBS" always comes before it."""
        sides = (Counter(path.before for path in paths), Counter(path.after for path in paths))
        bound = [n for side in sides for term, n in side.items() if term not in self._formula]
        return 1 - 0.7 * (max(bound, default=1) - 1) / max(1, len(paths) - 1)

    def _may_label(self, path: Path) -> bool:
        name = name_key("".join(path.words))
        is_site = name in self._site_name if path.words[1:] else self._site_name.startswith(name)
        return not is_site and name not in self._no_subjects and self._formula.isdisjoint(path.key)

    @cached_property
    def _no_subjects(self) -> set[str]:
        """Authors, weekdays and months."""
        names = [page.author for page in self._vectors.pages]
        for code in {primary(page.written_in) for page in self._vectors.pages} | {"en"}:
            if known_locale(code):
                names += Locale(code).days["format"]["wide"].values()
                names += Locale(code).months["format"]["wide"].values()
        return set(map(name_key, names))

    @cached_property
    def _titles_with(self) -> Counter[int | None]:
        vectors, terms = self._vectors, self._vectors.terms
        return Counter(
            term
            for title, language in zip(vectors.own_titles, terms.languages, strict=True)
            for term in {terms.vocabulary.term_of(word, language) for word in split_words(title)}
        )

    @cached_property
    def _formula(self) -> set[int | None]:
        """The terms that most titles have, such as a shop's "Buy". None stands for no term."""
        least = max(_FEWEST_FOR_FORMULA, _FORMULA_SHARE * len(self._vectors.pages))
        return {None, *(term for term, count in self._titles_with.items() if count >= least)}


def _noun_likeness(paths: Sequence[Path]) -> float:
    """In most languages a noun often ends a clause, and an adjective or a verb seldom does."""
    endings = Counter(path.ending for path in paths)
    closed = endings[Ending.PUNCTUATION] + endings[Ending.STOP_WORD] / 3
    is_identifier = any("_" in word for word in paths[0].words)
    return min(1, 0.15 + 2.5 * closed / (len(paths) + 1)) / (1 + is_identifier)


def _usual_words(uses: Sequence[tuple[int, Path]]) -> tuple[str, ...]:
    forms = Counter(words for _, words in {(page, path.words) for page, path in uses})
    # A topic is "strings" rather than "string", if pages often put it so.
    return min(forms, key=lambda w: (-forms[w] * (1 + _is_plural(w[-1])), "'" in w[-1], w))


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith("'s")
