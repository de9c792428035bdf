"""Add to a listing's first page what its later pages list."""

from collections.abc import Sequence
from dataclasses import replace

from sitemine_analysis.pages import Page
from sitemine_analysis.roles.paging import first_pages


def with_later_pages(pages: Sequence[Page], archives: Sequence[Page]) -> list[Page]:
    joined, every = list(pages), [*pages, *archives]
    urls, titles = [page.url for page in every], [page.title for page in every]
    sequels = first_pages(urls, titles, lambda first, later: True) if archives else {}
    later_pages: dict[int, list[Page]] = {}
    for later, first in sequels.items():
        if first < len(pages) <= later:
            later_pages.setdefault(first, []).append(every[later])
    for first, others in later_pages.items():
        joined[first] = _joined(pages[first], others)
    return joined


def _joined(first: Page, others: Sequence[Page]) -> Page:
    """The main text stays that of the first page, and so do the menus."""
    blocks, links, template = list(first.blocks), list(first.links), set(first.template)
    seen = {(blocks[link.block].place, link.target) for link in links if link.block is not None}
    for page in others:
        moved: dict[int, int] = {}
        for link in page.links:
            if link.block is None or (key := (page.blocks[link.block].place, link.target)) in seen:
                continue
            seen.add(key)
            if link.block not in moved:
                moved[link.block] = len(blocks)
                template.update([len(blocks)] if link.block in page.template else ())
                blocks.append(page.blocks[link.block])
            links.append(link._replace(block=moved[link.block]))
    return replace(
        first,
        blocks=tuple(blocks),
        links=tuple(links),
        template=frozenset(template),
        main=first.main_indexes,
    )
