import base64

import pytest
from scrapy.settings import Settings

from tests.support.server import page

OURS = "from sitemine.settings import *\n"


def test_requests_go_through_a_proxy_with_its_password(work, serve):
    site = "http://shop.invalid"
    proxy = serve({f"{site}/": page("Home", "/a"), f"{site}/a": page("A")})
    work.scrapy(f"{site}/", env={"http_proxy": proxy.url.replace("//", "//me:secret@")})
    assert work.pages == [f"{site}/", f"{site}/a"]
    expected = f"Basic {base64.b64encode(b'me:secret').decode()}"
    assert {seen.headers["Proxy-Authorization"] for seen in proxy.seen} == {expected}


@pytest.mark.parametrize("limit", ["CLOSESPIDER_PAGECOUNT", "CLOSESPIDER_ITEMCOUNT"])
def test_a_limit_of_scrapys_stops_a_crawl_that_then_resumes(work, serve, limit):
    site = serve({"/": page("Home", "/1")} | {f"/{n}": page(n, f"/{n + 1}") for n in range(1, 30)})
    stopped = work.scrapy(f"{site.url}/", "-s", f"{limit}=5")
    assert f"Stopped ({limit.lower()})" in stopped.stderr
    assert 3 <= len(work.pages) < 10
    assert "Resuming" in work.scrapy(f"{site.url}/").stderr
    assert len(work.pages) == 31


def test_stats_count_pages_and_items(work, shop):
    log = work.scrapy(f"{shop.url}/", "-L", "INFO").stderr
    assert "'sitemine/pages': 5" in log
    assert "'item_scraped_count': 7" in log
    assert "'finish_reason': 'finished'" in log


def test_the_shell_and_parse_work_and_store_nothing(work, shop):
    shell = work.run("scrapy", "shell", f"{shop.url}/moved", "-c", "response.css('h1').get()")
    assert shell.stdout == "<h1>tea</h1>\n"
    # Scrapy's parse command sets off one of Scrapy's own warnings.
    arguments = ("parse", f"{shop.url}/tea", "--spider", "site", "--pipelines")
    parse = work.run("scrapy", *arguments, env={"PYTHONWARNINGS": None})
    assert "'title': 'tea'" in parse.stdout
    assert not work.db.exists()


def test_a_job_folder_does_no_harm(work, shop):
    assert "Unable to serialize" not in work.scrapy(f"{shop.url}/", "-s", "JOBDIR=job").stderr
    assert len(work.pages) == 7


def test_a_component_is_turned_off_with_none(work, shop, project):
    shop.routes["/robots.txt"] = "User-agent: *\nDisallow: /tea"
    scrapy = project(
        OURS + "DOWNLOADER_MIDDLEWARES['sitemine.middlewares.robots.RobotsMiddleware'] = None"
    )
    scrapy("crawl", "site", "-a", f"url={shop.url}/")
    assert "/tea" in work.pages


def test_scrapys_own_download_handler_can_be_named(work, shop, project):
    handler = "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"
    scrapy = project(f"{OURS}DOWNLOAD_HANDLERS['http'] = '{handler}'")
    scrapy("crawl", "site", "-a", f"url={shop.url}/")
    assert len(work.pages) == 7


def test_the_base_settings_are_scrapys_own(work, shop, project):
    extension = """
from scrapy.settings import default_settings

class Own:
    @classmethod
    def from_crawler(cls, crawler):
        names = [name for name in vars(default_settings) if name.endswith("_BASE")]
        print([n for n in names if crawler.settings.getpriority(n)])
        print(sum(len(crawler.settings.getdict(n)) for n in names))
        return cls()
"""
    entries = sum(len(value) for name, value in Settings().items() if name.endswith("_BASE"))
    scrapy = project(OURS + "EXTENSIONS['own.Own'] = 0", own=extension)
    assert scrapy("crawl", "site", "-a", f"url={shop.url}/").stdout == f"[]\n{entries}\n"
