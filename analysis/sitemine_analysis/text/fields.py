"""The parts of a page that an analysis can be asked to read."""

from collections.abc import Collection, Iterator
from enum import StrEnum
from types import MappingProxyType

from sitemine_analysis.pages import Kind, Page


class Field(StrEnum):
    KEYWORDS = "keywords"
    DESCRIPTION = "description"
    TITLE = "title"
    HEADINGS = "headings"
    BODY = "body"


class Weighting(StrEnum):
    PLAIN = "plain"
    SUBLINEAR = "sublinear"


DIG_FIELDS = (Field.KEYWORDS, Field.DESCRIPTION, Field.TITLE, Field.HEADINGS)
SIGNIFICANCE = MappingProxyType(
    {Field.KEYWORDS: 2, Field.DESCRIPTION: 2, Field.TITLE: 3, Field.HEADINGS: 2, Field.BODY: 1}
)
PROSE = frozenset({Field.DESCRIPTION, Field.BODY})


def field_texts(
    page: Page, title: str, fields: Collection[Field], stock: frozenset[str] = frozenset()
) -> Iterator[tuple[Field, str]]:
    """Each keyword, heading or block of the main text on its own, leaving out `stock` blocks."""
    if Field.KEYWORDS in fields:
        yield from ((Field.KEYWORDS, keyword) for keyword in page.keywords)
    if Field.DESCRIPTION in fields and page.description:
        yield Field.DESCRIPTION, page.description
    if Field.TITLE in fields and title:
        yield Field.TITLE, title
    if Field.HEADINGS not in fields and Field.BODY not in fields:
        return
    content = page.content
    # A page that is mostly stock has nothing else to go by.
    own = [block for block in content if block.text not in stock]
    if 2 * sum(len(block.text) for block in own) >= sum(len(block.text) for block in content):
        content = own
    # Code says little about a topic, unless the page is plain text in a <pre>.
    code = sum(len(block.text) for block in content if block.kind == Kind.CODE)
    reads_code = code > 0.8 * sum(len(block.text) for block in content) if code else False
    for block in content:
        field = Field.HEADINGS if block.kind in Kind.HEADINGS else Field.BODY
        if field in fields and (reads_code or block.kind != Kind.CODE):
            yield field, block.text
