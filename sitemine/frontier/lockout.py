"""Tell that a crawl is locked out, and name the option that gets past it."""

from sitemine.downloads.redirects import RedirectChain
from sitemine.downloads.session import Session
from sitemine.items import ParsedResponse
from sitemine.page.walls.consent import is_consent_address, is_consent_wall
from sitemine.page.walls.login_pages import has_login_form, is_login_wall
from sitemine.urls.actions import is_login_address
from sitemine.urls.identity import host_key, normalise, origin

_USE_FORM = "Log in with --login USER:PASSWORD, or pass a browser's session with --cookie."
_GIVE_CONSENT = (
    "Answer it in a browser, and pass the cookie that it sets with --cookie. If that is the page "
    "you want, add --accept."
)
_UNAUTHORIZED = 401
_FEWEST_LOCKED = 4
_LONGEST_LOGIN_PAGE = 1500


def why_locked_out(chain: RedirectChain, session: Session | None) -> str | None:
    """The cause and the cure."""
    last, cure, was_sent = chain.last, _USE_FORM, chain.url != chain.first_url
    if last and last.fetched.status == _UNAUTHORIZED:
        cause = "the server answered 401 Unauthorized"
        if last.fetched.header("www-authenticate").lower().startswith("basic"):
            cure = "Pass --auth USER:PASSWORD."
        else:
            cure = 'Pass --auth USER:PASSWORD, --header "Authorization: …", --login or --cookie.'
    elif is_login_address(chain.first_url):
        # The user asked for the login page itself.
        return None
    elif last and last.page and is_consent_wall(chain.url, last.page, was_sent_there=was_sent):
        cause, cure = "it asks for consent in place of its content", _GIVE_CONSENT
    elif _is_sent_to_login(chain):
        cause = f"it redirects to a login at {chain.url.partition('?')[0]}"
    elif last and last.page and is_login_wall(last.page):
        cause = "it asks for a login in place of its content"
        cure += " If that is the page you want, add --accept."
    else:
        return None
    return f"{cause}. {_about_credentials(chain, session) if session else ''}{cure}"


def leads_to_login(parsed: ParsedResponse) -> bool:
    if target := normalise(parsed.redirect_to or ""):
        return is_login_address(target) or is_consent_address(target)
    return parsed.fetched.status == _UNAUTHORIZED or bool(
        parsed.page and is_login_wall(parsed.page)
    )


def why_mostly_locked(locked: int, asked: int, session: Session | None) -> str | None:
    """Of a site whose first page is open to all. `locked` of `asked` URLs led to a login."""
    if locked < _FEWEST_LOCKED or locked < asked * (0.5 if session else 0.9):
        return None
    refused = "The credentials that you gave were not accepted. " if session else ""
    cause = f"{locked:,} of {asked:,} URLs ask for a login or for consent"
    return f"{cause}. {refused}{_USE_FORM.rstrip('.')}"


def _is_sent_to_login(chain: RedirectChain) -> bool:
    if chain.url == chain.first_url:
        return False
    page = None if chain.failure or not chain.last else chain.last.page
    if page is None:
        return any(map(is_login_address, [*(hop.parsed.url for hop in chain.hops), chain.url]))
    if has_login_form(page):
        return "?" in chain.url or is_login_address(chain.url) or is_login_wall(page)
    return is_login_address(chain.url) and len(page.text) <= _LONGEST_LOGIN_PAGE


def _about_credentials(chain: RedirectChain, session: Session) -> str:
    urls = (hop.parsed.url for hop in chain.hops)
    twins = (url for url in urls if host_key(url) == host_key(chain.first_url))
    if unsent := next((url for url in twins if not session.trusts(url)), None):
        return (
            f"Credentials go only to the seed's own origin, so name {origin(unsent)}/ as the seed. "
        )
    return "The credentials that you gave were not accepted. "
