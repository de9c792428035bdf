"""Read what only the audit asks of a stored page."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NoReturn

from sitemine.page.decoding import one_line
from sitemine.page.header_links import link_entries
from sitemine.page.html.parse import base_url
from sitemine.page.html.tree import Node, attribute, parse_tree
from sitemine.page.limits import AS_STORED
from sitemine.page.links import why_canonical_is_ignored
from sitemine.page.meta import json_ld_sources
from sitemine.urls.identity import resolve
from sitemine_analysis.audit.site import Declarations


def read_declarations(url: str, html: str, link_headers: Sequence[str]) -> Declarations:
    tree = parse_tree(html.encode("utf-8", "replace"), AS_STORED)
    base = base_url(tree.tags("base"), url)
    declared: list[tuple[str, str, Mapping[str, str | None], Node | None]] = [
        (base, attribute(tag, "href"), tag.attributes, tag) for tag in tree.css("link[rel][href]")
    ]
    declared += [(url, address, named, None) for address, named in link_entries(link_headers)]
    ignored = set()
    canonicals: dict[str, None] = {}
    languages = []
    for start, address, values, tag in declared:
        relations = (values.get("rel") or "").lower().split()
        if target := resolve(start, address):
            if "canonical" in relations:
                if cause := tag and why_canonical_is_ignored(tag):
                    ignored.add(cause)
                else:
                    canonicals[target] = None
            if "alternate" in relations and "hreflang" in values:
                languages.append((one_line(values["hreflang"] or ""), target))
    return Declarations(
        headlines=len(tree.css("h1")),
        canonicals=list(canonicals),
        ignored_canonicals=sorted(ignored),
        languages=languages,
        json_ld_errors=sorted(set(_json_ld_errors(tree.css("script[type]")))),
    )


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
