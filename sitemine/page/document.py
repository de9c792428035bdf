"""A page parsed once, for the spider and every pipeline to read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import Any

from sitemine.page.entities.microdata import read_microdata
from sitemine.page.entities.rows import EntityRow, entity_rows
from sitemine.page.html.declarations import read_declarations, read_element_names
from sitemine.page.html.tree import Node
from sitemine.page.meta import first_values
from sitemine.page.resources import Resource, read_resources
from sitemine.page.scoring import score_pages
from sitemine_analysis.content.selection import Selector
from sitemine_analysis.content.template import Template, as_text
from sitemine_analysis.pages import Block, Declarations, Link, Outline, PageBlocks
from sitemine_analysis.text.detection import find_language

_SHORTEST_DISTINCTIVE_TEXT = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Markup:
    """What only an HTML page has."""

    root: Node
    """Shared, so never change it."""
    url: str
    link_headers: Sequence[str]
    base: str
    """The URL that relative links start from."""
    outline: Outline
    containers: list[Node]
    """The element of each container in the outline."""
    has_microdata: bool

    def declarations(self) -> Declarations:
        return read_declarations(self.root, self.url, self.base, self.link_headers)

    def element_names(self) -> set[str]:
        return read_element_names(self.root)


@dataclass(frozen=True, kw_only=True)
class Document:
    body: bytes
    encoding: str
    """Empty if the body is not text, as a PDF is not."""
    title: str
    blocks: list[Block]
    links: list[Link]
    description: str = ""
    keywords: list[str] = field(default_factory=list)
    lang: str | None = None
    h1: str | None = None
    author: str | None = None
    """People's names, joined with "; "."""
    published_at: str | None = None
    """ISO 8601: a date, or a time in UTC."""
    modified_at: str | None = None
    meta_tags: list[tuple[str, str]] = field(default_factory=list)
    json_ld: list[Any] = field(default_factory=list)
    embedded: list[str] = field(default_factory=list)
    """The addresses of its pictures, frames and videos, as written."""
    redirect: str | None = None
    """Where a refresh leads, if the page is no more than a notice of it."""
    needs_scripts: bool = False
    """True of an empty shell that scripts would fill."""
    markup: Markup | None = None

    @cached_property
    def canonical(self) -> str | None:
        declared = (link for link in self.links if link.block is None and "canonical" in link.rel)
        return next((link.target for link in declared), None)

    @cached_property
    def text(self) -> str:
        """A quick guess at the main text, by the parts that the markup declares."""
        return Template().main_text(self.blocks)

    @cached_property
    def main_text(self) -> str:
        """As the model chooses it for a page on its own, which is slow for many."""
        return as_text(self.blocks[at] for at in Selector().main(self))

    @cached_property
    def resources(self) -> list[Resource]:
        return read_resources(self.markup.root, self.markup.base) if self.markup else []

    @cached_property
    def entities(self) -> list[EntityRow]:
        markup = self.markup
        microdata = read_microdata(markup.root) if markup and markup.has_microdata else []
        return entity_rows(
            self.json_ld,
            microdata,
            first_values(self.meta_tags),
            lambda: find_language(self.blocks, self.lang or "") or self.lang or "",
        )

    @property
    def is_html(self) -> bool:
        return self.markup is not None

    @property
    def for_scoring(self) -> PageBlocks | None:
        if self.markup is None:
            return None
        return PageBlocks(self.title, self.description, self.blocks, self.markup.outline)

    @cached_property
    def scores(self) -> bytes | None:
        """The model's, for each block. For many pages, `score_pages` is far quicker."""
        return score_pages([self.for_scoring])[0]

    @cached_property
    def fingerprint(self) -> bytes:
        """The same for pages that read the same, whatever their scripts, tokens and menus."""
        parts = [self.title, self.text]
        if len(self.text) < _SHORTEST_DISTINCTIVE_TEXT:
            parts += [self.description, *self.keywords]
            parts += (block.text for block in self.blocks)
        # The pages of a gallery differ in nothing else. Only file names count: paths are relative.
        parts += (address.partition("?")[0].rpartition("/")[2] for address in self.embedded)
        return blake2b("\0".join(parts).encode(), digest_size=16).digest()
