"""Change a site as other authors might have built it, so that no one signal is relied on."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from random import Random

from sitemine_analysis.pages import Block, Kind, Link, Page, Role, Zone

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


def without_trails(site: Labelled, chance: Random) -> Labelled:
    site = _with_links(
        site, lambda page, link: page.blocks[link.block or 0].zone != Zone.BREADCRUMB
    )
    return replace(site, pages=[replace(page, trail=()) for page in site.pages])


def without_drop_downs(site: Labelled, chance: Random) -> Labelled:
    return _with_links(
        site,
        lambda page, link: (
            link.block not in page.template or page.blocks[link.block or 0].level < 2
        ),
    )


def without_categories(site: Labelled, chance: Random) -> Labelled:
    """No page names its listing, outside the menus."""
    listings = {page.url for page in site.pages if page.role == Role.LISTING}
    return _with_links(
        site,
        lambda page, link: (
            page.url in listings
            or link.target not in listings
            or page.blocks[link.block or 0].zone in (Zone.NAV, Zone.HEADER, Zone.ASIDE)
        ),
    )


def without_dates(site: Labelled, chance: Random) -> Labelled:
    return replace(site, pages=[replace(p, published_at="", types=frozenset()) for p in site.pages])


def without_roles(site: Labelled, chance: Random) -> Labelled:
    """As when long introductions make the listings look like content."""
    return replace(site, pages=[replace(page, role=Role.CONTENT) for page in site.pages])


def with_related(site: Labelled, chance: Random) -> Labelled:
    """Each page at the bottom lists a few others, most often of its own section."""
    leaders = set(site.parents.values())
    leaves = [page for page in site.pages if page.url in site.parents and page.url not in leaders]
    count, near = chance.randint(2, 6), chance.choice((0.2, 0.9))

    def extended(page: Page) -> Page:
        siblings = [p for p in leaves if site.parents[p.url] == site.parents[page.url]]
        others = chance.choices(siblings if chance.random() < near else leaves, k=count)
        return _extended(page, {p.url: p.h1 or p.title for p in others}, "/div.related/ul")

    changed = {page.url: extended(page) for page in leaves}
    return replace(site, pages=[changed.get(page.url, page) for page in site.pages])


def with_catch_all(site: Labelled, chance: Random) -> Labelled:
    """Add a listing of the items of every section, or of a choice of them."""
    leaders, share = set(site.parents.values()), chance.choice((0.15, 0.4, 1))
    items = [p for p in site.pages if site.parents.get(p.url, site.home) != site.home]
    chosen = [p for p in items if p.url not in leaders and chance.random() < share]
    return _with_listing(site, "Everything", chosen)


def with_extract(site: Labelled, chance: Random) -> Labelled:
    """Add a listing of some of one section's items, such as those on offer."""
    leaders = set(site.parents.values())
    below = [above for page, above in site.parents.items() if page not in leaders]
    section, share = chance.choice(below), chance.uniform(0.2, 0.8)
    items = [p for p in site.pages if site.parents.get(p.url) == section and p.url not in leaders]
    return _with_listing(site, "Selection", [p for p in items if chance.random() < share])


def _with_listing(site: Labelled, title: str, items: list[Page]) -> Labelled:
    url = f"{site.origin}/{title.lower()}.html"
    titles = {page.url: page.h1 or page.title for page in items}
    listing = _extended(Page(url=url, title=title, role=Role.LISTING), titles)
    pages = [_extended(p, {url: title}) if p.url == site.home else p for p in site.pages]
    return replace(site, pages=[*pages, listing])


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


def _extended(page: Page, anchors: dict[str, str], place: str = "/ul") -> Page:
    blocks = [
        Block(text, Kind.ITEM, place=place, level=1, link_chars=len(text))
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
    return readdressed(site, new)


def readdressed(site: Labelled, new: Mapping[str, str]) -> Labelled:
    """A link to an address that `new` lacks is dropped."""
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
