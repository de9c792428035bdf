"""Links to a #fragment that the target page does not have."""

from collections.abc import Iterable, Iterator, Mapping
from typing import cast
from urllib.parse import unquote

from lxml import etree

from sitemine_analysis.audit.check import Check
from sitemine_analysis.audit.model import Finding, Kind, Severity
from sitemine_analysis.audit.site import Site, follow
from sitemine_analysis.shards import for_each

DEAD_FRAGMENT = Kind(
    name="dead-fragment",
    heading="Links to a missing #fragment",
    severity=Severity.WARNING,
    advice="Visitors land at the top of the page, so correct the fragment or restore its element.",
)

# The first three start a script's route, and the last a text fragment. None names an element.
_NO_ANCHORS = ("/", "!", "?", ":~:")
# Sanitisers of Markdown put this before each id, and the page's script then scrolls there.
_SANITISED = "user-content-"


def dead_fragments(html: str, fragments: Iterable[str]) -> set[str]:
    """The fragments that name nothing in the page, as a browser would look for them."""
    wanted = {f.partition(":~:")[0]: f for f in fragments if not f.startswith(_NO_ANCHORS)}
    names = _names_in(html) if wanted else set()
    wanted = {n: f for n, f in wanted.items() if n not in names and unquote(n) not in names}
    return {fragment for name, fragment in wanted.items() if name.lower() != "top"}


class _Names:
    """A target for lxml's parser, which spares building the tree."""

    def __init__(self) -> None:
        self._found: set[str] = set()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = attributes.get("id", "")
        self._found |= {name, name.removeprefix(_SANITISED)}
        if tag == "a":
            self._found.add(attributes.get("name", ""))

    def close(self) -> set[str]:
        return self._found


def _names_in(html: str) -> set[str]:
    parser = etree.HTMLParser(target=_Names(), encoding="utf-8", huge_tree=True)  # type: ignore[arg-type]
    return cast(set[str], etree.fromstring(html.encode("utf-8", "replace") or b" ", parser))


def _find(site: Site) -> Iterator[Finding]:
    named = site.fragments()
    pages = {}
    for url in named:
        page = site.responses.get(follow(url, site.forwards).end)
        if page and page.is_page and page.is_html and page.is_complete:
            pages[url] = page.url
    calls = ((site.html_of(page), named[url]) for url, page in pages.items())
    dead = dict(site.dead_elsewhere)
    dead.update(zip(pages, for_each(dead_fragments, calls), strict=True))
    for source, target, fragment, anchor, _ in site.links_to(url for url in dead if dead[url]):
        if fragment in dead[target]:
            yield Finding(DEAD_FRAGMENT.name, f"{target}#{fragment}", "", source, anchor)


CHECK = Check(kinds=(DEAD_FRAGMENT,), find=_find)
