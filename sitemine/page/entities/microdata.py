"""Read a page's microdata into the shape of JSON-LD."""

from sitemine.page.decoding import one_line
from sitemine.page.html.tree import Node
from sitemine_analysis.json_ld import Entity

_MOST_ELEMENTS = 2000
_DEEPEST = 8
_LONGEST_VALUE = 1000
_VALUE_ATTRIBUTES = ("content", "datetime", "value")
_ADDRESS_ATTRIBUTES = ("href", "src")
# Themes put these on links, where the standard would make the address their value.
_WORDED = frozenset({"name", "headline", "price"})


def read_microdata(root: Node) -> list[Entity]:
    """The items that are no property of another, each with its own properties."""
    top: list[Entity] = []
    scopes: dict[int, tuple[Entity, int] | None] = {}
    for element in root.css(":is([itemscope], [itemprop])")[:_MOST_ELEMENTS]:
        attributes = element.attributes
        owner, depth = _scope_around(element, scopes) or (None, 0)
        names = (attributes.get("itemprop") or "").split() if owner is not None else []
        value: Entity | str
        if "itemscope" in attributes and depth < _DEEPEST:
            value = {"@type": one_line(attributes.get("itemtype") or "").partition(" ")[0]}
            scopes[element.mem_id] = value, depth + 1
            top += [value] * (not names)
        else:
            value = _value_of(element, names)
        for name in names:
            assert owner is not None
            if isinstance(known := owner.setdefault(name, value), list):
                known.append(value)
            elif known != value:
                owner[name] = [known, value]
    return top


def _scope_around(
    element: Node, scopes: dict[int, tuple[Entity, int] | None]
) -> tuple[Entity, int] | None:
    """The nearest item and its depth. `scopes` keeps the answer for each element on the way."""
    passed, node = [], element.parent
    while node is not None and node.mem_id not in scopes:
        passed.append(node.mem_id)
        node = node.parent
    found = scopes[node.mem_id] if node else None
    scopes.update(dict.fromkeys(passed, found))
    return found


def _value_of(element: Node, names: list[str]) -> str:
    addresses = _ADDRESS_ATTRIBUTES if _WORDED.isdisjoint(names) else ()
    value = next(filter(None, map(element.attributes.get, (*_VALUE_ATTRIBUTES, *addresses))), None)
    if value is None:
        value = _price_in(element) if "price" in names else element.text()
    return one_line(value.strip()[:_LONGEST_VALUE])


def _price_in(element: Node) -> str:
    """Without what is struck through, and with a point before raised cents."""
    text = ""
    for node in element.iter(include_text=True):
        if node.tag not in ("del", "s", "strike"):
            part = node.text()
            text += "." * (node.tag == "sup" and text[-1:].isdigit() and part.isdigit()) + part
    return text
