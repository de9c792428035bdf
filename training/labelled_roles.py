"""Sites with the role of each page.

The labels are model-labelled, by rules over what each system says of itself: WordPress and
MediaWiki in the classes of `<body>`, which the models never see, and the others in their addresses.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from sitemine.snapshot.choice import choose_crawl
from sitemine.snapshot.corpus import load_corpus
from sitemine.store.database import Database
from sitemine.store.pages import snapshot
from sitemine_analysis.pages import Page, Role
from training import cms, generated, labelled_sites, real_sites

_BODY_CLASSES = re.compile(rb"<body[^>]*class=[\"']([^\"']*)")
_GENERATED_ARCHIVE = re.compile(
    r"/(?:tags?|themes|authors?|archives|categories|brand|colour|size|price|sale|page|taxonomy)[/.]"
    r"|/\d{4}/(?:\d\d/)?$|(?:/index|/category/\D*)\d+\.html$"
)
_LONGEST_INTRODUCTION = 400


@dataclass(frozen=True, slots=True, kw_only=True)
class RolesOfSite:
    name: str
    system: str
    """Sites of one system are held out together."""
    pages: list[Page]
    home: str | None
    roles: dict[str, frozenset[Role]]
    """The roles that would be right for each page."""


def labelled_sites_with_roles() -> Iterator[RolesOfSite]:
    for name in real_sites.WEBSITES:
        site = _by_markup(name, name, real_sites.crawled(name))
        placed = _by_hierarchy(site.pages, real_sites.true_parents(name), has_archives=False)
        # What the authors placed is shown, whatever its system calls it.
        roles = {url: right & site.roles.get(url, right) or right for url, right in placed.items()}
        yield replace(site, roles=site.roles | roles)
    for name in cms.SITES:
        yield _by_markup(name, name.partition("-")[0], cms.crawled(name)[0])
    for name in generated.SITES:
        for seed in (0, 1):
            path, truth = labelled_sites.crawled_generated(name, seed)
            corpus = real_sites.corpus_in(path)
            pages = corpus.pages
            roles = _by_hierarchy(pages, truth, has_archives=True)
            system = name.removesuffix("-plain") if "hugo" in name else name.partition("-")[0]
            yield RolesOfSite(
                name=f"{name}.{seed}",
                system=system,
                pages=corpus.pages,
                home=corpus.home,
                roles=roles,
            )
    for name, manifest in labelled_sites.manifests().items():
        for variant in (name, f"{name}.bare"):
            corpus = real_sites.corpus(variant, manifest)
            truth = real_sites.true_parents(name, manifest)
            roles = _by_hierarchy(corpus.pages, truth, has_archives=False)
            yield RolesOfSite(
                name=variant, system=name, pages=corpus.pages, home=corpus.home, roles=roles
            )


def _by_hierarchy(
    pages: list[Page], truth: dict[str, str | None], *, has_archives: bool
) -> dict[str, frozenset[Role]]:
    """A page that the authors placed is shown. Whether as a listing is often a matter of taste."""
    leaders, roles = set(truth.values()), {}
    for page in pages:
        path = real_sites.path_of(page.url)
        prose = sum(len(block.text) - block.link_chars for block in page.content)
        linked = sum(block.link_chars for block in page.content)
        if path not in truth:
            if has_archives and _GENERATED_ARCHIVE.search(page.url):
                roles[page.url] = frozenset({Role.ARCHIVE})
        elif path in leaders and prose < _LONGEST_INTRODUCTION and linked:
            roles[page.url] = frozenset({Role.LISTING})
        elif path in leaders or 4 * linked > prose:
            roles[page.url] = frozenset({Role.CONTENT, Role.LISTING})
        else:
            roles[page.url] = frozenset({Role.CONTENT})
    return roles


def _by_markup(name: str, system: str, path: Path) -> RolesOfSite:
    with Database(path) as database:
        crawl = choose_crawl(database, None)
        corpus = load_corpus(database, crawl)
        with database.read() as connection:
            visits = {visit.url: visit for visit in snapshot.load_fetches(connection, crawl.id)}
            roles = {
                page.url: frozenset(_roles(page, snapshot.body_of(connection, visits[page.url])[0]))
                for page in corpus.pages
                if page.is_html
            }
    return RolesOfSite(name=name, system=system, pages=corpus.pages, home=corpus.home, roles=roles)


def _roles(page: Page, html: bytes) -> list[Role]:
    classes = set(found[1].decode().split() if (found := _BODY_CLASSES.search(html)) else ())
    if "mediawiki" in classes:
        is_plain = "action-view" in classes and not page.robots and "redirect=" not in page.url
        if not is_plain or page.canonical not in ("", page.url):
            return [Role.UTILITY]
        if "ns-0" in classes:
            return (
                [Role.CONTENT, Role.LISTING]
                if page.h1 in ("Main Page", "Handbook")
                else [Role.CONTENT]
            )
        return [Role.LISTING if "ns-14" in classes else Role.UTILITY]
    if "/doku.php" in page.url or "/lib/exe/" in page.url:
        if "noindex" in page.robots or "id=" not in page.url or "&" in page.url:
            return [Role.UTILITY, Role.ARCHIVE]
        return (
            [Role.LISTING]
            if page.url.endswith(":start")
            else [Role.CONTENT, *[Role.LISTING] * (":" not in page.url[8:].partition("/")[2])]
        )
    if not classes & {"single", "page", "archive", "blog"}:
        if _GENERATED_ARCHIVE.search(page.url):
            return [Role.ARCHIVE]
        return [Role.CONTENT] if page.is_item else list(Role)
    return _in_wordpress(page, classes)


def _in_wordpress(page: Page, classes: set[str]) -> list[Role]:
    if "attachment" in classes or "/embed/" in page.url:
        return [Role.UTILITY]
    if "paged" in classes or re.search("filter_by|/events/(?!index)", page.url):
        return [Role.ARCHIVE]
    if classes & {"category", "tax-product_cat", "post-type-archive-tribe_events"}:
        return [Role.LISTING]
    if classes & {"blog", "post-type-archive"}:
        return [Role.LISTING, Role.ARCHIVE]
    if "archive" in classes:
        return [Role.ARCHIVE]
    is_short = sum(len(b.text) - b.link_chars for b in page.content) < _LONGEST_INTRODUCTION
    has_links = any(block.link_chars for block in page.content)
    may_list = "single" not in classes and has_links and (is_short or len(page.links) > 5)
    return [Role.CONTENT, Role.LISTING] if may_list else [Role.CONTENT]
