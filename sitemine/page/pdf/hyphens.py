"""Join a PDF's lines, and tell a hyphen that breaks a word from one that belongs to it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sitemine.page.pdf.paragraphs import is_unspaced

_WORD = re.compile(r"\w+(?:-\w+)*")
_SHORTEST_WORD = 3


class LineJoiner:
    """The document is its own dictionary, so this works in any language."""

    def __init__(self, lines: Sequence[str]) -> None:
        whole: list[str] = []
        breaks: list[tuple[str, str]] = []
        for above, line in pairwise(["", *lines]):
            words = _WORD.findall(line.lower())
            whole += words[_is_broken(above) : len(words) - _is_broken(line)]
            if _is_broken(above):
                breaks.append(_halves(above, line))
        self._words = set(whole)
        mended = sum(head + tail in self._words for head, tail in breaks)
        compounds = sum(f"{head}-{tail}" in self._words for head, tail in breaks)
        # Browsers and word processors mostly break a line only at a hyphen that was there.
        self._breaks_words = mended >= compounds

    def join(self, lines: Sequence[str]) -> str:
        parts = [self._ending(line, following) for line, following in pairwise(lines)]
        return "".join([*parts, lines[-1]]).replace("\xad", "")

    def _ending(self, line: str, following: str) -> str:
        if _is_broken(line):
            return line if self._is_compound(line, following) else line[:-1]
        is_in_address = line.endswith("/") and "://" in line.rpartition(" ")[2]
        has_tight_dash = line[-1] in "–—" and line[-2:-1].isalnum()
        has_no_spaces = is_unspaced(line[-1]) and is_unspaced(following[0])
        return line if is_in_address or has_tight_dash or has_no_spaces else f"{line} "

    def _is_compound(self, line: str, following: str) -> bool:
        head, tail = _halves(line, following)
        if head + tail in self._words:
            return False
        is_one_case = following[0].islower() or (line[-2] + following[:2]).isupper()
        if not (is_one_case and (head + tail).isalpha()) or f"{head}-{tail}" in self._words:
            return True
        return not self._breaks_words or all(
            len(half) >= _SHORTEST_WORD and half in self._words for half in (head, tail)
        )


def _is_broken(line: str) -> bool:
    return line.endswith(("-", "\xad")) and line[-2:-1].isalnum()


def _halves(line: str, following: str) -> tuple[str, str]:
    tail = _WORD.match(following)
    return _WORD.findall(line)[-1].lower(), tail[0].lower() if tail else ""
