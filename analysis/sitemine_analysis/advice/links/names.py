"""What each page may be called: by its title, its headings, its address and the links to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from enum import IntFlag, auto

from sitemine_analysis.addresses import readable, route
from sitemine_analysis.advice.links.phrases import LONGEST, Key, Words, prose, read
from sitemine_analysis.pages import Kind, Page
from sitemine_analysis.text.languages import Language
from sitemine_analysis.text.vectors import PageVectors

_BETWEEN_PARTS = re.compile(r"\s[-–—|]\s|[:;(),?!]\s*|(?<=\d)\.?\s+(?=\D)")
_IDENTIFIER = re.compile(r"[\w.]+(?=\(|$)")
_LONGEST_RUN = 4
_LONGEST_HEADING = 6
_MOST_BEARERS = 6


class Source(IntFlag):
    TITLE = auto()
    PART = auto()
    """Of a title, up to a colon or the like."""
    RUN = auto()
    """Some of a title's words."""
    ADDRESS = auto()
    HEADING = auto()
    TERM = auto()
    """One that the page defines."""
    ANCHOR = auto()


_STRONG = Source.TITLE | Source.ADDRESS | Source.ANCHOR


class Names:
    """Pages are known by their rows in `vectors`."""

    def __init__(self, vectors: PageVectors, targets: Container[str]) -> None:
        self.rows = {page.url: row for row, page in enumerate(vectors.pages)}
        self.anchored: Counter[tuple[Key, int]] = Counter()
        """On how many pages the phrase is the text of a link to that page."""
        self.linked_in_prose: Counter[Key] = Counter()
        self.before_links: Counter[str] = Counter()
        """How often each word comes before a link in prose."""
        bearers: defaultdict[Key, dict[int, int]] = defaultdict(dict)
        for row, page in enumerate(vectors.pages):
            language = vectors.terms.languages[row]
            own = _own_names(page, vectors.own_titles[row], language)
            named = [(key, row, source) for key, source in own] if page.url in targets else []
            for key, target in self._read_links(page, language):
                self.anchored[key, target] += 1
                if vectors.pages[target].url in targets:
                    named.append((key, target, Source.ANCHOR))
            for key, target, source in named:
                bearers[key][target] = bearers[key].get(target, 0) | source.value
        self.counts = {key: len(found) for key, found in bearers.items()}
        self.bearers = {key: kept for key, found in bearers.items() if (kept := _few(found))}
        """For each phrase, the pages that it may name, and the `Source` of that name."""
        self._openings = {key[:end] for key in self.bearers for end in range(1, len(key) + 1)}

    def mentions(self, stems: Key) -> Iterator[tuple[int, Key]]:
        """Where each name starts."""
        for start in range(len(stems)):
            end = start + 1
            while end <= len(stems) and (key := stems[start:end]) in self._openings:
                if key in self.bearers:
                    yield start, key
                end += 1

    def _read_links(self, page: Page, language: Language) -> set[tuple[Key, int]]:
        texts, main = {at: block.text for at, block in prose(page)}, set(page.main_indexes)
        found, in_prose = set(), set()
        for link in page.links:
            if link.block in main and link.target in self.rows:
                if not _is_name(words := read(link.anchor, language)):
                    continue
                found.add((words.stems, self.rows[link.target]))
                if (start := texts.get(link.block, "").find(link.anchor)) >= 0:
                    in_prose.add(words.stems)
                    before = texts[link.block][max(0, start - 30) : start]
                    self.before_links.update(read(before, language).stems[-1:])
        self.linked_in_prose.update(in_prose)
        return found


def _few(bearers: dict[int, int]) -> dict[int, int]:
    """What many pages are called names none of them."""
    if len(bearers) > _MOST_BEARERS:
        bearers = {row: source for row, source in bearers.items() if source & _STRONG.value}
    return bearers if len(bearers) <= _MOST_BEARERS else {}


def _is_name(words: Words, longest: int = LONGEST) -> bool:
    """It has a word of substance, or a number with parts such as "5.2"."""
    is_number = sum(map(str.isdecimal, words.stems)) > (len(words.stems) < 2 or all(words.is_empty))
    return 0 < len(words.stems) <= longest and (not all(words.is_empty) or is_number)


def _own_names(page: Page, title: str, language: Language) -> Iterator[tuple[Key, Source]]:
    texts = [(text, Source.TITLE) for text in {title, page.h1}]
    texts += [(part, Source.PART) for text, _ in texts for part in _BETWEEN_PARTS.split(text)]
    texts += [(readable(step), Source.ADDRESS) for step in route(page.url)[-1:]]
    for block in page.content:
        text = block.text.strip("¶# ")[:200]
        if block.kind in Kind.HEADINGS:
            texts += [(part, Source.HEADING) for part in {text, *_BETWEEN_PARTS.split(text)}]
        elif block.kind == Kind.TERM and (name := _IDENTIFIER.search(text)):
            steps = name[0].split(".")
            texts += [(".".join(steps[at:]), Source.TERM) for at in range(len(steps))]
    for text, source in texts:
        words = read(text, language)
        if _is_name(words, _LONGEST_HEADING if source is Source.HEADING else LONGEST):
            yield words.stems, source
    _, stems, is_empty = read(title, language)
    for start in range(len(stems)):
        for end in range(start + 1, min(start + _LONGEST_RUN, len(stems)) + 1):
            if not (is_empty[start] or is_empty[end - 1]):
                yield stems[start:end], Source.RUN
