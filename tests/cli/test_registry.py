"""What the features' declarations give, and what they must not cost."""

import pytest

import sitemine
from sitemine.snapshot.choice import choose_crawl
from sitemine.snapshot.results import SiteResults, default_runs
from sitemine.store.database import Database
from tests.support.server import page

LIST_MODULES = """
import atexit, sys
from sitemine.cli import main

atexit.register(lambda: print(*sys.modules))
main()
"""


def imported_by(work, *arguments):
    return set(work.run("python", "-c", LIST_MODULES, *arguments).stdout.split())


def test_a_crawl_imports_no_analysis(work, serve):
    modules = imported_by(work, "crawl", serve({"/": page("Home")}).url)
    assert "scrapy" in modules
    assert not modules & {"scipy", "rich", "jinja2", "sitemine.snapshot.results"}
    assert "sitemine_analysis.topk.extract" not in modules


def test_the_help_imports_every_analysis_and_no_slow_library(work):
    modules = imported_by(work, "--help")
    assert "sitemine.features.phrases.run" in modules
    assert not modules & {"numpy", "networkx", "scipy", "sklearn", "scrapy"}


def test_each_default_run_is_saved_under_its_name_and_loads_as_it_was(work, sample_site):
    work.store(sample_site)
    with Database(work.db) as database:
        crawl = choose_crawl(database, None)
        first, second = SiteResults(database, crawl), SiteResults(database, crawl)
        computed = {name: first.get(name) for name in default_runs()}
        saved = work.mapping("SELECT kind, id FROM analyses")
        assert saved.keys() == computed.keys()
        for name in ("map", "clusters", "overlap", "competing", "suggest-links"):
            assert second.get(name) == computed[name]
        assert second.get("audit").findings == computed["audit"].findings
        assert second.get("dig").edges == computed["dig"].edges
    assert work.mapping("SELECT kind, id FROM analyses") == saved


def test_a_method_takes_its_site_only_from_open(work):
    for site in ("https://a.test", "https://b.test"):
        work.store({"/": page("Green tea")}, site)
    mine = sitemine.open(work.db, site="b.test")
    assert mine.dig().to_dict()["pages"] == ["https://b.test/"]
    with pytest.raises(TypeError, match="site"):
        mine.dig(site="a.test")
