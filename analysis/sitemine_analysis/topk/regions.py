"""Countries and regions, by their English names and adjectives in Babel's data."""

import re
from functools import cache

from sitemine_analysis.topk import lexicon

MARK = "@"
"""Opens the word that stands for a place, such as `@AT` for "Austria" and "Austrian"."""

_WORD = re.compile(r"\w+")
_UNIONS = frozenset({"EU", "EZ", "UN"})
_EVERYWHERE = "001"
_LONGEST_NAME = 4


@cache
def _codes() -> dict[tuple[str, ...], str]:
    from babel import Locale  # Slow to import.

    names = {name.lower(): code for code, name in Locale("en").territories.items()}
    # The likelier ending comes later, so that "Nigerian" is from Nigeria and not from Niger.
    adjectives = {
        (name[:-1] if name[-1] in dropped else name) + ending: code
        for dropped, ending in (("", "i"), ("ay", "ese"), ("aey", "ian"), ("aoy", "an"))
        for name, code in names.items()
    }
    others = {name: code for code, own in lexicon.PLACES.items() for name in own.split(", ")}
    known = adjectives | names | others
    return {tuple(_WORD.findall(name.replace("&", "and"))): code for name, code in known.items()}


def with_regions_marked(text: str) -> list[str]:
    """The words in lower case, with one for each place. The world is none."""
    words, marked = _WORD.findall(text.lower().replace("_", " ")), []
    at = 0
    while at < len(words):
        spans = (tuple(words[at : at + size]) for size in range(_LONGEST_NAME, 0, -1))
        name = next((span for span in spans if span in _codes()), None)
        code = _codes()[name] if name else _EVERYWHERE
        marked.append(words[at] if code == _EVERYWHERE else MARK + code)
        at += len(name or "1")
    return marked


def is_country(name: str) -> bool:
    return _code(name).isalpha() and not is_region(name)


def is_region(name: str) -> bool:
    """True of a continent, a part of one, a union and the world."""
    return _code(name).isdecimal() or _code(name) in _UNIONS


def _code(name: str) -> str:
    return _codes().get(tuple(_WORD.findall(name.lower().partition("(")[0])), "")
