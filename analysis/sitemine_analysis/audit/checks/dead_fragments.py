"""Links to a #fragment that the target page does not have."""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from urllib.parse import unquote

from sitemine_analysis.audit.model import Check, Finding, Kind
from sitemine_analysis.audit.site import Site, follow
from sitemine_analysis.shards import for_each

DEAD_FRAGMENT = Kind(name="dead-fragment", heading="Links to a missing #fragment")

_VALUE = r"""\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
_ID = re.compile(rf"[\s\"'](?:id|ID|Id){_VALUE}")
_NAME = re.compile(rf"<[aA](?:\s[^<>]{{0,1000}}?)?\s(?:name|NAME|Name){_VALUE}")
# The first three start a script's route, and the last a text fragment. None names an element.
_NO_ANCHORS = ("/", "!", "?", ":~:")


def dead_fragments(html: str, fragments: Iterable[str]) -> set[str]:
    """The fragments that name nothing in the page, as a browser would look for them."""
    wanted = {f.partition(":~:")[0]: f for f in fragments if not f.startswith(_NO_ANCHORS)}
    for pattern in (_ID, _NAME):
        if wanted:
            names = {"".join(parts) for parts in pattern.findall(html)}
            names |= {unescape(name) for name in names if "&" in name}
            wanted = {n: f for n, f in wanted.items() if n not in names and unquote(n) not in names}
    return {fragment for name, fragment in wanted.items() if name.lower() != "top"}


def _find(site: Site) -> Iterator[Finding]:
    named = site.fragments()
    pages = {}
    for url in named:
        page = site.responses.get(follow(url, site.forwards).end)
        if page and page.is_page and page.is_html and page.is_complete:
            pages[url] = page.url
    calls = ((site.html_of(page), named[url]) for url, page in pages.items())
    dead = dict(zip(pages, for_each(dead_fragments, calls), strict=True))
    for source, target, fragment, anchor in site.links_to(url for url in dead if dead[url]):
        if fragment in dead[target]:
            yield Finding(DEAD_FRAGMENT.name, f"{target}#{fragment}", "", source, anchor)


CHECK = Check(kinds=(DEAD_FRAGMENT,), find=_find)
