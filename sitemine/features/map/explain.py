"""Say why a page lies where it does in the map, and how to move it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from rich.text import Text

from sitemine.errors import SitemineError
from sitemine.features.map.run import MapOptions, build, mapped_pages, use_files, with_usual_files
from sitemine.output.formats.table import Table, Tabular
from sitemine.output.lines import wrapped
from sitemine.output.terminal import printable
from sitemine.snapshot.choice import choose_crawls
from sitemine.snapshot.corpus import load_corpus
from sitemine.store.database import Database
from sitemine.urls.identity import origin
from sitemine_analysis.pages import SHOWN_ROLES, Page
from sitemine_analysis.sitemap.model import Limits, PlacedBy, Section

_MOST_RUNNERS_UP = 3
_EVIDENCE = {
    PlacedBy.PIN: "your pins file puts the page there",
    PlacedBy.BREADCRUMB: "a breadcrumb trail or an Up link names it",
    PlacedBy.MENU: "a menu has the page below it",
    PlacedBy.CATEGORY: "it is the page's category",
    PlacedBy.LANGUAGE: "the page leads a translation of the site",
    PlacedBy.FOLDER: "the page's address extends its own",
    PlacedBy.NUMBER: "the page's section number extends its own",
    PlacedBy.LIST: "it lists the page",
    PlacedBy.LINK: "a link joins the two",
}


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Explanation(Tabular):
    url: str
    path: tuple[Section, ...]
    """From the root down to the section that holds the page."""

    @property
    def _parent(self) -> Section | None:
        """The nearest section above that a page leads, or else the root."""
        above = [section for section in self.path if section.url != self.url]
        return next((s for s in reversed(above) if s.url), above[0] if above else None)

    def _options(self) -> list[dict[str, Any]]:
        """The pages that could be its parent, the likeliest first."""
        root = self.path[0]
        titles = {section.url: section.title for _, section in root.walk()} | {None: root.title}
        return [
            {
                "url": url,
                "title": titles.get(url, ""),
                "chance": round(chance, 3),
                "evidence": list(map(str, evidence)),
                "pin": url and _pin(self.url, url),
            }
            for url, chance, evidence in self.path[-1].options
        ]

    def to_dict(self) -> dict[str, Any]:
        own, parent, options = self.path[-1], self._parent and self._parent.url, self._options()
        if own.url != self.url:
            # It is a later page of its section's leader, or a part of one document with it.
            own = replace(own, placed_by=PlacedBy.LINK, confidence=None)
        evidence = (
            by for option in options if option["url"] == parent for by in option["evidence"]
        )
        return {
            "url": self.url,
            "path": [section.title for section in self.path],
            "parent": parent,
            "placed_by": str(own.placed_by),
            "confidence": own.confidence,
            "evidence": [by for by in dict.fromkeys(evidence) if by in _EVIDENCE],
            "runners_up": [one for one in options if one["url"] != parent][:_MOST_RUNNERS_UP],
        }

    def table(self) -> Table:
        columns = ("url", "title", "chance", "evidence", "pin")
        rows = (row | {"evidence": ", ".join(row["evidence"])} for row in self._options())
        return Table(columns, ([row[name] for name in columns] for row in rows))

    def lines(self, width: int) -> Iterator[Text]:
        found, parent = self.to_dict(), self._parent
        yield Text(printable(" › ".join(found["path"])), "bold")
        if parent is None:
            yield Text("This is the root of the map.")
            return
        sureness = "" if found["confidence"] is None else f", confidence {found['confidence']:.2f}"
        yield Text(printable(f"Parent: {parent.title}  {parent.url or ''}"))
        yield Text(f"  Placed by {found['placed_by']}{sureness}.")
        yield from wrapped(_sentence(found["evidence"]), "  ", width)
        for other in found["runners_up"]:
            yield Text(printable(f"Runner-up: {other['title']}  {other['url'] or ''}"))
            yield from wrapped(
                f"Chance {other['chance']:.2f}. {_sentence(other['evidence'])}", "  ", width
            )
        pins = [other["pin"] for other in found["runners_up"] if other["pin"]]
        yield Text("To move the page, put one such line under [parents] in a file for --pins:")
        for pin in pins or [_pin(self.url, "/the/new/parent/")]:
            yield Text(f"  {pin}", "green")


def _sentence(evidence: list[str]) -> str:
    reasons = "; ".join(_EVIDENCE[PlacedBy(by)] for by in evidence)
    return f"Evidence: {reasons or 'none but how the rest of the site is built'}."


def _pin(url: str, value: str) -> str:
    """A line of TOML. Paths serve for every copy of the site, whatever its host."""
    key, value = (text.removeprefix(origin(url)) for text in (url, value))
    return f"{json.dumps(key)} = {json.dumps(value)}"


def explain(database: Database, site: str | None, address: str, options: MapOptions) -> Explanation:
    """By the whole map, with the site's pins and profile unless `options` has others."""
    crawl = choose_crawls(database, site, address)[0]
    options = replace(with_usual_files(database, crawl, options), limits=Limits())
    use_files(database, crawl, options)
    corpus = load_corpus(database, crawl)
    url, mapped = corpus.find(address), mapped_pages(crawl, corpus, options)
    if all(page.url != url for page in mapped.pages):
        raise _left_out(next(page for page in corpus.pages if page.url == url))
    path: list[Section] = []
    for depth, section in build(database, crawl, corpus, mapped, options, explain=url).walk():
        path[depth:] = [section]
        if any(entry.url == url for entry in section.pages):
            break
    return Explanation(url=url, path=tuple(path))


def _left_out(page: Page) -> SitemineError:
    if page.role in SHOWN_ROLES:
        return SitemineError(f"{page.url} is marked noindex. Pass --with-noindex to map it.")
    return SitemineError(
        f"The map leaves out {page.url}, whose role is {page.role}. Pass --all-pages, or put "
        f"{_pin(page.url, 'listing')} under [roles] in a file for --pins."
    )
