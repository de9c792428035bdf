import asyncio

import pytest

import sitemine
from tests.support.server import page


def test_crawl_works_twice_and_inside_an_event_loop(work, serve):
    first, second = (
        serve({"/": page("First", head="<meta name=keywords content=a,b>")}),
        serve({"/": page("Second")}),
    )

    async def as_in_a_notebook():
        return [sitemine.crawl(server.url, db=work.db) for server in (first, second)]

    mines = asyncio.run(as_in_a_notebook())
    assert [mine.site_map().root.title for mine in mines] == ["First", "Second"]
    assert [row["keywords"] for row in mines[0].pages()] == [["a", "b"]]
    assert len(sitemine.open(work.db).pages()) == 2


def test_failures_are_sitemine_errors(work, serve):
    with pytest.raises(sitemine.SitemineError, match=r"^Cannot crawl .* 404"):
        sitemine.crawl(serve().url, db=work.db)
    with pytest.raises(sitemine.SitemineError, match="max_leaves must be at least 1"):
        sitemine.open(work.db).site_map(max_leaves=0)
