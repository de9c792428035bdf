"""Read a query, and judge whether a text is about what it asks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from sitemine_analysis.text.languages import language_of
from sitemine_analysis.topk import lexicon
from sitemine_analysis.topk.meanings import meanings, regions_in
from sitemine_analysis.topk.numerals import languages_of, numbers, tokens, units
from sitemine_analysis.topk.phrases import (
    find_location,
    find_time,
    is_plural,
    is_superlative,
    split_criterion,
)

DEFAULT_K = 10

_MOST_LACKING = 0.34
_LIST_OF = re.compile(r"(?i)^(?:lists?|ranking|comparison|table) of (?:the )?")
_BY = re.compile(
    r"(?i)\b(?:by|(?:have|has|with) the (most|fewest|least|\w+est))\s+(.+?)(?=\s(?:in|of "
    r"the world)\s|$)"
)
_WHERE = re.compile(
    r"(?i)\b(?:in|at|across|around|near|of(?=(?: the)? (?-i:[A-Z]))|"
    r"from)\s+(?:the\s+)?(.+?)(?=\s(?:by|in|for|with|that|of all)\s|$)"
)


@dataclass(frozen=True, kw_only=True)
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
    language: str

    @cached_property
    def words(self) -> frozenset[str]:
        """Its telling words, less its size."""
        unsaid = meanings(" ".join(lexicon.FILLER | lexicon.EVERYWHERE)) - meanings("best time")
        return meanings(self.subject.replace("all time", "")) - unsaid - {str(self.k)}

    @cached_property
    def kind(self) -> frozenset[str]:
        """Which of the things: "law" in "law schools"."""
        return meanings(" ".join((self.concept or "").split()[-2:-1]))

    @cached_property
    def ranking_words(self) -> list[str]:
        """Those that may name a column."""
        said = (self.measure or self.subject).lower().split()
        return [
            word
            for word in said
            if word not in {*lexicon.FILLER, *(self.concept or "").lower().split()[-1:]}
        ]

    @cached_property
    def names(self) -> frozenset[str]:
        """The words that name a place, a person or the like. A page must not lack them."""
        capitalised = [word for word in self.subject.split() if word[0].isupper()]
        is_typed_so = 0 < len(capitalised) < len(self.subject.split())
        typed = " ".join(capitalised) if is_typed_so else self.location or ""
        return (meanings(typed) | regions_in(self.words)) & self.words


def parse_query(text: str) -> Query:
    """Unlike a title, a query is taken to ask for a list. With no number, it asks for ten."""
    words = tokens(text)
    language, words = _in_english(words)
    start, end, k = next(_sizes(words), (0, 0, DEFAULT_K))
    sentence = " ".join([*words[:start], *words[end:]])
    time = find_time(sentence)
    by, where = _BY.search(sentence), _WHERE.search(sentence)
    location = where and _without(where[1], time)
    if location and not lexicon.EVERYWHERE.isdisjoint(location.lower().split()):
        location = None

    skipped = (
        lexicon.FILLER - {"most", "least", "fewest"}
        | lexicon.DETERMINERS
        | {"of", "are", "which", "what", "who", "me", "is"}
    )
    rest = sentence.split()
    while rest and (
        rest[0].lower() in skipped or rest[0].lower().removesuffix("'s") in lexicon.EVERYWHERE
    ):
        rest = rest[1:]
    subject, rest = rest, [word for word in rest if word != time]
    stops = lexicon.PREPOSITIONS | lexicon.CLAUSE_OPENERS | {"have", "has", "are", "adjusted"}
    phrase = rest[: next((at for at, word in enumerate(rest) if word.lower() in stops), len(rest))]
    if (
        rest[len(phrase) : len(phrase) + 1] == ["of"]
        and phrase[:1] in (["most"], ["least"])
        and len(phrase) == 2
    ):
        # As in "the most profitable of these companies".
        phrase += list(filter(is_plural, rest))[:1]
    plurals = [at for at, word in enumerate(phrase) if is_plural(word)]
    criterion, concept = split_criterion(phrase[: plurals[-1] + 1] if plurals else phrase)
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
        low_first=_is_low_first(subject),
        language=language,
    )


def _in_english(words: list[str]) -> tuple[str, list[str]]:
    """Its language, and its frame in English, as in "top 5 largest Städte by Fläche"."""
    said = {word.lower() for word in words}
    is_foreign = said & lexicon.FOREIGN or not "".join(said).isascii()
    if not is_foreign or said & {"by", "the", "of", "with", "most", "best"}:
        return "en", words
    languages = [
        code
        for code in languages_of([word for word in words if word.lower() != "top"], prior=0)
        if code != "en"
    ]
    if not languages:
        return "en", words
    start, end, k = next(numbers(words, languages), (0, 0, DEFAULT_K))
    rest, own = [*words[:start], *words[end:]], [language_of(code, []) for code in languages]
    lower = [word.lower() for word in rest]
    by = next((at for at, word in enumerate(lower) if word in lexicon.BY), len(rest))
    is_low, is_high = (
        not found.isdisjoint(lower) for found in (lexicon.LOW_FIRST, lexicon.HIGH_FIRST)
    )
    skipped = {"top", "топ", *lexicon.BY, *lexicon.HIGH_FIRST, *lexicon.LOW_FIRST}
    things, measure = (
        [w for w in part if w.lower() not in skipped] for part in (rest[:by], rest[by:])
    )
    things = [w for w in things if w.isdecimal() or all(one.term(w.lower()) for one in own)]
    # The first word names the things, and the others say which.
    which = ["for", *things[1:]] * bool(things[1:])
    ranking = ["smallest"] if is_low else ["largest"] * is_high
    return languages[0], [
        "top",
        str(k),
        *ranking,
        *things[:1],
        *which,
        *["by"] * bool(measure),
        *measure,
    ]


def is_other_kind(title: str, query: Query) -> bool:
    """True of "business schools" for "law schools"."""
    words, head = tokens(title), meanings(query.head or "")
    kinds = (before for before, word in pairwise(words) if meanings(word) == head)
    other = any(
        meanings(kind) - query.words and kind.isalpha() and not is_superlative(kind)
        for kind in kinds
    )
    return other and not query.kind <= meanings(title)


def title_answers(query: Query, title: str, *, vouched: bool = False) -> bool:
    """Whether a list with this title answers the query. A taxonomy may vouch for its items."""
    has, head = meanings(title), meanings(query.head or "")
    is_vague = head <= meanings(" ".join(lexicon.VAGUE_HEADS))
    if is_vague and (rest := meanings(query.concept or "") - head):
        vouched = vouched or rest <= has
    regions = meanings(query.location or "") & query.names | regions_in(query.words)
    if not (head <= has or vouched) or not regions <= has or is_narrower(title, query):
        return False
    if is_other_kind(title, query) and not vouched:
        return False
    # A list of the best is no list of the oldest.
    if is_superlative(query.criterion or "") and meanings(query.criterion or "") - has - meanings(
        "best"
    ):
        return False
    theirs = _as_query(title)
    if is_superlative((theirs.criterion or "-").split()[0]) and theirs.low_first != query.low_first:
        return False
    rest = query.words - head - meanings(f"best {query.time or ''}")
    return len(rest - has) <= _MOST_LACKING * len(rest)


def is_matter_of_taste(query: Query) -> bool:
    return meanings(query.criterion or "") <= meanings("best")


def is_narrower(title: str, query: Query) -> bool:
    """Whether the title is for another year than the query, or for a place that it lacks."""
    if query.time and find_time(title) and not meanings(query.time) <= meanings(title):
        return True
    place = _as_query(title).location
    is_place = place and find_location(f"in {place}") and meanings(place).isdisjoint(query.words)
    return bool(is_place and not query.location)


def _as_query(title: str) -> Query:
    return parse_query(_LIST_OF.sub("", re.split(r"\s[-–—|]\s", title)[0]))


def _is_low_first(words: list[str]) -> bool:
    """By the first word that ranks. "Least" and "sparsely" turn it round, and both undo it."""
    lower = " ".join(words).lower().replace("-", " ").split()
    ranking = (
        at
        for at, word in enumerate(lower)
        if word in ("most", *lexicon.LOW_FIRST) or (is_superlative(word) and word != "top")
    )
    first = next(ranking, len(lower))
    return sum(word in lexicon.LOW_FIRST for word in lower[first : first + 2]) == 1


def _sizes(words: list[str]) -> Iterator[tuple[int, int, int]]:
    """Each number that is not a quantity or a part of a name."""
    if words[:2] == ["top", "1"] or words[:1] == ["1"]:
        yield words.index("1"), words.index("1") + 1, 1
    for start, end, k in numbers(words):
        before = words[start - 1].lower() if start else "the"
        after, following = (*(word.lower() for word in words[end : end + 2]), "", "")[:2]
        introduced = (
            before in lexicon.DETERMINERS | lexicon.FILLER | {"are", "which", "what", "me"}
            or before.endswith("'s")
            or is_superlative(before)
        )
        # "5 minute meals" gives no size, and "5 years with the most rain" does.
        is_counted = after not in lexicon.UNITS | units("en") or (
            is_plural(after) and following in ("with", "when")
        )
        if before == "top" or (introduced and is_counted):
            yield start, end, k


def _without(text: str, time: str | None) -> str:
    return " ".join((text.replace(time, "") if time else text).split())
