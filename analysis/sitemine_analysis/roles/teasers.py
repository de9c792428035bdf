"""Take from a listing what it repeats of its items, so that no text counts twice."""

from array import array
from collections.abc import Sequence
from dataclasses import replace

from sitemine_analysis.pages import Block, Kind, Page, Role
from sitemine_analysis.text.names import name_key

_OPENING = 50


def without_teasers(pages: Sequence[Page]) -> list[Page]:
    """A listing keeps its introduction, and any later paragraph that no item has."""
    if not any(page.role == Role.LISTING for page in pages):
        return list(pages)
    names = {name_key(page.h1 or page.title) for page in pages} - {""}
    openings = {
        text[:_OPENING]
        for page in pages
        if page.role == Role.CONTENT
        for text in (page.description, *(block.text for block in page.content[:8]))
    }

    def is_entry(block: Block) -> bool:
        return 2 * block.link_chars > len(block.text) or (
            block.kind in Kind.HEADINGS and name_key(block.text) in names
        )

    def own_text(page: Page) -> Page:
        main = page.main if page.main is not None else range(len(page.blocks))
        own, is_introduction, name = array("I"), True, name_key(page.h1 or page.title)
        for at in main:
            block = page.blocks[at]
            if at in page.template and page.main is None:
                continue
            if name_key(block.text) != name and is_entry(block):
                is_introduction = False
            elif is_introduction or (
                len(block.text) - block.link_chars > 2 * _OPENING
                and block.text[:_OPENING] not in openings
            ):
                own.append(at)
        return replace(page, main=own)

    return [own_text(page) if page.role == Role.LISTING else page for page in pages]
