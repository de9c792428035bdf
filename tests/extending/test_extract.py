import csv
import io
import json

import pytest
from parsel import Selector

from sitemine.errors import UsageError
from sitemine.page.extraction import as_xpaths, extract

HTML = """<h1>Green <em>tea</em></h1><a href="/a" class="tag">a</a><a href="/b" class="tag"> </a>
<span class="price">4,50\n €</span><meta name="sku" content="t-1">"""


@pytest.mark.parametrize(
    ("selector", "values"),
    [
        ("h1", ["Green tea"]),
        ("h1::text", ["Green"]),
        (".tag::attr(href)", ["/a", "/b"]),
        (".tag", ["a"]),
        ("h1, span.price", ["Green tea", "4,50 €"]),
        ("[name=sku]::attr(content)", ["t-1"]),
        ("//meta[@name='sku']/@content", ["t-1"]),
        ("(//a)[2]/@href", ["/b"]),
        ("count(//a)", ["2"]),
        ("descendant::em", ["tea"]),
        ("table", []),
    ],
)
def test_css_and_xpath(selector, values):
    assert extract(Selector(HTML), as_xpaths({"field": selector})["field"]) == values


@pytest.mark.parametrize("selector", ["div[", "//a[", "a:nonsense", "//a[nonsense()]", "//x:y"])
def test_a_selector_that_could_never_work_is_refused(selector):
    with pytest.raises(UsageError, match="The selector of price"):
        as_xpaths({"price": selector})


@pytest.mark.parametrize("field", ["price=div[", "price", "=.price", "a[href=x]"])
def test_a_bad_field_is_refused_before_any_request(work, shop, field):
    result = work.sitemine("crawl", f"{shop.url}/", "--extract", field, status=2)
    assert result.stderr.count("\n") == 1
    assert shop.paths == []
    assert not work.db.exists()


def test_fields_follow_the_options_of_each_recrawl(either, shop):
    query = "SELECT name, value FROM extracted WHERE url LIKE '%/tea'"
    for fields in ({}, {"p": ".price"}, {"p": ".price"}, {"p": "h1", "s": ".stock"}, {}):
        options = [f"--extract={name}={selector}" for name, selector in fields.items()]
        either.sitemine("crawl", f"{shop.url}/", *options)
        values = {".price": "4", "h1": "tea", ".stock": "12"}
        assert either.mapping(query) == {name: values[css] for name, css in fields.items()}


def test_an_import_extracts_and_each_export_has_the_fields(work):
    work.write("site/index.html", f"<title>Tea</title>{HTML}<p>=1+1</p>")
    fields = ["--extract", "links=a::attr(href)", "--extract", "title=p", "--extract", "none=b"]
    assert "none" in work.sitemine("import", "site", *fields).stderr
    line = json.loads(work.sitemine("export").stdout)
    assert line["extracted"] == {"links": ["/a", "/b"], "title": ["=1+1"]}
    (row,) = csv.DictReader(io.StringIO(work.sitemine("export", "--format", "csv").stdout))
    assert (row["links"], row["title"], row["extracted_title"]) == ("/a\n/b", "Tea", "'=1+1")


def test_a_job_extracts(work, shop):
    job = f'[jobs.shop]\nurl = "{shop.url}/"\nextract = {{ price = "h1, .price" }}'
    work.sitemine("schedule", work.write("jobs.toml", job), "--once")
    assert work.column("SELECT value FROM extracted WHERE url LIKE '%/tea'") == ["4", "tea"]
