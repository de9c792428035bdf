"""Find the later pages of a listing, which belong with its first."""

import re

from sitemine_analysis.addresses import route
from sitemine_analysis.sitemap.site import Site

_IN_PATH = re.compile(r"/(?:page|seite|pagina)[-_/]?\d+(?:/(?:index\.\w+)?|\.\w+)?(?=\?|$)", re.I)
_IN_QUERY = re.compile(r"(?<=[?&])(?:page|paged|pg|offset|start)=\d+(?:&|$)", re.I)
_AFTER_NAME = re.compile(r"[-_/]?\d{1,4}(?=\.\w+$|/?$)")
_PAGE_NUMBER = re.compile(r"\W*\b(?:page|seite|pagina|página)\s+\d+(?: of \d+)?\W*", re.I)


def first_pages(site: Site) -> dict[int, int]:
    """The first page of the listing that each later page carries on."""
    found = {}
    for number, page in enumerate(site.pages):
        marked = _IN_QUERY.sub("", _IN_PATH.sub("/", page.url)).rstrip("?&")
        url = marked if marked != page.url else _AFTER_NAME.sub("", page.url)
        first = site.at_route.get(route(url), number) if url != page.url else number
        if (
            first != number
            and number != site.home
            and _is_sequel(site, first, number, marked == url)
        ):
            found[number] = first
    return {later: first for later, first in found.items() if first not in found}


def _is_sequel(site: Site, first: int, later: int, is_marked: bool) -> bool:
    """`?page=7` may as well be a page in its own right, so the titles must agree too."""
    one, other = (_PAGE_NUMBER.sub("", site.pages[page].title) for page in (first, later))
    if one == other or (is_marked and other != site.pages[later].title and other in one):
        return True
    return is_marked and first != site.home and first in site.targets[later]
