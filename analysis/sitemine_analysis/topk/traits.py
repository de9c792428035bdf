"""What the models see of each line of a page, and of the text that follows it."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import log1p
from typing import NamedTuple
from zlib import crc32

import numpy as np

from sitemine_analysis.topk import lexicon
from sitemine_analysis.topk.lines import NO_HEADING, Line

SEPARATOR = re.compile(r"\s[-–—|]\s|:\s|—")

_WORD = re.compile(r"\w+")
_WORDS_READ = 90
_SHAPES = 64
_LONGEST_BODY = 120


class Wording(NamedTuple):
    """Of a line, or of a part of one that might be a name."""

    length: float
    asks: bool
    ends_sentence: bool
    introduces: bool
    has_separator: bool
    has_digit: bool
    capitals: float
    in_title: float
    repeats_title: float
    explained: float
    """The share of its longer words that the next lines have too."""
    declared: bool
    opening_odds: float
    mean_odds: float
    least_odds: float


class Context(NamedTuple):
    """What a page's wording is judged against."""

    title_words: Collection[str]
    declared: Collection[str]
    """The names in its JSON-LD lists, in lower case."""
    odds: Mapping[str, float]

    @property
    def names_things(self) -> bool:
        """False of a list of tips or reasons."""
        return lexicon.ADVICE.isdisjoint(self.title_words)

    def wording(self, text: str, following: str) -> Wording:
        written = _WORD.findall(text, 0, _WORDS_READ) or [text]
        words = [word.lower() for word in written]
        odds = [self.odds.get(token, 0.0) for token in tokens_of(words)]
        long = [word for word in words if len(word) > 3]
        shared = sum(word in self.title_words for word in long)
        return Wording(
            log1p(len(text)),
            text.endswith(("?", "？")),
            text.endswith((".", "!", "。")),
            text.endswith(":"),
            bool(SEPARATOR.search(text, 0, _WORDS_READ)),
            not all(map(str.isalpha, words)),
            sum(not word.islower() for word in written) / len(words),
            shared / len(words),
            min(shared, 4),
            sum(word in following for word in long) / (len(long) + 0.5),
            text.lower() in self.declared,
            odds[0] + odds[1],
            sum(odds) / len(odds),
            min(odds),
        )


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def tokens_of(words: Sequence[str]) -> list[str]:
    """The opening word, the opening two, and each word."""
    return [f"^{words[0]}", f"^{' '.join(words[:2])}$", *words]


def text_after(lines: Sequence[Line], at: int) -> str:
    return " ".join([line.text[:300] for line in lines[at + 1 : at + 4]]).lower()


class Traits:
    """Arrays with a row for each line."""

    def __init__(self, lines: Sequence[Line], main: np.ndarray, context: Context) -> None:
        self.lines, self.main, self._context = lines, main, context
        self.names_things = context.names_things
        self.levels = np.array([line.level for line in lines])
        self.numbers = np.array([np.nan if line.number is None else line.number for line in lines])
        self.looks = _numbered([(line.path, line.style, bool(line.bold)) for line in lines])
        self.texts = _numbered([line.label.lower() for line in lines])
        self.openings = _numbered([line.label.partition(" ")[0].lower() for line in lines])
        self.sections, self.ends = _sections(self.levels.tolist())
        self.markup = np.array([_markup(line) for line in lines], np.float32)
        sizes = np.array([len(line.text) for line in lines])
        contents = [
            (1, bool(line.image), line.holder is not None, bool(line.bold), bool(line.href))
            for line in lines
        ]
        self._sums = _running_sums(
            np.column_stack((sizes, sizes * main, self.levels < NO_HEADING, contents))
        )
        self.main_before = self._sums[:, 1] / (self._sums[-1, 1] + 1)
        self._shapes = _running_sums(_shapes(lines))

    def wording(self, positions: np.ndarray) -> np.ndarray:
        distinct, back = np.unique(positions, return_inverse=True)
        rows = [
            self._context.wording(self.lines[at].label, text_after(self.lines, at))
            for at in distinct.tolist()
        ]
        return np.array(rows, np.float32)[back]

    def bodies(self, positions: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """How much text, main text, headings, lines, pictures, items and links follow each line."""
        sums = self._sums[ends] - self._sums[positions + 1]
        sums[:, 4] += self._sums[positions + 1, 4] - self._sums[np.maximum(positions - 1, 0), 4]
        return np.column_stack((np.log1p(sums), sums[:, 1] / (sums[:, 0] + 1)))

    def shapes(self, positions: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Unit vectors that are alike for bodies with the same markup and the same stock lines."""
        has = self._shapes[ends] > self._shapes[positions]
        return np.asarray(has / np.sqrt(has.sum(axis=1, keepdims=True)), np.float32)


def _markup(line: Line) -> tuple[bool, ...]:
    return (
        line.level == 1,
        line.level == 2,
        line.level == 3,
        3 < line.level < NO_HEADING,
        line.holder is not None,
        line.holder is not None and line.holder.tag == "ol",
        "/td" in line.path[-12:],
        line.is_aside,
        bool(line.bold),
        len(line.bold) + 2 >= len(line.label),
        bool(line.link),
        len(line.link) + 2 >= len(line.label),
        bool(line.link) and "#" in line.href,
        line.number is not None,
    )


def _shapes(lines: Sequence[Line]) -> np.ndarray:
    openings = [line.text.partition(":")[0][:20] for line in lines]
    times = Counter(openings)
    shapes = np.zeros((len(lines), _SHAPES), np.int32)
    for keys in (
        [f"{line.path[-12:]}{line.style}{bool(line.bold)}{bool(line.image)}" for line in lines],
        [opening if times[opening] > 2 else "" for opening in openings],
    ):
        shapes[np.arange(len(lines)), [crc32(key.encode()) % _SHAPES for key in keys]] = 1
    return shapes


def _sections(levels: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """For each line, the heading above it, and where the next heading of its rank ends its text."""
    above, ends, open_lines = [0] * len(levels), [len(levels)] * len(levels), list[int]()
    headings = [0]
    for at, level in enumerate(levels):
        if level < NO_HEADING:
            while open_lines and levels[open_lines[-1]] >= level:
                ends[open_lines.pop()] = at
            while len(headings) > 1 and levels[headings[-1]] >= level:
                headings.pop()
        above[at] = headings[-1]
        open_lines.append(at)
        headings += [at] * (level < NO_HEADING)
    return np.array(above), np.minimum(ends, np.arange(len(levels)) + _LONGEST_BODY)


def _numbered(keys: Sequence[object]) -> np.ndarray:
    """Each key as the place where it first stands."""
    firsts: dict[object, int] = {}
    return np.array([firsts.setdefault(key, at) for at, key in enumerate(keys)])


def _running_sums(values: np.ndarray) -> np.ndarray:
    return np.concatenate((values[:1] * 0, values.cumsum(axis=0)))
