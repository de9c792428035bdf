"""Leave out the parts of Scrapy that the settings turn off.

Scrapy would import each only to hear that it is not wanted, which takes a fifth of a small crawl.
"""

from scrapy.settings import BaseSettings

_SWITCHES = {
    "TelnetConsole": "TELNETCONSOLE_ENABLED",
    "RemoteControl": "REMOTE_CONTROL_ENABLED",
    "CookiesMiddleware": "COOKIES_ENABLED",
    "RedirectMiddleware": "REDIRECT_ENABLED",
    "MetaRefreshMiddleware": "METAREFRESH_ENABLED",
    "HttpCacheMiddleware": "HTTPCACHE_ENABLED",
}
# These look at the requests that a callback yields, and ours yield none.
_IDLE = (
    "MetaCopyDetectionMiddleware",
    "RefererMiddleware",
    "StartSpiderMiddleware",
    "UrlLengthMiddleware",
)
_OFF = ("0", "false")


def drop_unused(settings: BaseSettings) -> None:
    unused = {name for name, switch in _SWITCHES.items() if str(settings[switch]).lower() in _OFF}
    unused |= {*_IDLE, *(() if settings.getdict("FEEDS") else ["FeedExporter"])}
    # The scope stands in for allowed_domains, and an error is a row like any other.
    unused |= {"OffsiteMiddleware", "HttpErrorMiddleware"}
    for base in ("EXTENSIONS_BASE", "DOWNLOADER_MIDDLEWARES_BASE", "SPIDER_MIDDLEWARES_BASE"):
        for path in list(settings[base]):
            if path.rpartition(".")[2] in unused:
                del settings[base][path]
