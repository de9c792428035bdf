"""The title classifier: how likely each number in a title is to be the size of a list."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import exp
from typing import NamedTuple

from sitemine_analysis.topk import lexicon, phrases
from sitemine_analysis.topk.model import Title
from sitemine_analysis.topk.models import title_weights
from sitemine_analysis.topk.numerals import UNSPACED, languages_of, numbers, plain, tokens, units

_LONGEST_TITLE = 400
_SEGMENT_BREAK = re.compile(
    r"\s+[-–—|·•»/~]+\s+|\s*[|｜—]\s*|[:?!;]+\s+|(?<=[a-z]{3})\.+\s+|\.{3}|[…()\[\]【】]"
)
_COUNTED_PARTS = re.compile(r"(?i)\b(\w+)-(step|point|part|stage|tip|question|phase)\b")
_SECTION_NUMBER = re.compile(r"^\d+(?:\.\d+)*\.\s+")
_CLASSES = {
    "advice": lexicon.LIST_NOUNS,
    "auxiliary": lexicon.AUXILIARIES,
    "determiner": lexicon.DETERMINERS,
    "preposition": lexicon.PREPOSITIONS,
    "opener": lexicon.CLAUSE_OPENERS,
}


class TitleParse(NamedTuple):
    title: Title
    chance: float

    @property
    def certain(self) -> bool:
        """False if only the page's body can show that this is a list."""
        return self.chance >= 0.5


class Count(NamedTuple):
    """A number in a title."""

    title: Title
    written: int
    features: list[str]


def parse_title(text: str) -> Title | None:
    """The list that a title announces, or None."""
    return next((found.title for found in read_title(text) if found.certain), None)


def read_title(
    text: str, lang: str = "", weights: Mapping[str, float] | None = None
) -> list[TitleParse]:
    """The likeliest first."""
    weights = weights or title_weights()
    parses = (
        TitleParse(title, 1 / (1 + exp(-sum(weights.get(name, 0) for name in features))))
        for title, _, features in counts_in(text, lang)
    )
    return sorted(parses, key=lambda found: -found.chance)


def counts_in(text: str, lang: str = "") -> Iterator[Count]:
    text = _SECTION_NUMBER.sub("", plain(text[:_LONGEST_TITLE]))
    segments = [tokens(part) for part in _SEGMENT_BREAK.split(_COUNTED_PARTS.sub(r"\1 \2", text))]
    languages = languages_of([word for words in segments for word in words], lang)
    for place, words in enumerate(filter(None, segments)):
        for start, end, k in numbers(words, languages):
            lower = [word.lower() for word in words]
            if _is_ordinal(lower, start) or re.search(f"{k}-[{UNSPACED}]", text):
                continue
            features = [
                *_of_number(words, start, end, k, languages),
                f"segment={min(place, 2)}",
                f"hyphen={f'{words[end - 1]}-' in text}",
                f"cites year={bool(re.search(r'[(](?:19[0-9]|200)[0-9][)]', text))}",
                *(_of_grammar(lower, start, end) if "en" in languages else ()),
            ]
            # "Lisbon and 6 more cities" are seven.
            adds = lower[start - 1 : start] in (["and"], ["plus"]) and lower[end : end + 1] in (
                ["more"],
                ["other"],
            )
            yield Count(_title(text, words, end + adds, k + adds), k, list(dict.fromkeys(features)))


def _is_ordinal(lower: list[str], start: int) -> bool:
    """As in "Chapter 3" and "Page 2 of 10", whose pages often have that many of something."""
    before = ["", "", "", *lower[:start]]
    return before[-1] in lexicon.NUMBERED or (
        before[-3] in lexicon.NUMBERED and before[-2].isdecimal() and start == len(lower) - 1
    )


def _of_number(
    words: Sequence[str], start: int, end: int, k: int, languages: Sequence[str]
) -> Iterator[str]:
    """What tells in any language."""
    lower = [word.lower() for word in words]
    (b2, b1), (a1, a2, a3) = ["^", "^", *lower[:start]][-2:], [*lower[end:], "$", "$", "$"][:3]
    tongue = (
        "en"
        if languages[0] == "en"
        else "unspaced"
        if languages[0] in ("zh", "ja", "ko")
        else "other"
    )
    form = "digits" if words[start][0].isdecimal() else "spelled"
    size = sum(k > limit for limit in (2, 4, 12, 30, 101))
    is_unit = any(a1 in units(code) for code in languages)
    # A capital within a sentence marks a name, as in "the new Pixel 9".
    is_named = start > 0 and words[start - 1][0].isupper() and b1 not in lexicon.DETERMINERS
    yield from (
        "bias",
        f"size={size}",
        f"round={k % 5 == 0} {k > 30}",
        f"{tongue} {form}",
        f"unit={is_unit}",
    )
    yield from (f"{tongue} before={min(start, 4)}", f"{tongue} after={min(len(words) - end, 3)}")
    yield from (f"b1={b1}", f"b2={b2} {b1}", f"a1={a1}", f"a2={a1} {a2}", f"a1 stem={a1[:4]}")
    yield f"{tongue} opens={start == 0} {is_unit} {form}"
    yield f"named={is_named} {start == 1} {a1 != '$' and words[end][0].islower()}"
    yield from (f"near={word[:6]}" for word in (a1, a2, a3))
    yield from (f"{tongue} ending={word[-2:]}" for word in (a1, a2))
    yield from (f"earlier={word[:6]}" for word in lower[:start][-5:])
    yield from (f"later={word[:6]}" for word in lower[end + 1 : end + 8])


def _of_grammar(lower: list[str], start: int, end: int) -> Iterator[str]:
    """Whether the number counts a noun phrase, and whether that is the whole point of the title."""
    first, last = phrases.noun_phrase(lower, end)
    head, rest = lower[last - 1] if last > first else "$", [*lower[last:], "$"]
    before = ["^", "^", *map(_class_of, lower[:start])]
    lead = next(kind for kind in reversed(before) if kind not in ("determiner", "owner", "ranking"))
    is_ranked = any(_class_of(word) == "ranking" for word in lower[max(0, start - 1) : first + 3])
    noun, following = _class_of(head), _class_of(rest[0])
    kinds = [_class_of(word) for word in rest]
    clause = next((kind for kind in kinds if kind in ("auxiliary", "opener", "ed", "$")), "$")
    yield from (f"head={head}", f"noun={noun}", f"next={rest[0]}", f"following={following}")
    yield from (f"lead={lead}", f"lead={lead} {noun}", f"before={before[-2]} {before[-1]}")
    yield from (
        f"ranked={is_ranked}",
        f"ranked={is_ranked} {lead}",
        f"ranked={is_ranked} {following}",
    )
    yield from (
        f"{noun} then {following}",
        f"clause={clause} {noun}",
        f"rest={' '.join(kinds[:2])}",
    )
    yield from (f"phrase={min(last - first, 4)}", f"first={_class_of([*lower, '$'][end])}")
    # In "mills cut jobs", the phrase has run on over a verb.
    yield f"inner plural={any(map(phrases.is_plural, lower[first : max(first, last - 2)]))}"
    is_top = lower[start - 1 : start] == ["top"]
    yield from (f"clause={clause}", f"clause={clause} {lead == '^'} {head in lexicon.LIST_NOUNS}")
    yield from (f"top={is_top} {lead}", f"top={is_top} {noun == 'plural'} {following}")
    yield f"opens={lead == '^'} {following} {head in lexicon.LIST_NOUNS}"
    yield f"plural={phrases.is_plural(head)} {lead == '^'}"


def _class_of(word: str) -> str:
    if word in ("most", "least") or phrases.is_superlative(word):
        return "ranking"
    if found := next((name for name, words in _CLASSES.items() if word in words), None):
        return found
    if word in units("en") or word in lexicon.UNITS:
        return "unit"
    if not word[0].isalpha():
        return "number" if word[0].isdecimal() else word[0]
    if word.endswith(("'s", "s'")):
        return "owner"
    endings = (ending for ending in ("ed", "ing") if word.endswith(ending))
    return "plural" if phrases.is_plural(word) else next(endings, "word")


def _title(text: str, words: list[str], end: int, k: int) -> Title:
    first, last = phrases.noun_phrase(words, end)
    phrase = [word for word in words[first:last] if not phrases.TIME.fullmatch(word)]
    # Without spaces, there is no telling where the name of the things ends.
    is_spaced = any(len(word) > 1 for word in phrase)
    criterion, concept = phrases.split_criterion(phrase if is_spaced else [])
    before = words[end - 2] if end > 1 else ""
    if not criterion and before.lower() != "top" and phrases.is_superlative(before):
        criterion = [before]
    return Title(
        k=k,
        concept=" ".join(concept) or None,
        head=concept[-1] if concept else None,
        criterion=" ".join(criterion) or None,
        time=phrases.find_time(text),
        location=phrases.find_location(text),
    )
