"""The telling words of a text, with each word's forms and synonyms made one."""

import re
from functools import lru_cache

from sitemine_analysis.text.languages import language_of
from sitemine_analysis.topk import lexicon
from sitemine_analysis.topk.regions import MARK, with_regions_marked
from sitemine_analysis.topk.taxonomy import concept_key

_DECADE = re.compile(r"\b(?:19|20)?(\d0)'?s\b")
_INITIALS = re.compile("[b-df-hj-np-tv-xz]{2,}s")
_SIGNS = {"%": "percent", "±": "±"}
_SAME = {
    concept_key(word): concept_key(group.split()[0])
    for group in lexicon.SYNONYMS
    for word in group.split()
}


@lru_cache(maxsize=4096)
def meanings(text: str) -> frozenset[str]:
    text = _DECADE.sub(r"\1 decade", text.lower().replace("sci-fi", "science fiction"))
    words = filter(None, map(_meaning, with_regions_marked(text)))
    # These tell a rate from an amount.
    return frozenset((*words, *(word for sign, word in _SIGNS.items() if sign in text)))


def regions_in(words: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in words if word.startswith(MARK))


@lru_cache(maxsize=16384)
def _meaning(word: str) -> str | None:
    if word.isdecimal() or word.startswith(MARK) or word in ("per", "name", "new"):
        return word
    # The stemmer leaves the plural of "VPN" alone.
    word = word.removesuffix("s") if _INITIALS.fullmatch(word) else word
    stem = language_of("en", []).term(word) and concept_key(word)
    return stem and _SAME.get(stem, stem)
