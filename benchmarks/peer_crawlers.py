"""What a user would write in place of `sitemine crawl`. Each leaves its count of pages in FOLDER.

python -m benchmarks.peer_crawlers scrapy|crawlee|floor URL FOLDER

Each follows only the links to FOLDER/urls.txt, since pages differ a hundredfold in size.
"""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

CONCURRENCY = 16
_TEXT = "//body//text()[not(ancestor::script or ancestor::style)]"


def record(url: str, page: Any) -> dict[str, Any]:
    return {
        "url": url,
        "title": page.css("title::text").get(),
        "meta": {tag.attrib["name"]: tag.attrib.get("content") for tag in page.css("meta[name]")},
        "text": " ".join(page.xpath(_TEXT).getall()),
        "links": page.css("a::attr(href)").getall(),
    }


def scrapy(url: str, wanted: set[str], folder: Path) -> int:
    from scrapy.linkextractors import LinkExtractor
    from scrapy.spiders import CrawlSpider, Rule

    class Plain(CrawlSpider):
        name = "plain"
        start_urls = [url]  # noqa: RUF012
        rules = (Rule(LinkExtractor(), "keep", follow=True, process_links="chosen"),)

        def chosen(self, links: list[Any]) -> list[Any]:
            return [link for link in links if link.url.partition("#")[0] in wanted]

        def keep(self, response: Any) -> Iterator[dict[str, Any]]:
            if hasattr(response, "selector"):
                yield record(response.url, response)

    feeds = {str(folder / "pages.jsonl"): {"format": "jsonlines"}}
    return _run_spider(Plain, {"FEEDS": feeds})


def floor(url: str, wanted: set[str], folder: Path) -> int:
    """Fetches the URLs that sitemine found, and parses nothing."""
    from scrapy import Request, Spider

    class Floor(Spider):
        name = "floor"

        async def start(self) -> AsyncIterator[Request]:
            for address in wanted:
                yield Request(address)

        def parse(self, response: Any) -> None:
            pass

    return _run_spider(Floor, {})


def _run_spider(spider: type, settings: dict[str, Any]) -> int:
    from scrapy.crawler import AsyncCrawlerProcess

    common = {
        "CONCURRENT_REQUESTS": CONCURRENCY,
        "CONCURRENT_REQUESTS_PER_DOMAIN": CONCURRENCY,
        "DOWNLOAD_DELAY": 0,
        "LOG_LEVEL": "ERROR",
        # Cookies would download a public suffix list.
        **dict.fromkeys(
            ("COOKIES_ENABLED", "TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED"), False
        ),
    }
    process = AsyncCrawlerProcess(common | settings)
    crawler = process.create_crawler(spider)
    process.crawl(crawler)
    process.start()
    return int(crawler.stats.get_value("downloader/response_status_count/200"))


def crawlee(url: str, wanted: set[str], folder: Path) -> int:
    os.environ |= {"CRAWLEE_STORAGE_DIR": str(folder), "CRAWLEE_LOG_LEVEL": "CRITICAL"}
    from crawlee import ConcurrencySettings
    from crawlee._utils import public_suffix
    from crawlee.crawlers import ParselCrawler, ParselCrawlingContext
    from crawlee.storage_clients import MemoryStorageClient

    # Keeps it to its bundled public suffix list, which it would otherwise download.
    bundled = public_suffix.PUBLIC_SUFFIX_LIST_SNAPSHOT.read_text(encoding="utf-8")
    public_suffix.PublicSuffixList._download_list = staticmethod(lambda: bundled)  # type: ignore[method-assign]

    def choose(options: Any) -> Any:
        return "unchanged" if options["url"].partition("#")[0] in wanted else "skip"

    async def crawl() -> int:
        crawler = ParselCrawler(
            storage_client=MemoryStorageClient(),
            concurrency_settings=ConcurrencySettings(
                min_concurrency=CONCURRENCY,
                max_concurrency=CONCURRENCY,
                desired_concurrency=CONCURRENCY,
            ),
        )
        with (folder / "pages.jsonl").open("w") as file:

            @crawler.router.default_handler
            async def keep(context: ParselCrawlingContext) -> None:
                print(json.dumps(record(context.request.url, context.selector)), file=file)
                await context.enqueue_links(
                    strategy="same-origin", transform_request_function=choose
                )

            return int((await crawler.run([url])).requests_finished)

    return asyncio.run(crawl())


if __name__ == "__main__":
    name, start, place = sys.argv[1:]
    peer = {"scrapy": scrapy, "crawlee": crawlee, "floor": floor}[name]
    urls = set(Path(place, "urls.txt").read_text().split())
    Path(place, "count").write_text(str(peer(start, urls, Path(place))))
