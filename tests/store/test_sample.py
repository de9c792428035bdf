"""The pages from which a site's template is learned."""

import pytest

from sitemine.snapshot import main_text
from sitemine.snapshot.choice import choose_crawl
from sitemine.snapshot.roles import fetches_with_roles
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
    with Database(work.db) as database:
        visits = fetches_with_roles(database, choose_crawl(database, None))
        with database.read() as connection:
            assert list(main_text.read_sample(connection, visits)) == list(visits[::step])
