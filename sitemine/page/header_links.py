"""The pages that a response names in its `Link` and `Refresh` headers."""

import re
from collections.abc import Iterator, Mapping, Sequence

from sitemine.page.links import names_page, read_refresh

_LINK = re.compile(r'<([^<>]*)>((?:[^,"<]|"[^"]*")*)')
_PARAMETER = re.compile(r';\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;]*))')


def linking_headers(headers: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """Those that name a page. A change in them changes the page, even if its body is the same."""
    if "link" not in headers and "refresh" not in headers:
        return {}
    found = {
        "link": [value for value in headers.get("link", ()) if any(page_links([value]))],
        "refresh": [value for value in headers.get("refresh", ()) if read_refresh(value)[1]],
    }
    return {name: values for name, values in found.items() if values}


def page_links(values: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The address and the relations of each entry that names a page."""
    for address, named in link_entries(values):
        words = named.get("rel", "").lower().split()
        if names_page(words, has_language="hreflang" in named):
            yield address, " ".join(sorted(set(words)))


def link_entries(values: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """The address and the parameters of each entry, by RFC 8288."""
    for address, rest in (entry for value in values for entry in _LINK.findall(value)):
        named = {name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(rest)}
        # With an anchor, the entry speaks of another resource.
        if "anchor" not in named:
            yield address.strip(), named
