"""The list that a page's own title promises."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sitemine_analysis.content.model import default_model
from sitemine_analysis.meaning import Meaning
from sitemine_analysis.topk.candidates import Family, counting_runs, families
from sitemine_analysis.topk.columns import are_measures
from sitemine_analysis.topk.content import as_items, ranks_of, read_entries
from sitemine_analysis.topk.is_a import IsA
from sitemine_analysis.topk.lines import NO_HEADING, Line, read_lines
from sitemine_analysis.topk.markup import Entry, next_page, structured_lists
from sitemine_analysis.topk.model import Title, TopList
from sitemine_analysis.topk.models import Models
from sitemine_analysis.topk.names import Name, Naming
from sitemine_analysis.topk.numerals import languages_of
from sitemine_analysis.topk.ranker import Wanted, best_supported, list_features
from sitemine_analysis.topk.source import Source
from sitemine_analysis.topk.tables import table_of_size
from sitemine_analysis.topk.taxonomy import instance_key
from sitemine_analysis.topk.titles import TitleParse, read_title
from sitemine_analysis.topk.traits import Context, Traits, words_of
from sitemine_analysis.topk.trimmer import Members

Taxonomy = Callable[[str], Collection[str]]
"""Gives the known instances of a concept, as `taxonomy.instance_key` spells them."""

_MOST_PARSES = 3
_LEAST_TITLE, _LEAST_TITLE_OF_LONG, _SURE_TITLE = 0.15, 0.03, 0.8
_NO_COINCIDENCE = 20
_LEAST_CHANCE, _LEAST_CHANCE_OF_PICKS = 0.5, 0.25
_RIVALS, _HOPELESS = 8, -8
_ENDING_ODDS = -1
# Set by hand, because the labelled pages come with no taxonomy. It adds, and never vetoes.
_IS_A_WEIGHT = 4.0
_MEASURES_COST = 6.0


class Promise(NamedTuple):
    text: str
    parse: TitleParse


def promises(
    titles: Sequence[str], lang: str = "", weights: Mapping[str, float] | None = None
) -> list[Promise]:
    """Parse the titles, keeping one parse for each list length k, the likeliest first."""
    found = [Promise(text, parse) for text in titles for parse in read_title(text, lang, weights)]
    by_k: dict[int, Promise] = {}
    # Of titles that are about as sure, the headline is the more often brought up to date.
    for promise in sorted(found, key=lambda promise: -min(promise.parse.chance, _SURE_TITLE)):
        # Many pages have three headings by chance, and few have thirty.
        is_long = promise.parse.title.k >= _NO_COINCIDENCE
        if promise.parse.chance >= (_LEAST_TITLE_OF_LONG if is_long else _LEAST_TITLE):
            by_k.setdefault(promise.parse.title.k, promise)
    return list(by_k.values())[:_MOST_PARSES]


class _Choice(NamedTuple):
    score: float
    positions: list[int]
    steps: tuple[str, str]


class Rivals(NamedTuple):
    cuts: list[list[int]]
    """The places of each one's lines."""
    scores: np.ndarray
    step: str


class ListPage:
    """A page prepared for list extraction."""

    def __init__(
        self,
        source: Source,
        models: Models,
        meaning: Meaning | None = None,
        *,
        is_part: bool = False,
    ) -> None:
        self._source, self._url, self._models = source, source.url, models
        self._titles, self._structured = source.titles, structured_lists(source.layout.json_ld)
        self._next = next_page(source.layout.links, source.url) if source.url else None
        self._meaning, self._checks = meaning, dict[str, IsA]()
        self.goes_on = is_part or bool(self._next)
        self.lines = read_lines(source.layout, source.titles)
        declared = {entry.name.lower() for entries in self._structured for entry in entries}
        self.context = Context(set(words_of(" ".join(self._titles))), declared, self._models.words)

    @cached_property
    def main(self) -> np.ndarray:
        """The chance that each line is main text."""
        (scores,) = default_model().score([self._source.layout.page])
        return np.frombuffer(scores, np.uint8)[[line.block for line in self.lines]] / 255

    def promised(self, wanted: Sequence[Promise], taxonomy: Taxonomy | None) -> TopList | None:
        best: tuple[_Choice, Promise] | None = None
        for promise in wanted:
            title, chance = promise.parse
            instances = taxonomy(title.head) if taxonomy and title.head else ()
            if counted := self._counted_headings(title.k):
                best = counted, promise
                break
            choice = self._choose(Wanted(title.k, chance, self.goes_on), instances, title.concept)
            if choice and (best is None or choice.score > best[0].score):
                best = choice, promise
        for text, parse in wanted if best is None else best[1:]:
            title, is_certain = parse.title, parse.certain
            positions = best[0].positions if best else []
            is_possible = is_certain or title.k >= _NO_COINCIDENCE
            if (
                is_possible
                and len(positions) < title.k
                and (declared := self._declared(text, title))
            ):
                return declared
            # Read as a table, the items have their cells as attributes.
            is_tabular = "/td" in self.lines[positions[0]].path[-12:] if positions else is_certain
            if is_tabular and (table := table_of_size(self._source, title, text)):
                return table
        return best and self._read(
            best[0], best[1].text, best[1].parse.title, best[1].parse.title.concept
        )

    def picks(self, first: int, instances: Collection[str], concept: str | None) -> TopList | None:
        """The list of a page such as "The best tents", whose title gives no number."""
        choice = self._choose(Wanted(None, 0, first=first), instances, concept)
        return choice and self._read(choice, self._titles[0], None, concept)

    def is_a(self, concept: str | None) -> IsA | None:
        language = languages_of(words_of(" ".join(self._titles)), self._source.lang)[0]
        if not (concept and self._meaning and self._meaning.reads(language)):
            return None
        return self._checks.get(concept) or self._checks.setdefault(
            concept, IsA(self._meaning, concept)
        )

    def rivals(self, wanted: Wanted, instances: Collection[str] = ()) -> Rivals | None:
        """The likeliest cuts, with the ranker's scores."""
        if not (found := families_for(self.lines, wanted)):
            return None
        members = Members(Traits(self.lines, self.main, self.context), found)
        known = [bool(instances) and instance_key(line.label) in instances for line in self.lines]
        is_a = _IS_A_WEIGHT * np.array(known)[members.positions]
        odds = self._models.trimmer(members.features()) + is_a
        if not (cuts := members.cuts(odds, wanted.k, wanted.sizes)):
            return None
        scores = self._models.ranker(list_features(members, odds, cuts, wanted))
        scores += [is_a[cut].mean() for cut in cuts] if instances else 0
        labels = ([self.lines[at].label for at in members.positions[cut[:5]]] for cut in cuts)
        scores -= [_MEASURES_COST * are_measures(own) for own in labels]
        likely = np.argsort(-scores, kind="stable")[:_RIVALS]
        step = f"{len(found)} families of lines gave {len(cuts)} candidates"
        return Rivals([members.positions[cuts[at]].tolist() for at in likely], scores[likely], step)

    def ways_to_name(self, positions: list[int]) -> tuple[list[list[Name]], np.ndarray]:
        """The names by each way, and the namer's scores."""
        naming = Naming(self.lines, positions)
        ways, rows = naming.features(self.context)
        return list(map(naming.names, ways)), self._models.namer(rows)

    def names(self, positions: list[int], is_a: IsA | None = None) -> list[Name]:
        named, scores = self.ways_to_name(positions)
        if is_a and len(named) > 1:
            scores = self._models.namer_by_meaning(with_meaning(scores, named, is_a))
        return named[scores.argmax()]

    def _is_ending(self, line: Line) -> bool:
        """True of "Bonus" and "Conclusion"."""
        return self._models.words.get("".join(words_of(line.label)[:1]), 0) <= _ENDING_ODDS

    def _counted_headings(self, k: int) -> _Choice | None:
        """Headings from 1 to k leave no doubt, and are so common that sparing the models pays."""
        lines, wanted = self.lines, list(range(1, k + 1))

        headings = [
            at
            for at, line in enumerate(lines)
            if 1 < line.level < NO_HEADING and not (line.number == k + 1 and self._is_ending(line))
        ]
        for run in counting_runs(lines, headings):
            numbers, levels = [lines[at].number for at in run], {lines[at].level for at in run}
            is_all = (
                sum(
                    lines[at].number is not None and lines[at].level <= max(levels)
                    for at in headings
                )
                == k
            )
            if wanted in (numbers, numbers[::-1]) and is_all and not lines[run[0]].is_aside:
                return _Choice(np.inf, list(run), (f"headings count to {k}", "they have no rival"))
        return None

    def _choose(
        self, wanted: Wanted, instances: Collection[str], concept: str | None
    ) -> _Choice | None:
        if not (rivals := self.rivals(wanted, instances)):
            return None
        cuts, scores, step = rivals
        if scores[0] > _HOPELESS and (is_a := self.is_a(concept)):
            named = [self.names(cut) for cut in cuts]
            scores = self._models.ranker_by_meaning(with_meaning(scores, named, is_a, wanted))
        best, chance = best_supported(self.lines, cuts, scores, wanted.first)
        if chance < (
            _LEAST_CHANCE_OF_PICKS if not wanted.k else _LEAST_CHANCE - 0.1 * wanted.is_certain
        ):
            return None
        best = _plainer(self.lines, cuts, best)
        cut = cuts[best]
        cut = cut[:-1] if len(cut) - 1 == wanted.k and self._is_ending(self.lines[cut[-1]]) else cut
        steps = step, f"the best has {len(cut)} lines, and is {chance:.0%} likely"
        return _Choice(float(scores[best]) + 5 * wanted.chance, cut, steps)

    def _read(
        self, choice: _Choice, text: str, title: Title | None, concept: str | None
    ) -> TopList:
        names = self.names(choice.positions, self.is_a(concept))
        entries = read_entries(self.lines, choice.positions, names, self._url)
        ranks = ranks_of([self.lines[at] for at in choice.positions])
        return self._as_list(text, title, entries, ranks, choice.steps)

    def _declared(self, text: str, title: Title) -> TopList | None:
        """A page that scripts build may still declare its list."""
        entries = next((found for found in self._structured if len(found) == title.k), None)
        steps = f"the page declares {title.k} items in JSON-LD", "it shows no list as long"
        return (
            self._as_list(text, title, entries, range(1, title.k + 1), steps) if entries else None
        )

    def _as_list(
        self,
        text: str,
        title: Title | None,
        entries: Sequence[Entry],
        ranks: Sequence[int],
        steps: tuple[str, str],
    ) -> TopList:
        columns, items = as_items(entries, ranks)
        return TopList(
            title=text,
            columns=columns,
            items=items,
            promise=title,
            note=count_note(title.k, len(items)) if title else None,
            next_url=self._next if title and len(items) < title.k else None,
            steps=steps,
        )


def _plainer(lines: Sequence[Line], cuts: Sequence[list[int]], best: int) -> int:
    """Numbers that go on well past the title's outrank it, and headings outrank their prose."""
    chosen = [lines[place] for place in cuts[best]]
    is_prose = not any(
        line.level < NO_HEADING or line.bold or line.link or line.holder or line.number
        for line in chosen
    )
    for at, cut in enumerate(cuts):
        is_counted = [lines[place].number for place in cut] == list(range(1, len(cut) + 1))
        if is_counted and len(cut) > len(chosen) + 1 and set(cuts[best]) < set(cut):
            return at
        are_headings = all(lines[place].level < NO_HEADING for place in cut)
        if is_prose and are_headings and len(cut) == len(chosen) and chosen[0].text.endswith("."):
            return at
    return best


def with_meaning(
    scores: np.ndarray, named: Sequence[Sequence[Name]], is_a: IsA, wanted: Wanted | None = None
) -> np.ndarray:
    rows = is_a.features([[name.text for name in names] for names in named])
    # With no number to go by, the names count for more.
    is_open = bool(wanted and not wanted.k)
    return np.column_stack((scores, rows, rows[:, :2] * is_open, np.full(len(rows), is_open)))


def families_for(lines: Sequence[Line], wanted: Wanted) -> list[Family]:
    found = families(lines, wanted.sizes.start)
    is_guess = len(wanted.sizes) == 1
    return [] if is_guess and all(len(family) != wanted.k for family in found) else found


def count_note(k: int, count: int) -> str | None:
    return None if count == k else f"The title says {k}, and the page has {count}."
