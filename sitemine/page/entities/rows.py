"""One row for each thing that a page describes, with the facts that people watch for."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from html import unescape
from typing import Any, NamedTuple

from sitemine.page.decoding import one_line
from sitemine.page.entities.prices import read_price
from sitemine_analysis.json_ld import Entity, entities

_MOST_ENTITIES = 200
_LONGEST_TEXT = 500
_HOLDERS = ("@graph", "mainEntity", "hasVariant")
_OFFERS = ("offers", "priceSpecification")
_TYPES_IN_OPEN_GRAPH = {
    "product": "Product",
    "article": "Article",
    "event": "Event",
    "place": "Place",
    "business": "LocalBusiness",
    "book": "Book",
}
_ARTICLES = ("Article", "BlogPosting", "ForumPosting")
_AVAILABILITIES = """
    InStock OutOfStock PreOrder PreSale BackOrder SoldOut Discontinued LimitedAvailability
    OnlineOnly InStoreOnly MadeToOrder Reserved
    """.split()
_AVAILABILITY_BY_KEY = {name.lower(): name for name in _AVAILABILITIES} | {"oos": "OutOfStock"}
_NO_LETTER = re.compile(r"[^a-z]")


class EntityRow(NamedTuple):
    type: str
    name: str | None
    price: float | None
    currency: str | None
    availability: str | None
    starts_at: str | None
    data: Entity


def entity_rows(
    json_ld: list[Any],
    microdata: list[Entity],
    tags: Mapping[str, str],
    language: Callable[[], str],
) -> list[EntityRow]:
    """A thing that two sources describe has the first one's row, with its gaps filled."""
    rows: list[EntityRow] = []
    shared = _open_graph(tags)
    for source in (json_ld, microdata, shared):
        earlier = {(_family(r.type), (r.name or "").casefold()): at for at, r in enumerate(rows)}
        for row in _rows(source, language):
            if (at := _same_thing(row, earlier, is_pages_own=source is shared)) is None:
                rows.append(row)
            else:
                gaps = (name for name, value in rows[at]._asdict().items() if value is None)
                rows[at] = rows[at]._replace(**{name: getattr(row, name) for name in gaps})
    return rows


def _rows(source: list[Any], language: Callable[[], str]) -> Iterator[EntityRow]:
    typed = [entity for entity in entities(source, _HOLDERS) if _text(entity.get("@type"))]
    by_id = {entity["@id"]: entity for entity in typed if isinstance(entity.get("@id"), str)}
    for entity in typed[:_MOST_ENTITIES]:
        offers = [
            by_id.get(str(offer.get("@id")), offer) if len(offer) == 1 else offer
            for offer in entities(entity, _OFFERS)
        ]
        price, currency = _least_price(offers, language)
        names = (_text(entity.get(key)) for key in ("name", "headline", "title"))
        yield EntityRow(
            type=_last_word(_text(entity["@type"]) or ""),
            name=next(filter(None, names), None),
            price=price,
            currency=currency,
            availability=_availability(offers),
            starts_at=_moment(_text(entity.get("startDate"))),
            data=entity,
        )


def _least_price(
    offers: list[Entity], language: Callable[[], str]
) -> tuple[float | None, str | None]:
    """Of those in the first currency."""
    declared = next(filter(None, (_text(offer.get("priceCurrency")) for offer in offers)), None)
    prices = [
        read_price(_first(offer[key]), _text(offer.get("priceCurrency")) or declared, language)
        for offer in offers
        for key in ("price", "lowPrice")
        if key in offer and _is_asked(offer)
    ]
    known = [(amount, currency) for amount, currency in prices if amount is not None]
    return min((pair for pair in known if pair[1] == known[0][1]), default=(None, None))


def _is_asked(offer: Entity) -> bool:
    """False of a price that is struck through, a price by weight, and a charge for delivery."""
    is_struck = str(offer.get("priceType")).endswith(("ListPrice", "throughPrice"))
    return not (is_struck or "referenceQuantity" in offer or "Charge" in str(offer.get("@type")))


def _availability(offers: Iterable[Entity]) -> str | None:
    """In schema.org's word. A thing is in stock if any of its offers is."""
    given = [_last_word(text) for offer in offers if (text := _text(offer.get("availability")))]
    named = [_AVAILABILITY_BY_KEY.get(_NO_LETTER.sub("", word.lower()), word) for word in given]
    return "InStock" if "InStock" in named else next(iter(named), None)


def _open_graph(tags: Mapping[str, str]) -> list[Entity]:
    def tag(name: str) -> str | None:
        return tags.get(f"product:{name}") or tags.get(f"og:{name}")

    offer = {
        "price": tag("price:amount"),
        "priceCurrency": tag("price:currency"),
        "availability": tag("availability"),
    }
    declared = tags.get("og:type", "").lower().removeprefix("og:").partition(".")[0]
    if not (kind := "Product" if offer["price"] else _TYPES_IN_OPEN_GRAPH.get(declared)):
        return []
    entity = {
        "@type": kind,
        "name": tag("title"),
        "description": tag("description"),
        "startDate": tags.get("event:start_time"),
        "offers": {key: value for key, value in offer.items() if value},
    }
    return [{key: value for key, value in entity.items() if value}]


def _same_thing(
    row: EntityRow, earlier: dict[tuple[str, str], int], *, is_pages_own: bool
) -> int | None:
    """Open Graph describes the page's own thing, under a title that may have the site's name."""
    family, name = _family(row.type), (row.name or "").casefold()
    if (family, name) in earlier or not is_pages_own:
        return earlier.get((family, name))
    alike = {other: at for (kind, other), at in earlier.items() if kind == family}
    named = [other for other in alike if other in name] if len(alike) > 1 else list(alike)
    return alike[max(named, key=len)] if named else None


def _family(kind: str) -> str:
    if kind.endswith(_ARTICLES):
        return "Article"
    return "Event" if kind.endswith("Event") else kind.removesuffix("Group")


def _first(value: Any) -> Any:
    value = next(iter(value), None) if isinstance(value, list) else value
    return value.get("@value", value.get("@id")) if isinstance(value, dict) else value


def _text(value: Any) -> str | None:
    text = _first(value)
    return one_line(unescape(text[:_LONGEST_TEXT])) or None if isinstance(text, str) else None


def _last_word(name: str) -> str:
    """`Product` of `https://schema.org/Product` and of `schema:Product`."""
    return re.split("[/:#]", name.rstrip("/"))[-1]


def _moment(text: str | None) -> str | None:
    """ISO 8601: in UTC if it has a zone, and otherwise in the place's own time."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text or "")
        if moment.tzinfo:
            return f"{moment.astimezone(UTC).isoformat()[:19]}Z"
        return moment.isoformat()[: 19 if ":" in (text or "") else 10]
    return None
