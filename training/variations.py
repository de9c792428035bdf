"""Change a site as other authors might have built it, so that no one signal is relied on."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from sitemine_analysis.pages import Block, Kind, Link, Page, Zone

_NUMBER = re.compile(r"^(?:[^\W\d]+\s)?(?:\d+|[A-Z](?=\.))(?:\.\d+)*[.:]?\s+")


@dataclass(frozen=True, slots=True, kw_only=True)
class Labelled:
    pages: list[Page]
    home: str
    parents: dict[str, str]
    """The authors' parent of each scored page, by URL."""

    @property
    def origin(self) -> str:
        return "/".join(self.home.split("/")[:3])


Variation = Callable[[Labelled, Random], Labelled]


def flat_addresses(site: Labelled, chance: Random) -> Labelled:
    return _moved(site, lambda url: f"{site.origin}/p{chance.getrandbits(40):x}.html")


def misleading_folders(site: Labelled, chance: Random) -> Labelled:
    """Leaders lie in one folder, and their pages in folders that have nothing to do with them."""
    leaders = set(site.parents.values())
    return _moved(
        site,
        lambda url: (
            f"{site.origin}/{'topics' if url in leaders else chance.choice('abcd')}/"
            f"p{chance.getrandbits(40):x}.html"
        ),
    )


def without_numbers(site: Labelled, chance: Random) -> Labelled:
    def plain(page: Page) -> Page:
        links = tuple(link._replace(anchor=_NUMBER.sub("", link.anchor)) for link in page.links)
        return replace(page, title=_NUMBER.sub("", page.title), links=links)

    return replace(site, pages=list(map(plain, site.pages)))


def without_steps(site: Labelled, chance: Random) -> Labelled:
    return _with_links(site, lambda page, link: not link.rel)


def without_menus(site: Labelled, chance: Random) -> Labelled:
    """Only the home page keeps the lists in its template."""
    return _with_links(
        site,
        lambda page, link: (
            page.url == site.home
            or link.block is None
            or link.block not in page.template
            or page.blocks[link.block].zone == Zone.BREADCRUMB
            or not page.blocks[link.block].level
        ),
    )


def with_indexes(site: Labelled, chance: Random) -> Labelled:
    """Add an A to Z index, and galleries or tag pages, which some of their pages link back to."""
    titles = {page.url: page.title for page in site.pages if page.url in site.parents}
    groups = [sorted(titles, key=titles.__getitem__)]
    groups += [
        chance.sample(groups[0], chance.randint(2, max(2, len(titles) // chance.choice((4, 30)))))
        for _ in range(chance.randint(2, 12))
    ]
    added = {f"{site.origin}/list{number}.html": urls for number, urls in enumerate(groups)}
    back = {site.home: list(added)}
    for index, urls in list(added.items())[1:] if chance.random() < 0.5 else ():
        for url in urls:
            back.setdefault(url, []).append(index)
    pages = [_extended(page, dict.fromkeys(back.get(page.url, ()), "More")) for page in site.pages]
    pages += [
        _extended(Page(url=index, title=index[-10:]), {url: titles[url] for url in urls})
        for index, urls in added.items()
    ]
    return replace(site, pages=pages)


def cut_small(site: Labelled, chance: Random) -> Labelled:
    """Keep a few pages at each level, as a small site has."""
    kept = [site.home]
    for parent in kept:
        children = [child for child, above in site.parents.items() if above == parent]
        children.sort(key=lambda child: (child not in site.parents.values(), chance.random()))
        kept += children[: chance.randint(2, 4) * (len(kept) < 14)]
    site = _with_links(
        replace(site, pages=[p for p in site.pages if p.url in kept]),
        lambda page, link: link.target in kept,
    )
    return replace(site, parents={child: site.parents[child] for child in kept[1:]})


def with_only_hints(site: Labelled, chance: Random) -> Labelled:
    """The home page lists every page, and only Up links and breadcrumbs say more."""
    site = without_menus(without_numbers(flat_addresses(site, chance), chance), chance)
    site = _with_links(site, lambda page, link: link.block is None or link.block in page.template)
    site = _with_links(site, lambda page, link: link.rel not in ("next", "prev"))
    titles = {page.url: page.title for page in site.pages if page.url in site.parents}
    pages = [_extended(page, titles) if page.url == site.home else page for page in site.pages]
    return replace(site, pages=pages)


def with_contents_apart(site: Labelled, chance: Random) -> Labelled:
    """The home page is a title page, and what it listed is on a page of contents."""
    home = next(page for page in site.pages if page.url == site.home)
    url = f"{site.origin}/toc.html"
    below = {child: parent for child, parent in site.parents.items() if parent != site.home}
    titles = {page.url: page.title for page in site.pages if page.url in below}
    contents = _extended(replace(home, url=url, title="Contents"), titles)
    cover = replace(home, links=tuple(link for link in home.links if link.block in home.template))
    pages = [page for page in site.pages if page is not home]
    return replace(site, pages=[*pages, contents, _extended(cover, {url: "Contents"})])


def _extended(page: Page, anchors: dict[str, str]) -> Page:
    blocks = [
        Block(text, Kind.ITEM, place="/ul", level=1, link_chars=len(text))
        for text in anchors.values()
    ]
    links = [
        Link(url, anchor=text, block=at, leads=True)
        for at, (url, text) in enumerate(anchors.items(), len(page.blocks))
    ]
    return replace(page, blocks=(*page.blocks, *blocks), links=(*page.links, *links))


def _with_links(site: Labelled, keeps: Callable[[Page, Link], bool]) -> Labelled:
    pages = [
        replace(page, links=tuple(link for link in page.links if keeps(page, link)))
        for page in site.pages
    ]
    return replace(site, pages=pages)


def _moved(site: Labelled, address: Callable[[str], str]) -> Labelled:
    new = {page.url: address(page.url) for page in site.pages} | {site.home: f"{site.origin}/"}
    pages = [
        replace(
            page,
            url=new[page.url],
            links=tuple(Link(new[link[0]], *link[1:]) for link in page.links if link[0] in new),
            trail=tuple(new.get(url, url) for url in page.trail),
        )
        for page in site.pages
    ]
    parents = {new[child]: new[parent] for child, parent in site.parents.items()}
    return Labelled(pages=pages, home=new[site.home], parents=parents)
