"""The word lists of `words.toml`."""

import tomllib
from pathlib import Path

_LANGUAGES = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
PLACES: dict[str, str] = _LANGUAGES.pop("places")
SYNONYMS: list[str] = _LANGUAGES.pop("synonyms")["groups"]
MEASURES: dict[str, str] = _LANGUAGES.pop("measures")
MEASURE_NAMES = frozenset(" ".join(MEASURES.values()).split())
UNIT_SIZES: dict[str, float] = _LANGUAGES.pop("unit_sizes")
_ENGLISH = _LANGUAGES["en"]


def _words(name: str) -> frozenset[str]:
    """In every language."""
    return frozenset(word for lists in _LANGUAGES.values() for word in lists.get(name, "").split())


ORDINALS = {word: at for at, word in enumerate(_ENGLISH["ordinals"].split(), 1)}
NUMBERED = _words("numbered")
ADVICE = _words("advice")
LIST_NOUNS = ADVICE | _words("list_nouns")
UNITS = _words("units")
VAGUE_HEADS = _words("vague_heads")
IRREGULAR_PLURALS = _words("irregular_plurals")
NOT_PLURALS = _words("not_plurals")
PREPOSITIONS = _words("prepositions")
CLAUSE_OPENERS = _words("clause_openers")
AUXILIARIES = _words("auxiliaries")
GRADED = _words("graded")
DETERMINERS = _words("determiners")
SUPERLATIVES = _words("superlatives")
NOT_SUPERLATIVES = _words("not_superlatives")
JUDGEMENTS = _words("judgements")
EVERYWHERE = _words("everywhere")
FILLER = _words("filler")
LOW_FIRST = _words("low_first")
TOTALS = _words("totals")
DATES = _words("dates")
DERIVED = _words("derived")
HIGH_FIRST = _words("high_first")
BY = _words("by")
NO_ITEMS = [name.strip() for name in _ENGLISH["no_items"].split(",")]
FOREIGN = (BY | HIGH_FIRST | LOW_FIRST | _words("articles")) - {
    *_ENGLISH["low_first"].split(),
    "per",
    "plus",
}
