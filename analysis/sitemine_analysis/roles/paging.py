"""Find the later pages of a listing, which belong with its first."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise

from sitemine_analysis.pages import Link
from sitemine_analysis.roles.conventions import read_address, words
from sitemine_analysis.text.names import name_key

# A number after the first page's name, perhaps behind a word for "page" in any language.
_NUMBERED = re.compile(r"[-_/]?\d{1,4}(?=\.\w+$|/?$)")
_WORD_AND_NUMBER = re.compile(r"[/?&][^\W\d]+[/=_-]\d{1,4}(?:/(?:index\.\w+)?)?$")
_PAGE_NUMBER = re.compile(r"\b(?:[^\W\d]+\s?)?\d+(?:\W+(?:[^\W\d]+\s)?\d+)?|\d+\w{0,3}")
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"\w+")


def first_pages(
    urls: Sequence[str], titles: Sequence[str], carries_on: Callable[[int, int], bool]
) -> dict[int, int]:
    """The first page of the listing that each later page carries on, by their numbers.

    `?page=7` may as well be a page in its own right. So the titles must agree, unless
    `carries_on(first, later)` has other evidence.
    """
    numbered = [
        page for page, url in enumerate(urls) if _NUMBERED.search(url) or _has_page_number(url)
    ]
    if not numbered:
        return {}
    at = {_key(url): page for page, url in enumerate(urls) if not _has_page_number(url)}
    found = {}
    for later in numbered:
        url = urls[later]
        is_marked = _has_page_number(url)
        stems = [url] if is_marked else [_NUMBERED.sub("", url), _WORD_AND_NUMBER.sub("/", url)]
        for first in (at.get(_key(stem), later) for stem in stems):
            if first != later and (
                _titles_agree(titles[first], titles[later], is_marked=is_marked)
                or (is_marked and carries_on(first, later))
            ):
                found[later] = first
                break
    return {later: first for later, first in found.items() if first not in found}


def turns_page(link: Link) -> bool:
    """Whether it may be part of a pager: a page's number, or Next or Previous."""
    return (
        (link.anchor.isdigit() and len(link.anchor) < 4) or "next" in link.rel or "prev" in link.rel
    )


def pager_runs(
    pagers: Iterable[tuple[int, int]], urls: Sequence[str], names: Sequence[str]
) -> list[list[int]]:
    """The runs of pages that pagers join, and whose names differ only in a page's number.

    This needs nothing of the addresses, which may say `?debut=20` or be a mirror's own.
    """
    runs: dict[int, list[int]] = {}
    for first, second in pagers:
        one, other = runs.get(first, [first]), runs.get(second, [second])
        if (
            one is not other
            and first != second
            and (
                _are_one_name(names[first], names[second])
                or _is_second_page(urls[first], urls[second])
            )
        ):
            longer, shorter = (one, other) if len(one) >= len(other) else (other, one)
            longer += shorter
            runs |= dict.fromkeys((first, second, *shorter), longer)
    return [run for page, run in runs.items() if page == run[0]]


def _is_second_page(first: str, later: str) -> bool:
    """True of `/blog/` and `/blog/older/2`, whatever the word."""
    found = _WORD_AND_NUMBER.search(later.removesuffix(".html"))
    is_second = found is not None and _NUMBER.findall(found[0]) == ["2"]
    return is_second and _key(_WORD_AND_NUMBER.sub("/", later.removesuffix(".html"))) == _key(first)


def _are_one_name(one: str, other: str) -> bool:
    """ "Events 2023" and "Events 2024" are two, since neither has a word for "page"."""
    number = _page_and_number()
    return one == other or name_key(number.sub("", one)) == name_key(number.sub("", other))


@cache
def _page_and_number() -> re.Pattern[str]:
    paging = "|".join(sorted(words("paging")))
    return re.compile(rf"\b(?:{paging})\W*\d+(?:\W+(?:[^\W\d]+\s)?\d+)?", re.I)


def _has_page_number(url: str) -> bool:
    return read_address(url).is_numbered


def _key(url: str) -> tuple[object, ...]:
    address = read_address(url)
    return address.steps, address.identity, address.options


def _titles_agree(first: str, later: str, *, is_marked: bool) -> bool:
    """Whether they differ in nothing but "Page 2 of 5", in any language.

    "Lessons: Lesson 2" at `/lessons/2` is a page in its own right. So the address or the title
    must have a word for "page".
    """
    if first == later:
        return True
    own, longer = _WORD.findall(first), _WORD.findall(later)
    if any(word.lower() in words("paging") and after.isdigit() for word, after in pairwise(longer)):
        # Other words may come with the number, as in "News (older posts, page 2)".
        added = len(longer) - len(own)
        if added > 1 and any(
            longer[:at] + longer[at + added :] == own for at in range(len(own) + 1)
        ):
            return bool(own)
    if not is_marked and words("paging").isdisjoint(map(str.lower, longer)):
        return False
    return len(later) > len(first) and any(
        _WORD.findall(later[: found.start()] + " " + later[found.end() :]) == own
        for found in _PAGE_NUMBER.finditer(later)
    )
