"""Page titles without the part that the whole site repeats."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter

from sitemine_analysis.addresses import readable, route
from sitemine_analysis.pages import Kind, Page, Role
from sitemine_analysis.text.names import name_key

_SEPARATOR = re.compile(r"\s+(?:[-–—|·•»«›/~]|--|::)\s+|\s?[|｜]\s?|\s?:\s+|\s+(?=[(\[])")
_ORNAMENTS = " -–—|｜·•»«›/~:"
_PLACEHOLDERS = frozenset(
    {"", "home", "home page", "homepage", "index", "main page", "overview", "start", "top"}
    | {"untitled", "untitled document", "welcome", "contents", "startseite", "accueil", "inicio"}
)
_SAYS_NOTHING = re.compile(r"untitled|(?:section|chapter) [\dA-Z](?:[\d.]*)$", re.I)
_TRAIL_STEP = re.compile(r"\s+[>»›→/]\s+")
_HEADINGS_TRIED = 3
_FEWEST_WRAPPED = 5
_WRAPPED_SHARE = 0.8
_LONGEST_TITLE = 200
_FEWEST_IN_LANGUAGE = 8
_SITE_WIDE_SHARE = 0.4
_MOST_PAGES_WITH_ONE_TITLE = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Titles:
    pages: tuple[str, ...]
    site_name: str

    def of_site(self, home: int | None, whole_title: str = "") -> str:
        """The site's name, unless its home page's title has another."""
        own = "" if home is None else self.pages[home]
        name = self.site_name.lower()
        is_name = own.lower() in _PLACEHOLDERS or own.lower() in name or name in whole_title.lower()
        return self.site_name if is_name and name else own


def short_titles(pages: Sequence[Page]) -> Titles:
    # Each host names itself in its own way, and so does each of its languages.
    keys = [(page.url.split("/")[2].removeprefix("www."), page.lang[:2]) for page in pages]
    sizes = Counter(keys)
    by_host: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for number, (host, lang) in enumerate(keys):
        by_host[host, lang if sizes[host, lang] >= _FEWEST_IN_LANGUAGE else ""].append(number)
    titles, names = [""] * len(pages), []
    for numbers in sorted(by_host.values(), key=len, reverse=True):
        of_host = _titles_of_host([pages[number] for number in numbers])
        names.append(of_host.site_name)
        for number, title in zip(numbers, of_host.pages, strict=True):
            titles[number] = title
    return Titles(pages=tuple(titles), site_name=names[0] if names else "")


def _titles_of_host(pages: Sequence[Page]) -> Titles:
    titles = [page.title[:1000] for page in pages]
    [(declared, _)] = Counter(page.site_name for page in pages).most_common(1)
    suffix = _shared([_suffixes(title) for title in titles])
    # The pages in another language, or from another generator, have a suffix of their own.
    others = [title for title in titles if not title.endswith(suffix)]
    second = _shared([_suffixes(title) for title in others]) if len(others) > 3 else ""
    titles = [title.removesuffix(suffix if title.endswith(suffix) else second) for title in titles]
    prefix = _shared([_prefixes(title) for title in titles])
    # With a suffix naming the site, a prefix is more likely a word such as "Recipe:".
    if suffix and sum(title.startswith(prefix) for title in titles) < 0.8 * len(titles):
        prefix = ""
    titles = [title.removeprefix(prefix) for title in titles]
    if declared:
        titles = [_without_ending(title, name_key(declared)) for title in titles]
    top = min(range(len(pages)), key=lambda number: len(route(pages[number].url)))
    wrapping = ""
    if not (suffix or prefix):
        titles, wrapping = _unwrapped(titles, titles[top], declared)
    if not route(pages[top].url):
        titles = [_without_name(title, titles[top]) for title in titles]

    pages_with, others_of = Counter(titles), cache(partial(_other_names, pages))
    for number, (page, title) in enumerate(zip(pages, titles, strict=True)):
        everywhere = pages_with[title] > min(_MOST_PAGES_WITH_ONE_TITLE, max(1, len(pages) - 1))
        # The later pages of a blog repeat its title, which is right for the first.
        everywhere = everywhere and (number != top or 2 * pages_with[title] > len(pages))
        if not title or everywhere or _SAYS_NOTHING.match(title):
            titles[number] = others_of()[number] or title or _from_address(page.url)
        elif page.role == Role.LISTING and number != top and _dresses_up(title, page.h1):
            titles[number] = page.h1
    [(commonest, count)] = pages_with.most_common(1)
    wrapping = wrapping or commonest * (2 * count > len(pages) > 1)
    name = declared or _site_name(suffix or prefix or wrapping)
    return Titles(pages=tuple(map(shortened, titles)), site_name=name)


def _unwrapped(titles: list[str], home: str, declared: str) -> tuple[list[str], str]:
    """The titles without the words that nearly all have on both sides, and the longer side.

    They must be the site's name or be in the home page's title, since many start with "How to".
    """
    words = [title.split() for title in titles]
    distinct = [list(own) for own in dict.fromkeys(map(tuple, words))]
    if len(distinct) < _FEWEST_WRAPPED:
        return titles, ""
    opening = _shared_words(distinct)
    closing = _shared_words([own[len(opening) :][::-1] for own in distinct])[::-1]
    sides = " ".join(opening), " ".join(closing)
    site_names = {name_key(home), name_key(declared)} - {""}
    wraps_home = opening and closing and (home.startswith(sides[0]) or home.endswith(sides[1]))
    if not wraps_home and site_names.isdisjoint(map(name_key, sides)):
        return titles, ""
    cores = (
        title.removeprefix(f"{sides[0]} ").removesuffix(f" {sides[1]}").strip(_ORNAMENTS)
        for title in titles
    )
    name = max(sides, key=lambda side: (name_key(side) in site_names, len(side)))
    return [core or title for core, title in zip(cores, titles, strict=True)], name


def _shared_words(titles: list[list[str]]) -> list[str]:
    """Those that nearly all start with, and have more after."""
    shared: list[str] = []
    least = _WRAPPED_SHARE * len(titles)
    while firsts := Counter(own[len(shared)] for own in titles if len(own) > len(shared) + 1):
        [(word, count)] = firsts.most_common(1)
        if count < least:
            break
        titles = [own for own in titles if own[len(shared) :][:1] == [word]]
        shared.append(word)
    return shared


def _other_names(pages: Sequence[Page]) -> list[str]:
    """For each page, the first of its headings and its `og:title` that is not the whole site's."""
    named = [[*_headings(page)[:_HEADINGS_TRIED], page.shared_title] for page in pages]
    pages_with = Counter(name for own in named for name in set(own))
    most = max(_MOST_PAGES_WITH_ONE_TITLE, _SITE_WIDE_SHARE * len(pages))
    names = [next((n for n in own if n and pages_with[n] <= most), own[0]) for own in named]
    # A forum's heading is often a trail, whose last step is the page.
    trails = [_TRAIL_STEP.split(name) for name in names]
    starts = Counter(steps[0] for steps in trails if len(steps) > 1)
    names = [s[-1] if starts[s[0]] > 1 else name for name, s in zip(names, trails, strict=True)]
    suffix = _shared([_suffixes(name) for name in names])
    return [name.removesuffix(suffix) for name in names]


def _without_ending(title: str, name: str) -> str:
    """Authors end a title with the site's name in several spellings, and with more after it."""
    endings = (ending for ending in _suffixes(title) if _is_name(ending, name))
    return title.removesuffix(next(endings, "")) if name else title


def _is_name(ending: str, name: str) -> bool:
    """Whether it is the name, alone or before a separator. "Tea" does not open "Teachers"."""
    cuts = (len(ending), *(match.start() for match in _SEPARATOR.finditer(ending)))
    return any(name_key(ending[:cut]) == name for cut in cuts)


def _dresses_up(title: str, heading: str) -> bool:
    """As "News Archives" does "News". A chapter's number is part of its name, though."""
    return bool(heading) and title.startswith(f"{heading} ") and not title[-1].isdigit()


def _without_name(title: str, name: str) -> str:
    """Some themes put the site's name before the titles of only some kinds of page."""
    separator = _SEPARATOR.match(title, len(name)) if name and title.startswith(name) else None
    return title[separator.end() :] or title if separator and separator[0].strip() else title


def _suffixes(title: str) -> list[str]:
    return [title[match.start() :] for match in _SEPARATOR.finditer(title) if match.start()]


def _prefixes(title: str) -> list[str]:
    ends = (match.end() for match in _SEPARATOR.finditer(title) if match[0].strip())
    return [title[:end] for end in ends if end < len(title)]


def _shared(affixes: list[list[str]]) -> str:
    """The longest affix that nearly as many titles have as have the commonest one."""
    counts = Counter(affix for of_title in affixes for affix in of_title)
    most = max(counts.values(), default=0)
    if most < max(2, _SITE_WIDE_SHARE * len(affixes)):
        return ""
    return max((affix for affix in sorted(counts) if counts[affix] >= 0.9 * most), key=len)


def _site_name(affix: str) -> str:
    name = affix.strip(_ORNAMENTS)
    return name[1:-1] if name[:1] + name[-1:] in ("()", "[]") else name


def opening_part(title: str) -> str:
    """What stands before the first separator, as a site's name does before its motto."""
    return _SEPARATOR.split(title, maxsplit=1)[0]


def headline(page: Page) -> str:
    return next(iter(_headings(page)), "")


def _headings(page: Page) -> list[str]:
    """Those of the main text, the highest first."""
    headings = [block for block in page.content if block.kind in Kind.HEADINGS]
    return [" ".join(block.text.split()) for block in sorted(headings, key=attrgetter("kind"))]


def _from_address(url: str) -> str:
    steps = route(url)
    return (readable(steps[-1]) if steps else "") or url.split("/")[2]


def shortened(title: str, longest: int = _LONGEST_TITLE) -> str:
    return title if len(title) <= longest else title[:longest].rsplit(" ", 1)[0] + "…"
