"""The paths of the Document Index Graph that the most pages share."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sitemine_analysis.text.fields import Field
from sitemine_analysis.text.keywords import ABOUT_DOCUMENTS
from sitemine_analysis.text.languages import Language
from sitemine_analysis.text.phrases import Phrase, join_words

_LONGEST = 8
_SHARE_IN_LONGER = 0.75
_FEWEST_FOR_STOCK = 4
_SHARE_WITH_STOCK_KEYWORD = 0.5

_Path = tuple[str, ...]


class SharedPhrase(NamedTuple):
    phrase: str
    page_count: int


class SharedPhrases:
    """A path counts if it starts and ends with a term, and if it is a whole phrase.

    It is not whole if a longer one has most of its pages. Nor does a text count that pages merely
    repeat, such as the heading "Next steps": a path must stand in two different phrases, or be a
    meta keyword.
    """

    def __init__(self) -> None:
        self._holders: defaultdict[tuple[Phrase, Language], set[str]] = defaultdict(set)
        self._urls: set[str] = set()
        self._of_page: dict[str, list[_Path]] | None = None

    def add(self, url: str, phrases: Iterable[Phrase], language: Language) -> None:
        self._urls.add(url)
        for phrase in phrases:
            if len(phrase.words) > 1:
                self._holders[phrase, language].add(url)

    def commonest(self, most: int, among: Collection[str] | None = None) -> list[SharedPhrase]:
        """Of all pages, or of those with these URLs."""
        if self._of_page is None:
            self._of_page = defaultdict(list)
            for path, urls in _whole(self._paths()).items():
                for url in urls:
                    self._of_page[url].append(path)
        of_page = self._of_page
        pages = of_page if among is None else among
        counts = Counter(path for url in pages for path in of_page.get(url, ()))
        ranked = sorted(counts, key=lambda path: (-counts[path], -len(path), path))[:most]
        return [SharedPhrase(join_words(path), counts[path]) for path in ranked if counts[path] > 1]

    def _paths(self) -> dict[_Path, set[str]]:
        """Each with its pages."""
        own = [
            (phrase, language, urls)
            for (phrase, language), urls in self._holders.items()
            if not self._is_stock(phrase, len(urls))
        ]
        # Most pairs of words occur once, and no path through them needs to be kept.
        edges = Counter[_Path]()
        for (words, _), _, urls in own:
            edges.update(dict.fromkeys(pairwise(words), len(urls)))
        pages: defaultdict[_Path, set[str]] = defaultdict(set)
        contexts: dict[_Path, _Path | None] = {}
        for (words, field), language, urls in own:
            for path in _runs(words, language, edges):
                pages[path] |= urls
                is_free = field == Field.KEYWORDS or contexts.get(path, words) != words
                contexts[path] = None if is_free else words
        return {p: urls for p, urls in pages.items() if len(urls) > 1 and contexts[p] is None}

    def _is_stock(self, phrase: Phrase, pages: int) -> bool:
        is_common = pages > _SHARE_WITH_STOCK_KEYWORD * len(self._urls)
        return pages >= _FEWEST_FOR_STOCK and (is_common or phrase.field != Field.KEYWORDS)


def _runs(words: Sequence[str], language: Language, edges: Counter[_Path]) -> Iterator[_Path]:
    is_term = [word not in ABOUT_DOCUMENTS and bool(language.term(word)) for word in words]
    for start in range(len(words) - 1):
        for end in range(start + 1, min(len(words), start + _LONGEST)) if is_term[start] else ():
            if edges[words[end - 1], words[end]] < 2:
                break
            if is_term[end]:
                yield tuple(words[start : end + 1])


def _whole(pages: dict[_Path, set[str]]) -> dict[_Path, set[str]]:
    parts = {
        part
        for path, urls in pages.items()
        for start in range(len(path) - 1)
        for end in range(start + 2, len(path) + 1)
        if (part := path[start:end]) != path
        and len(urls) >= _SHARE_IN_LONGER * len(pages.get(part, ()))
    }
    return {path: urls for path, urls in pages.items() if path not in parts}
