"""What the pages that a map leaves out say for those that stand in for them.

The first page of a listing stands in for its later ones, and an original for its copies.
"""

from collections.abc import Sequence
from dataclasses import replace

from sitemine_analysis.pages import Page, Role
from sitemine_analysis.roles.paging import first_pages, pager_runs, turns_page


def later_pages(pages: Sequence[Page], hidden: Sequence[Page]) -> dict[int, list[Page]]:
    """The archives that carry on each of `pages`, by its number."""
    archives = [page for page in hidden if page.role == Role.ARCHIVE]
    if not archives:
        return {}
    every = [*pages, *archives]
    urls, titles = [page.url for page in every], [page.title for page in every]
    numbers = {url: number for number, url in enumerate(urls)}
    pagers = (
        (number, numbers[link.target])
        for number, page in enumerate(archives, len(pages))
        for link in page.links
        if link.target in numbers and turns_page(link)
    )
    onward = (
        (number, numbers[link.target])
        for number, page in enumerate(pages)
        for link in page.links
        if numbers.get(link.target, 0) >= len(pages) and turns_page(link)
    )
    runs = pager_runs([*pagers, *onward], urls, [f"{page.title} {page.h1}" for page in every])
    firsts = {later: min(run) for run in runs for later in run}
    firsts |= first_pages(urls, titles, lambda first, later: True)
    found: dict[int, list[Page]] = {}
    for later, first in sorted(firsts.items()):
        if first < len(pages) <= later:
            found.setdefault(first, []).append(every[later])
    return found


def joined(first: Page, others: Sequence[Page]) -> Page:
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
