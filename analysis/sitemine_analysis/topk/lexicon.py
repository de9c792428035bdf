"""The word lists of `words.toml`."""

import tomllib
from pathlib import Path

_LANGUAGES = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
PLACES: dict[str, str] = _LANGUAGES.pop("places")
SYNONYMS: list[str] = _LANGUAGES.pop("synonyms")["groups"]
MEASURES: dict[str, str] = _LANGUAGES.pop("measures")
UNIT_SIZES: dict[str, float] = _LANGUAGES.pop("unit_sizes")
_ENGLISH = _LANGUAGES["en"]


def _words(name: str) -> frozenset[str]:
    """In every language."""
    return frozenset(word for lists in _LANGUAGES.values() for word in lists.get(name, "").split())


def _counted(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * at for at, word in enumerate(words.split())}


NUMBER_WORDS = _counted(_ENGLISH["numbers"], 2) | _counted(_ENGLISH["tens"], 20, 10) | {"dozen": 12}
OTHER_NUMBER_WORDS = {
    word: value
    for lists in _LANGUAGES.values()
    for word, value in _counted(lists.get("numbers", ""), 2).items()
}
ORDINALS = _counted(_ENGLISH["ordinals"], 1)
ADVICE = _words("advice")
LIST_NOUNS = ADVICE | _words("list_nouns")
UNITS = _words("units")
COUNTED_PARTS = _words("counted_parts")
VAGUE_HEADS = _words("vague_heads")
IRREGULAR_PLURALS = _words("irregular_plurals")
NOT_PLURALS = _words("not_plurals")
PREPOSITIONS = _words("prepositions")
CLAUSE_OPENERS = _words("clause_openers")
FINITE_VERBS = _words("finite_verbs")
PARTICIPLES_OF_LISTS = _words("participles_of_lists")
GRADED = _words("graded")
CASUALTIES = _words("casualties")
BEFORE_A_COUNT = _words("before_a_count")
RANKING_VERBS = _words("ranking_verbs")
PRESENTING_VERBS = _words("presenting_verbs")
SUPERLATIVES = _words("superlatives")
NOT_SUPERLATIVES = _words("not_superlatives")
JUDGEMENTS = _words("judgements")
EVERYWHERE = _words("everywhere")
FILLER = _words("filler")
LOW_FIRST = _words("low_first")
ARTICLES = _words("articles")
MARKERS = _words("markers")
TOTALS = _words("totals")
DATES = _words("dates")
DERIVED = _words("derived")
