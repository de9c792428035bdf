"""What the report's search tab needs: the pages' words, and the rules for reading a query."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from sitemine_analysis.text import spelling
from sitemine_analysis.text.particles import all_particles
from sitemine_analysis.text.search_phrases import PHRASE
from sitemine_analysis.text.words import BREAK, SEARCH_WORD, findable_words


def search_data(pages: Collection[Sequence[str]]) -> dict[str, Any]:
    """A page's fields hold the numbers of their words, which keeps the file small."""
    uses: Counter[str] = Counter()
    # Joined again, since a list of every word of a large site takes ten times the memory.
    texts = [[" ".join(findable_words(field)) for field in fields] for fields in pages]
    for fields in texts:
        uses.update(" ".join(fields).split())
    numbers = {word: f"{number:x}" for number, (word, _) in enumerate(uses.most_common())}
    return {
        "words": " ".join(numbers),
        "texts": [
            [" ".join(map(numbers.__getitem__, field.split())) for field in fields]
            for fields in texts
        ],
        "rules": _rules(),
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
        "particles": list(map(asdict, all_particles())),
    }
