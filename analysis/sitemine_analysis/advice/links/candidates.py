"""Each mention of a page that its source does not link to, with what speaks for a link."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sitemine_analysis.addresses import route, shared_start
from sitemine_analysis.advice.links.names import Names, Source
from sitemine_analysis.advice.links.phrases import Key, Words, prose, read
from sitemine_analysis.pages import Block, Page, Role
from sitemine_analysis.text.common import Frequencies
from sitemine_analysis.text.detection import primary
from sitemine_analysis.text.vectors import PageVectors

_CLAUSE_END = re.compile(r"[.!?;:,)(]\s|\s[(“\"]|[\n。！？，、|]")
_PAGES_OF_STOCK_TEXT = 4
_MOST_MENTIONS = 3
_SOURCES = {f"named.{str(source.name).lower()}": source.value for source in Source}

OtherAnchors = Callable[[str], Iterable[tuple[int, str]]]
"""For a page's URL, the block and the text of each of its links, to other sites too."""


class Mention(NamedTuple):
    source: int
    target: int
    text: str
    """The whole block."""
    start: int
    end: int


class _Found(NamedTuple):
    block: Block
    words: Words
    start: int
    key: Key
    is_within_longer: bool
    place: float


def linkable(pages: Sequence[Page], targets: Iterable[str]) -> set[str]:
    """Less those that the template of most pages links to."""
    in_template = Counter(url for page in pages for url in _targets(page, page.template))
    return {url for url in targets if 2 * in_template[url] <= len(pages)}


class Candidates:
    def __init__(
        self,
        vectors: PageVectors,
        targets: Collection[str],
        inlinks: Mapping[str, int],
        anchors: OtherAnchors | None = None,
    ) -> None:
        self.vectors, self._anchors = vectors, anchors
        pages = vectors.pages
        self.inlinks = Counter(inlinks)
        self._names = Names(vectors, linkable(pages, targets))
        self._stock = Frequencies(
            ((block.text for _, block in prose(page)) for page in pages), _PAGES_OF_STOCK_TEXT
        )
        self._pages_with: Counter[Key] = Counter()
        self._uses: Counter[str] = Counter()
        self._named: list[Sequence[int]] = []
        self._cited = [frozenset(_targets(page, page.main_indexes)) for page in pages]
        for row in range(len(pages)):
            stems = [words.stems for _, _, words in self._prose(row)]
            keys = {key for own in stems for _, key in self._names.mentions(own)}
            self._pages_with.update(keys)
            self._named.append(array("I", {t for key in keys for t in self._names.bearers[key]}))
            self._uses.update(stem for own in stems for stem in own)

    def names(self, row: int, target: int) -> bool:
        """Whether the one page's prose has a name of the other."""
        return target in self._named[row]

    def of(self, row: int) -> tuple[list[Mention], list[dict[str, float]]]:
        """The mentions on one page, and the features of each."""
        pages, matrix = self.vectors.pages, self.vectors.matrix
        page = pages[row]
        linked, language = {page.url, *(k.target for k in page.links)}, primary(page.written_in)
        by_target: defaultdict[int, list[_Found]] = defaultdict(list)
        for found in self._unlinked(row):
            for target in self._names.bearers[found.key]:
                if (
                    pages[target].url not in linked
                    and primary(pages[target].written_in) == language
                ):
                    by_target[target].append(found)
        if not by_target:
            return [], []
        cosines = matrix[list(by_target)] @ matrix[[row]].toarray()[0]
        ranks = np.argsort(np.argsort(-cosines, kind="stable"))
        title = set(self._title(row).stems)
        mentions, features = [], []
        for (target, every), cosine, rank in zip(by_target.items(), cosines, ranks, strict=True):
            of_pair = self._of_pair(row, target) | {
                "pair.cosine": cosine,
                "pair.rank": rank,
                "pair.mentions": len(every),
                "pair.names": len({found.key for found in every}),
            }
            words = self._title(target)
            wanted = {s for s, empty in zip(*words[1:], strict=True) if not empty}
            uses, seen = Counter(found.key for found in every), Counter[Key]()
            for found in every:
                seen[found.key] += 1
                if seen[found.key] <= _MOST_MENTIONS:
                    mentions.append(Mention(row, target, found.block.text, *_span(found)))
                    features.append(
                        of_pair
                        | self._of_name(target, found.key)
                        | self._of_place(found)
                        | {
                            "name.uses_here": uses[found.key],
                            "name.in_own_title": len(title & {*found.key}) / len(found.key),
                            "name.title_share": len(wanted & {*found.key}) / max(1, len(wanted)),
                            "place.number": seen[found.key],
                        }
                    )
        return mentions, features

    def _title(self, row: int) -> Words:
        return read(self.vectors.titles[row], self.vectors.terms.languages[row])

    def _prose(self, row: int) -> Iterator[tuple[int, Block, Words]]:
        for at, block in prose(self.vectors.pages[row]):
            if not self._stock[block.text]:
                yield at, block, read(block.text, self.vectors.terms.languages[row])

    def _unlinked(self, row: int) -> Iterator[_Found]:
        page, anchors = self.vectors.pages[row], defaultdict(list)
        own = ((link.block, link.anchor) for link in page.links)
        for at, anchor in self._anchors(page.url) if self._anchors else own:
            anchors[at].append(re.escape(anchor))
        blocks = list(self._prose(row))
        for number, (at, block, words) in enumerate(blocks):
            taken = [m.span() for text in anchors[at] for m in re.finditer(text, block.text)]
            every = list(self._names.mentions(words.stems))
            inner = {
                (first, last)
                for start, key in every
                for first in range(start, start + len(key))
                for last in range(first + 1, start + len(key) + (first > start))
            }
            for start, key in every:
                is_inner = (start, start + len(key)) in inner
                found = _Found(block, words, start, key, is_inner, number / len(blocks))
                first, last = _span(found)
                if not any(a < last and first < b for a, b in taken):
                    yield found

    def _of_pair(self, row: int, target: int) -> dict[str, float]:
        source, other = self.vectors.pages[row], self.vectors.pages[target]
        steps, others = route(source.url), route(other.url)
        shared = shared_start(steps, others)
        return {
            "pair.linked_back": source.url in self._cited[target],
            "pair.steps_up": len(steps) - shared,
            "pair.steps_down": len(others) - shared,
            "target.is_listing": other.role == Role.LISTING,
            "target.blocks": len(other.main_indexes),
            "source.blocks": len(source.main_indexes),
        }

    def _of_name(self, target: int, key: Key) -> dict[str, float]:
        names = self._names
        sources, pages = names.bearers[key][target], self._pages_with[key]
        anchored = names.anchored[key, target]
        return {name: bool(sources & flag) for name, flag in _SOURCES.items()} | {
            "name.anchors": anchored,
            "name.anchor_share": anchored
            / (0.5 + sum(names.anchored[key, other] for other in names.bearers[key])),
            "name.linked_share": names.linked_in_prose[key] / pages,
            "name.bearers": names.counts[key],
            "name.pages": pages,
            "name.page_share": pages / max(len(self.vectors.pages), 100),
            "name.words": len(key),
            "name.letters": sum(map(len, key)),
        }

    def _of_place(self, found: _Found) -> dict[str, float]:
        text, (located, stems, is_empty) = found.block.text, found.words
        first, after = found.start, found.start + len(found.key)
        start, end = _span(found)
        phrase, before = text[start:end], stems[first - 1] if first else ""
        gap_before = text[located[first - 1].end : start] if first else ". "
        gap_after = text[end : located[after].start] if after < len(stems) else ". "
        return {
            "place.within_longer": found.is_within_longer,
            "place.in_page": found.place,
            "place.block_length": len(text),
            "place.capital": phrase[0].isupper() + (phrase[0].isupper() and gap_before == " "),
            "place.code": bool(re.search(r"_|\w\.\w|[a-z][A-Z]", phrase)) or text[end:][:1] == "(",
            "place.crosses_clause": bool(_CLAUSE_END.search(phrase)),
            "place.left": _bond(gap_before, first > 0 and is_empty[first - 1]),
            "place.right": _bond(gap_after, after < len(stems) and is_empty[after]),
            "place.link_word": self._names.before_links[before] / (self._uses[before] + 10),
            "place.opens_empty": is_empty[first],
        }


def _span(found: _Found) -> tuple[int, int]:
    located = found.words.located
    return located[found.start].start, located[found.start + len(found.key) - 1].end


def _bond(gap: str, is_stop_word: bool) -> int:
    """How closely a neighbouring word is tied to the phrase, from 0 to 3."""
    if gap.strip():
        return 3 if gap in "-./" else 0
    return 1 if is_stop_word else 2


def _targets(page: Page, blocks: Iterable[int]) -> set[str]:
    wanted = frozenset(blocks)
    return {link.target for link in page.links if link.block in wanted}
