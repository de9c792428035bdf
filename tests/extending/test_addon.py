import json

from tests.support.report import unpacked

ADDON = 'ADDONS = {"sitemine.addon.Addon": 0}\nSPIDER_MODULES = ["own"]\n'
SPIDER = """
import scrapy

class Own(scrapy.Spider):
    name = "own"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        yield {"title": response.css("title::text").get()}
        yield from response.follow_all(css="a")

class Count:
    def process_item(self, item):
        print(type(item).__name__)
        return item

class Settings(Own):
    name = "settings"

    def parse(self, response):
        yield {name: str(value) for name, value in self.settings.copy_to_dict().items()}
"""


def test_the_projects_pipelines_see_only_its_own_items(work, shop, project):
    scrapy = project(ADDON + 'ITEM_PIPELINES = {"own.Count": 1}', own=SPIDER)
    result = scrapy("crawl", "own", "-a", f"url={shop.url}/")
    assert set(result.stdout.split()) == {"dict"}
    assert f"Stored {shop.url}/: 5 pages" in result.stderr


def test_no_setting_changes_but_the_list_of_extensions(work, shop, project):
    def settings(text):
        project(text, own=SPIDER)("crawl", "settings", "-a", f"url={shop.url}/", "-O", "s.json")
        return json.loads((work.folder / "s.json").read_text())[0]

    before, after = settings('SPIDER_MODULES = ["own"]'), settings(ADDON)
    changed = {name for name in after if after[name] != before.get(name)}
    assert {name for name in changed if "SITEMINE" not in name} == {"ADDONS", "EXTENSIONS"}


def test_every_command_reads_the_snapshot(either, shop, project):
    scrapy = project(ADDON + 'SITEMINE_EXTRACT = {"price": ".price"}', own=SPIDER)
    scrapy("crawl", "own", "-a", f"url={shop.url}/", env={"SITEMINE_DB": str(either.db)})
    assert either.mapping("SELECT url, value FROM extracted")["/tea"] == "4"
    assert [found["url"] for found in either.json("audit")["findings"]].count(f"{shop.url}/gone")
    either.sitemine("report")
    assert "cups" in unpacked(either.folder / "sitemine-report" / "index.html")


def test_a_limit_on_pages_finishes_the_snapshot(work, shop, project):
    scrapy = project(ADDON + "CLOSESPIDER_PAGECOUNT = 1\nCONCURRENT_REQUESTS = 1", own=SPIDER)
    scrapy("crawl", "own", "-a", f"url={shop.url}/")
    assert work.column("SELECT state FROM crawls") == ["finished"]
    assert "not-requested" in work.skipped.values()


def test_a_paused_job_goes_on_with_its_snapshot(work, shop, project):
    scrapy = project(ADDON + 'JOBDIR = "job"\nCONCURRENT_REQUESTS = 1', own=SPIDER)
    scrapy("crawl", "own", "-a", f"url={shop.url}/", "-s", "CLOSESPIDER_PAGECOUNT=2")
    assert work.column("SELECT state FROM crawls") == ["unfinished"]
    scrapy("crawl", "own", "-a", f"url={shop.url}/")
    assert work.column("SELECT state FROM crawls") == ["finished"]
    assert work.pages == ["/", "/cups", "/gone", "/moved", "/old", "/tea", "/tea/reviews"]


def test_looking_at_one_page_stores_nothing(work, shop, project):
    scrapy = project(ADDON, own=SPIDER)
    assert scrapy("shell", f"{shop.url}/tea", "-c", "response.status").stdout == "200\n"
    # Scrapy's parse command sets off one of Scrapy's own warnings.
    parse = scrapy("parse", f"{shop.url}/tea", "--spider", "own", env={"PYTHONWARNINGS": None})
    assert "'tea'" in parse.stdout
    assert not work.db.exists()
