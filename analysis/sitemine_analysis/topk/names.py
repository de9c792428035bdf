"""The ways to name a list's items, for the namer to choose from.

In "Best overall: Acme 3" the name follows a label. In a card it may be on the next line.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sitemine_analysis.text.sentences import split_sentences
from sitemine_analysis.topk.lines import NO_HEADING, Line, is_named
from sitemine_analysis.topk.traits import SEPARATOR, Context, text_after, words_of

_BULLET = re.compile(r"^[^\w\"“‘'$£€(\[¿¡#@«「.]+")
_LONGEST_NAME = 120
_LONGEST_LABEL = 70
"""Of a line above the name, such as "Best for small rooms"."""
_ITEMS_READ = 6
_LINES_READ = 3


class Way(NamedTuple):
    part: str
    """whole, bold or link; or the side of a colon or dash: before, after, or the more distinct."""
    offset: int
    """How many lines after the item's first one the name stands."""


class Name(NamedTuple):
    text: str
    rest: str
    """What else the item's first line says."""


WAYS = (
    *(Way(part, 0) for part in ("whole", "bold", "link", "before", "after", "distinct")),
    *(Way("whole", offset) for offset in range(1, _LINES_READ)),
)


class Naming:
    def __init__(self, lines: Sequence[Line], positions: Sequence[int]) -> None:
        self._lines, self._positions = lines, positions
        self._limits = dict(pairwise((*positions, len(lines))))
        self._uses = Counter(w for at in positions for w in set(words_of(lines[at].text[:200])))
        numbers = [lines[at].number for at in positions]
        steps = sum(a is not None and b in (a - 1, a + 1) for a, b in pairwise(numbers))
        # Otherwise the number is a part of the name, as in "12 Angry Men".
        self._is_counted = 2 * steps >= len(positions) - 1

    def names(self, way: Way) -> list[Name]:
        return [self._name(at, way) or self._whole(at) for at in self._positions]

    def features(self, context: Context) -> tuple[list[Way], np.ndarray]:
        """The ways that give other names, and a row for each."""
        positions, rows, seen = self._positions[:_ITEMS_READ], {}, set()
        page = "\n".join([line.text[:200] for line in self._lines]).lower()
        for way in WAYS:
            found = [self._name(at, way) for at in positions]
            texts = tuple(
                (n or self._whole(at)).text for n, at in zip(found, positions, strict=True)
            )
            if texts in seen or 3 * found.count(None) > 2 * len(found):
                continue
            seen.add(texts)
            each = [
                (
                    *context.wording(text, text_after(self._lines, at + way.offset)),
                    np.log(max(1, page.count(text.lower()))),
                    line.level < NO_HEADING,
                    text in line.bold,
                    text in line.link,
                    line.is_aside,
                    name is None,
                )
                for at, name, text in zip(positions, found, texts, strict=True)
                for line in [self._lines[at + way.offset * bool(name)]]
            ]
            words = Counter(word for text in texts for word in set(text.lower().split()))
            rows[way] = (
                *np.mean(each, axis=0),
                np.std([row[0] for row in each]),
                len(set(texts)) / len(texts),
                len({text.partition(" ")[0] for text in texts}) / len(texts),
                max(words.values()) / len(texts),
                way == WAYS[0] and not context.names_things,
                *(way == other for other in WAYS),
            )
        return list(rows), np.array(list(rows.values()), np.float32)

    def _label(self, line: Line) -> str:
        label = line.label if self._is_counted or line.text[0] == "#" else line.text
        return _BULLET.sub("", label) or line.text

    def _whole(self, at: int) -> Name:
        line = self._lines[at]
        name = label = self._label(line)
        if len(name) > _LONGEST_NAME and line.level == NO_HEADING:
            name = split_sentences(name[: 3 * _LONGEST_NAME])[0]
            name = name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME].rsplit(" ", 1)[0]
        return _split(label, 0, len(name)) or Name(label, "")

    def _name(self, at: int, way: Way) -> Name | None:
        line, label = self._lines[at], self._label(self._lines[at])
        if way.offset:
            if len(label) > _LONGEST_LABEL:
                return None
            is_within = at + way.offset < self._limits[at] and is_named(
                self._lines[at + way.offset]
            )
            return Name(self._whole(at + way.offset).text, label) if is_within else None
        if way.part == "whole":
            return self._whole(at)
        if way.part in ("bold", "link"):
            lead = line.bold if way.part == "bold" else line.link
            end = label.find(lead) + len(lead)
            # A drop capital is no name.
            is_word = lead and lead in label and not label[end : end + 1].isalnum()
            return _split(label, 0, end) if is_word else None
        if not (first := SEPARATOR.search(label, 1, _LONGEST_NAME)):
            return None
        sides = label[: first.start()], label[first.end() :]
        is_first = way.part == "before" or (
            way.part == "distinct" and min(sides, key=self._sameness) == sides[0]
        )
        if is_first:
            return _split(label, 0, first.start())
        return _split(label, first.end(), len(label)) if len(label) < 2 * _LONGEST_NAME else None

    def _sameness(self, text: str) -> float:
        words = words_of(text)
        return sum(self._uses[word] - 1 for word in words) / max(1, len(words))


def _split(label: str, start: int, end: int) -> Name | None:
    name = label[start:end].strip(" :,;–—-¶")
    # A final "#" is a permalink, but for the one in "C#".
    name = name if f" {name}"[-3:-2] == " " else name.rstrip(" #")
    return (
        Name(name, (label[:start] + label[end:]).lstrip(" .").strip(" :,;–—-|")) if name else None
    )
