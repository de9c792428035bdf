"""Reasons for which two pages are alike by design, and so do not compete."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from sitemine_analysis.addresses import route, shared_start
from sitemine_analysis.pages import Page
from sitemine_analysis.text.languages import Language, language_of
from sitemine_analysis.text.locales import known_locale
from sitemine_analysis.text.names import name_key
from sitemine_analysis.text.words import search_words

_NUMBER = re.compile(r"\d+")
_COUNT = re.compile(r"^(?:\w+ ){0,2}?\d\d? (?=\D)")
_LANGUAGE_STEP = re.compile(r"([a-z]{2})(?:[-_][a-z]{2,4})?", re.I)
_THREAD = re.compile(r"(?<!/)/(?:forums?|threads?)/|/t/[^/]+/\d|viewtopic|showthread|[?&]topic=")
_LONGEST_SLOT = 4
_DAYS_OF_A_STORY = 180
_DAYS_OF_A_SEASON = 30
_NAMES_OF_PARALLEL_FOLDERS = 4


class Folders:
    def __init__(self, pages: Iterable[Page]) -> None:
        self._names: defaultdict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for steps in (route(page.url) for page in pages):
            self._names[steps[:-1]].add(steps[-1:])

    def are_parallel(self, one: Page, other: Page) -> bool:
        """Such as /client/proxy and /server/proxy, where other pages come in such pairs too."""
        first, second = route(one.url)[:-1], route(other.url)[:-1]
        if first == second or len(first) != len(second):
            return False
        return len(self._names[first] & self._names[second]) >= _NAMES_OF_PARALLEL_FOLDERS


def is_discussion(page: Page) -> bool:
    """Its words are its visitors', and no editor's."""
    return bool(_THREAD.search(page.url) or {"DiscussionForumPosting", "QAPage"} & page.types)


def are_copies_or_variants(one: Page, other: Page, titles: tuple[str, str]) -> bool:
    """Of pages with much the same text: one page in several folders, or one thing in two kinds."""
    words, others = map(search_words, titles)
    differ = set(words) - set(others) and set(others) - set(words)
    is_variant = bool(differ) and shared_start(words, others) > 1
    steps = route(one.url), route(other.url)
    is_repeated = steps[0][-1:] == steps[1][-1:] and one.h1 == other.h1
    return is_variant or is_repeated


def are_meant_to_differ(one: Page, other: Page, titles: tuple[str, str]) -> bool:
    steps = route(one.url), route(other.url)
    is_product = any(kind.lower().endswith("product") for kind in one.types | other.types)
    words, others = map(search_words, titles)
    return (
        one.written_in[:2] != other.written_in[:2]
        or _are_for_two_countries(*steps)
        or any(kind.endswith("Event") for kind in one.types & other.types)
        or _holds(one, other)
        or _holds(other, one)
        or _are_numbered(*steps, titles)
        or _fill_one_slot(words, others, language_of(one.written_in, []))
        or (words == others and _are_named_otherwise(*steps, words))
        or (is_product and set(words) != set(others))
    )


def may_be_sequel(one: Page, other: Page) -> bool:
    """Whether one cites the other, or follows it as news does. Only a near copy then competes."""
    if any(_cites(*pair) for pair in ((one, other), (other, one))):
        return True
    if not (one.published_at and other.published_at):
        return False
    first, second = (date.fromisoformat(page.published_at[:10]) for page in (one, other))
    days = abs((first - second).days)
    is_yearly = min(days % 365, -days % 365) < _DAYS_OF_A_SEASON and _same_title(one, other)
    is_news = any("News" in kind for kind in one.types)
    return is_news or is_yearly or days < _DAYS_OF_A_STORY


def _same_title(one: Page, other: Page) -> bool:
    return name_key(one.title) == name_key(other.title)


def _cites(page: Page, other: Page) -> bool:
    main = set(page.main_indexes)
    return any(link.target == other.url and link.block in main for link in page.links)


def _holds(page: Page, other: Page) -> bool:
    """As a section holds its pages, or a page its other versions."""
    steps, others = route(page.url), route(other.url)
    return (
        (len(steps) < len(others) and others[: len(steps)] == steps)
        or page.url in other.trail
        or any(
            k.target == other.url and k.block is None and "alternate" in k.rel for k in page.links
        )
    )


def _are_for_two_countries(steps: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """Such as /en-gb/prices and /en-us/prices."""
    codes = (_LANGUAGE_STEP.fullmatch(own[0]) if own[1:] else None for own in (steps, others))
    return steps[:1] != others[:1] and any(code and known_locale(code[1].lower()) for code in codes)


def _are_numbered(steps: tuple[str, ...], others: tuple[str, ...], titles: tuple[str, str]) -> bool:
    """Parts, sizes, versions and years. The count in "7 ways to save" is none of these."""
    numbers = [
        _NUMBER.findall(title if ":" in title else _COUNT.sub("", title)) for title in titles
    ]
    masked = [_NUMBER.sub("0", "/".join(own)) for own in (steps, others)]
    # An address that ends in a bare number says nothing of its page.
    is_named = bool(re.search(r"[^\W\d]{3}", "".join(steps[-1:]).rpartition("=")[2]))
    return numbers[0] != numbers[1] or (masked[0] == masked[1] and steps != others and is_named)


def _are_named_otherwise(steps: tuple[str, ...], others: tuple[str, ...], title: list[str]) -> bool:
    """The addresses show that the title is a section's, and not the pages' own."""
    names = [{w for w in search_words("".join(own[-1:])) if w.isalpha()} for own in (steps, others)]
    return all(len(name) > 1 and name.isdisjoint(title) for name in names) and names[0] != names[1]


def _fill_one_slot(words: list[str], others: list[str], language: Language) -> bool:
    """Such as "Etching brass at home" and "Etching nickel at home"."""
    start = shared_start(words, others)
    end = shared_start(words[start:][::-1], others[start:][::-1])
    slots = [own[start : len(own) - end] for own in (words, others)]
    shortest, longest = sorted(map(len, slots))
    are_counts = not start and all(word.isdecimal() for slot in slots for word in slot)
    stems = [set(filter(None, map(language.term, slot))) for slot in slots]
    are_inflected = bool(stems[0]) and stems[0] == stems[1]
    is_slot = 0 < shortest <= start + end and longest <= _LONGEST_SLOT
    return is_slot and not (are_counts or are_inflected)
