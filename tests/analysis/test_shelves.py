import pickle
import tempfile

import pytest

from sitemine_analysis import shelves
from sitemine_analysis.clusters.build import find_clusters
from sitemine_analysis.dig.build import build_dig
from sitemine_analysis.overlap import find_overlap
from sitemine_analysis.pages import Block, shelved
from sitemine_analysis.progress import watched
from sitemine_analysis.shelves import NoRoomError, Shelf, rows_of
from sitemine_analysis.sitemap.build import build_site_map
from sitemine_analysis.text.common import Frequencies
from tests.support.corpus import SITE, pages_of

SUBJECTS = ("green tea leaves steep", "river rafts float downstream", "steam trains cross bridges")


@pytest.fixture
def small_shelves(monkeypatch):
    def shrink():
        monkeypatch.setattr(shelves, "_KEPT_IN_MEMORY", 2)
        monkeypatch.setattr(shelves, "_KEPT_AFTER_READING", 1)

    return shrink


def site():
    stories = {
        f"/news/{n}": f"<title>Story {n}</title><nav><a href=/>Home</a></nav>"
        f"<p>Here the {SUBJECTS[n % 3]} all day long, as they did in the year of story {n // 2}. "
        f"Nobody who has seen how {SUBJECTS[n % 3]} will ever forget it."
        for n in range(12)
    }
    contents = "".join(f"<li><a href={path}>Story {path[6:]}</a>" for path in stories)
    home = "<title>Home</title><ul><li><a href=/news/>News</a></ul>"
    return pages_of({"/": home, "/news/": f"<title>News</title><ul>{contents}</ul>", **stories})


def results(pages):
    return (
        build_site_map(pages, home=f"{SITE}/"),
        find_clusters(pages).clusters,
        find_overlap(pages),
        list(build_dig(pages).edges),
    )


def test_pages_on_disk_give_the_results_of_pages_in_memory(small_shelves):
    pages = site()
    expected = results(pages)
    assert all(expected)
    small_shelves()
    on_disk = shelved(pages)
    assert not isinstance(on_disk[-1].blocks, tuple | list)
    assert results(on_disk) == expected
    assert results(pickle.loads(pickle.dumps(on_disk))) == expected


def test_a_shelf_can_be_read_while_it_is_filled(small_shelves):
    small_shelves()
    shelf, values = Shelf(rows_of(Block)), [(Block("é" * n),) * n for n in range(6)]
    for number, value in enumerate(values):
        shelf.append(value)
        assert shelf[number // 2] == values[number // 2]
    assert list(shelf) == values


def test_a_temporary_folder_that_cannot_be_written_is_named(small_shelves, monkeypatch, tmp_path):
    small_shelves()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(NoRoomError, match=r"gone: No such file.*set TMPDIR"):
        shelved(site())


def test_a_text_counts_once_for_each_page_that_has_it():
    found = Frequencies([["a", "a", "b"], [], ["c", "b"], ["c"], ["c"]], least=2)
    assert ([found[text] for text in "abc"], found.first_pages) == ([0, 2, 3], {0, 2})


def test_long_steps_say_how_far_they_have_come():
    told = []
    with watched(lambda *step: told.append(step)):
        find_overlap(site())
    assert [done for step, done, _ in told if step == "reading words"] == list(range(15))
