"""What an English title or query says of its things: their name, ranking, time and place."""

import re

from sitemine_analysis.topk import lexicon

_LONGEST_PHRASE = 9
_YEAR = r"(?:1[5-9]|20)\d\d"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
TIME = re.compile(
    rf"\b(?:{_MONTH} )?{_YEAR}(?:s|\s?[-–/]\s?(?:{_YEAR}|\d\d))?(?!\d)|\b\d0'?s\b|"
    rf"\b\d\d(?:st|th) [Cc]entury"
)
_PLACE = re.compile(
    r"\b(?i:in|across|around|near) (?i:the )?((?:[A-Z][\w.'-]*(?: of| and)? ?){1,4})"
)
_OWNER = re.compile(r"\b(\w+(?:ica|ia|ope|land|ain|ada|ina|pan|ance|any|aly))'s\b")


def find_time(text: str) -> str | None:
    match = TIME.search(text)
    return match[0] if match else None


def find_location(text: str) -> str | None:
    """A capitalised name after "in", or before "'s". In a title in capitals, that is a guess."""
    for match in (*_PLACE.finditer(text), *_OWNER.finditer(text)):
        words = []
        for word in match[1].split():
            if word.lower() in lexicon.CLAUSE_OPENERS | (lexicon.PREPOSITIONS - {"of"}):
                break
            words.append(word)
        name = re.sub(r" (?:of|and)$|(?<=[a-z])\.$", "", " ".join(words), flags=re.I)
        vague = {word.lower().removesuffix("'s") for word in words} & (
            lexicon.EVERYWHERE | lexicon.UNITS
        )
        if name and not vague:
            return name
    return None


def is_plural(word: str) -> bool:
    word = word.lower()
    if word in lexicon.IRREGULAR_PLURALS or word in lexicon.LIST_NOUNS:
        return True
    regular = word.endswith("s") and not word.endswith(("ss", "us", "sis", "'s")) and len(word) > 2
    return regular and word not in lexicon.NOT_PLURALS


def is_superlative(word: str) -> bool:
    word = word.lower().partition("-")[0]
    regular = word.endswith("est") and len(word) > 5 and word not in lexicon.NOT_SUPERLATIVES
    return regular or word in lexicon.SUPERLATIVES


def noun_phrase(words: list[str], start: int) -> tuple[int, int]:
    """Where the phrase after a number begins, past any "of the world's", and where it ends."""
    lower = [word.lower() for word in words]
    if lower[start : start + 1] == ["of"] and start + 1 < len(words):
        start += 1 + (lower[start + 1] in lexicon.DETERMINERS)
    end = start
    while end < min(len(words), start + _LONGEST_PHRASE):
        word = lower[end]
        has_plural = end > start and is_plural(lower[end - 1])
        if has_plural and (lower[end - 1] in lexicon.LIST_NOUNS or not _goes_on(lower, end)):
            break
        if word in lexicon.PREPOSITIONS or word in lexicon.CLAUSE_OPENERS - {"all"}:
            break
        end += 1
    while end > start and not lower[end - 1][0].isalnum():
        end -= 1
    return start, end


def split_criterion(phrase: list[str]) -> tuple[list[str], list[str]]:
    """The words that rank, and the words that name the things ranked."""
    phrase = [word for word in phrase if word[0].isalnum() or word == "&"]
    owners = [at for at, word in enumerate(phrase[:-1]) if word.endswith(("'s", "s'"))]
    if owners and is_superlative(phrase[owners[-1] + 1]) | (
        phrase[owners[-1] + 1].lower() == "most"
    ):
        phrase = phrase[owners[-1] + 1 :]
    while len(phrase) > 1 and phrase[0].lower() in ("top", "very", "all-time", "absolute"):
        phrase = phrase[1:]
    first, size = (phrase[0].lower() if phrase else ""), 0
    if first in ("most", "least"):
        size = 2
    elif is_superlative(first) or first.startswith("most-") or first in lexicon.JUDGEMENTS:
        graded = len(phrase) > 2 and phrase[1].lower() in lexicon.GRADED
        size = 2 if graded else 1
    size = min(size, len(phrase) - 1) if len(phrase) > 1 or size != 1 else 1
    return phrase[:size], phrase[size:]


def _goes_on(lower: list[str], at: int) -> bool:
    """After a plural, as in "sports cars" or "kids birthday gifts", but not "books kids love"."""
    rest = lower[at : at + 3]
    if rest[0] in lexicon.AUXILIARIES:
        return False
    for offset, word in enumerate(rest):
        if word in lexicon.PREPOSITIONS | lexicon.CLAUSE_OPENERS or word in ("and", "&", ",", "or"):
            return False
        if is_plural(word):
            after = lower[at + offset + 1 : at + offset + 2]
            ends = not after or after[0] in lexicon.PREPOSITIONS | lexicon.CLAUSE_OPENERS | {","}
            return ends and not any(part.endswith(("ing", "ed")) for part in rest[:offset])
    return False
