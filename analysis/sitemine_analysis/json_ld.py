"""Walk JSON-LD, whose objects are called entities."""

from collections.abc import Iterator, Sequence
from typing import Any

Entity = dict[str, Any]

_DEEPEST = 12


def entities(
    value: Any, through: Sequence[str] | None = None, depth: int = _DEEPEST
) -> Iterator[Entity]:
    """Each entity, before those inside it. `through` names the only properties to look inside."""
    if isinstance(value, dict):
        yield value
        value = list(value.values() if through is None else map(value.get, through))
    if isinstance(value, list) and depth:
        for part in value:
            if isinstance(part, dict | list):
                yield from entities(part, through, depth - 1)


def list_elements(json_ld: Any, kind: str) -> Iterator[list[Any]]:
    """The elements of each list of that schema.org type, such as `ItemList`."""
    for entity in entities(json_ld):
        elements = entity.get("itemListElement")
        if isinstance(elements, list) and kind in str(entity.get("@type")):
            yield elements
