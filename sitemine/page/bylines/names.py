"""Cut people's names out of what a page gives as its author."""

import re
from html import unescape

from sitemine.page.bylines.dates import find_dates
from sitemine.page.bylines.words import Words, words_for
from sitemine.page.decoding import one_line

_ADDRESS = re.compile(r"\S*(?:://|@|www\.)\S*|\S+\.(?:com|org|net|io|co)\b\S*")
_BRACKETS = re.compile(r"<[^>]*>|[(（][^)）]*[)）]")
_END_OF_NAMES = re.compile(r"[|｜•·»«\t\n]|\s[-–—/]+(?:\s|$)|\s\d")
_IDENTIFIER = re.compile(r"[\d\W]+|\d+ .*|[\da-f-]{16,}|.*[{}=<>#/].*", re.I)
_ORNAMENTS = ' ,:：-–—*"“”'
_LONGEST_VALUE = 400
_MOST_WORDS = 5
_LONGEST_WORD = 30


def read_names(value: str, lang: str | None, *, is_prose: bool = False) -> list[str]:
    """`is_prose` is for visible text, in which a name must look like one and other words follow."""
    words = words_for(lang)
    text = one_line(_ADDRESS.sub(" ", _BRACKETS.sub(" ", unescape(value[:_LONGEST_VALUE]))))
    # "Di Maria" is a name, and "Di Anna Rossi" is a byline.
    by = words.by.match(text)
    if by and (is_prose or by[0].strip().lower() not in words.particles or text.count(" ") > 1):
        text = text[by.end() :]
    if dates := find_dates(text, lang):
        text = _without_last_words(text[: dates[0].start], words)
    text = _END_OF_NAMES.split(text.lstrip("|•·–—- "), maxsplit=1)[0]
    names: list[str] = []
    for group in words.conjunction.split(text):
        parts = [part.strip(_ORNAMENTS) for part in re.split("[,，]", group)]
        parts = [part for part in parts if part and not _is_letters(part, words)] or parts[:1]
        if len(parts) == 2 and " " not in parts[0] and len(parts[1].split()) <= 2 and not is_prose:
            # "Curie, Marie" is one person.
            parts = [", ".join(parts)]
        for position, part in enumerate(parts):
            name = _opening_name(part, words) if is_prose or position else part
            is_whole = not position or (name == part and (" " in name or not name.isascii()))
            if not is_whole or not _is_name(name, words):
                # What follows a role is more of the role.
                return names
            names.append(name)
    return names


def _without_last_words(text: str, words: Words) -> str:
    """Take off the "on" or "published" that led to a date."""
    parts = text.rstrip(_ORNAMENTS).split()
    if len(parts) == 1 and parts[0][0].isupper():
        # Most likely the day of the week.
        return ""
    while len(parts) > 1 and (parts[-1].islower() or words.published.fullmatch(parts[-1])):
        parts.pop()
    return " ".join(parts)


def _is_letters(part: str, words: Words) -> bool:
    """True of "Ph.D." and "MD"."""
    bare = part.replace(".", "")
    return bare.lower() in words.letters or (bare.isupper() and " " not in bare)


def _opening_name(text: str, words: Words) -> str:
    """The capitalised words that open a text, with the particles between them."""
    parts = text.split()
    if len(parts) == 1:
        return "" if text.lower() in words.not_names else text
    name: list[str] = []
    for part in parts:
        bare = part.lower().strip(_ORNAMENTS)
        is_cue = words.published.fullmatch(bare) or words.other_date.match(bare)
        if bare in words.not_names:
            # Nothing shows where the name ended and the job's title began.
            return ""
        if is_cue or (part.islower() and (not name or bare not in words.particles)):
            break
        name.append(part)
    while name and name[-1].islower():
        name.pop()
    return " ".join(name).strip(_ORNAMENTS)


def _is_name(name: str, words: Words) -> bool:
    parts = name.split()
    return (
        len(name) > 1
        and len(parts) <= _MOST_WORDS
        and max(map(len, parts)) <= _LONGEST_WORD
        and name.lower() not in words.nobody
        and words.groups.isdisjoint(name.lower().split())
        and not _IDENTIFIER.fullmatch(name)
    )
