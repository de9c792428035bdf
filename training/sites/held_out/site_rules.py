"""Truth rules for the held-out sites that the stock rules do not fit."""

from functools import cache
from pathlib import Path

import sites  # type: ignore[import-not-found]  # the tool that loads this file


@cache
def _contents(start: Path) -> dict[str, list[str]]:
    """The entries above each entry of the start page's nested contents list."""
    return {
        page: sites.targets(start.name, link.xpath("parent::li/ancestor::li/a[1]"))
        for link in sites.parse(start).xpath("//div[contains(@class, 'mainContent')]//li/a")
        for page in sites.targets(start.name, [link])
    }


def rule_contents(site: sites.Site, page: str, doc: sites.Doc) -> list[str]:
    """The place in the start page's contents list, or else the breadcrumb."""
    listed = _contents(site.folder / site.start).get(page, [])
    return [*sites.rule_breadcrumb(site, page, doc), *listed]


RULES: dict[str, sites.Rule] = {"contents": rule_contents}
