"""A page is parsed once, and a site's template is learned once."""

import json

from tests.support.lists import TREE_PAGE
from tests.support.server import page

COUNTING = """
import atexit, collections, json
from lxml import etree
from sitemine.cli import main
from sitemine.page.html import tree
from sitemine_analysis.content import selection

counts = collections.Counter()

def count(module, name, key):
    real = getattr(module, name)
    def counted(first, *rest, **options):
        counts[key(first)] += 1
        return real(first, *rest, **options)
    setattr(module, name, counted)

def title(html):
    return html.partition(b"<title>")[2].partition(b"<")[0].decode()

count(tree, "LexborHTMLParser", title)
count(etree, "fromstring", title)
count(selection, "learn_template", lambda pages: "template")
atexit.register(lambda: print(json.dumps(counts)))
main()
"""


def test_through_a_crawl_and_a_report_only_a_list_is_parsed_twice(work, serve):
    home = page("Home", "/tea#brewing", "/tea#lost", "/trees")
    tea = page("Tea", body='<h2 id="brewing">Brewing</h2><link rel="canonical" href="/tea">')
    server = serve({"/": home, "/tea": tea, "/trees": TREE_PAGE})
    printed = work.run("python", "-c", COUNTING, "run", server.url, "--delay", "0").stdout
    counts = json.loads(printed.splitlines()[-1])
    trees = work.mapping("SELECT url, title FROM pages")["/trees"]
    assert [counts[name] for name in ("Home", "Tea", trees, "template")] == [1, 1, 2, 1]
    dead = work.column("SELECT url FROM findings WHERE kind = 'dead-fragment'")
    assert [url.rpartition("/")[2] for url in dead] == ["tea#lost"]
    assert work.column("SELECT count(*) FROM lists") == [1]
