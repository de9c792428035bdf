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


def marked_lines(diff: str, longest: int) -> Iterator[Text]:
    """An edited line is shown once, as `~ It is [-now-]{+not+} open`. Any other is shown whole."""
    for is_changed, rows in groupby(diff.split("\n"), lambda row: row[:1] in _STYLES):
        run = list(rows) if is_changed else []
        added = [row for row in run if row[0] == "+"]
        for old in (row for row in run if row[0] == "-"):
            pairs = ((new, _edited(old[1:], new[1:])) for new in added[:_MOST_LINES])
            new, marked = next((pair for pair in pairs if pair[1]), ("", None))
            yield marked or line((shortened(old, longest), "red"))
            if marked:
                added.remove(new)
        yield from (line((shortened(row, longest), "green")) for row in added)


def _edited(before: str, after: str) -> Text | None:
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    words = SequenceMatcher(None, before.split() or old, after.split() or new)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    is_alike = (words if " " in before else matcher).quick_ratio() >= _LEAST_LIKENESS
    if not is_alike or len(old) + len(new) > _MOST_PIECES:
        return None
    parts = [("~ ", "yellow")]
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            parts.append((_context(old[start:end], opens=not start, closes=end == len(old)), ""))
            continue
        gone, come = "".join(old[start:end]), "".join(new[new_start:new_end])
        parts += [(f"[-{gone}-]", "red")] * bool(gone) + [(f"{{+{come}+}}", "green")] * bool(come)
    return line(*parts)


def _context(pieces: list[str], *, opens: bool, closes: bool) -> str:
    """Only what lies near a change."""
    if len(pieces) <= 2 * _PIECES_OF_CONTEXT:
        return "".join(pieces)
    head = [] if opens else pieces[:_PIECES_OF_CONTEXT]
    tail = [] if closes else pieces[-_PIECES_OF_CONTEXT:]
    return "".join((*head, "…", *tail))
