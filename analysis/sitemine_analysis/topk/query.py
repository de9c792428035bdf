"""Read a query, and judge whether a text is about what it asks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sitemine_analysis.text.languages import language_of
from sitemine_analysis.text.words import split_words
from sitemine_analysis.topk import lexicon
from sitemine_analysis.topk.taxonomy import concept_key
from sitemine_analysis.topk.titles import (
    find_location,
    find_time,
    is_plural,
    is_superlative,
    numbers,
    split_criterion,
    tokens,
)

DEFAULT_K = 10

_SYNONYMS = """
    film movie|car automobile|city town municipality|country nation|company firm corporation
    business |mountain peak summit mount|building skyscraper tower|person people|book novel|song
    single track |tip advice|way method|app application|stadium arena ground venue|university
    college |tallest highest|largest biggest|best greatest top finest favorite favourite leading
    popular |richest wealthiest|dangerous deadliest deadly|cheapest cheap budget
    affordable|coronavirus covid |american us usa america|uk britain british|switzerland swiss
    |netherlands dutch|france french|spain spanish|wales welsh|ireland irish|greece greek|poland
    polish|denmark danish|finland finnish|norway norwegian|newyork nyc
"""
_SHORT_NAMES = {
    "united states": "us",
    "u.s.a.": "us",
    "u.s.": "us",
    "united kingdom": "uk",
    "sci-fi": "science fiction",
}
# "New" is a stop word, and York is not New York.
_NEW_PLACE = re.compile(
    r"\bnew (york|zealand|jersey|mexico|hampshire|england|guinea|brunswick|south wales)\b"
)
_DECADE = re.compile(r"\b(?:19|20)?(\d0)'?s\b")
_LIST_OF = re.compile(r"(?i)^(?:lists?|ranking|comparison|table) of (?:the )?")
_FILLER = frozenset(
    "list lists ranking rankings ranked show tell find give top total number current".split()
)
_BY = re.compile(
    r"(?i)\b(?:by|(?:have|has|with) the (most|fewest|least|\w+est))\s+(.+?)(?=\s(?:in|of "
    r"the world)\s|$)"
)
_WHERE = re.compile(
    r"(?i)\b(?:in|at|across|around|near|of(?=(?: the)? (?-i:[A-Z]))|"
    r"from)\s+(?:the\s+)?(.+?)(?=\s(?:by|in|for|with|that|of all)\s|$)"
)
_ADJECTIVE_ENDINGS = ("ish", "an", "es")
LOW_FIRST = frozenset(
    (
        "smallest lowest shortest fewest least cheapest poorest shallowest lightest slowest "
        "coldest oldest earliest worst narrowest"
    ).split()
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    text: str
    k: int
    concept: str | None
    head: str | None
    criterion: str | None
    time: str | None
    location: str | None
    subject: str
    """The query without "top 10" and its like."""
    measure: str | None
    """What it ranks by: "revenue" in "companies by revenue"."""
    low_first: bool

    @property
    def words(self) -> frozenset[str]:
        return (
            meanings(self.text) - meanings(" ".join(_FILLER | lexicon.EVERYWHERE)) - {str(self.k)}
        )


def parse_query(text: str) -> Query:
    """Unlike a title, a query is taken to ask for a list. With no number, it asks for ten."""
    words = tokens(text)
    start, end, k = next(_sizes(words), (0, 0, DEFAULT_K))
    sentence = " ".join([*words[:start], *words[end:]])
    time = find_time(sentence)
    by, where = _BY.search(sentence), _WHERE.search(sentence)
    location = where and _without(where[1], time)
    if location and not lexicon.EVERYWHERE.isdisjoint(location.lower().split()):
        location = None

    skipped = (
        _FILLER
        | lexicon.BEFORE_A_COUNT - lexicon.SUPERLATIVES
        | {"of", "which", "what", "who", "me", "is"}
    )
    rest = sentence.split()
    while rest and (
        rest[0].lower() in skipped or rest[0].lower().removesuffix("'s") in lexicon.EVERYWHERE
    ):
        rest = rest[1:]
    subject, rest = rest, [word for word in rest if word != time]
    stops = lexicon.PREPOSITIONS | lexicon.CLAUSE_OPENERS | {"have", "has", "are", "adjusted"}
    phrase = rest[: next((at for at, word in enumerate(rest) if word.lower() in stops), len(rest))]
    plurals = [at for at, word in enumerate(phrase) if is_plural(word)]
    criterion, concept = split_criterion(phrase[: plurals[-1] + 1] if plurals else phrase)
    deciding = (by and by[1]) or (criterion[0] if criterion else "")
    return Query(
        text=text,
        k=k,
        concept=" ".join(concept) or None,
        head=concept[-1] if concept else None,
        criterion=" ".join(criterion) or None,
        time=time,
        location=location or None,
        subject=" ".join(subject) or text,
        measure=by[2] if by else None,
        low_first=deciding.lower() in LOW_FIRST,
    )


def meanings(text: str) -> frozenset[str]:
    """The stems of a text's telling words and numbers, with synonyms made one."""
    text = text.lower().replace("_", " ")
    for name, short in _SHORT_NAMES.items():
        text = text.replace(name, short)
    text = _NEW_PLACE.sub(lambda match: match[0].replace(" ", ""), text)
    text = _DECADE.sub(r"\1 decade", text)
    language = language_of("en", [])
    found = set()
    for word in split_words(text):
        stem = (
            word if word.isdecimal() or word == "us" else language.term(word) and concept_key(word)
        )
        if stem:
            found.add(_SAME.get(stem, stem))
    return frozenset(found)


def title_answers(query: Query, title: str, *, vouched: bool = False) -> bool:
    """Whether a list with this title answers the query. A taxonomy may vouch for its items."""
    has, wanted = meanings(title), query.words
    head = meanings(query.head or "")
    if not (head <= has or vouched):
        return False
    if lacking(meanings(query.location or ""), has) or contradicts(query, title):
        return False
    optional = head | meanings(query.time or "") | {_SAME["best"]}
    rest = wanted - optional
    return len(lacking(rest, has)) <= 0.34 * len(rest)


def lacking(wanted: frozenset[str], words: frozenset[str]) -> frozenset[str]:
    """The wanted meanings that the words do not have. "Turkish" and "Turkey" are one."""
    return frozenset(
        word for word in wanted - words if not any(_same_place(word, other) for other in words)
    )


def _same_place(first: str, second: str) -> bool:
    return (
        min(len(first), len(second)) > 4
        and first[:4] == second[:4]
        and first.endswith(_ADJECTIVE_ENDINGS) != second.endswith(_ADJECTIVE_ENDINGS)
    )


def contradicts(query: Query, title: str) -> bool:
    """Whether the title is for another year, a narrower place, or the other end of the ranking."""
    time = find_time(title)
    if query.time and time and not meanings(query.time) <= meanings(title):
        return True
    theirs = parse_query(_LIST_OF.sub("", re.split(r"\s[-–—|]\s", title)[0]))
    narrower = (
        theirs.location
        and theirs.location[0].isupper()
        and lacking(meanings(theirs.location), query.words) == meanings(theirs.location)
    )
    opposite = (
        theirs.criterion
        and is_superlative(theirs.criterion.split()[0])
        and theirs.low_first != query.low_first
    )
    return bool(
        (narrower and not query.location and find_location(f"in {theirs.location}")) or opposite
    )


def _sizes(words: list[str]) -> Iterator[tuple[int, int, int]]:
    """A number after "top" first; then any that is not a quantity or a part of a name."""
    found = []
    for start, end, k in numbers(words):
        before = words[start - 1].lower() if start else "the"
        after = words[end].lower() if end < len(words) else ""
        introduced = (
            before in lexicon.BEFORE_A_COUNT | _FILLER | {"which", "what", "me"}
            or before.endswith("'s")
            or is_superlative(before)
        )
        if before == "top" or (introduced and after not in lexicon.UNITS):
            found.append((before != "top", start, end, k))
    if words[:2] == ["top", "1"] or words[:1] == ["1"]:
        found.append((False, words.index("1"), words.index("1") + 1, 1))
    return (row[1:] for row in sorted(found))


def _without(text: str, time: str | None) -> str:
    return " ".join((text.replace(time, "") if time else text).split())


_SAME = {
    concept_key(word): concept_key(group.split()[0])
    for group in _SYNONYMS.split("|")
    for word in group.split()
}
