"""What a user gives to get past a login. No error here repeats a value, which may be a secret."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from scrapy.settings import BaseSettings
from w3lib.http import basic_auth_header

from sitemine.errors import UsageError
from sitemine.page.decoding import decode_text
from sitemine.urls.secrets import is_secret_name

_SETTINGS = (
    *("SITEMINE_COOKIE", "SITEMINE_HEADERS", "SITEMINE_AUTH"),
    *("SITEMINE_LOGIN", "SITEMINE_LOGIN_FIELDS"),
)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+) *: *(\S[^\x00-\x1f\x7f]*)", re.A)
_COOKIE = re.compile(r"([^\s=;]+) *= *([^\x00-\x1f\x7f;]*)")
_JSON = re.compile(r'\[?\s*\{\s*"')
_FIELDS_OF_EXPORT = 7
_LARGEST_FILE = 1024 * 1024


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class FormLogin:
    url: str
    """Where the form is. If it is empty, the seed leads to the form."""
    user: str
    password: str
    fields: dict[str, str]


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Credentials:
    headers: dict[str, str] = field(default_factory=dict)
    cookies: list[tuple[str, str, str]] = field(default_factory=list)
    """Domain, name and value. Only a browser's export names domains."""
    basic: tuple[str, str] | None = None
    form: FormLogin | None = None

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        headers = dict(map(_header, _lines(settings, "SITEMINE_HEADERS", "--header", ": ")))
        lines = [*_lines(settings, "SITEMINE_COOKIE", "--cookie"), headers.pop("Cookie", "")]
        auth = _text(settings["SITEMINE_AUTH"], "--auth")
        if auth and ":" not in auth:
            raise UsageError("--auth is written USER:PASSWORD.")
        user, _, password = auth.partition(":")
        return cls(
            headers=headers,
            cookies=[cookie for line in lines for cookie in _cookies(line)],
            basic=(user, password) if auth else None,
            form=_form_login(settings),
        )

    def all_headers(self) -> dict[str, str]:
        """All but the cookies, which a site may renew."""
        if self.basic is None:
            return self.headers
        return {"Authorization": basic_auth_header(*self.basic, "utf-8").decode(), **self.headers}

    def passwords(self) -> list[str]:
        return [*(self.basic or ())[1:], *([self.form.password] if self.form else [])]


def has_credentials(settings: BaseSettings) -> bool:
    return any(settings[name] for name in _SETTINGS)


def has_login_headers(settings: BaseSettings) -> bool:
    """Whether Scrapy's own setting gives every request a cookie or a token."""
    return any(map(is_secret_name, settings.getdict("DEFAULT_REQUEST_HEADERS")))


def _form_login(settings: BaseSettings) -> FormLogin | None:
    login, url = _text(settings["SITEMINE_LOGIN"], "--login"), str(settings["SITEMINE_LOGIN_URL"])
    pairs = list(_lines(settings, "SITEMINE_LOGIN_FIELDS", "--login-field", "="))
    if not login:
        if url or pairs:
            raise UsageError("--login-url and --login-field need --login USER:PASSWORD.")
        return None
    if ":" not in login:
        raise UsageError("--login is written USER:PASSWORD, or :PASSWORD if the form has no user.")
    if not all("=" in pair for pair in pairs):
        raise UsageError("--login-field is written NAME=VALUE.")
    user, _, password = login.partition(":")
    fields = dict(pair.split("=", 1) for pair in pairs)
    return FormLogin(url=url.strip(), user=user, password=password, fields=fields)


def _header(line: str) -> tuple[str, str]:
    if not (match := _HEADER.fullmatch(line.strip())):
        raise UsageError('--header is written "Name: value".')
    return match[1].title(), match[2]


def _cookies(line: str) -> Iterator[tuple[str, str, str]]:
    """From the text of a Cookie header, or from a line of the cookies.txt that browsers export."""
    line = line.removeprefix("#HttpOnly_")
    if line.startswith("#"):
        return
    # An editor trims the tab before an empty value.
    if len(columns := line.split("\t")) >= _FIELDS_OF_EXPORT - 1:
        yield columns[0], columns[5], "".join(columns[6:])
        return
    for pair in filter(str.strip, re.sub(r"(?i)^\s*cookie:", "", line).split(";")):
        if not (match := _COOKIE.fullmatch(pair.strip())):
            raise UsageError('--cookie is written "name=value; other=value".')
        yield "", match[1], match[2]


def _lines(settings: BaseSettings, name: str, option: str, joint: str = "=") -> Iterator[str]:
    """The entries of a list, a mapping, their JSON, or text with one entry to a line."""
    value = settings[name] or []
    if isinstance(value, str):
        try:
            value = json.loads(value) if value.startswith(("[", "{")) else [value]
        except ValueError:
            raise UsageError(f"{name} starts like JSON, but is not valid JSON.") from None
    if isinstance(value, Mapping):
        value = [f"{key}{joint}{part}" for key, part in value.items()]
    for entry in value:
        yield from filter(str.strip, _text(entry, option).splitlines())


def _text(value: object, option: str) -> str:
    """`@FILE` stands for the file's text, and `${NAME}` for a variable of the environment."""
    text = str(value or "")
    if text.startswith("@"):
        try:
            with Path(text[1:]).expanduser().open("rb") as file:
                data = file.read(_LARGEST_FILE + 1)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or "That is no file name"
            raise UsageError(f"The file of {option} cannot be read: {cause}.") from None
        if len(data) > _LARGEST_FILE or not (text := decode_text(data).strip()):
            raise UsageError(f"The file of {option} is empty, or larger than 1 MiB.")
        if "\0" in text or _JSON.match(text):
            raise UsageError(
                f"The file of {option} is not plain text with one entry to a line. Save it as "
                "UTF-8, and export cookies as cookies.txt."
            )
        return "\n".join(line.strip() for line in text.splitlines())

    return with_variables(text, option)


def with_variables(text: str, user: str) -> str:
    """The text with each `${NAME}` filled in from the environment. `user` is who needs it."""

    def variable(match: re.Match[str]) -> str:
        if not (found := os.environ.get(match[1])):
            raise UsageError(f"{user} needs the environment variable {match[1]}. Set it.")
        return found

    return _VARIABLE.sub(variable, text)
