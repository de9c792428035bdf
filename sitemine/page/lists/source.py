"""Read a page with the usual walk, and note also what opens each of its lines."""

from collections.abc import Container
from functools import cached_property

from sitemine.page import meta
from sitemine.page.html.parse import base_url
from sitemine.page.html.style_sheets import hide_unseen
from sitemine.page.html.tree import Node, attribute, parse_tree
from sitemine.page.html.walk import Walk
from sitemine.page.limits import PageLimits, PastLimitError
from sitemine.page.links import Resolver
from sitemine.page.lists.cells import read_tables
from sitemine.urls.identity import normalise
from sitemine_analysis.pages import PageBlocks
from sitemine_analysis.topk.lines import clean
from sitemine_analysis.topk.source import Layout, Span, Table

_BOLD = ("b", "strong")
_PICTURE_ADDRESSES = ("data-src", "data-lazy-src", "src")
# Only what stands near the start of a line can open it.
_MOST_PIECES_BEFORE = 8
_LIMITS = PageLimits(nesting=10_000, links=0, elements=0)


class ListSource:
    """A page that is past the limits of the parser reads as an empty one."""

    def __init__(self, html: str, url: str | None, template: Container[str] = ()) -> None:
        self._template = template
        self.url = url and (normalise(url) or url)
        try:
            tree = parse_tree(html.encode("utf-8", "replace"), _LIMITS)
        except PastLimitError:
            tree = parse_tree(b"", _LIMITS)
        assert tree.root is not None
        self._html, self._tree, self._root = html, tree, tree.root
        self.lang = attribute(tree.root, "lang")
        named = (*tree.tags("h1")[:2], *tree.tags("title")[:1])
        self.titles = list(filter(None, dict.fromkeys(clean(n.text(separator=" ")) for n in named)))

    @cached_property
    def layout(self) -> Layout:
        hide_unseen(self._tree, self._html)
        base = base_url(self._root.css("base"), self.url or "about:blank")
        walk = _SpanWalk(self._root, Resolver(base, "utf-8"))
        description = meta.first_values(meta.read_meta_tags(walk.noted["meta"])).get("description")
        return Layout(
            PageBlocks(
                self.titles[-1] if self.titles else "", description or "", walk.blocks, walk.outline
            ),
            walk.links,
            walk.spans,
            meta.read_json_ld(walk.noted["script"]),
            {at for at, n in enumerate(walk.containers) if n.tag == "ol" and "reversed" in n.attrs},
            self._template,
        )

    @cached_property
    def tables(self) -> list[Table]:
        return list(read_tables(self._root))


class _SpanWalk(Walk):
    passed_inline = Walk.passed_inline.difference(_BOLD)

    def __init__(self, root: Node, resolver: Resolver) -> None:
        self.spans: list[Span] = []
        super().__init__(root, resolver, 0)

    def _start_link(self, element: Node) -> tuple[bool, bool | None]:
        is_read, is_link = super()._start_link(element)
        if is_link:
            self._note("a", element.text(), attribute(element, "href"))
        return is_read, is_link

    def _start_other(self, element: Node, tag: str) -> bool:
        if tag in _BOLD:
            self._note("b", element.text(), "")
            return True
        if tag == "img":
            address = next(filter(None, map(element.attributes.get, _PICTURE_ADDRESSES)), "")
            if address and not address.startswith("data:"):
                self._note(tag, "", address)
        return super()._start_other(element, tag)

    def _note(self, tag: str, text: str, address: str) -> None:
        before, line = "".join(self._pieces[:_MOST_PIECES_BEFORE]), len(self._lines) // 2
        self.spans.append(Span(tag, len(self.blocks), line, before.strip(), text.strip(), address))
