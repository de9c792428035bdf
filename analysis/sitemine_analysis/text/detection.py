"""Find the language that a page is written in, whatever it declares.

Loading py3langid takes half a second and 100 MB, so a page that is plainly English never meets it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from sitemine_analysis.pages import Block, Kind

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_Key = TypeVar("_Key")

_SAMPLE = 600
_MOST_BLOCKS = 200
_FEWEST_LETTERS = 40
_LEAST_CHANCE = 0.6
_LEAST_CHANCE_IF_DECLARED = 0.1
_WORD = re.compile(r"[^\W\d_]+")
# No other language uses these much.
_ONLY_ENGLISH = frozenset("the and with that this from you are which your it by be not or".split())
_OFTEN_ENGLISH = _ONLY_ENGLISH | frozenset("to for of is on at as an if".split())
_SHARE_OFTEN = 0.08
_SHARE_IN_ENGLISH = 0.06
_SHARE_IF_DECLARED = 0.025
_FEWEST_WORDS_TO_OVERRULE = 10
_SHORTEST_PROSE = 6


def find_language(blocks: Iterable[Block], declared: str) -> str | None:
    """An ISO 639 code, or None if the text is too short or too mixed to tell."""
    sample = _sample(blocks)
    words = _WORD.findall(sample.lower())
    if sum(len(word.encode()) for word in words) < _FEWEST_LETTERS:
        return None
    # This spares most English sites the half second and the 100 MB that the library takes.
    english = sum(map(_ONLY_ENGLISH.__contains__, words)) / len(words)
    may_be_english = primary(declared) in ("en", "") and all(map(str.isascii, words))
    if english >= (_SHARE_IF_DECLARED if may_be_english else _SHARE_IN_ENGLISH):
        return "en"
    if may_be_english and sum(map(_OFTEN_ENGLISH.__contains__, words)) >= _SHARE_OFTEN * len(words):
        return "en"
    # A list of names or of keywords is no evidence.
    if may_be_english and len(set(filter(str.islower, sample.split()))) < _FEWEST_WORDS_TO_OVERRULE:
        return None
    # Three letters name a dialect, or a language that is rare on the web.
    chances = {code: chance for code, chance in _identifier().rank(sample) if len(code) == 2}
    best, total = max(chances, key=chances.__getitem__), sum(chances.values())
    # Close languages, such as Indonesian and Malay, are the author's to tell apart.
    if chances.get(primary(declared), 0) >= _LEAST_CHANCE_IF_DECLARED * total:
        return primary(declared)
    return str(best) if chances[best] >= _LEAST_CHANCE * total else None


def choose_languages(pages: Mapping[_Key, tuple[str | None, str]]) -> dict[_Key, str]:
    """Given what was found of each page and what it declares, the language of each.

    Where none was found, it is that of most pages that declare the same, or else as declared.
    """
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for language, declared in pages.values():
        if language:
            found[declared][language] += 1
    usual = {tag: min(votes, key=lambda c: (-votes[c], c)) for tag, votes in found.items()}
    chosen = {key: own or usual.get(tag) or primary(tag) for key, (own, tag) in pages.items()}
    return {key: language for key, language in chosen.items() if language}


def primary(tag: str) -> str:
    """`pt` of `pt-BR`."""
    return tag.partition("-")[0].lower()


def _sample(blocks: Iterable[Block]) -> str:
    """The first prose. Names, figures and code look alike in many languages."""
    parts, size = [], 0
    for _, (text, kind, *_, link_chars, _) in zip(range(_MOST_BLOCKS), blocks, strict=False):
        is_prose = text.count(" ") >= _SHORTEST_PROSE or not text.isascii()
        if is_prose and kind not in (Kind.CODE, Kind.ROW) and 2 * link_chars < len(text):
            parts.append(text[: _SAMPLE // 2])
            if (size := size + len(parts[-1])) >= _SAMPLE:
                break
    return " ".join(parts)


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
