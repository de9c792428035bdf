"""Terms: search words, stemmed by SQLite itself so that they agree with `search_index`."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cache, cached_property
from itertools import chain, filterfalse

from sitemine_analysis.text.search_phrases import SearchPhrase
from sitemine_analysis.text.spelling import INVISIBLE, beyond_ascii, compiled
from sitemine_analysis.text.words import findable_words, needs_own_rules, search_words

FIELD_END = "\n"

# PostgreSQL cannot index a value of over 2,700 bytes.
_LONGEST_TERM = 200
_MOST_REMEMBERED = 200_000
_INVISIBLE_IN_WORD = rf"{INVISIBLE}(?<=[\p{{L}}\p{{N}}].){INVISIBLE}*[\p{{L}}\p{{N}}]"


class Stemmer:
    """Porter's stemmer for English. It remembers the words that it has met."""

    def __init__(self) -> None:
        self._stems: dict[str, str] = {}

    def stem(self, texts: Sequence[Sequence[str]]) -> list[list[str]]:
        """The terms for each list of words. Many lists at once are quicker."""
        if len(self._stems) > _MOST_REMEMBERED:
            self._stems.clear()
        new = set(chain.from_iterable(texts)).difference(self._stems)
        self._stems |= {word: word[:_LONGEST_TERM] for word in new}
        if latin := [word for word in new if "a" <= word[-1] <= "z" and len(word) < _LONGEST_TERM]:
            self._stems.update(zip(latin, _tokens("porter ascii", " ".join(latin)), strict=True))
        return [list(map(self._stems.__getitem__, words)) for words in texts]

    def of_pages(self, pages: Iterable[Sequence[str]]) -> list[str]:
        """For each page's fields, the terms as they are stored: each between two spaces."""
        split = [list(map(findable_words, fields)) for fields in pages]
        terms = iter(self.stem(list(chain.from_iterable(split))))
        return [FIELD_END.join(f" {' '.join(next(terms))} " for _ in fields) for fields in split]


class TermPhrase:
    """A phrase of a query, as it is looked for among a page's terms."""

    def __init__(self, phrase: SearchPhrase, stemmer: Stemmer) -> None:
        self.choices = stemmer.stem([sorted(forms) for forms in phrase.forms()])
        """For each word, the terms that may stand in its place."""
        self._typed = phrase.typed

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """It takes in the space before each term. Signs are looked for in the text itself."""
        if not self.choices:
            return re.compile(re.escape(self._typed))
        return re.compile("".join(f" (?:{'|'.join(terms)})" for terms in self.choices) + "(?= )")


def is_plain(text: str) -> bool:
    """True if `search_index` finds the same words in it as our rules do."""
    if text.isascii():
        return True
    odd = "".join(filterfalse(_is_plain_character, beyond_ascii(text)))
    return not odd or bool(
        compiled(f"{INVISIBLE}+").fullmatch(odd)
        and all(map(_parts_words, odd))
        and not compiled(_INVISIBLE_IN_WORD).search(text)
    )


@cache
def _is_plain_character(character: str) -> bool:
    return not needs_own_rules(character) and _as_indexed(character) == search_words(
        f"x{character}x"
    )


@cache
def _parts_words(character: str) -> bool:
    return _as_indexed(character) == ["x", "x"]


def _as_indexed(character: str) -> list[str]:
    return _tokens("unicode61 remove_diacritics 2", f"x{character}x")


def _tokens(tokenizer: str, text: str) -> list[str]:
    """What one of SQLite's tokenizers makes of a text. Only an index will tell."""
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(f"CREATE VIRTUAL TABLE texts USING fts5(text, tokenize='{tokenizer}')")
        scratch.execute("CREATE VIRTUAL TABLE tokens USING fts5vocab(texts, instance)")
        scratch.execute("INSERT INTO texts VALUES (?)", (text,))
        return [term for (term,) in scratch.execute("SELECT term FROM tokens ORDER BY offset")]
