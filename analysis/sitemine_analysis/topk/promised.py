"""The list that a page's own title promises."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from parsel import Selector

from sitemine_analysis.topk.candidates import Candidate, candidates
from sitemine_analysis.topk.content import as_items, read_entries
from sitemine_analysis.topk.lines import Line, read_lines
from sitemine_analysis.topk.markup import Entry, next_page, structured_lists
from sitemine_analysis.topk.model import TopList
from sitemine_analysis.topk.ranker import Ranker, default_weights
from sitemine_analysis.topk.tables import table_of_size
from sitemine_analysis.topk.titles import TitleParse, read_title

Taxonomy = Callable[[str], Collection[str]]
"""Gives the known instances of a concept, as `taxonomy.instance_key` spells them."""

_IN_A_ROW = re.compile(r"/t[dh](?:/(?:div|p))*$")
_MOST_PARSES = 3
_PART_BONUS = 5.0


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


class ListPage:
    """A page prepared for list extraction. The constructor removes menus from `page` in place."""

    def __init__(self, page: Selector, url: str | None, *, is_part: bool = False) -> None:
        self._is_part = is_part
        self._page = page
        self._url = url
        self._structured = structured_lists(page)
        # Found before the menus are pruned, since links to further pages often lie in one.
        self._next = next_page(page, url) if url else None
        self.lines: list[Line] = read_lines(page.root)

    def ranker(self, parse: TitleParse) -> Ranker:
        names = {entry.name.lower() for entries in self._structured for entry in entries}
        return Ranker(self.lines, parse, names)

    def best(
        self,
        wanted: Sequence[Promise],
        taxonomy: Taxonomy | None = None,
    ) -> TopList | None:
        scored = []
        for promise in wanted if self.lines else ():
            title, ranker = promise.parse.title, self.ranker(promise.parse)
            instances = taxonomy(title.head) if taxonomy and title.head else ()
            for candidate in candidates(self.lines, title.k):
                score = ranker.score(candidate, default_weights(), instances)
                # A part of a list is to be expected where the page says that it goes on.
                expected = (self._next or self._is_part) and promise.parse.certain
                if expected and len(candidate.lines) < title.k:
                    score += _PART_BONUS
                scored.append((score, candidate, promise))
        top = max(scored, key=lambda row: row[0]) if scored else None
        top = top if top and top[0] > 0 else None
        if top is None or _IN_A_ROW.search(top[1].lines[0].path):
            # Read as a table, the items have their cells as attributes.
            for text, parse in wanted:
                if (top or parse.certain) and (
                    table := table_of_size(self._page.root, parse.title, text, self._url)
                ):
                    return table
        if top:
            entries = read_entries(top[1], self.lines, self._url)
            return self._as_list(top[2], entries, ranks_of(top[1]))
        for promise in wanted:
            # A page that scripts build may still declare its list.
            for entries in self._structured:
                if promise.parse.certain and len(entries) == promise.parse.title.k:
                    return self._as_list(promise, entries, range(1, len(entries) + 1))
        return None

    def _as_list(self, promise: Promise, entries: Sequence[Entry], ranks: Sequence[int]) -> TopList:
        columns, items = as_items(entries, ranks)
        k = promise.parse.title.k
        return TopList(
            title=promise.text,
            columns=columns,
            items=items,
            promise=promise.parse.title,
            note=count_note(k, len(items)),
            next_url=self._next if len(items) < k else None,
        )


def count_note(k: int, count: int) -> str | None:
    return None if count == k else f"The title says {k}, and the page has {count}."


def ranks_of(candidate: Candidate) -> list[int]:
    """The page's own numbers if they count steadily, and otherwise the position."""
    numbers, count = candidate.numbers, len(candidate.lines)
    steps = [after - before for before, after in pairwise(numbers)]
    if steps and set(steps) in ({1}, {-1}) and min(numbers) > 0:
        return list(numbers)
    holder = next(candidate.lines[0].element.iterancestors("ol"), None)
    is_reversed = holder is not None and holder.get("reversed") is not None
    counts_down = is_reversed or sum(step < 0 for step in steps) > len(steps) / 2
    return list(range(count, 0, -1) if counts_down else range(1, count + 1))
