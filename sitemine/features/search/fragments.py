"""The address that opens a page at a passage."""

from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sitemine_analysis.text.names import name_key
from sitemine_analysis.text.passages import Passage

_HEADINGS = "h1, h2, h3, h4, h5, h6"
_MOST_WRAPPERS = 5


def link_to(url: str, html: str, passage: Passage) -> str:
    """By its heading's id, or else by a text fragment, which browsers look for in the page."""
    if len(passage.headings) < 2 or "#" in url or not html:
        return url
    wanted = name_key(passage.headings[-1])
    headings = (h for h in LexborHTMLParser(html).css(_HEADINGS) if name_key(h.text()) == wanted)
    if name := next(filter(None, map(_name_of, headings)), None):
        return f"{url}#{quote(name, safe='')}"
    return f"{url}#:~:text={quote(passage.headings[-1], safe='').replace('-', '%2D')}"


def _name_of(heading: LexborNode) -> str | None:
    """Its own id, that of an anchor in it, or that of a section which it opens."""
    nodes = [heading, *heading.css("[id], a[name]")]
    outer = heading.parent
    for _ in range(_MOST_WRAPPERS):
        if outer is None or outer.css_first(_HEADINGS) != heading:
            break
        nodes.append(outer)
        outer = outer.parent
    names = (node.attributes.get("id") or node.attributes.get("name") for node in nodes)
    return next(filter(None, names), None)
