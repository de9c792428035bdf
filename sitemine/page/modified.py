"""When a page says that it was last changed."""

from collections.abc import Iterable, Mapping
from typing import Any

from sitemine.page.bylines.dates import read_date
from sitemine.page.html.tree import Node, attribute
from sitemine_analysis.json_ld import entities

_TAGS = """
    article:modified_time og:updated_time dcterms.modified dc.date.modified datemodified
    last-modified
    """.split()


def declared_modification(
    json_ld: list[Any], tags: Mapping[str, str], times: Iterable[Node], lang: str | None
) -> str | None:
    """From JSON-LD, meta tags or a `<time>`. Where a page has several such, they are a list's."""
    own = (entity.get("dateModified") for entity in entities(json_ld, ["@graph", "mainEntity"]))
    marked = {
        attribute(time, "datetime")
        for time in times
        if "updated" in attribute(time, "class").split()
        or attribute(time, "itemprop") == "dateModified"
    }
    values = (*own, *map(tags.get, _TAGS), *(marked if len(marked) == 1 else ()))
    dates = (read_date(value, lang) for value in values if isinstance(value, str))
    return next(filter(None, dates), None)
