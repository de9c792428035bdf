"""Give a spider of ours the settings that it needs, in any Scrapy project or in none."""

from collections.abc import Iterator
from pathlib import Path

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats
from scrapy.settings import BaseSettings
from scrapy.utils.conf import closest_scrapy_cfg
from scrapy.utils.misc import load_object

from sitemine import settings as project
from sitemine.errors import UsageError
from sitemine.items import PageItem
from sitemine.middlewares.settle import SettleMiddleware
from sitemine.page.directives import ROBOT_NAME
from sitemine.version import __version__

_COMPONENTS = ("ITEM_PIPELINES", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS")
# These belong to the project or to the process, which is under way before it has a spider.
_NOT_FOR_SPIDERS = (
    *("DEFAULTS", "BOT_NAME", "SPIDER_MODULES", "COMMANDS_MODULE"),
    *("LOG_LEVEL", "ASYNCIO_EVENT_LOOP", "FEED_EXPORT_ENCODING"),
)
# Our own requests pass these untouched, and each costs about 1% of a crawl's time.
_FOR_USER_REQUESTS = (
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware",
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware",
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware",
    "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware",
    "scrapy.spidermiddlewares.metacopy.MetaCopyDetectionMiddleware",
    "scrapy.spidermiddlewares.start.StartSpiderMiddleware",
    "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware",
)
# Scrapy imports these only to find that they are off, which takes a tenth of its start.
_SWITCHED_BY = {
    "COOKIES_ENABLED": "scrapy.downloadermiddlewares.cookies.CookiesMiddleware",
    "HTTPCACHE_ENABLED": "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware",
    "REMOTE_CONTROL_ENABLED": "scrapy.extensions.remote_control.RemoteControl",
    "TELNETCONSOLE_ENABLED": "scrapy.extensions.telnet.TelnetConsole",
}
_USUAL_HANDLER = "scrapy.core.downloader.handlers.http11."


def apply_defaults(settings: BaseSettings) -> None:
    """Add what `sitemine.settings` has. Whatever the user has set wins, a `None` too."""
    for name, value in vars(project).items():
        if name in _COMPONENTS:
            for path, order in list(value.items()):
                settings.setdefault_in_component_priority_dict(name, load_object(path), order)
        elif name == "DOWNLOAD_HANDLERS":
            settings.set(name, value | settings.getdict(name), settings.getpriority(name) or 0)
        elif name.isupper() and name not in _NOT_FOR_SPIDERS:
            settings.set(name, value, priority="addon")
    settings.set("USER_AGENT", _user_agent(settings), priority="addon")
    if settings.getbool("HTTPCACHE_ENABLED") and not closest_scrapy_cfg():
        # Scrapy would turn the cache off, for want of a project's folder to keep it in.
        folder = Path(".scrapy", settings["HTTPCACHE_DIR"]).absolute()
        settings.set("HTTPCACHE_DIR", str(folder), settings.getpriority("HTTPCACHE_DIR") or 0)


def turn_off_idle_components(settings: BaseSettings) -> None:
    """For a crawl in which no code of the user's could make a request."""
    if any(any(user_components(settings, name)) for name in _COMPONENTS):
        return
    off = {path for switch, path in _SWITCHED_BY.items() if not settings.getbool(switch)}
    for name in _COMPONENTS:
        usual = settings[f"{name}_BASE"]
        for path in off.union(_FOR_USER_REQUESTS).intersection(usual):
            usual[path] = None
    settings.set("REFERER_ENABLED", False, priority="addon")
    if settings.getdict("DOWNLOAD_HANDLERS") == project.DOWNLOAD_HANDLERS:
        # To import the usual handler for one of its errors is to load all certificates twice.
        errors = settings.getlist("RETRY_EXCEPTIONS")
        raised = [error for error in errors if not str(error).startswith(_USUAL_HANDLER)]
        settings.set("RETRY_EXCEPTIONS", raised, priority="addon")


def _user_agent(settings: BaseSettings) -> str:
    contact = str(settings.get("SITEMINE_CONTACT") or "").strip()
    if not (contact.isascii() and contact.isprintable()):
        raise UsageError("SITEMINE_CONTACT must be a URL or an e-mail address, in plain ASCII.")
    return f"{ROBOT_NAME}/{__version__} ({f'+{contact}' if contact else 'site mapper'})"


def user_components(settings: BaseSettings, name: str) -> Iterator[str]:
    """The enabled components in one setting that are neither Scrapy's nor ours."""
    for component, order in settings.getdict(name).items():
        kind = load_object(component)
        if order is not None and not kind.__module__.startswith(("scrapy.", "sitemine.")):
            yield f"{kind.__module__}.{kind.__qualname__}"


def has_item_listeners(crawler: Crawler) -> bool:
    """Whether a feed, a limit on items, an extension or a script waits for `item_scraped`."""
    receivers = liveReceivers(getAllReceivers(crawler, signals.item_scraped))
    owners = (getattr(receiver, "__self__", None) for receiver in receivers)
    return not all(isinstance(owner, CoreStats | SettleMiddleware) for owner in owners)


def keep_pages_out_of_feeds(settings: BaseSettings) -> None:
    """Unless a feed says which items it wants. In one CSV, ours would set the columns."""
    feeds = {
        uri: options if "item_classes" in options else {"item_filter": _UserItems, **options}
        for uri, options in settings.getdict("FEEDS").items()
    }
    settings.set("FEEDS", feeds, priority=settings.getpriority("FEEDS") or 0)


class _UserItems:
    """A feed's item filter."""

    def __init__(self, feed_options: object) -> None:
        pass

    def accepts(self, item: object) -> bool:
        return not isinstance(item, PageItem)
