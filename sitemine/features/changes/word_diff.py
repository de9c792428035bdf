"""Show a unified diff by the words that changed."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby

from rich.text import Text

from sitemine.output.lines import line, shortened

_PIECE = re.compile(r"\s+|[\u0e00-\u0eff\u3040-\u9fff]|\w+|.")
_PIECES_OF_CONTEXT = 12
_LEAST_LIKENESS = 0.5
# The comparison takes quadratic time.
_MOST_PIECES, _MOST_LINES = 3000, 20
_STYLES = {"+": "green", "-": "red"}
_MARKS = {"": "{}", "-": "[-{}-]", "+": "{{+{}+}}"}

Piece = tuple[str, str]
"""A sign, which is "-", "+" or "" for what stays; and its text."""


def marked(diff: str) -> Iterator[list[Piece]]:
    """An edited line is given once, with the words that changed. Any other is one piece."""
    for is_changed, rows in groupby(diff.split("\n"), lambda row: row[:1] in _STYLES):
        run = list(rows) if is_changed else []
        added = [row[1:] for row in run if row[0] == "+"]
        for old in (row[1:] for row in run if row[0] == "-"):
            pairs = ((new, _edited(old, new)) for new in added[:_MOST_LINES])
            new, pieces = next((pair for pair in pairs if pair[1]), ("", []))
            yield pieces or [("-", old)]
            if pieces:
                added.remove(new)
        yield from ([("+", row)] for row in added)


def marked_lines(diff: str, longest: int) -> Iterator[Text]:
    """As `~ It is [-now-]{+not+} open`."""
    for (sign, text), *others in marked(diff):
        if sign and not others:
            yield line((shortened(sign + text, longest), _STYLES[sign]))
        else:
            pieces = ((sign, text), *others)
            yield line(
                ("~ ", "yellow"), *((_MARKS[s].format(t), _STYLES.get(s, "")) for s, t in pieces)
            )


def _edited(before: str, after: str) -> list[Piece]:
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    words = SequenceMatcher(None, before.split() or old, after.split() or new)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    is_alike = (words if " " in before else matcher).quick_ratio() >= _LEAST_LIKENESS
    if not is_alike or len(old) + len(new) > _MOST_PIECES:
        return []
    parts = []
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            parts.append(("", _context(old[start:end], opens=not start, closes=end == len(old))))
        else:
            parts += [("-", "".join(old[start:end])), ("+", "".join(new[new_start:new_end]))]
    return [part for part in parts if part[1]]


def _context(pieces: list[str], *, opens: bool, closes: bool) -> str:
    """Only what lies near a change."""
    if len(pieces) <= 2 * _PIECES_OF_CONTEXT:
        return "".join(pieces)
    head = [] if opens else pieces[:_PIECES_OF_CONTEXT]
    tail = [] if closes else pieces[-_PIECES_OF_CONTEXT:]
    return "".join((*head, "…", *tail))
