"""The words of a title, and the numbers among them, in any language that ICU can spell."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from sitemine_analysis.text.locales import known_locale

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Each character of Chinese and Japanese is a token."""

_LETTER = rf"[^\W_{UNSPACED}]"
_TOKEN = re.compile(
    rf"\d+(?=[\uac00-\ud7a3])|[{UNSPACED}]|[,&%\"“”]|"
    rf"[$£€#@]?{_LETTER}+(?:[-'./&+,:]{_LETTER}+)*(?:[%+#°]|(?<=s)')?"
)
_TOP_DIGITS = re.compile(
    r"(?i)(?<![a-zа-я])(top|топ)[-\s]?(\d{1,4}(?!\d)|(?<=-)(?:three|five|ten)\b)"
)
_LARGEST, _LARGEST_SPELLED, _LONGEST_SPELLED = 1001, 101, 4
_OF_SCRIPT = {
    "ru": "[а-я]",
    "zh": f"[{UNSPACED}]",
    "ja": "[\u3040-\u30ff]",
    "ko": "[\uac00-\ud7a3]",
}


def plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.replace("′", "'").replace("’", "'"))
    return _TOP_DIGITS.sub(r"\1 \2", " ".join(text.split()))


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(plain(text))


def languages_of(words: Sequence[str], declared: str = "", prior: float = 1.5) -> list[str]:
    """Those that a few words may be in, by their stop words and script, the likeliest first.

    `prior` is what English gets for plain letters.
    """
    lower = [word.lower() for word in words if word[0].isalpha()]
    votes = defaultdict(float, en=prior * all(map(str.isascii, lower)))
    for word in lower:
        for code in (own := _stop_words().get(word, ())):
            votes[code] += 1 + 1 / len(own)
    for code, marks in _OF_SCRIPT.items():
        votes[code] += 2 * bool(re.search(marks, "".join(lower)))
    votes[known_locale(declared) or "en"] += 0.5
    likely = sorted(votes, key=lambda code: -votes[code])[:4]
    return [code for code in likely if votes[code] >= 0.7 * votes[likely[0]]]


def numbers(
    words: Sequence[str], languages: Collection[str] = ("en",)
) -> Iterator[tuple[int, int, int]]:
    """Where each number that could be a size starts and ends, and its value."""
    spelled, at = [spelled_numbers(code) for code in {"en", *languages}], 0
    while at < len(words):
        digits, start, at = words[at].removesuffix("+").replace(",", ""), at, at + 1
        value = int(digits) if digits.isdecimal() and len(digits) < 5 and digits[0] != "0" else 0
        for end in range(start + 1, min(len(words), start + _LONGEST_SPELLED) + 1):
            key = _key("".join(words[start:end]))
            if found := next((table[key] for table in spelled if key in table), None):
                value, at = found, end
        if 2 <= value <= _LARGEST:
            yield start, at, value


@cache
def units(code: str) -> frozenset[str]:
    """The words after which a number is a quantity or a date, from Babel's data."""
    from babel import Locale  # Slow to import.

    locale = Locale(known_locale(code) or "en")
    names = [name for width in locale.months.values() for name in width["wide"].values()]
    for unit, lengths in locale._data["unit_patterns"].items():
        if re.fullmatch(r"(?:duration|length|mass|digital)-[a-z]+|concentr-percent", unit):
            names += (text for forms in lengths.values() for text in forms.values())
    compact = locale.compact_decimal_formats["long"].values()
    names += (pattern.suffix[0] for forms in compact for pattern in forms.values())
    found = (tokens(name.replace("{0}", " ").lower()) for name in names if isinstance(name, str))
    return frozenset(own[0] for own in found if len(own) == 1) - _function_words(code)


def _function_words(code: str) -> set[str]:
    return {
        word
        for word, own in _stop_words().items()
        if code in own and len(word) < 3 and word.isascii()
    }


def _key(text: str) -> str:
    return re.sub(r"[-\s\xad]", "", text.casefold())


@cache
def spelled_numbers(code: str) -> dict[str, int]:
    from icu4py.messageformat import MessageFormat

    styles = (
        "spellout",
        "spellout,%spellout-cardinal-feminine",
        "spellout,%spellout-cardinal-masculine",
    )
    found = {
        _key(form.format({"n": number})): number
        for form in (MessageFormat(f"{{n,{style}}}", code) for style in styles)
        for number in range(2, _LARGEST_SPELLED + 1)
    }
    others = {"dozen": 12, "adozen": 12, "hundred": 100, "onehundredandone": 101}
    return found | others if code == "en" else {} if code == "ko" else found


@cache
def _stop_words() -> dict[str, list[str]]:
    """The languages that each is in."""
    import stopwordsiso

    found: defaultdict[str, list[str]] = defaultdict(list)
    for code in sorted(stopwordsiso.langs()):
        for word in stopwordsiso.stopwords(code):
            found[word].append(code)
    return dict(found)
