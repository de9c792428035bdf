"""Read the author and the date of a page's own work from its JSON-LD."""

from html import unescape
from typing import Any, NamedTuple
from urllib.parse import unquote

from sitemine_analysis.json_ld import Entity
from sitemine_analysis.json_ld import entities as walk_entities

_WORKS = tuple(
    """
    Article Posting Post Report Recipe HowTo Question Review Episode Thesis Chapter Guide
    """.split()
)
_DISCUSSIONS = ("ForumPosting", "MediaPosting", "Question")
_NOT_PEOPLE = ("Organization", "Corporation", "Business", "WebSite", "Brand")
_OFFERS = ("Product", "ProductGroup", "CollectionPage", "SearchResultsPage", "ProfilePage")
_LONGEST_HEADLINE = 500


class LinkedData(NamedTuple):
    authors: list[str]
    dates: list[str]
    """Of publication, the likeliest first."""
    page_dates: list[str]
    """When the web page was made, which many systems tell of every page, even a shop's."""
    organizations: list[str]
    is_work: bool
    is_discussion: bool
    is_catalogue: bool
    """True of a product or a listing."""


def read_linked_data(json_ld: list[Any], url: str, title: str) -> LinkedData:
    """`title` has the page's title and headline. They and `url` tell its work from related ones."""
    # Comments, reviews and related works hang from other properties.
    entities = list(walk_entities(json_ld, ["@graph", "mainEntity"]))
    by_id: dict[str, Entity] = {}
    for entity in entities:
        for part in (entity, *_values(entity, "author"), *_values(entity, "publisher")):
            if isinstance(part, dict) and isinstance(part.get("@id"), str) and "name" in part:
                by_id.setdefault(part["@id"], part)
    is_catalogue = any(_is_a(entity, _OFFERS) for entity in entities)
    works = [entity for entity in entities if _is_work(entity, is_catalogue)]
    own = [work for work in works if _is_about(work, url, title)]
    if not own and len({_headline(work) for work in works}) == 1 and not is_catalogue:
        own = works
    pages = [entity for entity in entities if _is_a(entity, ("Page",))]
    authors = (_authors(entity, by_id) for entity in (*own, *(pages if own else ())))
    return LinkedData(
        authors=next(filter(None, authors), []),
        dates=[date for key in ("datePublished", "dateCreated") for date in _texts(own, key)],
        page_dates=_texts(pages, "datePublished"),
        organizations=_texts([e for e in entities if _is_organization(e)], "name"),
        is_work=bool(own),
        is_discussion=any(_is_a(work, _DISCUSSIONS) for work in own),
        is_catalogue=is_catalogue and not own,
    )


def _values(entity: Entity, key: str) -> list[Any]:
    value = entity.get(key)
    return value if isinstance(value, list) else [] if value is None else [value]


def _texts(entities: list[Entity], key: str) -> list[str]:
    values = (value for entity in entities for value in _values(entity, key))
    plain = (value.get("@value") if isinstance(value, dict) else value for value in values)
    return [value for value in plain if isinstance(value, str) and value]


def _is_a(entity: Entity, endings: tuple[str, ...]) -> bool:
    kinds = entity.get("@type")
    if isinstance(kinds, list):
        return any(isinstance(kind, str) and kind.endswith(endings) for kind in kinds)
    return isinstance(kinds, str) and kinds.endswith(endings)


def _is_organization(entity: Entity) -> bool:
    return _is_a(entity, _NOT_PEOPLE) and not _is_a(entity, ("Person",))


def _is_work(entity: Entity, is_catalogue: bool) -> bool:
    if _is_a(entity, ("JobPosting",)) or (is_catalogue and _is_a(entity, ("Review",))):
        return False
    # The questions of a FAQ have neither.
    is_credited = "author" in entity or "datePublished" in entity or "dateCreated" in entity
    return is_credited and _is_a(entity, _WORKS)


def _headline(work: Entity) -> str:
    headline = next(iter(_texts([work], "headline") + _texts([work], "name")), "")
    return unescape(headline[:_LONGEST_HEADLINE]).strip()


def _is_about(work: Entity, url: str, title: str) -> bool:
    if (headline := _headline(work)) and headline.casefold() in title.casefold():
        return True
    pages = [page for page in _values(work, "mainEntityOfPage") if isinstance(page, dict)]
    keys = ("url", "@id", "mainEntityOfPage")
    addresses = (address for key in keys for address in _texts([work, *pages], key))
    return _bare(url) in map(_bare, addresses)


def _bare(address: str) -> str:
    return unquote(address.partition("#")[0].partition("://")[2]).removeprefix("www.").rstrip("/")


def _authors(work: Entity, by_id: dict[str, Entity]) -> list[str]:
    names = []
    for author in _values(work, "author") or _values(work, "creator"):
        identifier = author.get("@id") if isinstance(author, dict) else author
        is_named = isinstance(author, dict) and "name" in author
        if not is_named and isinstance(identifier, str):
            author = by_id.get(identifier, author)
        if isinstance(author, str):
            names.append(author)
        elif isinstance(author, dict) and not _is_organization(author):
            parts = _texts([author], "givenName") + _texts([author], "familyName")
            names += _texts([author], "name")[:1] or [" ".join(parts)]
    return list(filter(None, names))
