"""The pages from which a site's template is learned."""

import pytest

from sitemine.snapshot import main_text
from sitemine.snapshot.choice import choose_crawl
from sitemine.snapshot.opening import open_snapshot
from sitemine.store.database import Database
from tests.support.server import page


@pytest.mark.parametrize(("paragraphs", "step"), [(1, 1), (30, 2), (100, 4)])
def test_the_longer_the_pages_the_fewer_are_read_and_they_stay_evenly_spaced(
    work, monkeypatch, paragraphs, step
):
    monkeypatch.setattr(main_text, "_ENOUGH_PAGES", 4)
    monkeypatch.setattr(main_text, "_ENOUGH_BLOCKS", 200)
    work.store(
        {f"/{n}": page(f"Page {n}", body=f"<p>Text {n}.</p>" * paragraphs) for n in range(16)}
    )
    with Database(work.db) as db, open_snapshot(db, choose_crawl(db, None)) as reader:
        sample = main_text.read_sample(reader.connection, reader.fetches)
        assert list(sample) == reader.fetches[::step]
