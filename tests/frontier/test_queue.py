"""Whatever a site's shape and the order of its answers, a crawl ends only when nothing is left."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitemine.errors import SitemineError
from sitemine.frontier.lifecycle import Limits
from sitemine.frontier.queue import Frontier
from sitemine.frontier.scope import Scope, UrlRules
from sitemine.items import Fetched, PageItem, parse_response
from sitemine.spiders.process import project_settings
from sitemine.store.crawls import Source
from sitemine.store.database import Database
from tests.support.corpus import SITE
from tests.support.server import page

RULES = UrlRules.from_settings(project_settings({}))
NAMES = ("/post/{}", "/list/page/{}", "/tag/{}")


@st.composite
def sites(draw):
    """The links of each page. Most hang on the one before, as in a paged list."""
    size = draw(st.integers(2, 25))
    paths = ["/", *(draw(st.sampled_from(NAMES)).format(n) for n in range(1, size))]
    links = {path: draw(st.lists(st.sampled_from(paths), max_size=2)) for path in paths}
    for at in range(1, size):
        links[paths[max(0, at - draw(st.sampled_from((1, 1, 2, 5))))]].append(paths[at])
    return links


def open_frontier(database, limits):
    frontier = Frontier(database, Scope([f"{SITE}/"], RULES), Source.CRAWL, limits)
    frontier.add_seed(f"{SITE}/")
    return frontier


def answer(frontier, url, links):
    body = page(url, *links[url.removeprefix(SITE)]).encode()
    parsed = parse_response(Fetched(url=url, body=body))
    frontier.writer.add_page(PageItem.from_parsed(parsed, frontier.scope.site))
    frontier.settle(parsed)


@settings(max_examples=60)
@given(
    sites(),
    st.integers(1, 6),
    st.sampled_from([Limits(), Limits(max_pages=1000), Limits(depth_limit=1000)]),
    st.randoms(use_true_random=False),
)
def test_every_linked_page_is_fetched_once(tmp_path_factory, links, at_once, limits, chance):
    with Database(tmp_path_factory.mktemp("queue") / "db", create=True) as database:
        frontier, waiting, fetched = open_frontier(database, limits), [], []
        while True:
            while len(waiting) < at_once and (url := frontier.take()):
                waiting.append(url)
            if not waiting:
                break
            chance.shuffle(waiting)
            for _ in range(chance.randint(1, len(waiting))):
                fetched.append(waiting.pop())
                answer(frontier, fetched[-1], links)
    assert sorted(fetched) == sorted(SITE + path for path in links)


@pytest.mark.parametrize("limits", [Limits(), Limits(max_pages=5), Limits(depth_limit=3)])
def test_a_snapshot_with_queued_urls_cannot_be_finished_short_of_a_limit(work, limits):
    with Database(work.db, create=True) as database:
        frontier = open_frontier(database, limits)
        answer(frontier, frontier.take(), {"/": ["/a", "/b"]})
        with pytest.raises(SitemineError, match="2 URLs left to fetch"):
            frontier.finish()
    assert work.column("SELECT state FROM crawls") == ["unfinished"]
    assert set(work.skipped.values()) == {"not-yet-fetched"}
