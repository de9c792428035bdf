"""Whatever a user's spider, pipeline or middleware does, the crawl ends and every URL has a row."""

import json

import pytest

from tests.support.server import page, redirect

OURS = "from sitemine.settings import *\nSPIDER_MODULES = [*SPIDER_MODULES, 'own']\n"
IMPORTS = """
import dataclasses
import scrapy
from scrapy.exceptions import IgnoreRequest
from sitemine.items import PageItem
from sitemine.spiders.site import SiteSpider
"""
LINKED = ["/", "/cups", "/gone", "/moved", "/old", "/tea", "/tea/reviews"]


def items(work):
    return json.loads((work.folder / "items.json").read_text())


@pytest.mark.parametrize("settings", [OURS, "SPIDER_MODULES = ['own']"], ids=["ours", "foreign"])
def test_a_subclass_yields_items_of_any_type_and_requests_of_its_own(work, shop, project, settings):
    spider = f"""
@dataclasses.dataclass
class Seen:
    what: str

class Own(SiteSpider):
    name = "own"
    start_urls = ["{shop.url}/"]

    async def parse_page(self, response, via="link"):
        yield Seen(f"{{via}} {{response.css('title::text').get()}}")
        if response.url.endswith("/cups"):
            yield response.follow("/stock.json", self.parse_stock)

    def parse_stock(self, response):
        yield Seen(response.json()["next"])
        yield response.follow(response.json()["next"], cb_kwargs={{"via": "api"}})
"""
    shop.routes["/stock.json"] = '{"next": "/more"}'
    project(settings, own=IMPORTS + spider)("crawl", "own", "-O", "items.json")
    titles = [f"link {title}" for title in ("Reviews", "cups", "gift", "tea", "urn")]
    assert sorted(item["what"] for item in items(work)) == ["/more", "api spoon", *titles]
    assert work.pages == sorted([*LINKED, "/more"])


def test_a_callback_that_fails_costs_no_page(work, shop, project):
    spider = """
class Own(SiteSpider):
    name = "own"

    def parse_page(self, response):
        yield {"price": int(response.css(".price::text").get())}
"""
    scrapy = project(OURS + "LOG_FILE = 'log'", own=IMPORTS + spider)
    result = scrapy("crawl", "own", "-a", f"url={shop.url}/", "-O", "items.json")
    assert "Your own code failed on 1 page" in result.stderr
    assert work.pages == LINKED
    assert len(items(work)) == 4
    assert "TypeError" in (work.folder / "log").read_text()


def test_arguments_become_attributes_and_a_near_miss_gets_a_hint(work, shop, project):
    done = work.scrapy(f"{shop.url}/", "-a", "colour=red", "-a", "max_pages=1", "-a", "exclude=x")
    assert work.pages == ["/"]
    assert "Use -s SITEMINE_EXCLUDE" in done.stderr
    assert "colour" not in done.stderr
    refused = work.scrapy(f"{shop.url}/", "-a", "maxpages=1", status=2)
    assert "takes max_pages, not maxpages" in refused.stderr
    scrapy = project(OURS, own=IMPORTS + "class Own(SiteSpider):\n    name = 'own'")
    warned = scrapy("crawl", "own", "-a", f"url={shop.url}/", "-a", "max_page=1")
    assert "takes max_pages, not max_page" in warned.stderr


MISBEHAVIOUR = {
    "a spider middleware drops all of a page's output": (
        "SPIDER_MIDDLEWARES",
        """
    async def process_spider_output(self, response, result):
        if not response.url.endswith("/cups"):
            async for output in result:
                yield output""",
        "dropped",
    ),
    "a spider middleware refuses a response": (
        "SPIDER_MIDDLEWARES",
        """
    def process_spider_input(self, response):
        if response.url.endswith("/cups"):
            raise IgnoreRequest("not this one")""",
        "dropped",
    ),
    "a spider middleware fails": (
        "SPIDER_MIDDLEWARES",
        """
    async def process_spider_output(self, response, result):
        async for output in result:
            assert not response.url.endswith("/cups")
            yield output""",
        "error",
    ),
    "a downloader middleware drops a request": (
        "DOWNLOADER_MIDDLEWARES",
        """
    def process_request(self, request):
        if request.url.endswith("/cups"):
            raise IgnoreRequest""",
        "dropped",
    ),
    "a signal handler swallows a request": (
        "EXTENSIONS",
        """
    @classmethod
    def from_crawler(cls, crawler):
        crawler.signals.connect(cls.scheduled, scrapy.signals.request_scheduled)
        return cls()

    @staticmethod
    def scheduled(request):
        if request.url.endswith("/cups"):
            raise IgnoreRequest""",
        "dropped",
    ),
    "a pipeline turns a page into something else": (
        "ITEM_PIPELINES",
        """
    def process_item(self, item):
        return {"url": item.url} if item.url.endswith("/cups") else item""",
        "dropped",
    ),
    "a pipeline fails": (
        "ITEM_PIPELINES",
        """
    def process_item(self, item):
        assert not item.url.endswith("/cups")
        return item""",
        "error",
    ),
}


@pytest.mark.parametrize("case", MISBEHAVIOUR)
def test_a_url_is_settled_when(work, shop, project, case):
    setting, body, reason = MISBEHAVIOUR[case]
    settings = f"{OURS}LOG_FILE = 'log'\n{setting}['own.Own'] = 500"
    project(settings, own=f"{IMPORTS}class Own:{body}")("crawl", "site", "-a", f"url={shop.url}/")
    assert work.skipped == {"/cups": reason}
    assert work.pages == [path for path in LINKED if path != "/cups"]


def test_a_middleware_adds_items_and_requests(work, shop, project):
    middleware = """
class Own:
    async def process_spider_output(self, response, result):
        async for output in result:
            if isinstance(output, PageItem):
                output = dataclasses.replace(output, extracted={"seen": [1, 2]})
            yield output
        yield {"extra": response.status}
        yield response.follow("/more")
"""
    scrapy = project(OURS + "SPIDER_MIDDLEWARES['own.Own'] = 500", own=IMPORTS + middleware)
    scrapy("crawl", "site", "-a", f"url={shop.url}/", "-O", "items.json")
    assert work.pages == sorted([*LINKED, "/more"])
    assert sum("extra" in item for item in items(work)) == 8
    assert work.column("SELECT value FROM extracted WHERE url LIKE '%/tea'") == ["1", "2"]


def test_a_callback_may_ask_for_its_page_again(work, serve, project):
    spider = """
from scrapy.downloadermiddlewares.retry import get_retry_request

class Own(SiteSpider):
    name = "own"

    def parse_page(self, response):
        if "Wait" in response.text:
            yield get_retry_request(response.request, spider=self)
"""
    answers = iter([page("Wait"), page("Ready", "/next")])
    site = serve({"/": page("Home", "/a"), "/a": lambda _: next(answers), "/next": page("Next")})
    project(OURS, own=IMPORTS + spider)("crawl", "own", "-a", f"url={site.url}/")
    titles = work.mapping("SELECT url, title FROM pages")
    assert titles == {"/": "Home", "/a": "Ready", "/next": "Next"}


def test_a_downloader_middleware_edits_each_page_once(work, shop, project):
    middleware = """
class Own:
    def process_response(self, request, response):
        return response.replace(body=response.body.replace(b"Good", b"Good!"))
"""
    scrapy = project(OURS + "DOWNLOADER_MIDDLEWARES['own.Own'] = 543", own=IMPORTS + middleware)
    for _ in range(2):
        scrapy("crawl", "site", "-a", f"url={shop.url}/")
        assert work.column("SELECT text FROM pages WHERE title = 'Reviews'") == ["Good! tea."]


def test_a_request_keeps_its_data_through_a_redirect_and_a_seed_has_its_headers(
    work, serve, project
):
    spider = """
class Own(SiteSpider):
    name = "own"

    def parse_page(self, response, via=None):
        yield {"via": via, "agent": response.request.headers["User-Agent"][:8].decode()}
        yield from response.follow_all(css="a", cb_kwargs={"via": "home"})
"""
    site = serve({"/": page("Home", "/a"), "/a": redirect("/a/"), "/a/": page("A")})
    scrapy = project(OURS + "LOG_LEVEL = 'WARNING'", own=IMPORTS + spider)
    result = scrapy("crawl", "own", "-a", f"url={site.url}/", "-O", "items.json")
    assert items(work) == [{"via": via, "agent": "sitemine"} for via in (None, "home")]
    assert "WARNING" not in result.stderr
    assert not any(seen.headers["Referer"] for seen in site.seen)


@pytest.mark.parametrize(
    ("method", "status", "words"),
    [
        ("def parse(self, response): pass", 1, "overrides parse()"),
        ("async def start(self): yield {}", 1, "overrides start()"),
        ("def __init__(self, **kwargs): pass", 2, "must call super().__init__"),
    ],
)
def test_overriding_what_the_crawl_needs_is_named(shop, project, method, status, words):
    scrapy = project(OURS, own=f"{IMPORTS}class Own(SiteSpider):\n    name = 'own'\n    {method}")
    assert words in scrapy("crawl", "own", "-a", f"url={shop.url}/", status=status).stderr


@pytest.fixture
def large_pages(serve):
    paths = [f"/{number}" for number in range(6)]
    routes = {
        path: page(path, body=f"<p>{path} is long.</p><!--{'x' * 300_000}-->") for path in paths
    }
    return serve(routes | {"/": page("Home", *paths)})


def test_large_pages_end_though_a_pipeline_keeps_each_until_it_has_all(work, large_pages, project):
    pipeline = """
import asyncio

class Batch:
    barrier = asyncio.Barrier(6)

    async def process_item(self, item):
        if not item.url.endswith("/"):
            await self.barrier.wait()
        return item
"""
    settings = "from sitemine.settings import *\nITEM_PIPELINES['batch.Batch'] = 250"
    project(settings, batch=pipeline)("crawl", "site", "-a", f"url={large_pages.url}/")
    assert work.pages == ["/", "/0", "/1", "/2", "/3", "/4", "/5"]
