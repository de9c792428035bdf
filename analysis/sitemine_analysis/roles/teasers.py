"""Take from a listing what it repeats of its items, so that no text counts twice."""

from array import array
from collections.abc import Collection, Sequence
from dataclasses import replace

from sitemine_analysis.pages import Block, Kind, Page, Role
from sitemine_analysis.text.names import name_key

_OPENING = 50
_OPENING_BLOCKS = 8


def without_teasers(pages: Sequence[Page]) -> list[Page]:
    """A listing keeps its introduction, and any later paragraph that is no item's."""
    if not any(page.role == Role.LISTING for page in pages):
        return list(pages)
    items = {name_key(page.h1 or page.title) for page in pages if page.is_item} - {""}
    openings = _repeated_openings(pages)
    return [
        replace(page, main=_own_text(page, items, openings)) if page.role == Role.LISTING else page
        for page in pages
    ]


def _repeated_openings(pages: Sequence[Page]) -> set[str]:
    """How the paragraphs begin that both a listing and the opening of a page have."""
    listed = {
        block.text[:_OPENING]
        for page in pages
        if page.role == Role.LISTING
        for block in page.content
        if _is_paragraph(block)
    }
    return listed.intersection(
        text[:_OPENING]
        for page in (pages if listed else ())
        if page.role == Role.CONTENT
        for text in (page.description, *(block.text for block in page.content[:_OPENING_BLOCKS]))
    )


def _own_text(page: Page, items: Collection[str], openings: Collection[str]) -> Sequence[int]:
    # Some themes give each card an <h1>.
    has_own_headline = page.h1 and name_key(page.h1) not in items
    blocks, name = page.blocks[:], name_key(page.h1 if has_own_headline else page.title)
    main = page.main_indexes
    cards = [
        at
        for at, block in enumerate(blocks)
        if block.kind in Kind.HEADINGS and name != name_key(block.text) in items
    ]
    links = (at for at in main if _is_link(blocks[at]) and name_key(blocks[at].text) != name)
    first = min([*cards[:1], next(links, len(blocks))])
    # An excerpt may be cut anywhere, or written by hand. It stands where the other cards have one.
    in_cards = {blocks[at].place for at in main if cards and cards[0] < at < cards[-1]}
    return array(
        "I",
        (
            at
            for at in main
            if at < first
            or (
                _is_paragraph(blocks[at])
                and blocks[at].place not in in_cards
                and blocks[at].text[:_OPENING] not in openings
            )
        ),
    )


def _is_paragraph(block: Block) -> bool:
    return len(block.text) - block.link_chars > 2 * _OPENING


def _is_link(block: Block) -> bool:
    return 2 * block.link_chars > len(block.text)
