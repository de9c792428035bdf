"""What a page declares to search engines, and the names that a #fragment can lead to."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NoReturn

from sitemine.page.decoding import one_line
from sitemine.page.header_links import link_entries
from sitemine.page.html.tree import Node, attribute
from sitemine.page.links import why_canonical_is_ignored
from sitemine.page.meta import json_ld_sources
from sitemine.urls.identity import resolve
from sitemine_analysis.pages import Declarations


def read_declarations(root: Node, url: str, base: str, link_headers: Sequence[str]) -> Declarations:
    declared: list[tuple[str, str, Mapping[str, str | None], Node | None]] = [
        (base, attribute(tag, "href"), tag.attributes, tag) for tag in root.css("link[rel][href]")
    ]
    declared += [(url, address, named, None) for address, named in link_entries(link_headers)]
    ignored = set()
    canonicals: dict[str, None] = {}
    languages = []
    for start, address, values, tag in declared:
        relations = (values.get("rel") or "").lower().split()
        is_wanted = "canonical" in relations or "hreflang" in values
        if is_wanted and (target := resolve(start, address)):
            if "canonical" in relations:
                if cause := tag and why_canonical_is_ignored(tag):
                    ignored.add(cause)
                else:
                    canonicals[target] = None
            if "alternate" in relations and "hreflang" in values:
                languages.append((one_line(values["hreflang"] or ""), target))
    return Declarations(
        headlines=len(root.css("h1")),
        canonicals=list(canonicals),
        ignored_canonicals=sorted(ignored),
        languages=languages,
        json_ld_errors=sorted(set(_json_ld_errors(root.css("script[type]")))),
        has_empty_title=bool(
            (title := root.css_first("head > title")) and not title.text().strip()
        ),
    )


def read_element_names(root: Node) -> set[str]:
    """Each element's id, and each anchor's name."""
    names = {element.id or "" for element in root.css("[id]")}
    return names.union(attribute(anchor, "name") for anchor in root.css("a[name]"))


def _json_ld_errors(scripts: Sequence[Node]) -> Iterator[str]:
    for source in filter(str.strip, json_ld_sources(scripts)):
        try:
            json.loads(source, parse_constant=_refuse_constant)
        except json.JSONDecodeError as error:
            # Without its position, so that a fault of the template is one cause.
            yield error.msg.removesuffix(" at")
        except (ValueError, RecursionError):
            yield "It is too deep or too long to read"


def _refuse_constant(name: str) -> NoReturn:
    raise json.JSONDecodeError(f"{name} is no value of JSON", "", 0)
