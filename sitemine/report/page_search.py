"""What the report's search needs: the pages' text, and the rules for reading words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from sitemine.output.packing import MOST_ROWS
from sitemine.report.page_data import Row
from sitemine_analysis.text import spelling
from sitemine_analysis.text.languages import language_of
from sitemine_analysis.text.particles import all_particles
from sitemine_analysis.text.search_phrases import ADVERBS, PHRASE
from sitemine_analysis.text.words import BREAK, SEARCH_WORD

_CHARACTERS_TO_SEARCH = 10_000_000


def room_for_each(lengths: Sequence[int]) -> int:
    """The length at which to cut texts so that all fit. Long ones get what short ones leave."""
    left = _CHARACTERS_TO_SEARCH
    for done, length in enumerate(sorted(lengths)):
        if length > (share := left // min(MOST_ROWS, len(lengths) - done)):
            return share
        left -= length
    return max(lengths, default=0)


def search_data(rows: Sequence[Row], texts: Mapping[str, str]) -> dict[str, Any]:
    """A text for each of the rows, and None for one that search leaves out."""
    languages = Counter(row["language"] for row in rows if row["language"]).most_common(1)
    stop_words = language_of(languages[0][0] if languages else "en", []).stop_words
    return {
        "texts": [texts.get(row["url"]) for row in rows],
        "rules": _rules() | {"stopWords": sorted(stop_words)},
    }


def _rules() -> dict[str, Any]:
    return {
        "patterns": {
            "invisible": spelling.INVISIBLE,
            "tradeMark": spelling.TRADE_MARK,
            "sign": spelling.SIGN,
            "optionalMark": spelling.OPTIONAL_MARK,
            "apostrophe": spelling.APOSTROPHE,
            "accent": spelling.ACCENT,
            "word": SEARCH_WORD,
            "phrase": PHRASE,
        },
        "sameLetters": spelling.SAME_LETTERS,
        "breakWord": BREAK,
        "adverbs": ADVERBS,
        "particles": list(map(asdict, all_particles())),
    }
