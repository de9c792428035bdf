"""Find a site's login form, fill it in and send it."""

import re
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from form2request import form2request
from lxml.etree import _Element
from scrapy import Request
from scrapy.crawler import Crawler

from sitemine.downloads.credentials import FormLogin
from sitemine.downloads.failures import HaltError, explain
from sitemine.downloads.meta import LOGIN
from sitemine.downloads.requests import as_fetched, exact_request
from sitemine.downloads.session import Session
from sitemine.items import ParsedResponse, parse_response
from sitemine.page.html.tree import attribute
from sitemine.page.walls.login_pages import form_of, has_login_form, password_fields
from sitemine.urls.actions import action_in, is_administration, is_login_address
from sitemine.urls.identity import is_web, normalise, origin, resolve

_MOST_REDIRECTS = 10
_META = {LOGIN: True, "dont_cache": True, "dont_obey_robotstxt": True}
_UNSEEN_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:left|top|indent)\s*:\s*-\d{3}"
    r"|(?<!-)(?:opacity|height|width)\s*:\s*0(?![.\d])",
    re.I,
)
_UNSEEN_CLASS = re.compile(
    r"honey-?pot|(?<!\S)(?:(?:visually-?)?hidden|sr-only|d-none)(?!\S)", re.I
)
_USE_COOKIE = "Log in with a browser, and pass its session with --cookie."


class _Form(NamedTuple):
    page: ParsedResponse
    element: _Element
    password: _Element


class LoginAttempt:
    def __init__(self, crawler: Crawler, session: Session, login: FormLogin, seed: str) -> None:
        self._crawler = crawler
        self._session = session
        self._login = login
        self._seed = seed

    async def run(self) -> None:
        """Raises `HaltError` if the site does not let the user in."""
        self._session.end(self._seed)
        form = await self._find_form()
        answer = await self._follow(await self._download(self._submission(form)))
        if (status := answer.fetched.status) >= 400:
            raise self._failure(
                f"its form answered {status}. Check --login. Or else: {_USE_COOKIE}"
            )
        again = _login_form(answer)
        is_same = again and again.password.get("name") == form.password.get("name")
        if is_same and answer.document and has_login_form(answer.document):
            raise self._failure(
                "the form came back, so the user name or the password was refused. Check --login."
            )

    async def _find_form(self) -> _Form:
        start = resolve(self._seed, self._login.url) if self._login.url else self._seed
        page = await self._open(start or "")
        if not (form := _login_form(page)):
            links = (url for url in page.targets if is_web(url) and is_login_address(url))
            if link := next((url for url in links if not action_in(url)), None):
                form = _login_form(await self._open(link))
        if form:
            return form
        raise self._failure(
            f"{page.url} (status {page.fetched.status}) has no form with a password field. Name "
            f"the form's page with --login-url, or see whether the site is down. If scripts build "
            f"the form: {_USE_COOKIE}"
        )

    async def _open(self, url: str) -> ParsedResponse:
        self._check_trusted(url)
        page = await self._follow(await self._download(exact_request(url, meta=_META)))
        if page.redirect_to:
            self._check_trusted(page.redirect_to)
        return page

    def _submission(self, form: _Form) -> Request:
        login, page = self._login, form.page
        user = _user_field(form)
        if login.user and user is None:
            raise self._failure("its form has no field for a user name. Pass --login :PASSWORD.")
        values = {user.get("name", ""): login.user} if user is not None and login.user else {}
        values |= {form.password.get("name", ""): login.password, **login.fields}
        # By GET, the password would be in the address, and so in logs.
        filled = form2request(
            form.element,
            values,
            method="POST",
            enctype="application/x-www-form-urlencoded",
        )
        markup = page.document and page.document.markup
        url = (
            resolve(markup.base if markup else page.url, form.element.get("action") or page.url)
            or ""
        )
        self._check_trusted(url)
        return exact_request(
            url,
            method="POST",
            body=filled.body,
            headers={**dict(filled.headers), "Referer": page.url, "Origin": origin(page.url)},
            meta=_META | {"dont_retry": True},
        )

    async def _follow(self, page: ParsedResponse) -> ParsedResponse:
        """As far as is safe. Many logins end at a dashboard, which need not be seen."""
        for _ in range(_MOST_REDIRECTS):
            url = normalise(page.redirect_to or "")
            if not url or not self._session.trusts(url):
                break
            if (is_administration(url) or action_in(url)) and not is_login_address(url):
                break
            page = await self._download(exact_request(url, meta=_META))
        return page

    async def _download(self, request: Request) -> ParsedResponse:
        try:
            response = await self._crawler.engine.download_async(request)
            return parse_response(as_fetched(request.url, response))
        except HaltError:
            raise
        except Exception as error:
            raise self._failure(f"{explain(error)[1]}. Try again later.") from None

    def _check_trusted(self, url: str) -> None:
        if not self._session.trusts(url):
            target = origin(url) if normalise(url) else "no web address"
            raise self._failure(
                f"its login is at {target}, and a password goes only to the seed's own origin. "
                f"If that is the same site, name it as the seed. Otherwise: {_USE_COOKIE}"
            )

    def _failure(self, cause: str) -> HaltError:
        return HaltError(f"Cannot log in to {origin(self._seed)}: {cause}")


def _login_form(page: ParsedResponse) -> _Form | None:
    # Some sites send their form with the status 401 or 403, of which no document is made.
    if page.fetched.status in (401, 403):
        page = parse_response(replace(page.fetched, status=200))
    for field in password_fields(page.document) if page.document else ():
        # form2request needs parsel's tree.
        query = "//form[string(@action) = $action]//input[@name = $name]"
        action = attribute(form_of(field) or field, "action")
        for password in page.selector.xpath(query, action=action, name=attribute(field, "name")):
            return _Form(page, password.xpath("ancestor::form[1]")[0].root, password.root)
    return None


def _user_field(form: _Form) -> _Element | None:
    """The one that says so, or else the last that a person would see before the password."""
    before = takewhile(lambda field: field is not form.password, form.element.iter("input"))
    texts = [
        field
        for field in before
        if field.get("name") and field.get("type", "text").lower() in ("text", "email", "tel")
    ]
    texts = [field for field in texts if not _is_trap(field, form)] or texts
    declared = [field for field in texts if field.get("autocomplete") in ("username", "email")]
    return next(reversed(declared or texts), None)


def _is_trap(field: _Element, form: _Form) -> bool:
    """Whether it is kept from people, so that only a robot would fill it in."""
    # The whole form may wait in a hidden dialog.
    shared = set(form.password.iterancestors())
    parts = [field, *(outer for outer in field.iterancestors() if outer not in shared)]
    return field.get("tabindex") == "-1" or any(
        part.get("hidden") is not None
        or part.get("aria-hidden") == "true"
        or _UNSEEN_STYLE.search(part.get("style", ""))
        or _UNSEEN_CLASS.search(part.get("class", ""))
        for part in parts
    )
