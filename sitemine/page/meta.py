"""What a page declares about itself."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import unescape
from typing import Any

from sitemine.page.decoding import one_line
from sitemine.page.html.tree import Node, attribute
from sitemine.urls.identity import resolve
from sitemine_analysis.json_ld import entities, list_elements

_KEYWORD_SEPARATORS = re.compile("[,;|，；、،\n]")
_JSON_WRAPPER = re.compile(r"^\s*(?://\s*)?(?:<!--|<!\[CDATA\[)|(?://\s*)?(?:-->|\]\]>)[\s;]*$")


def read_meta_tags(metas: Iterable[Node]) -> list[tuple[str, str]]:
    """Name (in lower case) and content of each meta tag, in page order."""
    tags: list[tuple[str, str]] = []
    for element in metas:
        attributes = element.attributes
        if "content" in attributes:
            content = attributes["content"] or ""
            names = (attributes.get(key) for key in ("name", "property", "http-equiv", "itemprop"))
            distinct = dict.fromkeys(one_line(name).lower() for name in names if name)
            tags.extend((name, one_line(content)) for name in distinct)
    return tags


def first_values(tags: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The first content that each name is given."""
    return {name: content for name, content in reversed(tags) if content}


def read_language(root: Node, *fallbacks: str) -> str | None:
    """A language tag such as `en` or `pt-BR`."""
    for declared in (attribute(root, "lang"), attribute(root, "xml:lang"), *fallbacks):
        if match := re.match(r"\s*([A-Za-z]{2,3})\b((?:-[A-Za-z0-9]+)*)", _dashed(declared)):
            return match[1].lower() + match[2]
    return None


def read_keywords(tags: Iterable[tuple[str, str]]) -> list[str]:
    """Each phrase whole, and once."""
    content = ",".join(content for name, content in tags if name == "keywords")
    phrases: dict[str, str] = {}
    for phrase in filter(None, map(str.strip, _KEYWORD_SEPARATORS.split(content))):
        phrases.setdefault(phrase.casefold(), phrase)
    return list(phrases.values())


def json_ld_sources(scripts: Iterable[Node]) -> Iterator[str]:
    for script in scripts:
        if attribute(script, "type").strip().lower().startswith("application/ld+json"):
            source = script.text().strip()
            is_bare = source.startswith(("{", "[")) and source.endswith(("}", "]"))
            yield source if is_bare else _JSON_WRAPPER.sub("", source)


def read_json_ld(scripts: Iterable[Node]) -> list[Any]:
    """The value of each JSON-LD script that parses."""
    values = []
    for source in json_ld_sources(scripts):
        try:
            value = json.loads(source, strict=False)
            # Refuses NaN and lone surrogates, which no other reader of the JSON would take.
            json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            continue
        values.append(value)
    return values


def breadcrumb_trail(json_ld: list[Any], url: str) -> list[str]:
    """The URLs of the first schema.org BreadcrumbList, from the top down."""
    for steps in list_elements(json_ld, "BreadcrumbList"):
        ordered = sorted((step for step in steps if isinstance(step, dict)), key=_position)
        addresses = filter(None, map(_address, ordered))
        return [target for address in addresses if (target := resolve(url, address))]
    return []


def declared_types(json_ld: list[Any], open_graph: Mapping[str, str]) -> frozenset[str]:
    """What the page says that it is. What it only mentions, such as a list's items, is left out."""
    kinds = (entity.get("@type") for entity in entities(json_ld, ["@graph"]))
    named = (name for kind in kinds for name in (kind if isinstance(kind, list) else [kind]))
    return frozenset(name for name in (*named, open_graph.get("type")) if isinstance(name, str))


def declared_site_name(json_ld: list[Any], open_graph: Mapping[str, str]) -> str:
    names = (e.get("name") for e in entities(json_ld, ["@graph"]) if e.get("@type") == "WebSite")
    name = open_graph.get("site_name") or next((n for n in names if isinstance(n, str)), "")
    return one_line(unescape(name))


def _dashed(tag: str | None) -> str:
    return (tag or "").replace("_", "-")


def _position(step: dict[str, Any]) -> int:
    position = str(step.get("position"))[:9]
    return int(position) if position.isdecimal() else 0


def _address(step: dict[str, Any]) -> str | None:
    item = step.get("item") or step.get("url")
    address = item.get("@id") or item.get("url") if isinstance(item, dict) else item
    return address if isinstance(address, str) else None
