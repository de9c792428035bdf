"""Read the size and subject of a list from its title.

A number is a list's size if it counts a plural noun phrase, and the title is about those things
and is not a sentence that has them as its subject or object. The grammar is English. In other
languages, digits count if they open the title or follow "top" or an article, and are no quantity.
"""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from sitemine_analysis.topk import lexicon
from sitemine_analysis.topk.model import Title

_LONGEST_TITLE = 400
_LARGEST_K = 1001
_LONGEST_PHRASE = 9
_SEGMENT_BREAK = re.compile(
    r"\s+[-–—|·•»/~]+\s+|\s*[|｜—]\s*|[:?!;]+\s+|(?<=[a-z]{3})\.+\s+|\.{3}|[…()\[\]【】]"
)
_TOKEN = re.compile(r"[$£€#@]?[^\W_]+(?:[-'./&+,:][^\W_]+)*(?:[%+#°]|(?<=s)')?|[,&%\"“”]")
_TOP_DIGITS = re.compile(r"(?i)\b(top|топ)[-\s]?(\d{1,4}(?!\d)|(?<=-)(?:three|five|ten|twenty)\b)")
_COUNTED_IN_CJK = re.compile(
    r"(?<![\d.,第])(\d{1,3})\s?(?:選|选|大|個|个|種|种|款|つの|가지|선)(?![月年])|(?:ベスト|トップ|前|"
    r"(?i:top) "
    r"?(?=\d+[^\x00-\x7f]))(\d{1,3})(?![\d年月日%])"
)
_YEAR = r"(?:1[5-9]|20)\d\d"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_TIME = re.compile(
    rf"\b(?:{_MONTH} )?{_YEAR}(?:s|\s?[-–/]\s?(?:{_YEAR}|\d\d))?(?!\d)|\b\d0'?s\b|"
    rf"\b\d\d(?:st|th) [Cc]entury"
)
_PLACE = re.compile(
    r"\b(?i:in|across|around|near) (?i:the )?((?:[A-Z][\w.'-]*(?: of| and)? ?){1,4})"
)
_OWNER = re.compile(r"\b(\w+(?:ica|ia|ope|land|ain|ada|ina|pan|ance|any|aly))'s\b")


class TitleParse(NamedTuple):
    title: Title
    certain: bool
    """False if only the page's body can tell whether this is a list."""


def parse_title(text: str) -> Title | None:
    """The list that a title announces, or None."""
    return next((found.title for found in read_title(text) if found.certain), None)


def read_title(text: str) -> list[TitleParse]:
    """Each number that may be a list's size, the likeliest first."""
    # In "2. Defining functions", the number is the section's.
    text = re.sub(r"^\d+(?:\.\d+)*\.\s+", "", plain(text[:_LONGEST_TITLE]))
    parses = []
    for segment in _SEGMENT_BREAK.split(_TOP_DIGITS.sub(r"\1 \2", text)):
        words = _TOKEN.findall(segment)
        if _is_foreign(words):
            words = [str(lexicon.OTHER_NUMBER_WORDS.get(word.lower(), word)) for word in words]
        for start, end, k in numbers(words):
            if verdict := _judge(words, start, end, k):
                certain = verdict > 1 and not _names_a_work(text, words)
                parses.append(_parse_after_number(text, words, end, k, certain=certain))
    for match in _COUNTED_IN_CJK.finditer(text):
        if (k := int(match[1] or match[2])) > 1:
            parses.append(
                TitleParse(Title(k=k, concept=None, head=None, time=find_time(text)), True)
            )
    return sorted(parses, key=lambda found: (not found.certain, found.title.head is None))


def plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.replace("′", "'").replace("’", "'"))
    return " ".join(text.split())


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(_TOP_DIGITS.sub(r"\1 \2", plain(text)))


def numbers(words: list[str]) -> Iterator[tuple[int, int, int]]:
    """Where each number that could be a size starts and ends, and its value."""
    at = 0
    while at < len(words):
        start, parts = at, words[at].lower().removesuffix("+").replace(",", "").split("-")
        at += 1
        if len(parts) == 1 and parts[0].isdecimal() and len(parts[0]) < 5 and parts[0][0] != "0":
            value = int(parts[0])
        elif parts[0] in lexicon.NUMBER_WORDS and all(map(_is_small_number, parts[1:])):
            value = lexicon.NUMBER_WORDS[parts[0]]
            following = words[at].lower() if at < len(words) else ""
            if len(parts) == 1 and value in range(20, 100, 10) and _is_small_number(following):
                parts, at = [*parts, following], at + 1
            value += sum(lexicon.NUMBER_WORDS.get(part, 1) for part in parts[1:])
            start -= value in (12, 100) and start > 0 and words[start - 1].lower() in ("a", "one")
            more = [word.lower() for word in words[at : at + 2]]
            if value == 100 and more[:1] == ["and"] and more[-1] in ("one", *lexicon.NUMBER_WORDS):
                value, at = value + lexicon.NUMBER_WORDS.get(more[-1], 1), at + 2
        else:
            continue
        if 2 <= value <= _LARGEST_K:
            yield start, at, value


def find_time(text: str) -> str | None:
    match = _TIME.search(text)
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
        start += 1 + (lower[start + 1] in lexicon.BEFORE_A_COUNT)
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


def _names_a_work(text: str, words: list[str]) -> bool:
    """A film or a book is cited with its year, as a list of long ago seldom is."""
    is_listlike = any(
        word.lower() in lexicon.LIST_NOUNS or is_superlative(word) or word.lower() == "most"
        for word in words
    )
    return not is_listlike and re.search(r"\((?:19\d|200)\d\)", text) is not None


def _is_small_number(word: str) -> bool:
    return word == "one" or lexicon.NUMBER_WORDS.get(word, 10) < 10


def _goes_on(lower: list[str], at: int) -> bool:
    """After a plural, as in "sports cars" or "kids birthday gifts", but not "books kids love"."""
    rest = lower[at : at + 3]
    if rest[0] in lexicon.FINITE_VERBS:
        return False
    for offset, word in enumerate(rest):
        if word in lexicon.PREPOSITIONS | lexicon.CLAUSE_OPENERS or word in ("and", "&", ",", "or"):
            return False
        if is_plural(word):
            after = lower[at + offset + 1 : at + offset + 2]
            ends = not after or after[0] in lexicon.PREPOSITIONS | lexicon.CLAUSE_OPENERS | {","}
            return ends and not any(part.endswith(("ing", "ed")) for part in rest[:offset])
    return False


def _judge(words: list[str], start: int, end: int, k: int) -> int:
    """2 if the number is a list's size, 1 if it may be, and 0 if it is not."""
    lower = [word.lower() for word in words]
    before, after = [word for word in lower[:start] if word not in '"“”'], lower[end:]
    first, last = noun_phrase(words, end)
    head = lower[last - 1] if last > first else ""
    is_top = before[-1:] in (["top"], ["топ"])
    if after[:1] == ["%"] or (
        after and after[0] in lexicon.UNITS and not (is_top and after[0] == "to")
    ):
        return 0
    if after and after[0] in lexicon.COUNTED_PARTS and not is_top:
        # "5 star hotels", but maybe "5 bedroom ideas".
        return 2 if head in lexicon.LIST_NOUNS else 1
    if head in lexicon.UNITS - lexicon.LIST_NOUNS and not (
        is_top or any(map(is_superlative, lower[first:last]))
    ):
        return 0
    if not lexicon.CASUALTIES.isdisjoint(after[:6]) and head not in lexicon.LIST_NOUNS:
        return 0
    if _is_foreign(words):
        opens = (
            not before
            or is_top
            or (len(before) == 1 and before[0] in lexicon.ARTICLES)
            or not lexicon.LIST_NOUNS.isdisjoint(after[:3])
        )
        return (2 if opens else 1) if after or is_top else 0
    if is_top:
        return _judge_top(before[:-1], head, lower[last:])
    ranked = any(
        is_superlative(word) or word in ("most", "least")
        for word in lower[first : last or None][:3]
    )
    if not is_plural(head) and not (ranked and head and _opens(before)):
        return int(bool(head) and not before)
    if _has_predicate(head, lower[last:], ranked=ranked):
        return int(not before or before[-1] in lexicon.BEFORE_A_COUNT)
    if _opens(before):
        return 2
    if head in lexicon.LIST_NOUNS and (
        before[-1] in lexicon.BEFORE_A_COUNT or before[-1] in ("in", "with", ",")
    ):
        return 2
    return (
        2
        if before[-1] in lexicon.PRESENTING_VERBS and (ranked or head in lexicon.LIST_NOUNS)
        else 1
    )


def _judge_top(before: list[str], head: str, rest: list[str]) -> int:
    """ "Top 10 films" is a list, and "Canada falls out of the top 10" is news of one."""
    lead = [word for word in before if word not in ("the", "a") and not word.endswith("'s")]
    if lead[-2:] == ["list", "of"] or lead[-1:] == ["are"]:
        lead = []
    ranking = bool(lead) and not lexicon.RANKING_VERBS.isdisjoint(lead[-2:])
    if ranking or before[-1:] == ["a"]:
        return int(is_plural(head))
    if head and _has_predicate(head, rest, ranked=True):
        return 1
    return 2 if is_plural(head) or len(lead) <= 3 else 1


def _opens(before: list[str]) -> bool:
    """Whether the words before a number only introduce it: "Here are my", "The world's"."""
    if not before or before[-1] == ",":
        return True
    if before[-1] not in lexicon.BEFORE_A_COUNT and not before[-1].endswith(("'s", "s'")):
        return False
    lead = [
        word
        for word in before
        if word not in lexicon.BEFORE_A_COUNT and not word.endswith(("'s", "s'"))
    ]
    if (
        not lead
        or lead[-2:] == ["list", "of"]
        or lead[-1] in lexicon.PRESENTING_VERBS | {"here", ","}
    ):
        return True
    return len(lead) <= 2 and (lexicon.PREPOSITIONS | lexicon.FINITE_VERBS).isdisjoint(lead)


def _has_predicate(head: str, rest: list[str], *, ranked: bool) -> bool:
    """Whether the counted things are the subject of a sentence, and so of news."""
    if head in lexicon.LIST_NOUNS or not rest:
        return False
    verb = rest[0]
    if verb in ("will", "prove", "show") and not {"you", "your", "that"}.isdisjoint(rest):
        return False
    if verb in ("discovered", "told", "set", "named", "sold") and not ranked:
        return True
    if verb in lexicon.FINITE_VERBS - lexicon.PARTICIPLES_OF_LISTS and rest[1:2] != ["by"]:
        return True
    if verb.endswith("ed") and verb not in lexicon.PARTICIPLES_OF_LISTS and not ranked:
        return True
    if verb in lexicon.PREPOSITIONS:
        for word in rest[1:7]:
            if word in lexicon.CLAUSE_OPENERS - {"the", "a"} or word in ("to", ",", "and"):
                return False
            if word in (
                "are",
                "were",
                "have",
                "now",
                "own",
                "control",
                "account",
                "taken",
                "found",
                "all",
            ):
                return verb != "to"
    return False


def _is_foreign(words: list[str]) -> bool:
    lower = [word.lower() for word in words]
    english = (lexicon.PREPOSITIONS | lexicon.CLAUSE_OPENERS | {"and", "best"}) - {
        "a",
        "as",
        "no",
        "in",
        "i",
        "so",
    }
    if not english.isdisjoint(lower):
        return False
    letters = "".join(filter(str.isalpha, "".join(lower)))
    marked = any(word in lexicon.MARKERS for word in lower)
    return marked or not letters.isascii()


def _parse_after_number(
    text: str, words: list[str], end: int, k: int, *, certain: bool
) -> TitleParse:
    first, last = noun_phrase(words, end)
    phrase = [word for word in words[first:last] if not _TIME.fullmatch(word)]
    criterion, concept = split_criterion(phrase)
    if (
        not criterion
        and end > 1
        and words[end - 2].lower() != "top"
        and is_superlative(words[end - 2])
    ):
        criterion = [words[end - 2]]
    title = Title(
        k=k,
        concept=" ".join(concept) or None,
        head=concept[-1] if concept else None,
        criterion=" ".join(criterion) or None,
        time=find_time(text),
        location=find_location(text),
    )
    return TitleParse(title, certain)
