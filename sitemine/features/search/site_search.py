"""Search one site: read the query, gather candidates by words and by meaning, and rank them."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sitemine.features.search.candidates import Candidate, CandidateReader
from sitemine.features.search.query import QueryReader
from sitemine.features.search.ranking import Answer, ranked
from sitemine.snapshot.opening import open_snapshot
from sitemine.snapshot.reader import SnapshotReader
from sitemine.snapshot.roles import say_left_out
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages.snapshot import Fetch
from sitemine.store.pages.stored_pages import beginnings
from sitemine.store.search.full_text import Index, Scan
from sitemine_analysis.meaning import MOST_PAGES_ENCODED, OPENING, Meaning, opening
from sitemine_analysis.pages import SHOWN_ROLES, Role
from sitemine_analysis.text.languages import language_of
from sitemine_analysis.text.words import search_words

_BY_WORDS, _BY_MEANING = 30, 20
_SPARE = 10


class SiteSearch:
    def __init__(
        self, database: Database, crawl: Crawl, meaning: Meaning, text: str, *, all_pages: bool
    ) -> None:
        self._database, self._crawl, self._meaning = database, crawl, meaning
        self._text, self._all_pages = text, all_pages
        self._has_words = bool(search_words(text))

    def answers(self, limit: int) -> list[Answer]:
        """The best first. It sets `query`."""
        with open_snapshot(self._database, self._crawl) as reader:
            pages = {p.url: p for p in reader.originals if self._all_pages or p.role in SHOWN_ROLES}
            languages = Counter(page.language or "en" for page in pages.values())
            self._language = max(sorted(languages), key=languages.__getitem__, default="en")
            index = self._index(reader)
            language = language_of(self._language, self._text.split())
            self.query = QueryReader(reader, index, language).read(self._text)
            rarities = {phrase: index.rarity(phrase) for phrase in self.query.phrases}
            scores = self._by_words(reader, index, pages, max(_BY_WORDS, limit + _SPARE))
        # A quoted phrase must be on the page, and signs have no meaning.
        is_loose = all(phrase.words and not phrase.is_quoted for phrase in rarities)
        if is_loose and len(pages) <= MOST_PAGES_ENCODED:
            scores = dict.fromkeys(self._by_meaning(pages), 0.0) | scores
        with open_snapshot(self._database, self._crawl) as reader:
            found = CandidateReader(reader, rarities).read(scores, with_teasers=self._all_pages)
            candidates = list(found)
        return ranked(candidates, self._cosines)

    def _index(self, reader: SnapshotReader) -> Index:
        if self._crawl.finished and self._has_words:
            return Index(reader.connection, [self._crawl.id])
        return Scan(reader.connection, self._crawl.id, for_signs=not self._has_words)

    def _by_words(
        self, reader: SnapshotReader, index: Index, pages: dict[str, Fetch], most: int
    ) -> dict[Fetch, float]:
        hidden = {page.url: page for page in reader.originals if page.url not in pages}
        scores, left_out = {}, []
        for match in index.best(self.query.phrases, most + len(hidden)):
            if match.url in hidden:
                left_out.append(Role(hidden[match.url].role or Role.CONTENT))
            elif match.url in pages:
                scores[pages[match.url]] = match.score
                if len(scores) == most:
                    break
        say_left_out(left_out)
        return scores

    def _by_meaning(self, pages: dict[str, Fetch]) -> list[Fetch]:
        if not (urls := {url for url, page in pages.items() if self._reads(page)}):
            return []
        with self._database.read(self._crawl) as connection:
            rows = beginnings(connection, self._crawl.id, OPENING)
            texts = {url: opening(*fields) for url, *fields in sorted(rows) if url in urls}
        cosines = self._meaning.encode(list(texts.values()), list(texts)) @ self._asked
        nearest = np.array(list(texts))[np.argsort(-cosines, kind="stable")[:_BY_MEANING]]
        return [pages[url] for url in nearest]

    def _cosines(self, texts: Sequence[tuple[Candidate, str]]) -> list[float | None]:
        read = {text: page.fetch.url for page, text in texts if self._reads(page.fetch)}
        found = self._meaning.encode(list(read), list(read.values())) @ self._asked if read else ()
        cosines = dict(zip(read, map(float, found), strict=True))
        return [cosines[text] if self._reads(page.fetch) else None for page, text in texts]

    def _reads(self, page: Fetch) -> bool:
        """The query is taken to be in the site's language."""
        languages = (self._language, page.language or self._language)
        return self._has_words and all(map(self._meaning.reads, languages))

    @cached_property
    def _asked(self) -> np.ndarray:
        return np.asarray(self._meaning.encode([self._text])[0])
