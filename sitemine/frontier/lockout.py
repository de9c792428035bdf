"""Tell that a seed leads to a login, and name the option that gets past it."""

from sitemine.downloads.redirects import RedirectChain
from sitemine.downloads.session import Session
from sitemine.page.actions import is_login_address
from sitemine.page.login_pages import is_login_wall
from sitemine.page.urls import host_key, origin

_USE_FORM = "Log in with --login USER:PASSWORD, or pass a browser's session with --cookie."
_UNAUTHORIZED = 401


def why_locked_out(chain: RedirectChain, session: Session | None) -> str | None:
    """The cause and the cure."""
    last, cure = chain.last, _USE_FORM
    if last and last.fetched.status == _UNAUTHORIZED:
        cause = "the server answered 401 Unauthorized"
        if last.fetched.header("www-authenticate").lower().startswith("basic"):
            cure = "Pass --auth USER:PASSWORD."
        else:
            cure = 'Pass --auth USER:PASSWORD, --header "Authorization: …", --login or --cookie.'
    elif is_login_address(chain.first_url):
        # The user asked for the login page itself.
        return None
    elif any(map(is_login_address, [*(hop.parsed.url for hop in chain.hops), chain.url])):
        if last and last.page and not is_login_address(chain.url) and not is_login_wall(last.page):
            # It passed through a single sign-on, and came back.
            return None
        cause = f"it redirects to a login at {chain.url.partition('?')[0]}"
    elif last and last.page and is_login_wall(last.page):
        cause = "it asks for a login in place of its content"
    else:
        return None
    return f"{cause}. {_about_credentials(chain, session) if session else ''}{cure}"


def _about_credentials(chain: RedirectChain, session: Session) -> str:
    urls = (hop.parsed.url for hop in chain.hops)
    twins = (url for url in urls if host_key(url) == host_key(chain.first_url))
    if unsent := next((url for url in twins if not session.trusts(url)), None):
        return (
            f"Credentials go only to the seed's own origin, so name {origin(unsent)}/ as the seed. "
        )
    return "The credentials that you gave were not accepted. "
