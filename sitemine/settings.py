"""Scrapy settings. Each SITEMINE_* setting can also be given in the environment."""

import os
from importlib.util import find_spec

DEFAULTS: dict[str, object] = {
    "SITEMINE_DB": "sitemine.db",
    "SITEMINE_CONTACT": "",
    "SITEMINE_MODEL": "",
    "SITEMINE_SEARCH_URL": "",
    "SITEMINE_BRAVE_URL": "",
    "SITEMINE_BRAVE_MAY_STORE": False,
    "SITEMINE_ALLOW_PRIVATE": False,
    "SITEMINE_ALLOW_ACTIONS": "",
    "SITEMINE_CA_FILE": "",
    "SITEMINE_COOKIE": "",
    "SITEMINE_HEADERS": "",
    "SITEMINE_AUTH": "",
    "SITEMINE_LOGIN": "",
    "SITEMINE_LOGIN_URL": "",
    "SITEMINE_LOGIN_FIELDS": "",
    "SITEMINE_ACCEPT": False,
    "SITEMINE_LIST": False,
    "SITEMINE_FOLLOW_NOFOLLOW": False,
    "SITEMINE_SCOPE": "",
    "SITEMINE_INCLUDE": "",
    "SITEMINE_EXCLUDE": "",
    "SITEMINE_EXTRACT": "",
    "SITEMINE_SITEMAPS": True,
    "SITEMINE_DUST_EXTENSIONS": "",
    "SITEMINE_DUST_HOSTS": "",
    "SITEMINE_DUST_PARAMETERS": "",
    "SITEMINE_MAX_NESTING": 2048,
    "SITEMINE_MAX_LINKS": 100_000,
    "SITEMINE_MAX_ELEMENTS": 1_000_000,
    "SITEMINE_MAX_SITEMAP_BYTES": 50 * 1024 * 1024,
    "SITEMINE_READ_PDFS": True,
    "SITEMINE_MAX_PDF_SECONDS": 30,
    "SITEMINE_MAX_PDF_MEMORY": 1024 * 1024 * 1024,
    "SITEMINE_MAX_RETRY_AFTER": 300,
    "SITEMINE_TRAP_PAGES": 250,
    "SITEMINE_VIEW_SAMPLE": 5,
    "SITEMINE_LEASE_SECONDS": 60,
    "SITEMINE_RENDER": False,
    "SITEMINE_CHROMIUM": "",
}
globals().update({name: os.environ.get(name) or value for name, value in DEFAULTS.items()})

BOT_NAME = "sitemine"
SPIDER_MODULES = ["sitemine.spiders"]
COMMANDS_MODULE = "sitemine.commands"

ITEM_PIPELINES = {
    "sitemine.pipelines.meta_tags.MetaTagsPipeline": 100,
    "sitemine.pipelines.dust.DustPipeline": 200,
    "sitemine.pipelines.extract.ExtractPipeline": 250,
    "sitemine.pipelines.store.StorePipeline": 900,
}
DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    # The last to see a response, so that it reads the body that is stored.
    "sitemine.middlewares.read_files.ReadFilesMiddleware": 0,
    "sitemine.middlewares.private_addresses.AddressGuard": 90,
    "sitemine.middlewares.robots.RobotsMiddleware": 100,
    # It sees a page after its scripts have run.
    "sitemine.middlewares.login.LoginMiddleware": 490,
    "sitemine.middlewares.render.RenderMiddleware": 500,
    "sitemine.middlewares.cookie_check.CookieCheckMiddleware": 540,
    # Between Scrapy's retries and the next: it hears of a wait, and frees its slot before a retry.
    "sitemine.middlewares.shared_politeness.SharedPoliteness": 555,
    "sitemine.middlewares.retry_after.RetryAfterMiddleware": 560,
    # Just after decompression, so that the later middlewares see the stored page.
    "sitemine.middlewares.unchanged.UnchangedPageMiddleware": 585,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": None,
    "sitemine.middlewares.proxy.ProxyMiddleware": 750,
    "sitemine.middlewares.credentials.CredentialsMiddleware": 950,
}
SPIDER_MIDDLEWARES = {
    "sitemine.middlewares.settle.SettleMiddleware": 0,
    # The frontier keeps depth, so that DEPTH_LIMIT counts the shortest path.
    "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
}
DOWNLOADER = "sitemine.downloads.downloader.Downloader"
DOWNLOAD_HANDLERS = dict.fromkeys(("http", "https"), "sitemine.downloads.handler.HttpHandler")
EXTENSIONS = {
    "scrapy.extensions.throttle.AutoThrottle": None,
    "sitemine.extensions.throttle.Throttle": 0,
    "sitemine.extensions.headers_only.HeadersOnlyForFiles": 0,
    "sitemine.extensions.progress.ProgressBar": 0,
}

ROBOTSTXT_OBEY = True
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0.5
CONCURRENT_REQUESTS = 64
CONCURRENT_REQUESTS_PER_DOMAIN = 8

# With all cookies kept, a page would depend on crawl order. Our middlewares keep the needed ones.
COOKIES_ENABLED = False
# No Accept-Language: a site should answer in its own language.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_TIMEOUT = 60
DOWNLOAD_MAXSIZE = 32 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0

# Each of these opens a port that runs code.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# A summary stands in for the log, and each failed download has a row with its reason.
LOG_LEVEL = "ERROR"
RETRY_GIVE_UP_LOG_LEVEL = "INFO"
FEED_EXPORT_ENCODING = "utf-8"

# The pipelines never wait, so running items side by side only adds overhead.
CONCURRENT_ITEMS = 1
WARN_ON_GENERATOR_RETURN_VALUE = False
SCHEDULER_PRIORITY_QUEUE = "scrapy.pqueues.ScrapyPriorityQueue"
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"
ASYNCIO_EVENT_LOOP = "uvloop.Loop" if find_spec("uvloop") else None
