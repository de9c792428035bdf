"""The list that a page's own title promises."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sitemine_analysis.content.model import default_model
from sitemine_analysis.topk.candidates import Family, counting_runs, families
from sitemine_analysis.topk.content import as_items, ranks_of, read_entries
from sitemine_analysis.topk.lines import NO_HEADING, Line, read_lines
from sitemine_analysis.topk.markup import Entry, next_page, structured_lists
from sitemine_analysis.topk.model import Title, TopList
from sitemine_analysis.topk.models import Models
from sitemine_analysis.topk.names import Naming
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
_LEAST_CHANCE = 0.5
_LEAST_CHANCE_OF_PICKS = 0.4
_ENDING_ODDS = -1
# Set by hand, because the labelled pages come with no taxonomy. It adds, and never vetoes.
_IS_A_WEIGHT = 4.0


class Promise(NamedTuple):
    text: str
    parse: TitleParse


def promises(titles: Sequence[str]) -> list[Promise]:
    """Parse the titles, keeping one parse for each list length k, the certain ones first."""
    found = [Promise(text, parse) for text in titles for parse in read_title(text)]
    by_k: dict[int, Promise] = {}
    for promise in sorted(found, key=lambda promise: not promise.parse.certain):
        by_k.setdefault(promise.parse.title.k, promise)
    return list(by_k.values())[:_MOST_PARSES]


class _Choice(NamedTuple):
    score: float
    positions: list[int]
    steps: tuple[str, str]


class ListPage:
    """A page prepared for list extraction."""

    def __init__(self, source: Source, models: Models, *, is_part: bool = False) -> None:
        self._source, self._url, self._models = source, source.url, models
        self._titles, self._structured = source.titles, structured_lists(source.layout.json_ld)
        self._next = next_page(source.layout.links, source.url) if source.url else None
        self.goes_on = is_part or bool(self._next)
        self.lines = read_lines(source.layout)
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
            title, is_certain = promise.parse
            instances = taxonomy(title.head) if taxonomy and title.head else ()
            if is_certain and (counted := self._counted_headings(title.k)):
                best = counted, promise
                break
            choice = self._choose(Wanted(title.k, is_certain, self.goes_on), instances)
            if choice and (best is None or choice.score > best[0].score):
                best = choice, promise
        for text, (title, is_certain) in wanted if best is None else best[1:]:
            positions = best[0].positions if best else []
            if (
                is_certain
                and len(positions) < title.k
                and (declared := self._declared(text, title))
            ):
                return declared
            # Read as a table, the items have their cells as attributes.
            is_tabular = "/td" in self.lines[positions[0]].path[-12:] if positions else is_certain
            if is_tabular and (table := table_of_size(self._source, title, text)):
                return table
        return best and self._read(best[0], best[1].text, best[1].parse.title)

    def picks(self, first: int, instances: Collection[str]) -> TopList | None:
        """The list of a page such as "The best tents", whose title gives no number."""
        choice = self._choose(Wanted(None, False, first=first), instances)
        return choice and self._read(choice, self._titles[0], None)

    def _counted_headings(self, k: int) -> _Choice | None:
        """Headings from 1 to k leave no doubt, and are so common that sparing the models pays."""
        lines, wanted = self.lines, list(range(1, k + 1))

        def is_ending(line: Line) -> bool:
            """True of "11. Bonus" after ten items."""
            opening = "".join(words_of(line.label)[:1])
            return line.number == k + 1 and self._models.words.get(opening, 0) < _ENDING_ODDS

        headings = [
            at
            for at, line in enumerate(lines)
            if 1 < line.level < NO_HEADING and not is_ending(line)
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

    def _choose(self, wanted: Wanted, instances: Collection[str]) -> _Choice | None:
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
        best, chance = best_supported(members, cuts, scores, wanted.first)
        if chance < (_LEAST_CHANCE if wanted.k else _LEAST_CHANCE_OF_PICKS):
            return None
        cut = cuts[best]
        family = members.groups.sizes[members.groups.of_row[cut[0]]]
        steps = (
            f"{len(found)} families of lines gave {len(cuts)} candidates",
            f"the best is {chance:.0%} likely, and keeps {len(cut)} of its {family} lines",
        )
        return _Choice(
            float(scores[best]) + 5 * wanted.is_certain, members.positions[cut].tolist(), steps
        )

    def _read(self, choice: _Choice, text: str, title: Title | None) -> TopList:
        naming = Naming(self.lines, choice.positions)
        ways, rows = naming.features(self.context)
        names = naming.names(ways[self._models.namer(rows).argmax()])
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


def families_for(lines: Sequence[Line], wanted: Wanted) -> list[Family]:
    found = families(lines, wanted.sizes.start)
    is_guess = wanted.k and not wanted.is_certain
    return [] if is_guess and all(len(family) != wanted.k for family in found) else found


def count_note(k: int, count: int) -> str | None:
    return None if count == k else f"The title says {k}, and the page has {count}."
