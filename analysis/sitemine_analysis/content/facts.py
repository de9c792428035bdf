"""Find the slots of a template that hold each page's own facts, such as its price or its name.

A slot is a place, and a fact is a line that differs there from page to page. Facts are short, so
the model doubts them, and many pages share each one, so they pass for template.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from statistics import mean

from sitemine_analysis.pages import Block, Kind, Zone

_FEWEST_PAGES = 3
_MOST_LINES = 3
_MOST_ROWS = 30
_LONGEST_FACT = 200
_MOST_WITH_ONE_VALUE = 0.97
_MOST_LINKED = 0.5
_LEAST_SCORE = 40
_NAMES_FACT = re.compile(
    r"price|stock|availab|(?<![a-z])(?:sku|spec(?:s|ifications?)?|attributes|address|hours)(?![a-z])",
    re.I,
)
# These change while the page stays the same, belong to other pages, or have columns of their own.
_NAMES_NO_FACT = re.compile(
    r"(?<![a-z])(?:views|count|share|likes?|rating|meta|author|byline|date|time|caption)(?![a-z])",
    re.I,
)
_COUNT = re.compile(r"\d+(?: \w+)?")
_TAB = re.compile(r"(?<![a-z])(?:tabs?[-_]?(?:content|pane)|accordion)", re.I)
_OTHER_MATTER = re.compile(
    r"/form\b|related|upsell|cross-?sell|recommend|carousel|comment|review|modal|"
    r"(?<![a-z])(?:cards?|cart)\b",
    re.I,
)


def find_fact_places(pages: Iterable[tuple[Sequence[Block], bytes]]) -> frozenset[str]:
    """From each page's blocks and their scores."""
    by_place: defaultdict[str, list[list[tuple[Block, int]]]] = defaultdict(list)
    bars: set[str] = set()
    for blocks, scores in pages:
        # A bar with Next and Previous links may name those pages in plain text.
        bars.update(block.place for block in blocks if block.zone == Zone.NAV)
        own: defaultdict[str, list[tuple[Block, int]]] = defaultdict(list)
        for block, score in zip(blocks, scores, strict=True):
            if block.zone in (Zone.MAIN, Zone.BODY) and may_be_fact(block):
                own[block.place].append((block, score))
        for place, lines in own.items():
            by_place[place].append(lines)
    return frozenset(p for p, found in by_place.items() if _holds_facts(p, found)) - bars


def may_be_fact(block: Block) -> bool:
    return 0 < len(block.text) <= _LONGEST_FACT and block.kind not in Kind.HEADINGS


def is_in_tab(block: Block) -> bool:
    """True of what a tab or an accordion holds, such as a product's description."""
    return _is_tab(block.place) and 2 * block.link_chars < len(block.text)


@lru_cache(maxsize=4096)
def _is_tab(place: str) -> bool:
    return _TAB.search(place) is not None and not _OTHER_MATTER.search(place)


def is_incidental(block: Block) -> bool:
    """Whether it looks like a counter, a byline or the like."""
    return bool(_COUNT.fullmatch(block.text) or _NAMES_NO_FACT.search(_last_steps(block.place)))


def _last_steps(place: str) -> str:
    return "/".join(place.split("/")[-2:])


def own_headline(title: str, blocks: Sequence[Block], of_site: frozenset[str]) -> Iterator[int]:
    """The `<h1>` that the title repeats, even as a link or with the words of a menu's entry."""
    for at, block in enumerate(blocks):
        if block.kind == "h1" and block.text and block.text in title and block.text not in of_site:
            is_logo = block.zone == Zone.HEADER and block.link_chars
            if block.zone in (Zone.MAIN, Zone.BODY, Zone.HEADER) and not is_logo:
                yield at
                return


def _holds_facts(place: str, pages: list[list[tuple[Block, int]]]) -> bool:
    if len(pages) < _FEWEST_PAGES or _OTHER_MATTER.search(place):
        return False
    name, lines = _last_steps(place), [line for page in pages for line in page]
    [(_, commonest)] = Counter(tuple(b.text for b, _ in page) for page in pages).most_common(1)
    is_named, is_table = bool(_NAMES_FACT.search(name)), "/table" in place or "/dl" in place
    is_likely = mean(score for _, score in lines) >= _LEAST_SCORE
    linked = sum(block.link_chars for block, _ in lines) / sum(len(b.text) for b, _ in lines)
    return (
        # On the day that one product sells out, all the others still say the same.
        (is_named or commonest <= _MOST_WITH_ONE_VALUE * len(pages))
        and len(lines) <= (_MOST_ROWS if is_table and is_named else _MOST_LINES) * len(pages)
        and (is_named or (is_likely and linked < _MOST_LINKED and not _NAMES_NO_FACT.search(name)))
    )
