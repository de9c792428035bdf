"""Map each language of a site by itself, and stand the languages side by side."""

import re
import tomllib
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from importlib.resources import files

from sitemine_analysis.sitemap.model import Node, PlacedBy
from sitemine_analysis.sitemap.parts import FindHierarchy, hierarchy_of
from sitemine_analysis.sitemap.site import Site

_LANGUAGE_TAG = re.compile(r"([a-z]{2})(?:[-_][a-z]{2,4})?", re.I)
_FEWEST_PAGES = 3
# With fewer translations, a heading over the main language would only hide the site's menu.
_SHARE_FOR_HEADING = 0.2


def by_language(site: Site, find: FindHierarchy) -> Node:
    """A translation is a folder such as `/fr/`, whose pages declare that language."""
    translations = find_translations(site)
    if not translations or site.home is None:
        return find(site)
    apart = {page for pages in translations.values() for page in pages}
    main = [page for page in range(len(site)) if page not in apart]
    root = hierarchy_of(site, main, site.home, find)
    others = tuple(
        _as_language(hierarchy_of(site, pages, home, find), site.routes[home][-1])
        for home, pages in translations.items()
    )
    tag = site.pages[site.home].lang
    if not tag or len(root.children) < 2 or len(apart) < _SHARE_FOR_HEADING * len(site):
        return replace(root, children=(*root.children, *others))
    own = _as_language(Node(leader=None, pages=(), children=root.children), tag[:2])
    return replace(root, children=(own, *others))


def find_translations(site: Site) -> dict[int, list[int]]:
    """The pages of each, by its home page. The folder lies below or beside the site's home page."""
    own = () if site.home is None else site.routes[site.home]
    level = len(own) - bool(own and _LANGUAGE_TAG.fullmatch(own[-1]))
    folders: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for page, steps in enumerate(site.routes):
        if len(steps) > level and _LANGUAGE_TAG.fullmatch(steps[level]):
            folders[steps[: level + 1]].append(page)
    found = {}
    for folder, pages in folders.items():
        [(declared, _)] = Counter(site.pages[p].lang[:2].lower() for p in pages).most_common(1)
        is_translation = declared == folder[-1][:2].lower() and len(pages) >= _FEWEST_PAGES
        if is_translation and folder != own and folder in site.at_route:
            found[site.at_route[folder]] = pages
    return found


def _as_language(node: Node, tag: str) -> Node:
    name = _own_names().get(tag[:2].lower())
    name = tag if name is None else f"{name} ({tag[3:].upper()})" if tag[3:] else name
    return replace(node, name=name, placed_by=PlacedBy.LANGUAGE, confidence=1.0)


@cache
def _own_names() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("language_names.toml").read_text("utf-8"))
