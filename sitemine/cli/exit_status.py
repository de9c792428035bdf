"""End a command that may have run on every site."""

from collections.abc import Callable

from typer import Exit

from sitemine.errors import FOUND, SitemineError
from sitemine.output.by_site import BySite, R
from sitemine.output.terminal import counted, say

_SITES_NAMED = 10


def exit_for(result: R | BySite[R], is_found: Callable[[R], bool] = lambda result: False) -> None:
    """`is_found` tells whether a site's result has what `--fail-on` names."""
    if not isinstance(result, BySite):
        if is_found(result):
            raise Exit(FOUND)
        return
    if found := [site for site, of_site in result.sites.items() if is_found(of_site)]:
        named = ", ".join(found[:_SITES_NAMED]) + (", …" if len(found) > _SITES_NAMED else "")
        say(f"--fail-on matches in {counted(len(found), 'site')}: {named}")
    if result.failed or found:
        raise Exit(SitemineError.exit_status if result.failed else FOUND)
