"""Merge several pages' lists into one ranking."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from sitemine_analysis.text.distance import title_distance
from sitemine_analysis.topk.meanings import meanings
from sitemine_analysis.topk.model import Item, TopList
from sitemine_analysis.topk.query import Query
from sitemine_analysis.topk.regions import is_country

_DEEPEST_RANK = 100
_SHORTEST_MISSPELT = 5


@dataclass(slots=True)
class _Thing:
    words: list[str]
    items: dict[str, Item] = field(default_factory=dict)
    """By the page that lists it."""


def combine(lists: Mapping[str, TopList], query: Query) -> TopList:
    """`lists` are by URL. Each page gives an item 1 / (k + its rank there)."""
    things: list[_Thing] = []
    for url, found in lists.items():
        for item in found.items[:_DEEPEST_RANK]:
            words = _words(item.name, query)
            thing = next((t for t in things if url not in t.items and _same(t.words, words)), None)
            if thing is None:
                things.append(thing := _Thing(words))
            thing.items[url] = item
    things.sort(key=lambda thing: -sum(1 / (query.k + i.rank) for i in thing.items.values()))
    hosts = [urlsplit(url).hostname or url for url in lists]
    labels = {
        url: host if hosts.count(host) == 1 else url.partition("//")[2]
        for url, host in zip(lists, hosts, strict=True)
    }
    items = []
    for rank, thing in enumerate(things[: query.k], 1):
        names = [item.name for item in thing.items.values()]
        ranks = "; ".join(f"#{item.rank} at {labels[url]}" for url, item in thing.items.items())
        attributes = {"pages": str(len(names)), "ranks": ranks}
        items.append(Item(rank=rank, name=max(names, key=names.count), attributes=attributes))
    note = None
    if len(lists) == 1:
        note = "Only one page answers, so this is its opinion."
    elif all(len(thing.items) == 1 for thing in things):
        note = "The pages have no item in common, so there is no consensus."
    return TopList(title=query.text, columns=("pages", "ranks"), items=tuple(items), note=note)


def _words(name: str, query: Query) -> list[str]:
    """Without accents, remarks in brackets, and words such as "air fryer" that the query has."""
    plain = unicodedata.normalize("NFKD", re.sub(r"(?<=.)\(.*?\)", "", name).casefold())
    words = re.findall(r"[^\W_]+[+#]*", "".join(c for c in plain if not unicodedata.combining(c)))
    kind = meanings(query.concept or "")
    own = [word for word in words if word != "the" and meanings(word).isdisjoint(kind)]
    return own or words or [name]


def _same(first: list[str], second: list[str]) -> bool:
    """A long word may be misspelt, and a maker left out. "Model 3" is not "Model Y"."""
    shorter, longer = sorted((first, second), key=len)
    if "".join(first) == "".join(second) or (len(shorter) > 1 and shorter == longer[1:]):
        return True
    return len(first) == len(second) and all(map(_is_misspelling, first, second))


def _is_misspelling(one: str, other: str) -> bool:
    may_differ = min(len(one), len(other)) >= _SHORTEST_MISSPELT and (one + other).isalpha()
    if one == other or not may_differ or one[0] != other[0]:
        return one == other
    return title_distance(one, other) == 1 and not (is_country(one) and is_country(other))
