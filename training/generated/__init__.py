"""Blogs, shops and other sites built by real generators, whose intended hierarchy is known."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from random import Random

from training.generated import blogs, company, languages, manuals, shop
from training.generated.blueprint import Blueprint

__all__ = ["SITES", "build", "headings"]

SITES: Mapping[str, Callable[[Random], Blueprint]] = {
    "pelican-blog": partial(blogs.plan, dated=False),
    "pelican-dated": partial(blogs.plan, dated=True),
    "hugo-blog": company.plan,
    "hugo-shop": partial(shop.plan, breadcrumbs=True),
    "hugo-shop-plain": partial(shop.plan, breadcrumbs=False),
    "hugo-languages": languages.plan,
    "mkdocs-headings": partial(manuals.plan, material=False),
    "mkdocs-material": partial(manuals.plan, material=True),
}


def build(name: str, folder: Path, *, seed: int = 0) -> dict[str, str | None]:
    """Build a site in a new or empty folder; return each scored page's parent, by path.

    Pages whose place is a matter of taste (tags, authors, dates, facets, later pages of a
    listing) are built but not scored.
    """
    blueprint = _plan(name, seed)
    blueprint.generate(folder)
    return dict(sorted(blueprint.parents.items()))


def headings(name: str, *, seed: int = 0) -> dict[str, list[str]]:
    """The menu headings that have no page, each with the paths listed under it at any depth."""
    return _plan(name, seed).headings


def _plan(name: str, seed: int) -> Blueprint:
    if name not in SITES:
        raise ValueError(f"There is no site {name!r}; choose from {', '.join(SITES)}.")
    # The two shops share a stream, so that only the breadcrumbs tell them apart.
    return SITES[name](Random(f"{name.removesuffix('-plain')} {seed}"))
