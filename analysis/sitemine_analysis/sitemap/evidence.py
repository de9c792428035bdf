"""Evidence that one page is another's parent, from what the site declares."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sitemine_analysis.sitemap.lists import Listing
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.sitemap.trails import trail

Evidence = defaultdict[tuple[int, int], dict[str, float]]
"""By child and parent, the strength of each signal, from 0 to 1."""

_SECTION_NUMBER = re.compile(r"(?:[^\W\d]+\s)?((?:\d+|[A-Z](?=\.))(?:\.\d+)*)[.:]?\s")


def gather_evidence(site: Site, listed: list[list[Listing]]) -> Evidence:
    evidence: Evidence = defaultdict(dict)
    for signal, child, parent, strength in (
        *_declared(site),
        *_from_lists(site, listed),
        *_from_folders(site),
        *_from_numbering(site),
    ):
        if child not in (parent, site.home):
            signals = evidence[child, parent]
            signals[signal] = max(strength, signals.get(signal, 0.0))
    for (child, parent), signals in evidence.items():
        signals["links_back"] = parent != site.home and parent in site.targets[child]
    return evidence


def _declared(site: Site) -> Iterator[tuple[str, int, int, float]]:
    for page in range(len(site)):
        if (parent := site.related(page, "up")) is not None:
            yield "up", page, parent, 0.2 if parent == site.home else 1.0
        if steps := trail(site, page):
            # Many themes show "Home > This page" wherever the page lies.
            yield "trail", page, steps[-1], 0.1 if steps[-1] == site.home else 1.0


def _from_lists(site: Site, listed: list[list[Listing]]) -> Iterator[tuple[str, int, int, float]]:
    nested = {(entry.page, entry.under) for entries in listed for entry in entries}
    times_listed = Counter(
        page
        for entries in listed
        for page in {entry.page for entry in entries if entry.under is None}
    )
    for source, entries in enumerate(listed):
        # A page that lists much of the site is an index of it, and not a parent.
        reach = len({entry.page for entry in entries if entry.under is None}) / len(site)
        focus = 1.0 if source == site.home or len(site) < 20 else 1 - reach
        for entry in entries:
            whole = _names_page(site, entry)
            if entry.under is not None and entry.under != source:
                yield "nested", entry.page, entry.under, 1.0 if whole else 0.2
            elif entry.in_template and entry.under is None and times_listed[entry.page] > 2:
                if site.home is not None and 2 * times_listed[entry.page] > len(site):
                    yield "main_menu", entry.page, site.home, 1.0
            elif (source, entry.page) not in nested:
                rarity = times_listed[entry.page] ** -0.25 if times_listed[entry.page] else 1.0
                yield "listed", entry.page, source, focus * rarity * (1.0 if whole else 0.2)


def _names_page(site: Site, entry: Listing) -> bool:
    """False of a link to one passage of a page."""
    anchor, title = entry.link.anchor.lower(), site.titles.pages[entry.page].lower()
    return (
        not entry.link.fragment or anchor == title or (len(anchor) > 3 and title.endswith(anchor))
    )


def _from_folders(site: Site) -> Iterator[tuple[str, int, int, float]]:
    for page, steps in enumerate(site.routes):
        above = (site.at_route.get(steps[:end]) for end in range(len(steps) - 1, -1, -1))
        parent = next((found for found in above if found is not None), None)
        if parent is not None and parent != site.home:
            yield "folder", page, parent, 1.0


def _from_numbering(site: Site) -> Iterator[tuple[str, int, int, float]]:
    """ "2.3 Title" belongs under "2 Title", where only one page has that number."""
    numbered: defaultdict[str, list[int]] = defaultdict(list)
    for page, title in enumerate(site.titles.pages):
        if match := _SECTION_NUMBER.match(title):
            numbered[match[1]].append(page)
    for number, pages in numbered.items():
        parents = numbered.get(number.rpartition(".")[0], [])
        if len(parents) == 1:
            yield from (("numbered", page, parents[0], 1.0) for page in pages)
