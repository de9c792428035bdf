"""Which URLs belong to a site, and why the others are not fetched."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import translate
from os.path import commonprefix
from typing import Self
from urllib.parse import unquote, urlsplit

from scrapy.settings import BaseSettings

from sitemine.config import dust_rules, text_list
from sitemine.page.dust import DustRules
from sitemine.page.urls import folder, is_web, normalise, origin, resolve, without_twin_parts
from sitemine.reasons import Reason

_OTHER_SCHEME = re.compile(r"(?!https?:)[a-z][a-z0-9+.-]*:")


class Patterns:
    """Pieces of a URL, as in robots.txt: `*` is any text, and a final `$` is the URL's end."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self.patterns = list(patterns)
        # fnmatch builds expressions that stay quick however many stars there are.
        self._expression = re.compile(
            "|".join(translate(_glob(p)) for p in self.patterns) or "(?!)"
        )

    def match(self, url: str) -> bool:
        return bool(self.patterns) and any(map(self._expression.match, {url, unquote(url)}))


def _glob(pattern: str) -> str:
    literal = re.sub(r"[?\[]", r"[\g<0>]", pattern)
    return f"*{literal[:-1]}" if pattern.endswith("$") else f"*{literal}*"


@dataclass(frozen=True, slots=True, kw_only=True)
class UrlRules:
    """The rules that are the same for every site of a crawl."""

    dust: DustRules
    more_folders: tuple[str, ...] = ()
    """Paths that widen the scope on each seed's host."""
    include: Patterns
    exclude: Patterns
    longest_url: int

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        return cls(
            dust=dust_rules(settings),
            more_folders=tuple(text_list(settings, "SITEMINE_SCOPE")),
            include=Patterns(text_list(settings, "SITEMINE_INCLUDE")),
            exclude=Patterns(text_list(settings, "SITEMINE_EXCLUDE")),
            longest_url=settings.getint("URLLENGTH_LIMIT"),
        )


class Scope:
    """The folders of one host's seeds, on that host and on its `www` and `https` twins."""

    def __init__(self, seeds: Sequence[str], rules: UrlRules, *, name: str = "") -> None:
        """With no seeds it holds nothing, and needs a `name`."""
        self.rules = rules
        paths = (urlsplit(entry).path.strip("/") for entry in rules.more_folders if seeds)
        seeds = [
            *seeds,
            *(resolve(seeds[0], f"/{path}/" if path else "/") or seeds[0] for path in paths),
        ]
        self.site = name or common_folder(seeds)
        self._folders = tuple({without_twin_parts(folder(seed)) for seed in seeds})

    def holds(self, url: str) -> bool:
        bare = without_twin_parts(url)
        # "/docs" belongs with "/docs/", to which it usually redirects.
        return bare.startswith(self._folders) or f"{bare}/" in self._folders

    def refusal(self, url: str) -> Reason | None:
        """Why a link's target is not to be fetched; None if it is."""
        rules = self.rules
        if not is_web(url):
            return Reason.NOT_HTTP if _OTHER_SCHEME.match(url) else Reason.MALFORMED
        if normalise(url) != url:
            return Reason.MALFORMED
        inside = self.holds(url)
        if not inside and rules.dust.is_dust_host(url):
            return Reason.DUST_HOST
        if rules.dust.is_media(url):
            return Reason.DUST_MEDIA
        if not inside:
            return Reason.OUT_OF_SCOPE
        if rules.exclude.match(url) or (rules.include.patterns and not rules.include.match(url)):
            return Reason.EXCLUDED
        return Reason.URL_TOO_LONG if 0 < rules.longest_url < len(url) else None


def common_folder(urls: Sequence[str]) -> str:
    """The deepest folder that holds all these URLs of one host."""
    paths = [folder(url)[len(origin(url)) :] for url in urls]
    return folder(origin(urls[0]) + commonprefix(paths))  # noqa: RUF071 (cut at a slash)
