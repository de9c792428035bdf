"""The options of the commands that use the network, and the settings that they stand for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from sitemine.cli.options import DEFAULT_DB, Db, Settings, read_settings

_PATTERN_HELP = "URLs that hold this text; * is any text and a final $ the end. Repeatable."
_SECRET_HELP = "Also as @FILE, or with ${VARIABLE}."

Extract = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=SELECTOR",
        help="Keep what this CSS or XPath selector matches on each page. Repeatable.",
    ),
]


@dataclass(frozen=True, kw_only=True)
class LoginOptions:
    cookie: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help=f'Send "name=value; other=value". {_SECRET_HELP}'),
    ] = None
    header: Annotated[
        list[str] | None,
        Option(metavar="TEXT", help=f'Send "Name: value". Repeatable. {_SECRET_HELP}'),
    ] = None
    auth: Annotated[
        str | None,
        Option(metavar="USER:PASSWORD", help=f"HTTP basic authentication. {_SECRET_HELP}"),
    ] = None
    login: Annotated[
        str | None,
        Option(metavar="USER:PASSWORD", help=f"Fill in the site's login form. {_SECRET_HELP}"),
    ] = None
    login_url: Annotated[
        str | None, Option(metavar="URL", help="The form's page, if the seed does not lead to it.")
    ] = None
    login_field: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Another field of the form. Repeatable."),
    ] = None

    def settings(self) -> dict[str, object]:
        settings = {
            "SITEMINE_COOKIE": self.cookie,
            "SITEMINE_HEADERS": self.header,
            "SITEMINE_AUTH": self.auth,
            "SITEMINE_LOGIN": self.login,
            "SITEMINE_LOGIN_URL": self.login_url,
            "SITEMINE_LOGIN_FIELDS": self.login_field,
        }
        return {name: value for name, value in settings.items() if value}


@dataclass(frozen=True, kw_only=True)
class CrawlOptions:
    db: Db = DEFAULT_DB
    urls: Annotated[
        Path | None, Option("--urls", metavar="FILE", help="More seeds, as text, CSV or xlsx.")
    ] = None
    is_list: Annotated[
        bool, Option("--list", help="Fetch only the given URLs, and where they redirect to.")
    ] = False
    max_pages: Annotated[
        int | None, Option(min=1, metavar="N", help="Fetch at most N URLs of each site.")
    ] = None
    depth_limit: Annotated[
        int | None,
        Option(min=0, metavar="N", help="Go at most N clicks from a seed; 0 is no limit."),
    ] = None
    include: Annotated[
        list[str] | None, Option(metavar="PATTERN", help=f"Fetch only {_PATTERN_HELP}")
    ] = None
    exclude: Annotated[
        list[str] | None, Option(metavar="PATTERN", help=f"Skip {_PATTERN_HELP}")
    ] = None
    follow_nofollow: Annotated[
        bool, Option("--follow-nofollow", help="Follow links that are marked nofollow too.")
    ] = False
    delay: Annotated[
        float | None,
        Option(
            min=0, metavar="SECONDS", help="Least wait between requests; 0 turns throttling off."
        ),
    ] = None
    concurrency: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Most requests at once to a host.  [default: 8]"),
    ] = None
    render: Annotated[bool, Option("--render", help="Run each page's scripts in Chromium.")] = False
    extract: Extract = None
    accept: Annotated[
        bool, Option("--accept", help="Take the site as it is, even if it looks like an outage.")
    ] = False
    pairs: Settings = None

    def settings(self) -> dict[str, object]:
        """The options as the settings that `scrapy crawl` would be given."""
        settings: dict[str, object] = {
            "SITEMINE_DB": self.db,
            "SITEMINE_LIST": self.is_list or None,
            "SITEMINE_FOLLOW_NOFOLLOW": self.follow_nofollow or None,
            "SITEMINE_RENDER": self.render or None,
            "SITEMINE_EXTRACT": self.extract or None,
            "SITEMINE_ACCEPT": self.accept or None,
            "DEPTH_LIMIT": self.depth_limit,
            "SITEMINE_INCLUDE": self.include or None,
            "SITEMINE_EXCLUDE": self.exclude or None,
            "DOWNLOAD_DELAY": self.delay,
            "DOWNLOAD_DELAY_JITTER": 0 if self.delay else None,
            "AUTOTHROTTLE_ENABLED": False if self.delay == 0 else None,
            "CONCURRENT_REQUESTS_PER_DOMAIN": self.concurrency,
            "CONCURRENT_REQUESTS": self.concurrency and max(self.concurrency, 64),
        }
        given = {name: value for name, value in settings.items() if value is not None}
        return given | read_settings(self.pairs)
