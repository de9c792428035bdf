"""Turn labelled pages into what each model learns from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from math import log
from random import Random
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from sitemine.page.lists.source import ListSource
from sitemine_analysis.meaning import Meaning
from sitemine_analysis.topk.candidates import families
from sitemine_analysis.topk.content import ranks_of
from sitemine_analysis.topk.lines import NO_HEADING, Line
from sitemine_analysis.topk.models import Blend, Linear, Models
from sitemine_analysis.topk.names import WAYS, Naming, Way
from sitemine_analysis.topk.promised import ListPage, families_for, promises, with_meaning
from sitemine_analysis.topk.query import parse_query
from sitemine_analysis.topk.ranker import Wanted, list_features
from sitemine_analysis.topk.traits import Traits, tokens_of, words_of
from sitemine_analysis.topk.trimmer import Members
from training.lists.choices import Choice
from training.lists.labelled import Case, is_right, same_name, squeezed
from training.lists.variations import VARIATIONS

_FEWEST_SITES = 4
_ASKED = 5
_SURE = 0.95
_VARIED_WEIGHT = 0.35
NOTHING = Linear(np.empty(0), 0)


class Reading(NamedTuple):
    """A page, as it is or varied, with one reading of its title."""

    members: Members
    wanted: Wanted
    weight: float


class Example:
    def __init__(self, case: Case, titles: Mapping[str, float]) -> None:
        """`titles` are the weights of a title classifier that has not seen the page."""
        source = ListSource(case.html, case.url)
        parses = [parse for _, parse in promises(source.titles, source.lang, titles)]
        page = ListPage(
            source, Models({}, {}, Blend((), NOTHING), Blend((), NOTHING), *[NOTHING] * 3)
        )
        self.case, self.lines, self.context = case, page.lines, page.context
        self.wanted = [Wanted(p.title.k, p.chance, page.goes_on) for p in parses]
        self.wanted = [Wanted(None, 0)] if case.query else self.wanted
        self._concepts = (
            [parse_query(case.query).concept] if case.query else [p.title.concept for p in parses]
        )
        self.main = page.main if page.lines else np.empty(0)
        self._labels_at = [_labels_in(line, case.names) for line in self.lines]
        self.items = self._find_items()
        """The places of the items' lines, as far as they could be found."""
        self.readings: list[Reading] = []
        self._verdicts: dict[tuple[int, ...], bool] = {}

    def _find_items(self) -> list[int]:
        """In the family that has most of the names, in the page's main text."""

        def named(family: Sequence[int]) -> list[int]:
            sizes = dict(zip(family, np.diff([*family, family[-1] + 2]), strict=True))
            places: dict[int, int] = {}
            for at in sorted(family, key=lambda at: -min(sizes[at], 3)):
                if free := [label for label in self._labels_at[at] if label not in places]:
                    places[free[0]] = at
            return sorted(places.values())

        found = [named(family) for family in families(self.lines, 2)] if self.case.names else []
        best = max(found, key=self._merit, default=[])
        return best if len(best) >= max(2, 0.8 * len(self.case.names)) else []

    def _merit(self, places: list[int]) -> float:
        if not places:
            return 0.0
        headings = np.mean([self.lines[at].level < NO_HEADING for at in places])
        spread = min(1, (places[-1] - places[0]) / len(places) / 3)
        return float(
            len(places) * (1 + 0.03 * headings + 0.1 * spread + 0.05 * self.main[places].mean())
        )

    def tokens(self) -> Iterator[tuple[str, bool]]:
        """Those of its items, and those of its other headings."""
        labels = {self.lines[at].label for at in self.items}
        for line in self.lines if self.items else ():
            is_item = line.label in labels
            if is_item or (1 < line.level < NO_HEADING and line.number is None):
                yield from ((token, is_item) for token in tokens_of(words_of(line.label) or [""]))

    def read(self, odds: Mapping[str, float]) -> None:
        self.context, chance = self.context._replace(odds=odds), Random(self.case.page.name)
        tasks = [(self.lines, wanted, 1.0) for wanted in self.wanted]
        count = len(self.items)
        if self.wanted and count == len(self.case.names) > 2:
            own = next((w for w in self.wanted if w.k == count), self.wanted[0])
            sized = own if own.k else Wanted(count, _SURE)
            unsized = Wanted(None, 0)
            for vary in VARIATIONS:
                lines = vary(self.lines, self.items, chance)
                tasks.append((lines, unsized if chance.random() < 0.25 else sized, _VARIED_WEIGHT))
            miscounted = Wanted(
                count + chance.choice((-3, -2, -1, 1, 1)) if count > 6 else count, _SURE
            )
            others = (
                Wanted(count * chance.randint(2, 5), _SURE, True),
                Wanted(count, chance.uniform(0.05, 0.5)),
                unsized,
            )
            tasks.append((self.lines, miscounted, _VARIED_WEIGHT / 1.5))
            tasks.append((self.lines, chance.choice(others), _VARIED_WEIGHT))
        elif not self.case.names and self.lines and not self.case.query:
            tasks += [
                (
                    self.lines,
                    Wanted(chance.randint(3, 12), chance.uniform(0.02, 0.7) ** 2),
                    _VARIED_WEIGHT,
                )
            ]
        for lines, wanted, weight in tasks:
            if found := families_for(lines, wanted):
                members = Members(Traits(lines, self.main, self.context), found)
                self.readings.append(Reading(members, wanted, weight))

    def trimming(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The rows of the families that hold the list, whether each is an item, and a weight."""
        for members, _, weight in self.readings if self.items else ():
            groups, is_item = members.groups, np.isin(members.positions, self.items)
            holds = np.add.reduceat(is_item, groups.starts) >= 0.9 * len(self.items)
            holds &= groups.sizes <= 3 * len(self.items) + 15
            if (rows := holds[groups.of_row]).any():
                # The families that need little trimming are the ones that get chosen.
                shares = holds / (groups.sizes - len(self.items) + 3.0).clip(2)
                shares *= weight / shares.sum() * min(1, 15 / len(self.items))
                yield members.features()[rows], is_item[rows], shares[groups.of_row][rows]

    def ranking(self, trimmer: Blend) -> Iterator[Choice]:
        for members, wanted, weight in self.readings:
            odds = trimmer(members.features())
            if not (cuts := members.cuts(odds, wanted.k, wanted.sizes)):
                continue
            right = np.array([self._is_list(members.positions[cut].tolist()) for cut in cuts])
            if right.any() or weight == 1 or not self.case.names:
                yield Choice(list_features(members, odds, cuts, wanted), right, weight)

    def naming(self) -> Iterator[Choice]:
        """Our own picks are labelled by their bare names, and other lists by their whole lines."""
        if len(self.items) != len(self.case.names) or not self.items:
            return
        starts = [[at - back for at in self.items] for back in (0, 1, 2)]
        for places in (p for p in starts if p is starts[0] or self._are_labels(p)):
            naming = Naming(self.lines, places)
            ways, rows = naming.features(self.context)
            fits = np.array([self._fit(self._names(places, way)) for way in ways])
            if len(ways) > 1 and fits.max() > 0.7:
                yield Choice(
                    rows,
                    fits >= fits.max() - 0.02,
                    (3 if self.case.query else 1) * (1 if places is starts[0] else 0.3),
                )

    def by_meaning(self, models: Models, meaning: Meaning) -> tuple[list[Choice], list[Choice]]:
        """For the ranker and the namer that follow `models`, which have not seen the page."""
        page, ranking, naming = (
            ListPage(ListSource(self.case.html, self.case.url), models, meaning),
            [],
            [],
        )
        for wanted, concept in zip(self.wanted, self._concepts, strict=True):
            if (is_a := page.is_a(concept)) and (rivals := page.rivals(wanted)):
                named = [page.names(cut) for cut in rivals.cuts]
                right = np.array(list(map(self._is_list, rivals.cuts)))
                ranking.append(Choice(with_meaning(rivals.scores, named, is_a, wanted), right))
                for cut in list(compress(rivals.cuts, right))[:1]:
                    named, scores = page.ways_to_name(cut)
                    order = np.argsort(ranks_of([self.lines[at] for at in cut]))
                    fits = np.array(
                        [self._fit([names[at].text for at in order]) for names in named]
                    )
                    rows = with_meaning(scores, named, is_a)
                    naming += [Choice(rows, fits >= fits.max() - 0.02)] * (len(named) > 1)
        return ranking, naming

    def _are_labels(self, places: list[int]) -> bool:
        """True of lines that might be taken for the items, such as "Best overall"."""
        lines = [self.lines[at] for at in places]
        is_apart = min(places) > 0 and set(places).isdisjoint(self.items)
        return is_apart and all(line.level < NO_HEADING or line.bold for line in lines)

    def _fit(self, names: Sequence[str]) -> float:
        """A thing's whole line is its label, but not its name, so any part of that may be right."""
        pairs = list(zip(map(squeezed, names), self.case.names, strict=False))
        closeness = np.mean([fuzz.ratio(*pair) for pair in pairs]) / 100
        is_exact = bool(self.case.query) or not self.context.names_things
        return float(np.mean([same_name(*pair) for pair in pairs]) + 0.5 * closeness * is_exact)

    def _names(self, places: Sequence[int], way: Way) -> list[str]:
        ranks = ranks_of([self.lines[at] for at in places])
        names = Naming(self.lines, places).names(way)
        return [name.text for _, name in sorted(zip(ranks, names, strict=True))]

    def _is_list(self, places: list[int]) -> bool:
        """Only its first few items answer a query."""
        asked = _ASKED if self.case.query else None
        if len(places[:asked]) != len(labels := self.case.names[:asked]):
            return False
        if (key := tuple(places)) not in self._verdicts:
            ways = (way for way in WAYS if not way.offset or self._are_labels(places))
            self._verdicts[key] = any(
                is_right(self._names(places, way)[:asked], labels) for way in ways
            )
        return self._verdicts[key]


def _labels_in(line: Line, labels: Sequence[str]) -> list[int]:
    """The labels that the line may stand for, the likeliest first."""
    text = squeezed(line.label or line.text)[:300]
    found = [
        (-fuzz.ratio(text, label), number)
        for number, label in enumerate(labels)
        if label in squeezed(line.text[: len(label) + 120])
        or fuzz.ratio(text, label, score_cutoff=85)
    ]
    return [number for _, number in sorted(found)]


@dataclass
class WordCounts:
    """On how many sites each token is in an item, and in another heading."""

    of_site: Mapping[str, set[tuple[str, bool]]]

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "WordCounts":
        of_site: defaultdict[str, set[tuple[str, bool]]] = defaultdict(set)
        for example in examples:
            of_site[example.case.site].update(example.tokens())
        return cls(of_site)

    def __post_init__(self) -> None:
        self._counts = Counter(pair for pairs in self.of_site.values() for pair in pairs)
        self._tokens = sorted(
            t for t in {t for t, _ in self._counts} if self._sites(t) >= _FEWEST_SITES
        )

    def _sites(self, token: str) -> int:
        return self._counts[token, True] + self._counts[token, False]

    def odds(self, without: str = "") -> dict[str, float]:
        """A site's own pages are read without its words, as an unknown site's will be."""
        own, found = self.of_site.get(without, set()), {}
        for token in self._tokens:
            items, others = (self._counts[token, s] - ((token, s) in own) for s in (True, False))
            if items + others >= _FEWEST_SITES:
                found[token] = round(log((items + 2) / (others + 2)), 1)
        return {token: value for token, value in found.items() if abs(value) > 0.3}
