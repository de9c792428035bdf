"""The few pages that could answer a query, and what each one's passages have of its words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from sitemine.snapshot.reader import SnapshotReader
from sitemine.store.pages import snapshot
from sitemine.store.pages.links import count_citers
from sitemine.store.pages.snapshot import Fetch
from sitemine.store.search.full_text import saturated
from sitemine.store.search.terms import FIELD_END, Stemmer, TermPhrase
from sitemine_analysis.content.template import as_text
from sitemine_analysis.meaning import opening
from sitemine_analysis.pages import Block, Role
from sitemine_analysis.text.names import name_key
from sitemine_analysis.text.passages import LONGEST, Passage, passages
from sitemine_analysis.text.search_phrases import SearchPhrase

_PASSAGE_WEIGHTS = np.array([3, 3, 1])
"""Of the page's title, the nearest heading and the text."""
_MOST_PASSAGES = 3
_NEARNESS = 6
"""The power that makes a heading with only a part of the query count for little."""


class Rated(NamedTuple):
    passage: Passage
    words: float
    """BM25, where 1 is each of the query's words once."""
    coverage: float
    """The share of the query that it has, with rare words counting more."""
    named: float
    """1 if its heading or the page's title has the whole query and nothing else."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    fetch: Fetch
    title: str
    opening: str
    words: float
    """Its BM25, as a share of the best page's."""
    coverage: float
    has_quoted: bool
    inlinks: int
    passages: list[Rated]
    """The best few by their words. There is always one."""


class CandidateReader:
    def __init__(self, reader: SnapshotReader, rarities: Mapping[SearchPhrase, float]) -> None:
        self._reader, self._stemmer = reader, Stemmer()
        self._has_words = any(phrase.words for phrase in rarities)
        total = sum(rarities.values())
        self._has_quoted = any(phrase.is_quoted for phrase in rarities)
        self._shares = [
            (TermPhrase(phrase, self._stemmer), rarity / total)
            for phrase, rarity in rarities.items()
        ]

    def read(self, scores: Mapping[Fetch, float], *, with_teasers: bool) -> Iterator[Candidate]:
        """`scores` has each page's BM25."""
        reader, best = self._reader, max(scores.values(), default=0) or 1
        items = {page.url_id for page in scores if page.role == Role.CONTENT}
        inlinks = count_citers(reader.connection, reader.crawl.id, [p.url_id for p in scores])
        for fetch, content, split in reader.contents(list(scores)):
            blocks = [content.blocks[at] for at in split.main]
            whole = opening(content.title, content.description, as_text(blocks))
            if fetch.role == Role.LISTING and not with_teasers:
                blocks = self._without_teasers(fetch, blocks, items)
            found = [*passages(blocks, fetch.language or ""), Passage((), content.description)]
            rated, coverage = self._rated(content.title, found)
            # A page with no description has an empty passage in its place.
            with_text = [one for one in rated if one.passage.text or one.passage.headings]
            if coverage or not scores[fetch]:
                yield Candidate(
                    fetch=fetch,
                    title=content.title,
                    opening=whole,
                    words=scores[fetch] / best,
                    coverage=coverage,
                    has_quoted=self._has_quoted,
                    inlinks=inlinks.get(fetch.url_id, 0),
                    passages=with_text[:_MOST_PASSAGES] or rated,
                )

    def _without_teasers(self, listing: Fetch, blocks: list[Block], items: set[int]) -> list[Block]:
        """Only its introduction, if it lists a page that can answer for itself."""
        links = list(snapshot.links_of(self._reader.connection, listing))
        if items.isdisjoint(target for target, *_ in links):
            return blocks
        entries = {name_key(anchor) for target, _, anchor, *_ in links if target != listing.url_id}
        return list(takewhile(lambda b: not b.text or name_key(b.text) not in entries, blocks))

    def _rated(self, title: str, found: Sequence[Passage]) -> tuple[list[Rated], float]:
        """The best first, and the share of the query that they have between them."""
        texts: Sequence[Sequence[str]] = [(title, "".join(p.headings[-1:]), p.text) for p in found]
        if self._has_words:
            texts = [terms.split(FIELD_END) for terms in self._stemmer.of_pages(texts)]
        shares = np.array([share for _, share in self._shares])
        sizes = np.array([len(phrase.choices) for phrase, _ in self._shares])
        # By passage, field and phrase.
        counts = np.array(
            [[[len(p.pattern.findall(f)) for p, _ in self._shares] for f in own] for own in texts]
        )
        rated = []
        for passage, fields, own in zip(found, texts, counts, strict=True):
            uses, length = _PASSAGE_WEIGHTS @ own, 0.5 + len(passage.text) / LONGEST
            named = max(
                (shares @ has) * min(1, (sizes @ has) / max(1, len(field.split())))
                for field, has in zip(fields[:2], own > 0, strict=False)
            )
            words = shares @ [saturated(count, length) for count in uses]
            rated.append(
                Rated(passage, float(words), float(shares @ (uses > 0)), float(named**_NEARNESS))
            )
        rated.sort(key=lambda one: -one.words - one.named)
        return rated, float(shares @ counts.any(axis=(0, 1)))
