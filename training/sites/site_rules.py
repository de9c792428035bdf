"""Truth rules for the sites of fitting.json that the stock rules do not fit."""

from functools import cache
from pathlib import Path

import sites  # type: ignore[import-not-found]  # the tool that loads this file

_SUMMARY_ENTRIES = "//table[contains(@class, 'autosummary')]//td[1]//a"


@cache
def _summarised_on(folder: Path, start: str) -> dict[str, str]:
    """For each generated page, the page nearest the start whose summary table lists it."""
    parents: dict[str, str] = {}
    for page, doc in sites.crawl(folder, start):
        for child in sites.targets(page, doc.xpath(_SUMMARY_ENTRIES)):
            if child != page:
                parents.setdefault(child, page)
    return parents


def rule_autosummary(site: sites.Site, page: str, doc: sites.Doc) -> list[str]:
    """The page whose Sphinx autosummary table lists this one, or else the marked menu entry."""
    listing = _summarised_on(site.folder, site.start).get(page, page)
    return [*sites.rule_breadcrumb(site, page, doc), listing]


@cache
def _outline(contents: Path) -> dict[str, list[str]]:
    """The ancestors of each page in a contents list whose rows have the class `toc-hLEVEL`."""
    ancestors: dict[str, list[str]] = {}
    trail: list[str] = []
    for row in sites.parse(contents).xpath("//div[starts-with(@class, 'toc-h')]"):
        level = int(row.get("class").removeprefix("toc-h"))
        for page in sites.targets(contents.name, row.xpath("a[1]")):
            trail = [*trail[: level - 1], page]
            ancestors.setdefault(page, trail[:-1])
    return ancestors


def rule_outline(site: sites.Site, page: str, _doc: sites.Doc) -> list[str]:
    """The entries above this one on the contents page."""
    return _outline(site.folder / "Contents.html").get(page, [])


@cache
def _linked(folder: Path, page: str) -> set[str]:
    return set(sites.targets(page, sites.parse(folder / page).iter("a")))


def rule_listers(site: sites.Site, page: str, _doc: sites.Doc) -> list[str]:
    """The first of the manifest's `PATTERN>PAGE` pairs that fits this page and links to it.

    It serves hand-written manuals, which declare no parents. The pairs are model-labelled.
    """
    pairs = (pair.split(">") for pair in site.xpath.split())
    fitting = (lister for pattern, lister in pairs if sites.matches(page, [pattern]))
    return [p for p in fitting if p != page and page in _linked(site.folder, p)][:1]


RULES: dict[str, sites.Rule] = {
    "autosummary": rule_autosummary,
    "outline": rule_outline,
    "listers": rule_listers,
}
