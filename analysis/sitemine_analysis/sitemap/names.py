"""What a site calls itself and its pages. A `<title>` is often written for search engines."""

import re
from collections import Counter, defaultdict
from itertools import takewhile
from statistics import median

from sitemine_analysis.addresses import readable, route
from sitemine_analysis.pages import Page, Role
from sitemine_analysis.sitemap.parents.pointers import section_number
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.text.names import name_key
from sitemine_analysis.text.titles import opening_part

_COUNT_OR_ARROW = re.compile(r"\s*[(\[]\d+[)\]]$|^[\s«‹←<]+|[\s»›→>▾▼]+$")
_KIND_OF_PAGE = re.compile(r"^[^:：]{1,25}[:：]\s*")
_ADDRESS = re.compile(r"(?:https?:|\.*)/")
_YEAR = re.compile(r"\b20\d\d\b")
_SHORTEST_NAME = 2
_SMALLEST_FAMILY = 3
_LONGEST_ORDINAL = 3


class Names:
    def __init__(self, site: Site) -> None:
        anchors: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for page in site.pages:
            own = {(a.target, a.anchor) for a in page.links if not a.fragment and a.anchor}
            for target, anchor in own:
                if target != page.url:
                    anchors[target][anchor] += 1
        headlines = Counter(page.h1 for page in site.pages)
        cores = _without_formula(site)
        self.pages = [
            _name(page, title, page.h1 if headlines[page.h1] == 1 else "", anchors[page.url])
            or cores.get(number, title)
            for number, (page, title) in enumerate(zip(site.pages, site.titles.pages, strict=True))
        ]
        self._site, self._anchors = site, anchors

    def of_site(self, home: int | None) -> str:
        site = self._site
        if home is None:
            return site.titles.of_site(None) or site.pages[0].url.split("/")[2]
        page = site.pages[home]
        title = page.site_name or site.titles.of_site(home, page.title)
        known = {name_key(name) for name in (page.h1, *self._anchors[page.url])}
        # A motto follows the name by which the site's pages link home.
        has_motto = name_key(title) not in known and name_key(opening_part(title)) in known
        return opening_part(title) if has_motto and not page.site_name else title


def _name(page: Page, title: str, headline: str, anchors: Counter[str]) -> str:
    """The title, the headline or a part of them, if the site links to the page by that."""
    called = Counter[str]()
    for anchor, count in sorted(anchors.items()):
        if not _ADDRESS.match(anchor):
            called[_COUNT_OR_ARROW.sub("", anchor)] += count
    keys = set(map(name_key, called)) - {""}
    is_listing = page.role == Role.LISTING
    bare = _KIND_OF_PAGE.sub("", title)
    if is_listing and bare != title and name_key(bare) in keys:
        return bare
    if name_key(title) in keys or section_number(title):
        return title
    if headline and name_key(headline) in keys:
        return headline
    written = name_key(f"{title} {headline}")
    for name, _ in called.most_common() if is_listing else ():
        if len(key := name_key(name)) >= _SHORTEST_NAME and key in written and not key.isdigit():
            return name
    return _as_its_address(page, title) if is_listing else ""


def _as_its_address(page: Page, title: str) -> str:
    """`/shop/` is "Shop" if its headline agrees, and `/events/` is not "Events from May 2024"."""
    step = readable("".join(route(page.url)[-1:]))
    if step and name_key(step) == name_key(page.h1):
        return page.h1
    is_dated = step and title.casefold().startswith(f"{step.casefold()} ") and _YEAR.search(title)
    return title[: len(step)] if is_dated else ""


def _without_formula(site: Site) -> dict[int, str]:
    """The titles of a folder's listings, less the words that all have, such as "Posts about"."""
    families: defaultdict[tuple[str, ...], dict[int, list[str]]] = defaultdict(dict)
    for number, page in enumerate(site.pages):
        if page.role == Role.LISTING and number != site.home:
            families[site.routes[number][:-1]][number] = site.titles.pages[number].split()
    cores: dict[int, str] = {}
    for family in families.values():
        if len(titles := list(family.values())) >= _SMALLEST_FAMILY:
            opening = _words_shared(titles)
            closing = _words_shared([words[::-1] for words in titles])
            found = {n: " ".join(w[opening : len(w) - closing]) for n, w in family.items()}
            letters = [sum(map(str.isalpha, core)) for core in found.values()]
            # "Part II" and "Class B" need their first word.
            if min(letters) and median(letters) > _LONGEST_ORDINAL:
                cores |= found
    return cores


def _words_shared(titles: list[list[str]]) -> int:
    columns = zip(*titles, strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))
