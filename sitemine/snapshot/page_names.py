"""Find the page that a user means."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches

from sitemine.errors import SitemineError, UsageError
from sitemine.urls import identity
from sitemine.urls.identity import normalise, without_twin_parts
from sitemine_analysis.addresses import index_folder


def find_page(aliases: Mapping[str, str], address: str, *, suggest: bool = True) -> str:
    """By a whole address or by the end of one. `aliases` has the page behind each URL."""
    if address.strip() in aliases:
        return aliases[address.strip()]
    typed = address.strip().partition("#")[0]
    exact = normalise(typed) or ""
    if exact in aliases:
        return aliases[exact]
    ending = identity.resolve("http://host/", f"./{typed.lstrip('/')}") or ""
    tests: tuple[Callable[[str], bool], ...] = (
        lambda url: bare_url(url) == bare_url(exact or normalise(f"http://{typed}") or ""),
        lambda url: url.removeprefix(identity.origin(url)) == ending.removeprefix("http://host"),
        lambda url: index_folder(url) == identity.origin(url) + ending.removeprefix("http://host"),
        lambda url: (
            (index_folder(url) or url).endswith(ending.removeprefix("http://host") or "#")
            or url.endswith(ending.removeprefix("http://host") or "#")
        ),
    )
    for test in tests:
        found = sorted({page for url, page in aliases.items() if test(url)})
        if len(found) == 1:
            return found[0]
        if found:
            raise UsageError(f"{address} could be {found[0]} or {found[1]}. Give the whole URL.")
    nearest = get_close_matches(exact or typed, list(aliases)[: 5000 * suggest], n=1, cutoff=0.4)
    hint = f"Did you mean {nearest[0]}?" if nearest else "The pages view lists them."
    raise SitemineError(f"{address} is not one of the stored pages. {hint}")


def bare_url(url: str) -> str:
    """What an address has in common with its other usual spellings."""
    return without_twin_parts(index_folder(url) or url).rstrip("/")
