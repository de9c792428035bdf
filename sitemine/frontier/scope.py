"""Which URLs belong to a site, and why the others are not fetched."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os.path import commonprefix
from typing import Self
from urllib.parse import urlsplit

from scrapy.settings import BaseSettings

from sitemine.config import dust_rules, text_list
from sitemine.frontier.actions import ActionRules
from sitemine.items import ParsedResponse
from sitemine.page.links import ACTION
from sitemine.reasons import Reason
from sitemine.urls.dust import DustRules
from sitemine.urls.identity import folder, is_web, normalise, origin, resolve, without_twin_parts
from sitemine.urls.patterns import Patterns

_OTHER_SCHEME = re.compile(r"(?!https?:)[a-z][a-z0-9+.-]*:")


@dataclass(frozen=True, slots=True, kw_only=True)
class UrlRules:
    """The rules that are the same for every site of a crawl."""

    dust: DustRules
    more_folders: tuple[str, ...] = ()
    """Paths that widen the scope on each seed's host."""
    include: Patterns
    exclude: Patterns
    longest_url: int
    actions: ActionRules
    follows_nofollow: bool = False
    renders: bool = False
    is_list: bool = False
    """True if only the seeds are fetched, and wherever they redirect to."""

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> Self:
        return cls(
            dust=dust_rules(settings),
            more_folders=tuple(text_list(settings, "SITEMINE_SCOPE")),
            include=Patterns(text_list(settings, "SITEMINE_INCLUDE")),
            exclude=Patterns(text_list(settings, "SITEMINE_EXCLUDE")),
            longest_url=settings.getint("URLLENGTH_LIMIT"),
            actions=ActionRules.from_settings(settings),
            follows_nofollow=settings.getbool("SITEMINE_FOLLOW_NOFOLLOW"),
            renders=settings.getbool("SITEMINE_RENDER"),
            is_list=settings.getbool("SITEMINE_LIST"),
        )


class Scope:
    """The folders of one host's seeds, on that host and on its `www` and `https` twins."""

    def __init__(self, seeds: Sequence[str], rules: UrlRules, *, name: str = "") -> None:
        """With no seeds it holds nothing, and needs a `name`."""
        self.rules = rules
        self.guard = rules.actions.guard(seeds)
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
        if normalise(url) != url.partition("#")[0]:
            return Reason.MALFORMED
        if "#" in url and not rules.renders:
            return Reason.NEEDS_RENDER
        inside = rules.is_list or self.holds(url)
        if not inside and rules.dust.is_dust_host(url):
            return Reason.DUST_HOST
        if rules.dust.is_media(url):
            return Reason.DUST_MEDIA
        # Before the scope, so that the link checker leaves these alone too.
        if reason := self.guard(url):
            return reason
        if not inside:
            return Reason.OUT_OF_SCOPE
        if rules.exclude.match(url) or (rules.include.patterns and not rules.include.match(url)):
            return Reason.EXCLUDED
        return Reason.URL_TOO_LONG if 0 < rules.longest_url < len(url) else None

    def links_of(self, parsed: ParsedResponse) -> list[tuple[str, str, Reason | None]]:
        """Each target with its relations, and what keeps its link from being followed."""
        parsed.remove_dust(self.rules.dust)
        pairs = dict.fromkeys([(link.target, link.rel) for link in parsed.links])
        follows = "nofollow" not in parsed.robots
        links = [(url, rel, self.barrier(url, rel, page_follows=follows)) for url, rel in pairs]
        return [(parsed.redirect_to, "", None), *links] if parsed.redirect_to else links

    def followed(self, parsed: ParsedResponse) -> Iterator[str]:
        """Each URL that this response leads the crawl to, once."""
        open_links = dict.fromkeys(url for url, _, barrier in self.links_of(parsed) if not barrier)
        return (url for url in open_links if not self.refusal(url))

    def barrier(self, url: str, rel: str, *, page_follows: bool) -> Reason | None:
        """Why one link is not followed, though another to the same URL may be."""
        rules = self.rules
        if ACTION in rel and ACTION in rel.split() and not rules.actions.allows(url):
            return Reason.ACTION
        if rules.is_list:
            return Reason.NOT_LISTED
        is_followed = (page_follows and "nofollow" not in rel) or rules.follows_nofollow
        return None if is_followed else Reason.NOFOLLOW


def common_folder(urls: Sequence[str]) -> str:
    """The deepest folder that holds all these URLs of one host."""
    paths = [folder(url)[len(origin(url)) :] for url in urls]
    return folder(origin(urls[0]) + commonprefix(paths))  # noqa: RUF071 (cut at a slash)
