"""What a site calls itself and its pages. A `<title>` is often written for search engines."""

import re
from collections import Counter, defaultdict

from sitemine_analysis.pages import Page, Role
from sitemine_analysis.sitemap.parents.pointers import section_number
from sitemine_analysis.sitemap.site import Site
from sitemine_analysis.text.names import name_key
from sitemine_analysis.text.titles import opening_part

_COUNT_OR_ARROW = re.compile(r"\s*[(\[]\d+[)\]]$|^[\s«‹←<]+|[\s»›→>▾▼]+$")
_KIND_OF_PAGE = re.compile(r"^[^:：]{1,25}[:：]\s*")
_ADDRESS = re.compile(r"(?:https?:|\.*)/")
_SHORTEST_NAME = 2


class Names:
    def __init__(self, site: Site) -> None:
        anchors: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for page in site.pages:
            own = {(a.target, a.anchor) for a in page.links if not a.fragment and a.anchor}
            for target, anchor in own:
                if target != page.url:
                    anchors[target][anchor] += 1
        headlines = Counter(page.h1 for page in site.pages)
        self.pages = [
            _name(page, title, page.h1 if headlines[page.h1] == 1 else "", anchors[page.url])
            for page, title in zip(site.pages, site.titles.pages, strict=True)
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
    """The title, if the site ever links to the page by that."""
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
    return title
