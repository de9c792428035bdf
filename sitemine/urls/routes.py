"""Routes: addresses such as `/app/#/help`, whose page the scripts at `/app/` make."""

import re
from string import punctuation
from urllib.parse import quote

from sitemine_analysis.pages import Link

_ROUTE = re.compile(r"!?/[^/]")


def route_of(link: Link, page: str) -> str | None:
    """The address of the route that a link on this page leads to, if it does."""
    if _ROUTE.match(link.fragment) and link.target == page.partition("#")[0]:
        return f"{link.target}#{quote(link.fragment, safe=punctuation, errors='replace')}"
    return None
